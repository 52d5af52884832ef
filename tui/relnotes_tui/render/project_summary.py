"""What the summary says of a project: what may be missing, how its upgrade stands, and what was read."""

from collections.abc import Iterator
from itertools import chain, islice

from relnotes.catalog import masks
from relnotes.export.phrases import range_name
from relnotes.text.cleaning import one_line, plural
from relnotes.values import ALERTS
from relnotes.views.standing import Standing
from relnotes.workspace.rows import NoteRow
from relnotes_tui.render.details import fact, mark_lines
from relnotes_tui.render.pieces import BLANK, Block, OneLine, Paragraph, Piece
from relnotes_tui.render.rows import SIGNS_WIDTH, around_first_match, short_version, signs_of
from relnotes_tui.render.signs import GAP_SIGN
from relnotes_tui.settings.keymap import Keymap

_SOURCES_LISTED = 40
_NOTES_LISTED = 8
_FINISHED = ("done", "skip")


def gap_lines(standing: Standing) -> Iterator[Paragraph]:
    for gap in standing.gaps:
        if gap in standing.open_gaps:
            yield Paragraph([Piece(one_line(gap.text), "error")], Piece(f"{GAP_SIGN} ", "error strong"))
        else:
            yield Paragraph([Piece(f"Accepted: {one_line(gap.text)}", "muted")], Piece(f"{GAP_SIGN} ", "muted"))


def top(standing: Standing, keymap: Keymap) -> Iterator[Paragraph]:
    """What must not be missed."""
    yield from gap_lines(standing)
    if any(gap.is_acceptable for gap in standing.open_gaps):
        yield Paragraph([Piece(f"  {keymap.label('done')} here in the tree accepts this.", "muted")])
    yield from mark_lines(standing.mark)
    if span := range_name(standing):
        locked = standing.project.loaded.locked
        how_used = {True: "direct", False: "indirect", None: ""}[locked.is_direct if locked else None]
        remarks = filter(None, (standing.size, how_used, standing.project.identity.ecosystem))
        yield fact("Range", Piece(span, "accent strong", "range"), Piece(f"  {', '.join(remarks)}", "muted"))


def first_to_read(standing: Standing) -> Iterator[Block]:
    """The notes with an alert or a mention, a line each."""
    selection, pressing = standing.selection, standing.alerts | standing.mentions
    rows = [NoteRow(selection, position) for position in islice(_most_pressing_first(standing), _NOTES_LISTED)]
    versions = [short_version(selection.catalog.release_at(row.position).version) for row in rows]
    for row, version in zip(rows, versions, strict=True):
        text = Piece(around_first_match(row.note.text[:1000], (), 300), "muted" if row.mark.status in _FINISHED else "")
        yield OneLine([*signs_of(row), Piece(f"{version:<{max(map(len, versions))}} ", "muted"), text])
    if more := pressing.bit_count() - len(rows):
        yield OneLine([Piece(f"{'':<{SIGNS_WIDTH}}and {more:,} more with an alert or a mention", "muted")])


def _most_pressing_first(standing: Standing) -> Iterator[int]:
    """In the order of the list's own sort, except that what is finished comes last."""
    selection, mentions, left = standing.selection, standing.mentions, standing.alerts | standing.mentions
    if not left:
        return
    shown = selection.viewer.representatives(selection.state.ranges, False, None)
    alerts = [selection.having("is", name) for name in ALERTS]
    finished = masks.union(selection.flags.get(status, 0) for status in _FINISHED)
    for part in (left & ~finished, left & finished):
        for tier in chain((mentions & alert for alert in alerts), alerts, [mentions]):
            if own := left & part & tier:
                left &= ~own
                yield from masks.Listing(shown.notes_for(own), selection.catalog.size)


def origin(standing: Standing) -> Iterator[Paragraph]:
    identity, sources = standing.project.identity, standing.project.catalog.sources
    yield BLANK
    remedy = "" if identity.ecosystem or identity.mark_set else " NAME=SOURCE overrules it."
    yield fact("Name", Piece(standing.project.name), Piece(f"  from {identity.basis}.{remedy}", "muted"))
    if identity.ecosystem and identity.repository:
        yield fact("From", Piece("/".join(filter(None, (identity.repository, identity.folder)))))
    if sources:
        more = f" and {plural(len(sources) - _SOURCES_LISTED, 'more file')}" if sources[_SOURCES_LISTED:] else ""
        yield fact("Read", Piece(", ".join(source.name for source in sources[:_SOURCES_LISTED]) + more))
    if tags := standing.project.loaded.tags:
        yield fact("Tags", Piece(f"{plural(len(tags), 'tagged release')} compared with these notes"))
