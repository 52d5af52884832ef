"""Narrow, widen and order the view."""

import re
from dataclasses import replace

from relnotes.errors import UsageError
from relnotes.export.phrases import hidden_summary
from relnotes.ranges.plan import check_bounds, prepare
from relnotes.search.query import FIXED_VALUES, parse, toggled
from relnotes.text import note_body
from relnotes.text.cleaning import one_line
from relnotes.text.names import traceable_names
from relnotes.text.versions import parse_version
from relnotes.views.selection import SORTS, Selection
from relnotes.workspace.tree import ALL, ATTENTION
from relnotes_tui.commands.effects import ask, choose
from relnotes_tui.render.bars import SORT_NAMES
from relnotes_tui.render.pieces import Piece
from relnotes_tui.screens.browser import Browser
from relnotes_tui.state.last_visit import Place
from relnotes_tui.state.session import Session
from relnotes_tui.widgets.dialogs import Choice, Dialog

_RANGE_SEPARATOR = re.compile(r"\s*(?:\.\.+|→|->|\bto\b|\s)\s*")
_MOST_VALUES = 60


def search(browser: Browser) -> None:
    panes = browser.panes
    panes.activate(panes.entries)
    browser.set_focus(panes.search, scroll_visible=False)
    panes.search.enter(panes.search.value)


def back(browser: Browser) -> None:
    """Undo the innermost thing that narrows the screen."""
    session, panes = browser.session, browser.panes
    if browser.focused is panes.search:
        panes.search.enter("")
        panes.activate(panes.entries)
    elif session and session.anchor is not None:
        session.anchor = None
    elif panes.is_zoomed or panes.active is panes.detail:
        panes.is_zoomed = False
        panes.activate(panes.entries)
    elif session and session.trail:
        session.go_to(session.trail.pop())
    elif session and session.state.query:
        session.change(query="")
    elif session:
        session.show_node(ALL)


def toggle_bookmarks(browser: Browser, session: Session) -> None:
    """All bookmarks, whatever was being looked at. Pressing the key again goes back there."""
    if session.state.query == "is:bookmarked" and session.trail:
        session.go_to(session.trail.pop())
    elif session.state.query == "is:bookmarked":
        session.change(query="")
    else:
        session.visit(session.place._replace(query="is:bookmarked", node=ALL.path))


def toggle_attention(browser: Browser, session: Session) -> None:
    session.show_node(ALL if session.tree.node is ATTENTION else ATTENTION)


def toggle_hidden(browser: Browser, session: Session) -> None:
    upgrade = session.selection.upgrade
    if not upgrade or not (hidden := hidden_summary(upgrade)):
        browser.panes.notice = "Nothing is hidden."
        return
    session.change(show_hidden=not session.state.show_hidden)
    browser.panes.notice = f"{'Showing' if session.state.show_hidden else 'Hiding'} {hidden}."


def next_sort(browser: Browser, session: Session) -> None:
    session.change(sort=SORTS[(SORTS.index(session.state.sort) + 1) % len(SORTS)], stay=False)
    browser.panes.notice = f"Sorted {SORT_NAMES[session.state.sort]}."


def choose_filter(browser: Browser, session: Session) -> Dialog | None:
    """Each choice shows how many entries it would leave, and goes into the query as text."""
    session.leave_orphans()

    def choices(text: str) -> list[Choice]:
        query, catalog = session.state.query, session.project.catalog
        active = {(term.field, value) for term in parse(query) if not term.negated for value in term.values}
        start = text.strip().lower().rpartition(":")[2].lstrip("@")
        offers = []
        for field in ("is", "kind", "status", "group", "author"):
            values = FIXED_VALUES.get(field) or catalog.field_values(field, start, _MOST_VALUES)
            wanted = [value for value in values if text.strip().lower().lstrip("@") in f"{field}:{value}"]
            selection = _without_field(session, field, active) if wanted else session.selection
            counts = {value: selection.count_having(field, value) for value in wanted}
            for value in wanted if field in FIXED_VALUES else sorted(wanted, key=lambda value: -counts[value]):
                if counts[value] or (field, value) in active:
                    sign = Piece("✓ " if (field, value) in active else "  ", "success")
                    line = [
                        sign,
                        Piece(f"{counts[value]:>7,}  ", "muted"),
                        Piece(f"{field}:", "muted"),
                        Piece(value, value),
                    ]
                    offers.append(Choice(f"{field}:{value}", line))
        return offers

    def accept(choice: str) -> None:
        field, _, value = choice.partition(":")
        session.change(query=toggled(session.state.query, field, value), stay=False)

    return ask(
        browser,
        "Filter",
        "Type to narrow. Enter adds the filter to the query, or takes it out.",
        accept,
        choices=choices,
    )


def _without_field(session: Session, field: str, active: set[tuple[str, str]]) -> Selection:
    """Values of one field join by OR, so each is counted as if the others were not set."""
    query = session.state.query
    for value in (value for other, value in active if other == field != "is"):
        query = toggled(query, field, value)
    return (
        session.selection
        if query == session.state.query
        else Selection(session.viewer, replace(session.state, query=query))
    )


def choose_range(browser: Browser, session: Session) -> Dialog | None:
    def choices(text: str) -> list[Choice]:
        *earlier, last = _RANGE_SEPARATOR.split(text.lstrip())
        lead = "".join(f"{version or '..'} " for version in earlier)
        start, target = _bounds(text)
        meaning = (
            f"From {start or 'the beginning'} to {target or 'the newest'}" if start or target else "No range: all notes"
        )
        releases = [
            release
            for release in session.project.catalog.releases
            if release.version and (release.label.startswith(last) or release.version.startswith(last.lstrip("v")))
        ]
        return [
            Choice(text, [Piece(one_line(meaning), "strong")]),
            *(
                Choice(
                    lead + one.label, [Piece(lead, "muted"), Piece(one.label), Piece(f"  {one.date or ''}", "muted")]
                )
                for one in releases[:500]
                if lead + one.label != text
            ),
        ]

    def accept(text: str) -> None:
        start, target = _bounds(text)
        check_bounds(start, target)
        _fetch_more(browser, session, start, target)
        session.change(from_version=start, to_version=target, stay=False)

    browser.call_after_refresh(prepare, session.project.catalog)  # while the user types
    state = session.state
    text = f"{state.from_version or '..' * bool(state.to_version)} {state.to_version or ''}".strip()
    hint = (
        "Type the installed version and, after a space, the one you want. Tab completes. Leave it empty for no range."
    )
    return ask(browser, "Upgrade range", hint, accept, text=text, choices=choices)


def _fetch_more(browser: Browser, session: Session, start: str | None, target: str | None) -> None:
    """Add the files that the first range left unfetched. None is dropped, since Esc may lead back to them."""
    if not session.project.loaded.range_only:
        return
    old = browser.options.request
    oldest = min(start or "", old.from_version or "", key=lambda name: parse_version(name) or ())
    wider = old._replace(from_version=oldest or None, to_version=target if target == old.to_version else None)
    browser.load(replace(browser.options, request=wider))


def _bounds(text: str) -> tuple[str | None, str | None]:
    start, target, *rest = [*_RANGE_SEPARATOR.split(text.strip()), ""]
    if any(rest):
        return start, f"{target} {' '.join(rest)}".strip()  # refused later, as no version
    return start or None, target or None


def trace(browser: Browser, session: Session) -> Dialog | None:
    if not isinstance(session.row, int):
        return None
    note = session.project.catalog.note(session.row)
    lines = note_body.render(note.body[:20_000], note.literal)
    names = traceable_names(note.text, [span.text for line in lines for span in line.spans if "code" in span.styles])
    if not names:
        raise UsageError("This note holds no name to trace. Search for name:SOMETHING instead.")

    def accept(name: str) -> None:
        _fetch_more(browser, session, None, None)
        session.visit(Place(query=f"name:{name}", sort="oldest", entry=session.place.entry))

    return choose(browser, "Trace a name", {name: [Piece(name, "code")] for name in names}, accept)
