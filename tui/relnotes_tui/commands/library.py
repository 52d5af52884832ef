"""Open what was chosen in the library."""

from relnotes_tui.commands import read
from relnotes_tui.commands.effects import Notice
from relnotes_tui.state.desk import Desk
from relnotes_tui.state.library import Kept
from relnotes_tui.state.library_search import Item, NewSource
from relnotes_tui.state.visits import for_sources


def open_item(desk: Desk, item: Item) -> Notice:
    current, session = desk.opened.options, desk.opened.session
    if session and session.reading:
        read.leave(session)
    # At the start screen, flags such as --from are still waiting for a source.
    base = current if current.opening.is_empty else current.for_another()
    if isinstance(item, NewSource):
        return Notice(desk.open(for_sources(base, (item.source,)), None))
    if desk.go_to_open_note(item.landing):
        return Notice("")
    project = item.project if isinstance(item, Kept) else item
    return Notice(desk.open(project.options(base), item.landing))
