"""Offer filters such as `kind:fix`. Each shows how many entries it would leave, and goes into the query as text."""

from collections.abc import Iterator
from dataclasses import replace

from relnotes.search.query import FIXED_VALUES, parse, toggled
from relnotes.views.selection import Selection
from relnotes_tui.commands.effects import Effect, Question
from relnotes_tui.render.choices import Choice
from relnotes_tui.render.pieces import Piece
from relnotes_tui.state.session import Session

_FIELDS = ("is", "kind", "status", "group", "author")
_MOST_VALUES = 60


def choose_filter(session: Session) -> Effect:
    session.leave_orphans()

    def choices(text: str) -> list[Choice]:
        return [choice for field in _FIELDS for choice in _choices_for(session, field, text.strip().lower())]

    def accept(choice: str) -> None:
        field, _, value = choice.partition(":")
        session.change(query=toggled(session.state.query, field, value), stay=False)

    hint = "Type to narrow. Enter adds the filter to the query, or takes it out."
    return Question("Filter", hint, accept, choices=choices)


def _choices_for(session: Session, field: str, typed: str) -> Iterator[Choice]:
    start = typed.rpartition(":")[2].lstrip("@")
    known = FIXED_VALUES.get(field) or session.project.catalog.field_values(field, start, _MOST_VALUES)
    values = [value for value in known if typed.lstrip("@") in f"{field}:{value}"]
    if not values:
        return
    active = _active_values(session.state.query, field)
    selection = _selection_without(session, field, active)
    counts = {value: selection.count_having(field, value) for value in values}
    if field not in FIXED_VALUES:
        values.sort(key=lambda value: -counts[value])
    for value in values:
        if counts[value] or value in active:
            yield _choice(field, value, counts[value], value in active)


def _active_values(query: str, field: str) -> set[str]:
    return {value for term in parse(query) if term.field == field and not term.negated for value in term.values}


def _selection_without(session: Session, field: str, active: set[str]) -> Selection:
    """Values of one field join by OR, so each is counted as if the others were not set. Those of `is:` join by AND."""
    if field == "is" or not active:
        return session.selection
    query = session.state.query
    for value in active:
        query = toggled(query, field, value)
    return Selection(session.viewer, replace(session.state, query=query))


def _choice(field: str, value: str, count: int, is_active: bool) -> Choice:
    tick = Piece("✓ " if is_active else "  ", "success")
    line = [tick, Piece(f"{count:>7,}  ", "muted"), Piece(f"{field}:", "muted"), Piece(value, value)]
    return Choice(f"{field}:{value}", line)
