"""What stands around the short list: the line that counts the rest, and what was and was not checked."""

from collections.abc import Iterable, Iterator

from relnotes.export.phrases import coverage, first_few
from relnotes.text.cleaning import plural
from relnotes.views.standing import Standing
from relnotes.workspace.tree import ALL
from relnotes_tui.render.pieces import BLANK, Paragraph, Piece
from relnotes_tui.render.signs import GAP_SIGN
from relnotes_tui.state.session import Session


def ending(session: Session) -> Iterator[Paragraph]:
    """The lines under the last entry."""
    triaged, total = session.overview.progress
    if session.load_status.is_loading:
        yield _still_checking(session)
    elif triaged == total:
        yield _what_is_left(session)
    yield from _the_rest(session)


def _what_is_left(session: Session) -> Paragraph:
    """Once every entry has a status. An open gap or a to-do still fails the gate."""
    key, overview = session.keymap.label, session.overview
    if lacking := [one.project.name for one in overview.standings.values() if one.open_gaps]:
        whose = f" in {first_few(lacking)}" * session.workspace.has_several
        text = f"All are triaged, but gaps are open{whose}. Press {key('left')} to see them."
        return Paragraph([Piece(text, "warning", "left")])
    todo = f", with {count:,} still to do" if (count := overview.count_having("status", "todo")) else ""
    return Paragraph(
        [Piece(f"All are triaged{todo}. Press {key('export')} to export the review.", "success", "export")]
    )


def when_empty(session: Session) -> Iterator[Paragraph]:
    if session.load_status.is_loading:
        yield from (_still_checking(session), *_the_rest(session))
        return
    standings = session.overview.standings.values()
    yield Paragraph([Piece("Nothing that was checked needs attention.", "strong")])
    yield from (*_the_rest(session), BLANK, *checks(standings))


def checks(standings: Iterable[Standing]) -> Iterator[Paragraph]:
    """What a review rests on, and what it leaves open."""
    listed = list(standings)
    checked, unchecked = coverage(listed)
    yield Paragraph([Piece(f"{'; '.join(checked)}.")], Piece("Checked      ", "muted"))
    yield Paragraph([Piece(f"{'; '.join(unchecked)}.")], Piece("Not checked  ", "muted"))
    if len(listed) > 1 and (lacking := [one.project.name for one in listed if one.open_gaps]):
        yield Paragraph(
            [Piece(f"{GAP_SIGN} {first_few(lacking)}", "warning", "warnings")], Piece("With gaps    ", "muted")
        )


def _still_checking(session: Session) -> Paragraph:
    doing = "checking" if session.workspace.is_complete else "reading the notes"
    return Paragraph([Piece(f"Still {doing}… This list is not final yet.", "warning")])


def rest_in_short(session: Session) -> str:
    return f"{rest} ({session.keymap.label('attention')})" if (rest := _count_of_rest(session)) else ""


def _the_rest(session: Session) -> Iterator[Paragraph]:
    if rest := _count_of_rest(session):
        before, after = (Piece(text, "muted", "attention") for text in (f"{rest}: press ", " to list all."))
        yield Paragraph([before, Piece(session.keymap.label("attention"), "key", "attention"), after])


def _count_of_rest(session: Session) -> str:
    rest = session.overview.count_in(None, ALL.scope) - len(session.overview.rows)
    return plural(rest, "other hit" if session.focus.query.strip() else "other note") if rest else ""
