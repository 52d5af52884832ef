"""The stored form of marks: JSON Lines with a header, merged field by field."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, NamedTuple

from relnotes.text.cleaning import one_line
from relnotes.values import STATUS_NAMES, STATUSES

FORMAT = 1
FIELDS = ("bookmarked", "status", "comment", "accepted")

Record = dict[str, Any]  # kept as read, so that fields from other versions survive
Value = bool | str | Sequence[str] | None


class Setting(NamedTuple):
    """One person's value of a field, and the time from which it counts against those of others."""

    value: Value = None
    since: str = ""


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

    @property
    def is_set(self) -> bool:
        return bool(self.bookmarked or self.status or self.comments)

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
            ("bookmarked" * self.bookmarked, self.people.get("bookmarked")),
            *((f'"{text}"', person) for person, text in self.comments.items()),
        ]
        return ", ".join(f"{words} by {person}" if person else words for words, person in parts if words)


class Signed(NamedTuple):
    record: Record
    person: str | None


@dataclass(slots=True)
class Contents:
    header: Record = field(default_factory=dict)
    records: dict[str, Record] = field(default_factory=dict)
    damaged_lines: int = 0

    @property
    def is_newer(self) -> bool:
        return bool(self.header.get("format", FORMAT) != FORMAT)


def parse(data: bytes) -> Contents:
    """Every line that can be read. Lines for one id merge, as after a careless merge in git."""
    contents = Contents()
    for line in data.removeprefix(b"\xef\xbb\xbf").splitlines():
        try:
            record = json.loads(line) if line.strip() else {}
        except (ValueError, RecursionError):
            record = None
        if isinstance(record, dict) and isinstance(record.get("id"), str):
            contents.records[record["id"]] = merged(contents.records.get(record["id"], {}), record)
        elif isinstance(record, dict) and ("format" in record or not line.strip()):
            contents.header.update(record)
        else:
            contents.damaged_lines += 1
    return contents


def serialise(contents: Contents) -> bytes:
    records = [{"format": FORMAT, **contents.header}, *(record for _, record in sorted(contents.records.items()))]
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def merged(old: Record, new: Record) -> Record:
    kept = {name: old[name] for name in FIELDS if time_of(old, name) > time_of(new, name)}
    return {**old, **new, **kept}


def time_of(record: Record, name: str) -> str:
    stamped = record.get(name)
    return str(stamped.get("at", "")) if isinstance(stamped, dict) else ""


def stamped(values: Mapping[str, Value | Setting], at: str) -> Record:
    """A setting comes back with its old time, so that an undone step overrides nobody, not even after a merge."""
    return {
        name: (value._asdict() if isinstance(value, Setting) else {"value": value}) | {"at": at}
        for name, value in values.items()
    }


def without_marks(record: Record) -> Record:
    return {name: value for name, value in record.items() if name not in FIELDS}


def text_of(record: Record, name: str) -> str:
    """A field of someone else's file, safe to show."""
    value = record.get(name)
    return one_line(value) if isinstance(value, str) else ""


def list_of(record: Record, name: str) -> list[Any]:
    value = record.get(name)
    return [item for item in value if isinstance(item, str | int)] if isinstance(value, list) else []


def combine(records: Sequence[Signed]) -> Mark:
    """The newest status and bookmark win, and each person's newest comment. A cleared field is a value too."""
    newest = {name: _by_age(records, name)[-1] for name in ("status", "bookmarked")}
    status, bookmarked = (_setting(one.record, name).value for name, one in newest.items())
    mark = Mark(bookmarked is True, str(status) if status in STATUSES else None)
    comments = {one.person: _setting(one.record, "comment").value for one in _by_age(records, "comment")}
    accepted = newest_setting(records, "accepted").value
    return mark._replace(
        accepted=tuple(map(str, accepted)) if isinstance(accepted, list) else (),
        comments={person: one_line(text) for person, text in comments.items() if text and isinstance(text, str)},
        people={name: one.person for name, one in newest.items() if one.person and getattr(mark, name)},
    )


def newest_setting(records: Sequence[Signed], name: str) -> Setting:
    return _setting(_by_age(records, name)[-1].record, name) if records else Setting()


def _by_age(records: Sequence[Signed], name: str) -> list[Signed]:
    return sorted(records, key=lambda one: (_setting(one.record, name).since, one.person or ""))


def _setting(record: Record, name: str) -> Setting:
    at = time_of(record, name)
    return Setting(record[name].get("value"), str(record[name].get("since", at))) if at else Setting()
