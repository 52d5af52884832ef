"""Tie a record to its note, even after the note has changed; and never to another note."""

from relnotes.marks.anchors import Anchor, Fit, position_by_id
from relnotes.marks.lookup import NoteLookup
from relnotes.marks.records import Record, raw_text_of


def locate(lookup: NoteLookup, record: Record) -> Anchor:
    """Most notes are found by id, which reads none of them. For the rest, see `following`."""
    releases = lookup.releases_of(record)
    if _id_is_reliable(record) and (position := position_by_id(lookup, record, releases)) is not None:
        return Anchor(Fit.WHOLE, (position,))
    from relnotes.marks.following import follow  # slow to import

    return follow(lookup, record, releases)


def _id_is_reliable(record: Record) -> bool:
    """An id can pass to another note: to the same words under a new Unreleased, or to a twin in another section.

    Only short notes get twins, since longer ones are folded into one change.
    """
    return "after" not in record and not record.get("has_twin") and raw_text_of(record, "text").count(" ") >= 3
