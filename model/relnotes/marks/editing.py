"""Turn what the user sets into records in the user's own file."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import count

from relnotes.marks.attachments import Attachments, Key
from relnotes.marks.combining import last_setting, times_of, timestamp
from relnotes.marks.describing import describe_note
from relnotes.marks.header import short_hash
from relnotes.marks.lookup import NoteLookup
from relnotes.marks.records import (
    FIELDS,
    MarksFileContents,
    Record,
    Setting,
    UpgradeKey,
    Value,
    note_id,
    setting_of,
    stored_form,
    without_marks,
    written_at,
)

Values = Mapping[str, Value | Setting]  # a setting keeps its old time, so that an undone step overrides nobody


class Edit:
    """One save. Records of other notes are never changed, not even the one that a split note's pieces share."""

    def __init__(
        self, contents: MarksFileContents, file: str, person: str | None, attachments: Attachments, lookup: NoteLookup
    ) -> None:
        self._contents, self._file, self._person = contents, file, person
        self._attachments, self._lookup = attachments, lookup
        self._now = timestamp(datetime.now(UTC))

    def set(self, key: Key, values: Values, places: tuple[str, ...] | None = None) -> None:
        """`places` are those that a skip is given for."""
        signed = list(self._attachments.on(key).values())
        own = [one for one in signed if one.person == self._person]
        settings = {
            name: value
            if isinstance(value, Setting)
            else Setting(
                value,
                self._now,
                times_of(own if name == "comment" else signed, name),
                places if name != "comment" and value == "skip" else None,
            )
            for name, value in values.items()
        }
        self._put(key, settings)
        if isinstance(key, int):
            self._describe_other_pieces(key)

    def _put(self, key: Key, settings: Mapping[str, Setting]) -> None:
        record = self._describe(key)
        old = self._contents.records.get(record["id"], {})
        fields = {name: stored_form(setting, self._after(written_at(old, name))) for name, setting in settings.items()}
        self._contents.put(record | fields)

    def _describe(self, key: Key) -> Record:
        if isinstance(key, UpgradeKey):
            text = f"The upgrade from {key.start} to {key.target}" if key.start else f"The upgrade to {key.target}"
            versions = {"from": key.start, "to": key.target}
            return {"id": short_hash(repr(versions), 16), "version": key.target, "text": text, "upgrade": versions}
        earlier = [one.record for one in self._attachments.on(key).values()]
        record = describe_note(self._lookup, key) if isinstance(key, int) else without_marks(earlier[0])
        record["id"] = self._free_id(key, note_id(record))
        if replaced := {note_id(one) for one in earlier} - {note_id(record)}:
            record["follows"] = sorted(replaced)  # so that the library, which has no notes, sees one mark
        return record

    def _free_id(self, key: Key, wanted: str) -> str:
        """The id may have passed to this note from one that has a record here, as under Unreleased."""
        on_note = self._attachments.on(key)
        ids = (f"{wanted}-{number}" if number > 1 else wanted for number in count(1))
        return next(one for one in ids if (self._file, one) in on_note or not self._attachments.has((self._file, one)))

    def _describe_other_pieces(self, position: int) -> None:
        """Give each piece of a split note a record of its own, with the same settings, for the library to list."""
        shared = [(slot, one) for slot, one in self._attachments.on(position).items() if one.person == self._person]
        for slot, signed in shared:
            pieces = self._attachments.notes_of(slot)
            for piece in pieces if len(pieces) > 1 else ():
                own = [one for one in self._attachments.on(piece).values() if one.person == self._person]
                written = self._contents.records.get(self._lookup.catalog.id(piece), {})
                names = [name for name in FIELDS if setting_of(signed.record, name) and name not in written]
                if names:
                    self._put(piece, {name: last_setting(own, name) for name in names})

    def _after(self, time: str) -> str:
        """Now, or just after the field's last write if the clock was ahead then: the later write must win."""
        with suppress(ValueError, OverflowError):
            return max(self._now, timestamp(datetime.fromisoformat(time) + timedelta(microseconds=1)))
        return self._now if time < self._now else time
