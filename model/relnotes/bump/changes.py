"""From what lockfiles pinned before and after, to the list of changed packages."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from relnotes.bump.pairing import Pair, either_direct, in_order, package_key, pair_up, scheme_of
from relnotes.ecosystems.formats import Lockfile
from relnotes.ecosystems.pins import Pin
from relnotes.text.steps import SIZES, size_of_change
from relnotes.text.versions import parse_version
from relnotes.values import Gap


class Change(NamedTuple):
    ecosystem: str
    name: str  # as shown: the package, with `@` and its new version where it would repeat
    package: str
    old: str | None  # None if it was added
    new: str | None  # None if it was removed
    direct: bool | None
    size: str  # one of SIZES
    lockfile_folder: str  # from the repository's root, which is ""
    locked_source: str | None  # a git address that the lockfile gives: foreign text
    locked_registry: str | None = None  # likewise, a registry's address
    gaps: tuple[Gap, ...] = ()
    is_dev: bool | None = None
    via: tuple[str, ...] | None = None


class Compared(NamedTuple):
    """What a lockfile pins on each side; None where it does not exist."""

    lockfile: Lockfile
    before: Sequence[Pin] | None
    after: Sequence[Pin] | None


class _FileChange(NamedTuple):
    pair: Pair
    file: Compared


def list_changes(files: Sequence[Compared]) -> list[Change]:
    """Direct packages first, then larger changes. Each file is compared with itself, so that none hides another's."""
    steps = [
        _FileChange(pair, file)
        for file in files
        for pair in pair_up(file.lockfile.ecosystem.name, file.before or (), file.after or ())
    ]
    # A pin may have moved to another file of its project, as from poetry.lock to uv.lock, or along with its file.
    steps = _rejoined(steps, lambda file: file.lockfile.folder)
    steps = _rejoined(steps, lambda file: "" if file.before is None or file.after is None else None)
    changes = _merged(_change(step) for step in _without_known(steps, files) if not _is_respelled(step))
    changes = _without_echoes(changes)
    changes.sort(key=lambda one: (not one.direct, SIZES.index(one.size), one.package.lower(), one.ecosystem))
    return _named_apart(changes)


def _ecosystem(step: _FileChange) -> str:
    return step.file.lockfile.ecosystem.name


def _rejoined(steps: list[_FileChange], group_of: Callable[[Compared], str | None]) -> list[_FileChange]:
    """Pair what one file lost with what another of its group gained."""
    done: list[_FileChange] = []
    loose: dict[tuple[str, str, str], list[_FileChange]] = {}
    for step in steps:
        group = group_of(step.file)
        if group is None or all(step.pair):
            done.append(step)
        else:
            loose.setdefault(
                (_ecosystem(step), group, package_key(_ecosystem(step), step.pair.latest.name)), []
            ).append(step)
    for (ecosystem, _, _), halves in loose.items():
        file_of = {step.pair.latest.version: step.file for step in halves}
        before = [step.pair.old for step in halves if step.pair.old]
        after = [step.pair.new for step in halves if step.pair.new]
        done += [_FileChange(pair, file_of[pair.latest.version]) for pair in pair_up(ecosystem, before, after)]
    return done


def _without_known(steps: list[_FileChange], files: Sequence[Compared]) -> list[_FileChange]:
    """An action is not new to a project if another of its workflows had it, nor gone if another keeps it."""

    def place(lockfile: Lockfile, pin: Pin) -> tuple[str, ...]:
        ecosystem = lockfile.ecosystem.name
        return ecosystem, lockfile.folder, package_key(ecosystem, pin.name), pin.version

    parts = [file for file in files if file.lockfile.format.is_part]
    had = {place(file.lockfile, pin) for file in parts for pin in file.before or ()}
    has = {place(file.lockfile, pin) for file in parts for pin in file.after or ()}
    return [
        step
        for step in steps
        if all(step.pair) or place(step.file.lockfile, step.pair.latest) not in (had if step.pair.new else has)
    ]


def _is_respelled(step: _FileChange) -> bool:
    """To pip, `==2.0` and `==2.0.0` are one release."""
    old, new = (pin and parse_version(pin.version, "pep440") for pin in step.pair)
    return _ecosystem(step) == "pypi" and old is not None and old == new


def _change(step: _FileChange) -> Change:
    ecosystem, pin = _ecosystem(step), step.pair.latest
    old, new = (half.version if half else None for half in step.pair)
    size = _size(ecosystem, old, new)
    return Change(ecosystem, pin.name, pin.name, old, new, pin.direct, size, step.file.lockfile.folder, pin.source)


def _size(ecosystem: str, old: str | None, new: str | None) -> str:
    if ecosystem == "actions" and old and new and old.startswith(f"{new}."):
        return "patch" if "." in new else "minor"  # the tag v4 follows the newest 4.x, so it is no step back from 4.2
    return size_of_change(old, new, scheme_of(ecosystem))


def _merged(changes: Iterable[Change]) -> list[Change]:
    """Steps in one direction to one version are one change. The longest stands for them, as it has all their notes."""
    alike: dict[tuple[object, ...], list[Change]] = {}
    for change in changes:
        is_measured = change.old and change.new and parse_version(change.old)
        start = change.size == "downgrade" if is_measured else change.old
        key = (change.ecosystem, package_key(change.ecosystem, change.package), change.new, start)
        alike.setdefault(key, []).append(change)
    return [_longest(group) for group in alike.values()]


def _without_echoes(changes: list[Change]) -> list[Change]:
    """A version is not new if another lockfile moves to it, and neither new nor gone if it only changes lockfiles."""
    reached = {(one.ecosystem, one.package, one.new) for one in changes if one.old and one.new}
    added = {(one.ecosystem, one.package, one.new) for one in changes if not one.old}
    removed = {(one.ecosystem, one.package, one.old) for one in changes if not one.new}
    echoes = {"added": reached | removed, "removed": added - reached}
    return [one for one in changes if (one.ecosystem, one.package, one.new or one.old) not in echoes.get(one.size, ())]


def _longest(group: list[Change]) -> Change:
    farthest = max if group[0].size == "downgrade" else min
    longest = farthest(group, key=lambda change: in_order(change.old or "", change.ecosystem))
    for change in group:
        direct, source = either_direct(longest.direct, change.direct), longest.locked_source or change.locked_source
        longest = longest._replace(direct=direct, locked_source=source)
    return longest


def _named_apart(changes: list[Change]) -> list[Change]:
    endings: tuple[Callable[[Change], str], ...] = (
        lambda change: f"@{change.new or change.old}",
        lambda change: f" (from {change.old})" if change.new else " (removed)",
    )
    for ending in endings:
        counts = Counter((change.ecosystem, change.name) for change in changes)
        changes = [
            change._replace(name=change.name + ending(change)) if counts[change.ecosystem, change.name] > 1 else change
            for change in changes
        ]
    return changes
