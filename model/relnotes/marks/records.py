"""The stored form of marks: JSON Lines with a header, and a record for each marked note."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, NamedTuple

from relnotes.text.cleaning import one_line
from relnotes.values import STATUS_NAMES

FORMAT = 1
DOWNGRADE_STATUS = "downgrade_status"  # kept apart, since the way back needs a judgement of its own
FIELDS = ("bookmarked", "status", DOWNGRADE_STATUS, "comment", "accepted")
TEXT_LENGTH = 1000  # of a record's `text`; a longer note goes on in `rest`

Record = dict[str, Any]  # kept as read, so that fields from other versions survive, and never changed in place
Value = bool | str | Sequence[str] | None


class Setting(NamedTuple):
    """One person's value of one field."""

    value: Value = None
    since: str = ""  # when it was set, by that person's clock
    over: tuple[str, ...] | None = None  # the times of the settings that it replaced; None if that was not recorded
    covers: tuple[str, ...] | None = None  # the places that a skip in a bump was given for; None for any


class UpgradeKey(NamedTuple):
    """Names a project's upgrade, which takes a mark like a note. Without a range: None and the newest release."""

    start: str | None
    target: str | None


class Mark(NamedTuple):
    """What all people's records of one change add up to. Outside a team, the person is None."""

    bookmarked: bool = False
    status: str | None = None
    comments: Mapping[str | None, str] = MappingProxyType({})  # by person, oldest first
    people: Mapping[str, str] = MappingProxyType({})  # who set the status and the bookmark
    accepted: tuple[str, ...] = ()  # on an upgrade: the causes of the gaps that were shown when its status was set
    covers: tuple[str, ...] | None = None  # as in the status's `Setting`
    lapsed: str | None = None  # why an earlier status no longer counts

    @property
    def is_set(self) -> bool:
        return bool(self.bookmarked or self.status or self.comments or self.lapsed)

    @property
    def comment(self) -> str | None:
        """All comments as one text."""
        if len(self.comments) > 1:
            return " | ".join(f"{person}: {text}" for person, text in self.comments.items())
        return next(iter(self.comments.values()), None)

    @property
    def by(self) -> str | None:
        return ", ".join(filter(None, dict.fromkeys([*self.people.values(), *self.comments]))) or None

    def __str__(self) -> str:
        parts = [
            (STATUS_NAMES.get(self.status or ""), self.people.get("status")),
            (self.lapsed, None),
            ("bookmarked" * self.bookmarked, self.people.get("bookmarked")),
            *((f'"{text}"', person) for person, text in self.comments.items()),
        ]
        return ", ".join(f"{words} by {person}" if person else words for words, person in parts if words)


@dataclass(slots=True)
class MarksFileContents:
    """One file. Each record's line is kept too, so that reading or writing it again costs only what changed."""

    header: Record = field(default_factory=dict)
    records: dict[str, Record] = field(default_factory=dict)
    lines: dict[str, bytes] = field(default_factory=dict)
    damaged_lines: int = 0

    @property
    def is_newer(self) -> bool:
        return bool(self.header.get("format", FORMAT) != FORMAT)

    def put(self, record: Record, line: bytes | None = None) -> None:
        """Add a record. Lines for one id merge, as after a careless merge in git: each field's later write stays."""
        if old := self.records.get(record["id"]):
            kept = {name: old[name] for name in FIELDS if written_at(old, name) > written_at(record, name)}
            record, line = {**old, **record, **kept}, None
        self.records[record["id"]] = record
        self.lines[record["id"]] = line or json.dumps(record).encode()

    def serialise(self) -> bytes:
        header = json.dumps({"format": FORMAT, **self.header}).encode()
        return b"\n".join([header, *map(self.lines.__getitem__, sorted(self.lines)), b""])


def parse(data: bytes, earlier: MarksFileContents | None = None) -> MarksFileContents:
    """Every line that can be read. A line that `earlier` has too gives the very same record."""
    known = {line: earlier.records[key] for key, line in earlier.lines.items()} if earlier else {}
    contents = MarksFileContents()
    for line in filter(bytes.strip, data.removeprefix(b"\xef\xbb\xbf").splitlines()):
        record = known.get(line) or _decoded(line)
        if isinstance(record.get("id"), str):
            contents.put(record, line)
        elif "format" in record:
            contents.header.update(record)
        else:
            contents.damaged_lines += 1
    return contents


def _decoded(line: bytes) -> Record:
    try:
        record = json.loads(line.decode())
    except (ValueError, RecursionError):
        return {}
    return record if isinstance(record, dict) else {}


def note_id(record: Record) -> str:
    """The id that the record's note had. Where two notes have had one id, the second record is `ID-2`."""
    return str(record["id"]).partition("-")[0]


def written_at(record: Record, name: str) -> str:
    stored = record.get(name)
    return str(stored.get("at", "")) if isinstance(stored, dict) else ""


def setting_of(record: Record, name: str) -> Setting | None:
    if not (at := written_at(record, name)):
        return None
    stored = record[name]
    over, covers = (tuple(strings_of(stored, key)) if key in stored else None for key in ("over", "covers"))
    return Setting(stored.get("value"), str(stored.get("since", at)), over, covers)


def stored_form(setting: Setting, at: str) -> Record:
    since = {} if setting.since == at else {"since": setting.since}
    over = {} if setting.over is None else {"over": list(setting.over)}
    covers = {} if setting.covers is None else {"covers": list(setting.covers)}
    value = list(setting.value) if isinstance(setting.value, tuple) else setting.value
    return {"value": value, **since, **over, **covers, "at": at}


def without_marks(record: Record) -> Record:
    return {name: value for name, value in record.items() if name not in FIELDS}


def text_of(record: Record, name: str) -> str:
    """A field of someone else's file, safe to show."""
    return one_line(raw_text_of(record, name))


def raw_text_of(record: Record, name: str) -> str:
    """A field for comparing only: it may hold anything."""
    value = record.get(name)
    return value if isinstance(value, str) else ""


def strings_of(record: Record, name: str) -> list[str]:
    return _items(record, name, str)


def numbers_of(record: Record, name: str) -> list[int]:
    return _items(record, name, int)


def records_of(record: Record, name: str) -> list[Record]:
    return _items(record, name, dict)


def _items(record: Record, name: str, kind: type) -> list[Any]:
    value = record.get(name)
    return [item for item in value if isinstance(item, kind)] if isinstance(value, list) else []
