"""What the summary says of a project: what may be missing, how its upgrade stands, and what was read."""

from collections.abc import Iterator
from itertools import islice

from relnotes.export.phrases import range_name, why_listed
from relnotes.text.cleaning import one_line, plural
from relnotes.views.standing import Standing
from relnotes.workspace.tree import ATTENTION
from relnotes_tui.render.details import fact, mark_lines
from relnotes_tui.render.pieces import BLANK, Block, OneLine, Paragraph, Piece, highlighted
from relnotes_tui.render.rows import FINISHED, around_first_match, label_of, status_sign
from relnotes_tui.render.signs import GAP_SIGN
from relnotes_tui.state.session import Session

_SOURCES_LISTED = 40
_NOTES_LISTED = 8


def gap_lines(standing: Standing) -> Iterator[Paragraph]:
    for gap in standing.gaps:
        if gap in standing.open_gaps:
            yield Paragraph([Piece(one_line(gap.text), "warning")], Piece(f"{GAP_SIGN} ", "warning strong"))
        else:
            yield Paragraph([Piece(f"Accepted: {one_line(gap.text)}", "muted")], Piece(f"{GAP_SIGN} ", "muted"))


def top(standing: Standing, session: Session) -> Iterator[Paragraph]:
    """What must not be missed."""
    yield from gap_lines(standing)
    if standing.open_gaps and all(gap.is_acceptable for gap in standing.gaps):
        yield Paragraph([Piece(f"  Press {session.keymap.label('done')} here to accept this.", "muted")])
    yield from mark_lines(standing.mark)
    if span := range_name(standing):
        released = standing.release_date and f"released {standing.release_date}"
        remarks = ", ".join(filter(None, (standing.size, released)))
        yield fact("Upgrade", Piece(span, "primary strong", "range"), Piece(f"  {remarks}", "muted"))
    if family := [one.project.name for one in session.family_of(standing)]:
        yield fact("Also", Piece(", ".join(family)), Piece("  The same notes. A status here is for all.", "muted"))
    if why := why_listed(standing):
        yield fact("Why", Piece(one_line(why)))
    if url := standing.comparison:
        yield fact("Compare", Piece(one_line(url), "link", url))


def first_to_read(standing: Standing, session: Session) -> Iterator[Block]:
    """The start of the project's short list, a line each."""
    focus = session.focus._replace(
        query="", sort="pressing", project=standing.selection.viewer.key, scope=ATTENTION.scope
    )
    rows = session.overview_of(focus).rows
    yield from [BLANK] * bool(rows)
    for row in islice(rows, _NOTES_LISTED):
        text = Piece(around_first_match(row.note.text[:1000], (), 300), "muted" if row.mark.status in FINISHED else "")
        yield OneLine([status_sign(row.mark.status), label_of(row), *highlighted(text, ())])
    if len(rows) > _NOTES_LISTED:
        yield OneLine([Piece(f"  and {len(rows) - _NOTES_LISTED:,} more that need attention", "muted")])


def origin(standing: Standing) -> Iterator[Paragraph]:
    identity, sources = standing.project.identity, standing.project.catalog.sources
    yield BLANK
    remedy = "" if identity.ecosystem or identity.mark_set else " NAME=SOURCE overrules it."
    if not standing.project.loaded.locked:
        yield fact("Name", Piece(standing.project.name), Piece(f"  from {identity.basis}.{remedy}", "muted"))
    if identity.ecosystem and identity.repository:
        yield fact(
            "From",
            Piece("/".join(filter(None, (identity.repository, identity.folder)))),
            Piece(f"  {identity.ecosystem}", "muted"),
        )
    if sources:
        more = f" and {plural(len(sources) - _SOURCES_LISTED, 'more file')}" if sources[_SOURCES_LISTED:] else ""
        yield fact("Read", Piece(", ".join(source.name for source in sources[:_SOURCES_LISTED]) + more))
    if tags := standing.project.loaded.tags:
        yield fact("Tags", Piece(f"{plural(len(tags), 'tagged release')} compared with these notes"))
