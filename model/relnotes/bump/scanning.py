"""The changes to versions that ordinary files pin, such as charts and images in manifests."""

import posixpath
import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from relnotes.bump.changes import Change, file_with_gaps, gap_of_change
from relnotes.bump.moves import merged, size_of
from relnotes.bump.sides import Side
from relnotes.ecosystems.pins import UnreadableError
from relnotes.ecosystems.record import Ecosystem
from relnotes.ecosystems.scanning import PinScanner, Sighting
from relnotes.ecosystems.syntax import as_text
from relnotes.ecosystems.table import RECORDS
from relnotes.fetching.urls import without_secrets
from relnotes.text.cleaning import one_line
from relnotes.values import Gap

_LARGEST_FILE = 8 * 1024 * 1024
_MAY_PIN = re.compile(rb"(?i:image|chart|tag|targetRevision)\w{0,20}:|renovate:|(?i:^\s{0,9}from )", re.MULTILINE)
_BUILD_ID = re.compile(r"[-_+.]g?[0-9a-f]{7,40}(?![0-9a-z])")  # a commit or a date after the version
_LONG_HASH = re.compile(r"(?<=[0-9a-f]{12})[0-9a-f]{20,}")
_LONGEST_WORD = 300


class _Seen(NamedTuple):
    ecosystem: Ecosystem
    scanner: PinScanner
    side: Side
    path: str
    sighting: Sighting

    @property
    def package(self) -> tuple[str, ...]:
        """Empty for an unnamed version."""
        name = self.sighting.name
        return (self.ecosystem.name, self.ecosystem.normalised(name)) if name else ()

    @property
    def pin(self) -> Hashable:
        return self.package, self.sighting.version, self.sighting.written, self.sighting.origin, self.sighting.source

    def address(self) -> str:
        return without_secrets(self.scanner.address(self.sighting, self.path, self.side))


_Move = tuple[_Seen | None, _Seen | None]

# What an old pin shares with the new one that replaces it, surest first. A false key pairs nothing.
_PAIRINGS: tuple[Callable[[_Seen], Hashable], ...] = (
    lambda one: (one.path, one.sighting.slot, one.pin),
    lambda one: one.package and (one.path, one.pin),
    lambda one: (one.path, one.sighting.slot, one.package),
    lambda one: one.package and (one.path, one.package),
    lambda one: one.pin,  # it has moved, perhaps to another file
    lambda one: one.package or one.sighting.slot,
    lambda one: (one.path, one.sighting.slot, one.ecosystem.name),  # another package has taken its place
    lambda one: not one.package and one.path,
)


def is_scanned(path: str) -> bool:
    return _any_scanned_name().fullmatch(path.rpartition("/")[2]) is not None


def scanned_changes(old: Side | None, new: Side, paths: Sequence[str]) -> list[Change]:
    """The changes in the files at the paths. With no old side, each pin is an added one."""
    unread: dict[str, Gap] = {}
    before, after = (list(_scan(side, paths, unread)) if side else [] for side in (old, new))
    lasting = {path for path in paths if old and path in old.files and path in new.files}
    changes: list[Change] = []
    files = [file_with_gaps(path, gap) for path, gap in unread.items()]
    for was, now in _paired(*([one for one in side if one.path not in unread] for side in (before, after))):
        latest = now or was
        assert latest
        if latest.package:
            changes += _changes(was, now, latest)
        elif (was and now) or (latest.sighting.is_override and latest.path in lasting):
            files.append(file_with_gaps(latest.path, _unnamed(was, now, latest)))
    return [*merged(_without_echoes(changes)), *files]


@cache
def _scanners() -> list[tuple[Ecosystem, PinScanner]]:
    return [(record, record.scanner()) for record in RECORDS.values() if record.scanner]


@cache
def _any_scanned_name() -> re.Pattern[str]:
    return re.compile("|".join(scanner.pattern for _, scanner in _scanners()))


def _scan(side: Side, paths: Sequence[str], unread: dict[str, Gap]) -> Iterator[_Seen]:
    for path, data in side.read(paths).items():
        try:
            if len(data) > _LARGEST_FILE:
                raise UnreadableError(f"is larger than {_LARGEST_FILE >> 20} MB")
            yield from _in_file(side, path, as_text(data))
        except UnreadableError as error:
            if _MAY_PIN.search(data):
                text = f"{one_line(path)} {error.problem}, so its versions were not read. Check it by hand."
                unread[path] = gap_of_change(text, data)


def _in_file(side: Side, path: str, text: str) -> Iterator[_Seen]:
    """The file's structure names a line's package or, failing that, a comment does. It may add the repository."""
    scanners = [pair for pair in _scanners() if re.fullmatch(pair[1].pattern, posixpath.basename(path))]
    by_line: dict[int, list[_Seen]] = {}
    for record, scanner in scanners:
        for sighting in scanner.find(path, text, side):
            by_line.setdefault(sighting.line, []).append(_Seen(record, scanner, side, path, _printable(sighting)))
    for _, found in sorted(by_line.items()):
        named = [one for one in found if one.sighting.name]
        placed = [one for one in named if not one.sighting.is_fallback]
        source = next(filter(None, (one.sighting.source for one in found)), None)
        for one in placed or named[:1] or found[:1]:
            is_only = len(placed) < 2 and not one.sighting.source
            yield one._replace(sighting=one.sighting._replace(source=source)) if is_only else one


def _printable(sighting: Sighting) -> Sighting:
    """Names and versions go into one-line rows."""
    name, version = (one_line(str(word), _LONGEST_WORD) for word in sighting[:2])
    return sighting._replace(name=name, version=version, origin=str(sighting.origin))


def _paired(gone: list[_Seen], come: list[_Seen]) -> Iterator[_Move]:
    """The pins that changed. One that was added or removed has None as its other half."""
    for key_of in _PAIRINGS:
        waiting: dict[Hashable, list[_Seen]] = {}
        for one in reversed(come):
            if key := key_of(one):
                waiting.setdefault(key, []).append(one)
        pairs = [(one, partners.pop()) for one in gone if (partners := waiting.get(key_of(one)))]
        yield from ((was, now) for was, now in pairs if was.pin != now.pin)
        paired = {id(one) for pair in pairs for one in pair}
        gone, come = ([one for one in side if id(one) not in paired] for side in (gone, come))
    yield from ((one, None) for one in gone)
    yield from ((None, one) for one in come)


def _unnamed(was: _Seen | None, now: _Seen | None, latest: _Seen) -> Gap:
    key = one_line(".".join([word for word in latest.sighting.slot if word][-3:]), 100)
    old, new = (one and _LONG_HASH.sub("", without_secrets(one.sighting.version)) for one in (was, now))
    step = f"changed from {old} to {new}" if old and new else f"is now set to {new}" if new else f"is no longer {old}"
    text = f"{key} {step}, and the file does not say which package that is."
    remedy = "Check it by hand, or name the package in a `# renovate:` comment."
    return gap_of_change(f"{text} {remedy}" if latest.sighting.is_release else f"{key} {step}. Check it by hand.", text)


def _changes(was: _Seen | None, now: _Seen | None, latest: _Seen) -> Iterator[Change]:
    name, gaps = latest.sighting.name, list[Gap]()
    if was and now and was.package and was.package[1].rpartition("/")[2] != now.package[1].rpartition("/")[2]:
        text = f"{name} takes the place of {was.sighting.name}, so their versions were not compared. Check it by hand."
        gaps.append(Gap(f"replaces {was.sighting.name}", text))
        yield from _changes(was, None, was)
        was = None
    elif was and now and was.package:
        gaps += _gaps(was, now)
    old, new = (one and one.sighting.version for one in (was, now))
    has_notes = all(one.sighting.is_release for one in (was, now) if one)
    size = "patch" if old == new else size_of(latest.ecosystem, old, new)
    if old and new and old != new and not has_notes:
        text = f"{name} moves from {old} to {new}, which are not both versions, so no notes were read."
        gaps.append(Gap(f"{old} to {new}", f"{text} Check it by hand, or pin a version."))
        size = "major"
    folder, source = posixpath.dirname(latest.path), latest.sighting.source
    change = Change(latest.ecosystem.name, name, name, old, new, True, size, folder, source)
    yield change._replace(locked_registry=(now and now.address()) or None, gaps=tuple(gaps), has_notes=has_notes)


def _gaps(was: _Seen, now: _Seen) -> Iterator[Gap]:
    old, new = was.sighting, now.sighting
    if (
        old.origin != new.origin
        or was.package != now.package
        or (old.source or new.source) != (new.source or old.source)
    ):
        before, after = (_origin(one) for one in (was, now))
        if before.lower() != after.lower():
            text = f"{new.name} now comes from {after}, and came from {before}. Check that you trust the new source."
            yield Gap(f"from {before} to {after}", text)
    builds = [_BUILD_ID.findall(one.written.partition("@")[0]) for one in (old, new)]
    if old.version == new.version and builds[0] != builds[1]:
        before, after = (one_line(one.written.partition("@")[0].lstrip(":")) for one in (old, new))
        text = f"{new.name} moves from {before} to {after}, another build of one version. Check it by hand."
        yield Gap(f"{before} to {after}", text)


def _origin(seen: _Seen) -> str:
    address = seen.address().removesuffix(seen.sighting.written) or seen.sighting.source or "an unknown address"
    name = seen.sighting.name.rpartition("/")[2]
    return one_line(address if address.endswith((f"/{name}", " address")) else f"{address}/{name}", _LONGEST_WORD)


def _without_echoes(changes: list[Change]) -> list[Change]:
    """A pin that comes or goes at one end of its package's move adds nothing to that move."""
    ends = {(one.ecosystem, one.package, end) for one in changes if one.old and one.new for end in (one.old, one.new)}
    return [
        one
        for one in changes
        if (one.old and one.new) or one.gaps or (one.ecosystem, one.package, one.new or one.old) not in ends
    ]
