"""Open what was chosen in the library."""

from relnotes_tui.commands import read
from relnotes_tui.commands.effects import Notice
from relnotes_tui.state.desk import Desk
from relnotes_tui.state.landing import is_open, land
from relnotes_tui.state.library import Kept
from relnotes_tui.state.library_search import CheckoutReview, Item, NewSource
from relnotes_tui.state.visits import for_sources


def open_item(desk: Desk, item: Item) -> Notice:
    current, session = desk.opened.options, desk.opened.session
    if session and session.reading:
        read.leave(session)
    # At the start screen, flags such as --from are still waiting for a source.
    base = current if current.opening.is_empty else current.for_another()
    if isinstance(item, CheckoutReview):
        base = current if current.is_bare else base
        opening = base.opening._replace(sources=(), diff=item.diff, starts=(), targets=())
        desk.open(base._replace(opening=opening, is_bare=False, notice=""))
        return Notice("")
    base = base._replace(is_bare=False)
    if isinstance(item, NewSource):
        desk.open(for_sources(base, (item.source,)))
        return Notice("")
    if session and is_open(session, item.landing):
        return Notice(land(session, item.landing))
    options = (item.project if isinstance(item, Kept) else item).options(base)
    if session and desk.shows(options):
        return Notice(land(session, item.landing))
    desk.open(options).landing = item.landing
    return Notice("")
