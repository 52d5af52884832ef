"""What the summary says of a project: what may be missing, how its upgrade stands, and what was read."""

from collections.abc import Iterator
from itertools import islice

from relnotes.catalog import masks
from relnotes.export.phrases import range_name
from relnotes.text.cleaning import one_line, plural
from relnotes.views.standing import Standing
from relnotes_tui.render.details import fact, mark_lines
from relnotes_tui.render.pieces import BLANK, Paragraph, Piece
from relnotes_tui.render.signs import ALERT_SIGN, GAP_SIGN, MENTION_SIGN, STATUS_SIGNS
from relnotes_tui.settings.keymap import Keymap

_SOURCES_LISTED = 40
_NOTES_LISTED = 5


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


def first_to_read(standing: Standing) -> Iterator[Paragraph]:
    """The notes that mention the user's files, and then those with an alert."""
    catalog, viewer = standing.project.catalog, standing.selection.viewer
    groups = ((MENTION_SIGN, "accent", standing.mentions), (ALERT_SIGN, "error", standing.alerts & ~standing.mentions))
    notes = ((sign, style, one) for sign, style, mask in groups for one in masks.Listing(mask, catalog.size))
    for sign, style, position in islice(notes, _NOTES_LISTED):
        status = viewer.mark(position).status
        lead = Piece(f"{STATUS_SIGNS[status]} ", status) if status else Piece(f"{sign} ", style)
        yield Paragraph([Piece(one_line(catalog.note(position).text, 150))], lead)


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
