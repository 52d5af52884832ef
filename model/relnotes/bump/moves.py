"""From what files pinned before and after, to one change for each package that moved."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, reduce
from typing import NamedTuple

from relnotes.bump.changes import Change, file_with_gaps
from relnotes.bump.origins import changed_origin, package_key
from relnotes.bump.pairing import Pair, both_dev, either_direct, in_order, is_same_version, pair_up
from relnotes.ecosystems.formats import DependencyFile
from relnotes.ecosystems.pins import Dependent, Pin
from relnotes.ecosystems.record import Ecosystem
from relnotes.ecosystems.table import RECORDS
from relnotes.text.steps import size_of_change
from relnotes.text.versions import parse_version
from relnotes.values import Gap

_MOST_ROWS_FOR_ONE_SOURCE = 3  # a move to a mirror changes the source of every package


class Compared:
    """What a file pins on each side; None where it does not exist."""

    def __init__(self, file: DependencyFile, before: Sequence[Pin] | None, after: Sequence[Pin] | None) -> None:
        self.file, self.before, self.after = file, before, after

    def via(self, pair: Pair) -> tuple[str, ...] | None:
        """The direct packages that lead to the pair's latest pin, if the file says."""
        if pair.latest.direct:
            return ()
        dependents, direct = self._graphs[bool(pair.new)]
        reached, waiting = set[tuple[str, str]](), [pair.latest[:2]]
        while waiting:
            new = {one[:2] for one in dependents[waiting.pop()]} - reached
            reached |= new
            waiting += new
        return tuple(sorted({name for name, _ in reached & direct} - {pair.latest.name})) or None

    @cached_property
    def _graphs(self) -> list[tuple[dict[tuple[str, str], set[Dependent]], set[tuple[str, str]]]]:
        graphs = []
        for pins in (self.before or (), self.after or ()):
            dependents: dict[tuple[str, str], set[Dependent]] = defaultdict(set)
            for pin in pins:
                dependents[pin[:2]] |= pin.dependents
            graphs.append((dependents, {pin[:2] for pin in pins if pin.direct}))
        return graphs


class _Step(NamedTuple):
    pair: Pair
    compared: Compared

    @property
    def ecosystem(self) -> Ecosystem:
        return self.compared.file.ecosystem


def moved_packages(files: Sequence[Compared]) -> list[Change]:
    """Each file is compared with itself, so that none hides another's change."""
    steps = [
        _Step(pair, one)
        for one in files
        if one.before is not one.after
        for pair in pair_up(one.file.ecosystem, one.before or (), one.after or ())
    ]
    # A pin may have moved to another file of its project, as from poetry.lock to uv.lock, or along with its file.
    steps = _rejoined(steps, lambda step: step.compared.file.folder)
    steps = _rejoined(steps, lambda step: "" if None in (step.compared.before, step.compared.after) else None)
    # Code that moves to another project takes its direct packages along.
    steps = _without_known(steps, files)
    steps = _rejoined(
        steps, lambda step: "" if step.ecosystem.language and step.pair.latest.direct is not False else None
    )
    changes = list(_changes(steps))
    packages = merged(change for change in changes if not change.is_file)
    return _without_echoes(packages) + [change for change in changes if change.is_file]


def change_of(pair: Pair, compared: Compared) -> Change:
    ecosystem, pin = compared.file.ecosystem, pair.latest
    old, new = (half and half.version for half in pair)
    old_commit, new_commit = (half and half.commit for half in pair)
    gaps: tuple[Gap, ...] = ()
    if pair.old and pair.new and (origins := changed_origin(ecosystem, pair.old, pair.new)):
        gaps, old_commit = (
            (_source_gap(f"{pin.name} now comes", *origins),),
            None,
        )  # the new source may lack that commit
    if old and new and old != new and not new_commit and old.partition("+")[0] == new.partition("+")[0]:
        gaps += (
            Gap(
                f"{old} to {new}",
                f"{pin.name} moves from {old} to {new}, another build of one version. Check it by hand.",
            ),
        )
    size = size_of(ecosystem, old, new)
    if old and new and is_same_version(ecosystem, old, new):
        old, new = (f"{new} ({commit[:7]})" if commit else new for commit in (old_commit, new_commit))
    return Change(
        *(ecosystem.name, pin.name, pin.name, old, new, pin.direct, size),
        lockfile_folder=compared.file.folder,
        locked_source=pin.source,
        locked_registry=pin.registry or None,
        gaps=gaps,
        is_dev=pin.is_dev,
        via=compared.via(pair),
        old_commit=old_commit,
        new_commit=new_commit,
        aliases=frozenset(one for one in pin.own_names if ecosystem.normalised(one) != ecosystem.normalised(pin.name)),
    )


def size_of(ecosystem: Ecosystem, old: str | None, new: str | None) -> str:
    if ecosystem.has_moving_tags and old and new and old.startswith(f"{new}."):
        return "patch" if "." in new else "minor"  # the tag v4 follows the newest 4.x, so it is no step back from 4.2
    return size_of_change(old, new, ecosystem.scheme)


def merged(changes: Iterable[Change]) -> Iterator[Change]:
    """Steps in one direction to one version are one change. The longest stands for them, as it has all their notes."""
    alike: dict[tuple[object, ...], list[Change]] = defaultdict(list)
    for change in changes:
        is_measured = change.old and change.new and parse_version(change.old)
        start = change.size == "downgrade" if is_measured else change.old
        alike[change.ecosystem, package_key(RECORDS[change.ecosystem], change.package), change.new, start].append(
            change
        )
    for group in alike.values():
        group.sort(
            key=lambda one: in_order(one.old or "", RECORDS[one.ecosystem]), reverse=group[0].size == "downgrade"
        )
        # The project's code is checked against the version that it had, so a longer step of a dependency stays apart.
        own_start = next((one.old for one in group if one.direct), group[0].old)
        count = [one.old for one in group].index(own_start) if group[0].direct is False else 0
        yield from (reduce(_joined, part) for part in (group[:count], group[count:]) if part)


def _joined(longest: Change, other: Change) -> Change:
    direct = either_direct(longest.direct, other.direct)
    return longest._replace(
        direct=direct,
        more_folders=(*longest.more_folders, other.lockfile_folder),
        aliases=longest.aliases | other.aliases,
        more_starts=longest.more_starts | other.more_starts | ({other.old or ""} - {longest.old or ""}),
        locked_source=longest.locked_source or other.locked_source,
        locked_registry=longest.locked_registry or other.locked_registry,
        gaps=tuple(dict.fromkeys(longest.gaps + other.gaps)),
        is_dev=both_dev(longest.is_dev, other.is_dev),
        via=() if direct else tuple(sorted({*(longest.via or ()), *(other.via or ())})) or None,
    )


def _changes(steps: list[_Step]) -> Iterator[Change]:
    """Many packages of which only the source has changed, and in the same way, are one gap of their file."""
    relocated: dict[tuple[str, str, str], list[Change]] = defaultdict(list)
    for step in steps:
        change, (old, new) = change_of(*step), step.pair
        if change.old == change.new and old and new and (origins := changed_origin(step.ecosystem, old, new)):
            relocated[step.compared.file.path, *origins].append(change)
        else:
            yield change
    for (path, before, after), changes in relocated.items():
        gap = _source_gap(f"{len(changes)} packages now come", before, after)
        yield from [file_with_gaps(path, gap)] if len(changes) > _MOST_ROWS_FOR_ONE_SOURCE else changes


def _source_gap(subject: str, before: str, after: str) -> Gap:
    text = f"{subject} from {after}, in place of {before}. Check that you trust the new source, and accept the gap."
    return Gap(f"from {before} to {after}", text)


def _rejoined(steps: list[_Step], group_of: Callable[[_Step], str | None]) -> list[_Step]:
    """Pair what one file lost with what another of its group gained."""
    done: list[_Step] = []
    loose: dict[tuple[str, str, str], list[_Step]] = defaultdict(list)
    for step in steps:
        group = group_of(step)
        if group is None or all(step.pair):
            done.append(step)
        else:
            loose[step.ecosystem.name, group, package_key(step.ecosystem, step.pair.latest.name)].append(step)
    for halves in loose.values():
        file_of = {
            step.pair.latest.version: step.compared for step in sorted(halves, key=lambda one: bool(one.pair.new))
        }
        before = [step.pair.old for step in halves if step.pair.old]
        after = [step.pair.new for step in halves if step.pair.new]
        done += [_Step(pair, file_of[pair.latest.version]) for pair in pair_up(halves[0].ecosystem, before, after)]
    return done


def _without_known(steps: list[_Step], files: Sequence[Compared]) -> list[_Step]:
    """An action is not new to a project if another of its workflows had it, nor gone if another keeps it."""

    def place(file: DependencyFile, pin: Pin) -> tuple[str | None, ...]:
        return *file.project, package_key(file.ecosystem, pin.name), pin.version

    parts = [one for one in files if one.file.format.is_part]
    had = {place(one.file, pin) for one in parts for pin in one.before or ()}
    has = {place(one.file, pin) for one in parts for pin in one.after or ()}
    return [
        step
        for step in steps
        if all(step.pair) or place(step.compared.file, step.pair.latest) not in (had if step.pair.new else has)
    ]


def _without_echoes(packages: Iterable[Change]) -> list[Change]:
    """A version is not new if another lockfile moves to it, and neither new nor gone if it only changes lockfiles."""
    changes = list(packages)
    reached = {(one.ecosystem, one.package, one.new) for one in changes if one.old and one.new}
    added = {(one.ecosystem, one.package, one.new) for one in changes if not one.old}
    removed = {(one.ecosystem, one.package, one.old) for one in changes if not one.new}
    echoes = {"added": reached | removed, "removed": added - reached}
    return [one for one in changes if (one.ecosystem, one.package, one.new or one.old) not in echoes.get(one.size, ())]
