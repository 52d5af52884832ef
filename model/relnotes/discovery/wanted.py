"""Which files an upgrade range can do without, where each file costs a request."""

from collections.abc import Collection

from relnotes.discovery.found import NotesFile
from relnotes.text.ranges import parse_end
from relnotes.text.versions import Version, parse_version
from relnotes.values import UNRELEASED


class Wanted:
    """A range as the user typed it. A bound that is no version leaves everything wanted.

    In `NAME@VERSION`, the name is a package's unless it is one of `own_names`, those of the project.
    """

    def __init__(self, start: str | None = None, target: str | None = None, own_names: Collection[str] = ()) -> None:
        low, high = parse_end(start), parse_end(target)
        self._name = _last_part(low.name or high.name)
        self._is_for_root = not self._name or self._name in map(_last_part, own_names)
        self._low, self._high, self._high_numbers = low.version, high.version, high.numbers
        self.reaches_head = not (self._low or self._high) or high.is_unreleased

    def is_needed(self, found: NotesFile) -> bool:
        """The series of the range's start is needed: its notes show that there is no hole."""
        if found.version == UNRELEASED:
            return self.reaches_head
        version = _version(found)
        if version is None or found.number is None or not self._is_about(found.package):
            return True
        depth = 2 if "." in found.number.text else 1  # "v1.md" has all of 1.x
        is_older = self._low and version.series[:depth] < self._low.series[:depth]
        depth = min(depth, self._high_numbers)  # "--to 2" is the newest 2.x
        is_newer = self._high and version.series[:depth] > self._high.series[:depth]
        return not (is_older or is_newer)

    def may_be_about(self, package: str, root_has_notes: bool) -> bool:
        """A range that names no package is for the root's notes, if there are any."""
        return not (self._low or self._high) or self._is_about(package) or (self._is_for_root and not root_has_notes)

    def starts_after(self, versions: Collection[str]) -> bool:
        """Whether the range starts in a later series than all of these."""
        series = [version.series for text in versions if (version := parse_version(text))]
        return bool(self._low and series and max(series) < self._low.series)

    def is_continued_by(self, own: Collection[str], other: Collection[str]) -> bool:
        """Whether the range goes on past the `own` versions, in a changelog that has the `other` ones."""
        ours, theirs = ({version for text in one if (version := parse_version(text))} for one in (own, other))
        if not ours or not theirs or max(theirs) <= max(ours):
            return False
        if self._high:
            return self._high > max(ours) and self._high in theirs
        return all(version in ours for version in theirs if version <= max(ours))

    @property
    def is_only_for_root(self) -> bool:
        return self._is_for_root and bool(self._low or self._high)

    def has_an_end_among(self, versions: Collection[str]) -> bool:
        return any(end in map(parse_version, versions) for end in (self._low, self._high) if end)

    def chosen(self, found: list[NotesFile]) -> list[NotesFile]:
        """Those that are needed, the most needed first."""
        packages = {one.package for one in found if one.role in ("changelog", "archive")}
        wanted = {one for one in packages if self._is_about(one)} if self._low or self._high else set()
        needed = [one for one in found if self.is_needed(one) and (one.package in wanted or not wanted)]
        return most_needed_first([*needed, *self._nearest(found, needed)])

    def _nearest(self, found: list[NotesFile], needed: list[NotesFile]) -> list[NotesFile]:
        """If no file is named for the range, the nearest may still reach into it, or shows where the notes end."""
        by_age = sorted((one for one in found if one.role == "archive" and _version(one)), key=_age)
        if not by_age or set(by_age) & set(needed):
            return []
        if self._high and _age(by_age[0]) > (True, self._high):
            return by_age[:1]
        return [] if any(one.role == "changelog" for one in needed) else by_age[-1:]

    def _is_about(self, package: str | None) -> bool:
        return _last_part(package) == self._name if package else self._is_for_root


def most_needed_first(found: list[NotesFile]) -> list[NotesFile]:
    """The changelog, then the files by version from the newest, then other archives, and last the fragments."""
    newest_first = sorted(found, key=_age, reverse=True)
    return sorted(newest_first, key=lambda one: (one.role == "fragment", one.role != "changelog", not one.number))


def _last_part(name: str) -> str:
    return name.lower().rpartition("/")[2]


def _version(found: NotesFile) -> Version | None:
    return parse_version(found.number.text) if found.number and found.number.is_certain else None


def _age(found: NotesFile) -> tuple[bool, Version | tuple[()]]:
    version = _version(found)
    return version is not None, version or ()
