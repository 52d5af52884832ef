"""Changes to dependencies that no lockfile pins: ranges, lines that are not understood, and pins that were lost."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from relnotes.bump.changes import Change, file_with_gaps, gap_of_change, some_named
from relnotes.bump.inventory import Inventory
from relnotes.bump.moves import Compared, moved_packages
from relnotes.ecosystems.formats import Dependencies, DependencyFile
from relnotes.ecosystems.pins import Pin, Wish
from relnotes.text.cleaning import one_line


class _Loose(NamedTuple):
    """A changed file's wishes that no lockfile answers, on each side."""

    file: DependencyFile
    before: list[Wish]
    after: list[Wish]


def changed_dependencies(old: Inventory, new: Inventory, files: Sequence[DependencyFile]) -> list[Change]:
    """The changes that some changed lockfiles and manifests make."""
    compared, loose = [], []
    for file in files:
        after, before = new.read(file), old.read(file)
        if not all(_is_prose(said) for said in (before, after) if said):
            wishes = _loose(old, new, file, before, after)
            compared.append(Compared(file, _pins(before, wishes.before), _pins(after, wishes.after)))
            loose.append(_Loose(file, *([one for one in side if not one.exact] for side in wishes[1:])))
        compared += _swapped_includes(old, new, file)
    changes = moved_packages(compared)
    # What one workflow gains or loses, the others may have had all along. Only then are those parsed too.
    projects = {(one.ecosystem, one.lockfile_folder) for one in changes if not (one.old and one.new)}
    paths = {file.path for file in files}
    parts = [one for key in projects for one in new.of_project(key) if one.format.is_part and one.path not in paths]
    if parts:
        changes = moved_packages(compared + [Compared(one, said.pins, said.pins) for one, said in new.readable(parts)])
    return _with_lost_pins(_with_ranges(changes, loose), compared, old, new)


def pins_of(wishes: Iterable[Wish]) -> list[Pin]:
    """A range that allows only one version is as good as a pin."""
    return [
        Pin(wish.name, wish.exact, True, registry=wish.registry, is_dev=wish.is_dev) for wish in wishes if wish.exact
    ]


def _swapped_includes(old: Inventory, new: Inventory, file: DependencyFile) -> list[Compared]:
    """A file that includes another file in place of one has the pins of that, though neither has changed."""
    had, has = ({one.path: one for one in side.included_by(file)} for side in (old, new))
    before, after = (
        [pin for _, said in side.readable([own[path] for path in own if path not in other]) for pin in said.pins]
        for side, own, other in ((old, had, has), (new, has, had))
    )
    return [Compared(file, before, after)] if before and after else []


def _is_prose(said: Dependencies) -> bool:
    """A page of a manual may be called `constraints.txt` too."""
    sentences = sum(not wish.name and len(wish.text.split()) > 6 for wish in said.wishes)
    return not said.pins and sentences > 1 + sum(bool(wish.name) for wish in said.wishes)


def _pins(said: Dependencies | None, wishes: list[Wish]) -> list[Pin] | None:
    return None if said is None else [*said.pins, *pins_of(wishes)]


def _loose(
    old: Inventory, new: Inventory, file: DependencyFile, before: Dependencies | None, after: Dependencies | None
) -> _Loose:
    sides = [[wish for wish in said.wishes if wish.text] if said else [] for said in (before, after)]
    wishes = {wish[:2]: wish for side in sides for wish in side}
    had, has = (Counter(wish[:2] for wish in side) for side in sides)
    # One of several environments may move to a range that another has already.
    shifted = {name for name, _ in had - has} & {name for name, _ in has - had}
    gone = [wishes[key] for key in had - has if key not in has or key[0] in shifted]
    come = [wishes[key] for key in has - had if key not in had or key[0] in shifted]
    names = {wish.name for side, own in ((old, gone), (new, come)) for wish in own if not side.locks(file, wish)}
    # Of a name with several ranges, one may stay. It is kept, so that the other is not merely added or removed.
    stay = [wishes[key] for key in has & had if key[0] and key[0] not in shifted]
    return _Loose(file, *([one for one in [*side, *stay] if one.name in names] for side in (gone, come)))


def _with_ranges(changes: list[Change], loose: list[_Loose]) -> list[Change]:
    """A range that only comes or goes is listed like a pin. One that changes, or replaces a pin, is a gap."""
    texts: dict[tuple[str, str, str], tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
    places: dict[tuple[str, str, str], tuple[DependencyFile, Wish]] = {}
    for file, *sides in loose:
        for side, wishes in enumerate(sides):
            for wish in wishes:
                texts[*file.project, wish.name][side].add(wish.text)
                places[*file.project, wish.name] = file, wish
    kept, lines = [], defaultdict[str, list[str]](list)
    for change in changes:
        key = change.ecosystem, change.lockfile_folder, change.package
        if key in texts and not (change.old and change.new) and texts[key][not change.new]:
            texts[key][bool(change.new)].add(change.new or change.old or "")
        else:
            kept.append(change)
    for key, (before, after) in texts.items():
        (file, wish), (old, new) = places[key], (" or ".join(sorted(side)) or None for side in (before, after))
        if not wish.name:
            lines[file.path] += [f"{text} is gone" for text in sorted(before - after)]
            lines[file.path] += [f"{text} is new" for text in sorted(after - before)]
        elif old and new and old != new:
            lines[file.path].append(f"{wish.name} goes from {old} to {new}")
        elif old != new:
            size = "added" if new else "removed"
            row = Change(
                key[0], wish.name, wish.name, old, new, True, size, file.folder, None, is_dev=wish.is_dev, via=()
            )
            kept += [row] * all(one[:5] != row[:5] for one in kept)
    text = "{} changes what no lockfile pins, so no notes were read: {}. Read them yourself, and accept the gap."
    return kept + [_file(path, text, found) for path, found in lines.items() if found]


def _with_lost_pins(changes: list[Change], compared: list[Compared], old: Inventory, new: Inventory) -> list[Change]:
    """A package that is still needed has not been removed."""
    kept, lost = [], defaultdict(list)
    for change in changes:
        project = change.ecosystem, change.lockfile_folder
        files = (one for one in compared if change.size == "removed" and one.file.project == project)
        pin = change.package, change.old
        file = next((one.file for one in files if any(had[:2] == pin for had in one.before or ())), None)
        if file and _is_still_needed(change, file, old, new):
            lost[file.path].append(f"{change.package} {change.old}")
        else:
            kept.append(change)
    text = "{} no longer locks what is still needed: {}. Lock again, or check what is used now and accept the gap."
    return kept + [_file(path, text, sorted(names)) for path, names in lost.items()]


def _is_still_needed(change: Change, file: DependencyFile, old: Inventory, new: Inventory) -> bool:
    """The lockfile itself asks for it, or a manifest does as it did before and no other file pins it."""

    def count(side: Inventory) -> int:
        said = side.readable(side.of_project(file.project))
        return sum(wish.name == change.package and not wish.is_apart for _, one in said for wish in one.wishes)

    if Wish(change.package) in (new.read(file) or Dependencies()).wishes:
        return True
    if change.direct is False and file.is_whole:
        return False
    others = new.readable(new.of_project(file.project))
    is_pinned = any(pin.name == change.package for _, said in others for pin in said.pins)
    return not is_pinned and count(new) >= max(1, count(old))


def _file(path: str, text: str, lines: list[str]) -> Change:
    return file_with_gaps(path, gap_of_change(text.format(one_line(path), some_named(lines)), lines))
