"""Tie a record to its note, even after the note has changed; and never to another note."""

from relnotes.marks.anchors import Anchor, Fit, position_by_id
from relnotes.marks.lookup import NoteLookup
from relnotes.marks.records import Record, note_id, raw_text_of
from relnotes.marks.wording import Wording


def locate(lookup: NoteLookup, record: Record) -> Anchor:
    if "origin" in record:  # findings are worded alike, so one never passes its mark to another
        position = lookup.catalog.find_id(note_id(record), lookup.catalog.findings.span)
        return Anchor(Fit.GONE) if position is None else Anchor(Fit.WHOLE, (position,))
    anchor = _note_of(lookup, record)
    if anchor.fit is Fit.WHOLE and len(anchor.positions) == 1 and _has_gained_alert(lookup, record, *anchor.positions):
        return anchor._replace(fit=Fit.CHANGED)
    return anchor


def _note_of(lookup: NoteLookup, record: Record) -> Anchor:
    """Most notes are found by id, which reads none of them. For the rest, see `following`."""
    releases = lookup.releases_of(record)
    if _id_is_reliable(record) and (position := position_by_id(lookup, record, releases)) is not None:
        return Anchor(Fit.WHOLE, (position,))
    from relnotes.marks.following import follow  # slow to import

    return follow(lookup, record, releases)


def _has_gained_alert(lookup: NoteLookup, record: Record, position: int) -> bool:
    """Whether its authors gave the note an alert. Today's rules read both forms, so new rules change no mark."""
    if "section" not in record or position not in lookup.alerted:
        return False
    note = lookup.catalog.note(position)
    old, new = (Wording.of(record).text, raw_text_of(record, "section")), (note.text, " > ".join(note.section))
    if old[1] == new[1] and note_id(record) == lookup.catalog.id(position):
        return False
    return not (_alerts_of(*new) - _alerts_of(*old)).isdisjoint(name for name, _ in note.alerts)


def _alerts_of(text: str, section: str) -> set[str]:
    from relnotes.facts.alerts import find_alerts  # slow to import
    from relnotes.facts.kinds import find_kind, read_label

    titles, label = tuple(filter(None, section.split(" > "))), read_label(text)
    return {name for name, _ in find_alerts(text, titles, find_kind(titles, label, text), label)}


def _id_is_reliable(record: Record) -> bool:
    """An id can pass to another note: to the same words under a new Unreleased, or to a twin in another section.

    Only short notes get twins, since longer ones are folded into one change.
    """
    return "after" not in record and not record.get("has_twin") and raw_text_of(record, "text").count(" ") >= 3
