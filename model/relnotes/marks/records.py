"""The stored form of marks: JSON Lines with a header, merged field by field."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, NamedTuple

from relnotes.cleaning import one_line
from relnotes.values import STATUS_NAMES, STATUSES

FORMAT = 1
FIELDS = ("bookmarked", "status", "comment")

Record = dict[str, Any]  # kept as read, so that fields from other versions survive
Value = bool | str | None


class Mark(NamedTuple):
    """What all people's records of one change add up to."""

    bookmarked: bool = False
    status: str | None = None
    comment: str | None = None
    people: Mapping[str, str] = MappingProxyType({})  # who set each field, in a team

    @property
    def is_set(self) -> bool:
        return bool(self.bookmarked or self.status or self.comment)

    @property
    def by(self) -> str | None:
        return ", ".join(dict.fromkeys(self.people.values())) or None

    def __str__(self) -> str:
        parts = {
            "status": STATUS_NAMES.get(self.status or ""),
            "bookmarked": "bookmarked",
            "comment": f'"{self.comment}"',
        }
        signed = {name: f" by {person}" for name, person in self.people.items()}
        return ", ".join(f"{words}{signed.get(name, '')}" for name, words in parts.items() if getattr(self, name))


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


def stamped(values: Mapping[str, Value], at: str) -> Record:
    return {name: {"value": value, "at": at} for name, value in values.items()}


def without_marks(record: Record) -> Record:
    return {name: value for name, value in record.items() if name not in FIELDS}


def text_of(record: Record, name: str) -> str:
    """A field of someone else's file, safe to show."""
    value = record.get(name)
    return one_line(value) if isinstance(value, str) else ""


def list_of(record: Record, name: str) -> list[Any]:
    value = record.get(name)
    return [item for item in value if isinstance(item, str | int)] if isinstance(value, list) else []


def combine(records: Iterable[Signed]) -> Mark:
    """The newest value of each field wins. A cleared field is a value too, which keeps it cleared."""
    records = list(records)
    newest = {name: max(records, key=lambda one: (time_of(one.record, name), one.person or "")) for name in FIELDS}
    values: dict[str, Record] = {
        name: one.record[name] if time_of(one.record, name) else {} for name, one in newest.items()
    }
    status = values["status"].get("value")
    mark = Mark(
        values["bookmarked"].get("value") is True,
        status if status in STATUSES else None,
        text_of(values["comment"], "value") or None,
    )
    signatures = ((name, newest[name].person) for name in ("status", "comment", "bookmarked") if getattr(mark, name))
    return mark._replace(people={name: person for name, person in signatures if person})
