"""Which records are on which note. After a save or a colleague's change, only the new records are looked for."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from relnotes.marks import anchors
from relnotes.marks.anchors import Anchor, Fit
from relnotes.marks.combining import Signed, combine
from relnotes.marks.locating import locate
from relnotes.marks.lookup import NoteLookup
from relnotes.marks.records import DOWNGRADE_STATUS, Mark, Record, UpgradeKey, note_id, raw_text_of, text_of
from relnotes.marks.same_project import Kinship
from relnotes.marks.snapshot import Marks, Orphan
from relnotes.text.cleaning import one_line, plural
from relnotes.values import STATUS_NAMES

Key = int | str | UpgradeKey  # a note by position, an orphan by id, or the project's upgrade
Slot = tuple[str, str]  # a file's name and a record's id

_MOST_LISTED = 25


class Attachments:
    def __init__(self, lookup: NoteLookup, status_field: str) -> None:
        """`status_field` holds the status of notes for the direction in which the project moves."""
        self._status_field = status_field
        self._lookup = lookup
        self._records: dict[str, Mapping[str, Record]] = {}  # by file
        self._anchors: dict[Slot, Anchor] = {}
        self._on: dict[Key, dict[Slot, Signed]] = defaultdict(dict)
        self._outdated: set[Key] = set()
        self._of_change: dict[int, Mark] = {}
        self._upgrades: dict[UpgradeKey, Mark] = {}
        self._orphans: dict[str, Orphan] = {}
        self._successors: dict[str, int] = {}  # an orphan's id, to the note that says something else now
        self._partly_finished: dict[int, Orphan] = {}

    def on(self, key: Key) -> Mapping[Slot, Signed]:
        return self._on.get(self._lookup.catalog.leaders[key] if isinstance(key, int) else key, {})

    def has(self, slot: Slot) -> bool:
        return slot in self._anchors

    def notes_of(self, slot: Slot) -> tuple[int, ...]:
        """Several, if the record's note was split."""
        return self._anchors[slot].positions if slot in self._anchors else ()

    def mark_of(self, key: Key) -> Mark:
        if isinstance(key, int):
            return self._of_change.get(self._lookup.catalog.leaders[key], Mark())
        return combine(list(self.on(key).values()))

    def use(
        self, file: str, person: str | None, records: Mapping[str, Record], kinship: Kinship = Kinship.SAME
    ) -> None:
        """Take these as all of a file's records that concern the project."""
        old, self._records[file] = self._records.get(file, {}), records
        for record in [record for name, record in old.items() if records.get(name) is not record]:
            slot = file, record["id"]
            for key in self._keys(record, self._anchors.pop(slot, None)):
                self._on[key].pop(slot, None)
                self._outdated.add(key)
        new = [record for name, record in records.items() if old.get(name) is not record]
        for record in sorted(new, key=_release_of):  # so that each release is read once
            self._attach((file, record["id"]), record, person, kinship)

    def snapshot(self, shows_orphans: bool) -> Marks:
        for key in self._outdated:
            self._update(key)
        changed, self._outdated = {key for key in self._outdated if isinstance(key, int)}, set()
        orphans = tuple(map(self._orphans.__getitem__, sorted(self._orphans))) if shows_orphans else ()
        history = {position: self._orphans[name] for name, position in self._successors.items()}
        gone = [orphan for orphan in orphans if orphan.expected]
        partly = list(self._partly_finished.values())
        warnings = (
            _listed(f"Kept {plural(len(gone), 'orphaned mark')} whose note is gone or has changed:", gone),
            _listed(f"Left {plural(len(partly), 'merged note')} untriaged, as only a part was marked:", partly),
        )
        return Marks(
            of_change=dict(self._of_change),
            orphans=orphans,
            warnings=tuple(filter(None, warnings)),
            history=history | self._partly_finished,
            upgrades=dict(self._upgrades),
            changed=frozenset(changed),
        )

    def _attach(self, slot: Slot, record: Record, person: str | None, kinship: Kinship) -> None:
        anchor = None
        if kinship is Kinship.FORMER:
            if "upgrade" in record:
                return
            anchor = self._anchors[slot] = Anchor(Fit.GONE)
        elif "upgrade" not in record:
            if "origin" not in record and self._lookup.package_of(record) is None:
                return
            anchor = locate(self._lookup, record)
            if anchor.fit is Fit.GONE and (kinship is Kinship.SIBLING or not self._was_read(record)):
                anchor = Anchor(Fit.ELSEWHERE)
            self._anchors[slot] = anchor
        signed = Signed(record, person, note_id(record) if anchor and anchor.fit is Fit.PART else "")
        for key in self._keys(record, anchor):
            self._on[key][slot] = signed
            self._outdated.add(key)

    def _was_read(self, record: Record) -> bool:
        return "origin" in record or self._lookup.has_read(record)

    def _keys(self, record: Record, anchor: Anchor | None) -> Sequence[Key]:
        if isinstance(upgrade := record.get("upgrade"), dict):
            return [UpgradeKey(text_of(upgrade, "from") or None, text_of(upgrade, "to") or None)]
        if anchor and anchor.fit in (Fit.WHOLE, Fit.PART):
            return [self._lookup.catalog.leaders[position] for position in anchor.positions]
        return [note_id(record)] if anchor and anchor.fit is not Fit.ELSEWHERE else []

    def _update(self, key: Key) -> None:
        if isinstance(key, int):
            self._update_note(key)
        elif isinstance(key, str):
            self._update_orphan(key)
        elif (mark := self.mark_of(key)).is_set:
            self._upgrades[key] = mark
        else:
            self._upgrades.pop(key, None)

    def _update_note(self, leader: int) -> None:
        self._of_change.pop(leader, None)
        self._partly_finished.pop(leader, None)
        signed = list(self._on[leader].values())
        parts = {slot: one for slot, one in self._on[leader].items() if one.part}
        mark = combine(signed, self._has_unmarked_part(parts), self._status_field)
        if self._status_field == DOWNGRADE_STATUS and not mark.status and (status := combine(signed).status):
            mark = mark._replace(lapsed=f"was {STATUS_NAMES[status]!r} for the upgrade")
        if mark.is_set:
            self._of_change[leader] = mark
        if parts and not mark.status and len(parts) == len(signed):
            marked_parts = (self._as_orphan([one for one in signed if one.part == part.part]) for part in signed)
            if finished := next((part for part in marked_parts if part.mark.status), None):
                self._partly_finished[leader] = finished

    def _has_unmarked_part(self, parts: Mapping[Slot, Signed]) -> bool:
        if not parts:
            return False
        from relnotes.marks.regrouping import has_unmarked_part  # slow to import

        note = self._lookup.catalog.note(self.notes_of(next(iter(parts)))[0])
        return has_unmarked_part(note.text, {one.part: one.record for one in parts.values()}.values())

    def _update_orphan(self, name: str) -> None:
        self._orphans.pop(name, None)
        self._successors.pop(name, None)
        if (signed := self._on[name]) and (orphan := self._as_orphan(list(signed.values()))).mark.is_set:
            self._orphans[name] = orphan
            for position in self.notes_of(next(iter(signed))):
                self._successors[name] = self._lookup.catalog.leaders[position]

    def _as_orphan(self, signed: list[Signed]) -> Orphan:
        record = signed[0].record
        version, is_finding = text_of(record, "version") or None, "origin" in record
        is_expected = not is_finding and anchors.is_expected(self._lookup, record)  # a finding goes when code is mended
        mark = combine(signed)
        mark = mark if mark.status else combine(signed, status_field=DOWNGRADE_STATUS)
        return Orphan(one_line(note_id(record)), version, text_of(record, "text"), mark, is_expected, is_finding)


def _release_of(record: Record) -> tuple[str, str]:
    return raw_text_of(record, "package"), raw_text_of(record, "version")


def _listed(heading: str, marks: list[Orphan]) -> str | None:
    lines = [f"- {one.version or 'No version'}: {one_line(one.text, 110)} ({one.mark})" for one in marks[:_MOST_LISTED]]
    return "\n".join([heading, *lines]) if lines else None
