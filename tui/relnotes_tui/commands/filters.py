"""Offer filters such as `kind:fix`. Each shows how many entries it would leave, and goes into the query as text."""

from collections import Counter
from collections.abc import Iterator

from relnotes.search.query import FIXED_VALUES, parse, toggled
from relnotes.workspace.overview import Overview
from relnotes_tui.commands.effects import Effect, Question
from relnotes_tui.render.choices import Choice
from relnotes_tui.render.pieces import Piece
from relnotes_tui.state.session import Session

_FIELDS = ("is", "kind", "status", "project", "group", "author")
_MOST_VALUES = 60


def choose_filter(session: Session) -> Effect:
    session.leave_orphans()

    def choices(text: str) -> list[Choice]:
        return [choice for field in _FIELDS for choice in _choices_for(session, field, text.strip().lower())]

    def accept(choice: str) -> None:
        field, _, value = choice.partition(":")
        session.change(query=toggled(session.focus.query, field, value), stay=False)

    hint = "Type to narrow. Enter adds the filter to the query, or takes it out."
    return Question("Filter", hint, accept, choices=choices)


def _choices_for(session: Session, field: str, typed: str) -> Iterator[Choice]:
    start = typed.rpartition(":")[2].lstrip("@")
    known = FIXED_VALUES.get(field) or _known_values(session, field, start)
    values = [value for value in known if typed.lstrip("@") in f"{field}:{value}"]
    if not values:
        return
    active = _active_values(session.focus.query, field)
    overview = _overview_without(session, field, active)
    counts = {value: overview.count_having(field, value) for value in values}
    if field not in FIXED_VALUES:
        values.sort(key=lambda value: -counts[value])
    for value in values:
        if counts[value] or value in active:
            yield _choice(field, value, counts[value], value in active)


def _known_values(session: Session, field: str, start: str) -> list[str]:
    projects = [selection.project for selection in session.overview.listed]
    if field == "project":
        return [project.name.lower() for project in projects[:_MOST_VALUES]] if len(projects) > 1 else []
    values = (value for project in projects for value in project.catalog.field_values(field, start, _MOST_VALUES))
    return [value for value, _ in Counter(values).most_common(_MOST_VALUES)]


def _active_values(query: str, field: str) -> set[str]:
    return {value for term in parse(query) if term.field == field and not term.negated for value in term.values}


def _overview_without(session: Session, field: str, active: set[str]) -> Overview:
    """Values of one field join by OR, so each is counted as if the others were not set. Those of `is:` join by AND."""
    if field == "is" or not active:
        return session.overview_with_chores
    query = session.focus.query
    for value in active:
        query = toggled(query, field, value)
    return Overview(session.workspace, session.focus._replace(query=query))


def _choice(field: str, value: str, count: int, is_active: bool) -> Choice:
    tick = Piece("✓ " if is_active else "  ", "success")
    line = [tick, Piece(f"{count:>7,}  ", "muted"), Piece(f"{field}:", "muted"), Piece(value, value)]
    return Choice(f"{field}:{value}", line)
