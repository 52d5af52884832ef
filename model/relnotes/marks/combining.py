"""Add up the records on one note, from several people or from notes that have merged, to one mark."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from relnotes.marks.records import Mark, Record, Setting, setting_of
from relnotes.text.cleaning import one_line
from relnotes.values import STATUSES

_LEAST_FINISHED_FIRST = ("todo", None, "done", "skip")
_CLOCK_TOLERANCE = timedelta(minutes=5)


class Signed(NamedTuple):
    record: Record
    person: str | None
    part: str = ""  # the id of the record's note, if that is now only a part of a merged note


class _Vote(NamedTuple):
    setting: Setting
    person: str | None
    part: str


_NO_VOTE = _Vote(Setting(), None, "")


def timestamp(time: datetime) -> str:
    """A time in UTC, in a form that sorts as text."""
    return f"{time.replace(tzinfo=None).isoformat(timespec='microseconds')}Z"


def combine(records: Sequence[Signed], has_unmarked_part: bool = False, status_field: str = "status") -> Mark:
    """The last status and bookmark win, and each person's last comment. A cleared field is a value too.

    A merged note has every part's comments, any part's bookmark, and the status of its least finished part.
    """
    parts = list(dict.fromkeys(one.part for one in records if one.part))
    if has_unmarked_part or not parts:
        parts.append("")
    status = min(_winners(records, status_field, parts), key=lambda vote: _LEAST_FINISHED_FIRST.index(_status(vote)))
    bookmark = max(_winners(records, "bookmarked", parts), key=lambda vote: vote.setting.value is True)
    accepted = _last(_standing(records, "accepted")).setting.value
    shown = {"status": (status, _status(status)), "bookmarked": (bookmark, bookmark.setting.value is True)}
    return Mark(
        bookmarked=bookmark.setting.value is True,
        status=_status(status),
        comments=_comments(records),
        people={name: vote.person for name, (vote, is_set) in shown.items() if is_set and vote.person},
        accepted=tuple(map(str, accepted)) if isinstance(accepted, list) else (),
        covers=status.setting.covers,
    )


def last_setting(records: Sequence[Signed], name: str) -> Setting:
    return _last(_standing(records, name)).setting


def times_of(records: Sequence[Signed], name: str) -> tuple[str, ...]:
    """What a new setting of this field replaces."""
    return tuple(sorted({vote.setting.since for vote in _votes(records, name)} - {""}))


def _votes(records: Sequence[Signed], name: str) -> list[_Vote]:
    return [_Vote(setting, one.person, one.part) for one in records if (setting := setting_of(one.record, name))]


def _standing(records: Sequence[Signed], name: str) -> list[_Vote]:
    """The settings that nobody has seen and replaced. This needs no clock to be right."""
    votes = _votes(records, name)
    if len(votes) < 2:
        return votes
    replaced = {time for vote in votes for time in vote.setting.over or () if time != vote.setting.since}
    return [vote for vote in votes if vote.setting.since not in replaced] or votes


def _last(votes: list[_Vote]) -> _Vote:
    """Of settings made in ignorance of each other, the newest; but a time in the future is a wrong clock's.

    Settings without `over` were dated after all that their writer could see, so among those a future time is in order.
    """
    if len(votes) < 2:
        return votes[0] if votes else _NO_VOTE
    latest_possible = timestamp(datetime.now(UTC) + _CLOCK_TOLERANCE)
    possible = [vote for vote in votes if vote.setting.since <= latest_possible]
    if any(vote.setting.over is not None for vote in possible):
        votes = possible
    return max(votes, key=lambda vote: (vote.setting.since, vote.person or ""))


def _winners(records: Sequence[Signed], name: str, parts: list[str]) -> list[_Vote]:
    """The value of each part. A setting on the whole note counts for all of them."""
    votes = _standing(records, name)
    return [_last([vote for vote in votes if vote.part in ("", part)]) for part in parts]


def _status(vote: _Vote) -> str | None:
    return str(vote.setting.value) if vote.setting.value in STATUSES else None


def _comments(records: Sequence[Signed]) -> dict[str | None, str]:
    by_author: dict[tuple[str | None, str], list[_Vote]] = {}
    for person in dict.fromkeys(one.person for one in records):
        for vote in _standing([one for one in records if one.person == person], "comment"):
            by_author.setdefault((person, vote.part), []).append(vote)
    texts: dict[str | None, list[str]] = {}
    for vote in sorted(map(_last, by_author.values()), key=lambda vote: (vote.setting.since, vote.person or "")):
        if vote.setting.value and isinstance(vote.setting.value, str):
            texts.setdefault(vote.person, []).append(one_line(vote.setting.value))
    return {person: "; ".join(dict.fromkeys(own)) for person, own in texts.items()}
