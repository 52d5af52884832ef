"""What `--outdated` starts from: each direct package at its locked version."""

from collections.abc import Iterator, Sequence

from relnotes.bump.changes import Change, file_with_gaps, gap_of_change, listed, some_named
from relnotes.bump.checkout import is_under, locate, no_lockfile, require_paths
from relnotes.bump.comparing import Bump
from relnotes.bump.inventory import Inventory, recognised_files
from relnotes.bump.moves import Compared, change_of, merged, size_of
from relnotes.bump.pairing import Pair
from relnotes.bump.scanning import is_scanned, scanned_changes
from relnotes.bump.sides import Side
from relnotes.bump.unpinned import pins_of
from relnotes.bump.unread import dependency_lines
from relnotes.bump.unread_kinds import line_pattern, names_sources_only
from relnotes.ecosystems.formats import DependencyFile
from relnotes.ecosystems.table import RECORDS
from relnotes.errors import SourceError
from relnotes.text.cleaning import one_line
from relnotes.text.versions import parse_version
from relnotes.values import Gap


def read_locked(paths: Sequence[str]) -> Bump:
    """Each direct package as a change that ends where it starts, and a gap for each file that was not read."""
    root, places = locate(paths)
    side = Side(root, None)
    meant = [path for path in sorted(side.files) if is_under(path, places)]
    inventory = Inventory(side, recognised_files(meant, side))
    require_paths(root, paths, places, meant)
    changes = [one for path in meant if path in inventory.files for one in _locked_in(inventory, inventory.files[path])]
    changes += scanned_changes(None, side, list(filter(is_scanned, meant)))
    for path in filter(line_pattern, meant):
        if path not in inventory.files and not names_sources_only(path) and dependency_lines(side, path):
            changes.append(_unchecked(path, "its kind of file is not read"))
    if not changes and not any(path in inventory.files for path in meant):
        raise no_lockfile(root, paths)
    # A branch or `latest` has no newer release.
    rows = [one._replace(old=one.new, old_commit=one.new_commit, new_commit=None) for one in changes]
    rows = [one for one in rows if one.is_file or parse_version(one.old or "")]
    return Bump(str(root), [one._replace(other_folders=inventory.other_projects(one)) for one in rows])


def to_newest(locked: Change, newest: str) -> Change | None:
    """The bump to the newest release, spelled as the lockfile will spell it. None if the package is up to date."""
    ecosystem, old = RECORDS[locked.ecosystem], locked.old or ""
    if ecosystem.has_moving_tags and old.replace(".", "").isdecimal() and old.count(".") < 2:
        newest = ".".join(newest.split(".")[: old.count(".") + 1])
    start, target = (parse_version(one, ecosystem.scheme) for one in (old, newest))
    if not (start and target and start < target):
        return None
    name, new = ecosystem.at_release(locked.package, old, newest)
    return locked._replace(name=name, package=name, new=new, size=size_of(ecosystem, old, new))


def with_unknown_newest(locked: Change, cause: str) -> Change:
    gap = Gap("no newest release", f"The newest release of {locked.name} is not known. {cause}")
    return locked._replace(gaps=(gap,), size="patch", old_commit=None)


def as_bump(locked: Bump, changes: Sequence[Change]) -> Bump:
    files = [change for change in changes if change.is_file]
    return locked._replace(changes=listed([*merged(change for change in changes if not change.is_file), *files]))


def _locked_in(inventory: Inventory, file: DependencyFile) -> Iterator[Change]:
    """Where nothing says what is direct, as in requirements that people write, all count."""
    try:
        pins, wishes = inventory.read(file) or ((), ())
    except SourceError as error:
        yield file_with_gaps(file.path, gap_of_change(str(error), file.path))
        return
    loose = [wish for wish in wishes if wish.text and not inventory.locks(file, wish)]
    compared = Compared(file, None, [*pins, *pins_of(loose)])
    yield from (change_of(Pair(None, pin), compared) for pin in compared.after or () if pin.direct is not False)
    if ranges := [wish.name for wish in loose if wish.name and not wish.exact and not wish.is_apart]:
        yield _unchecked(file.path, f"no lockfile pins {some_named(list(dict.fromkeys(ranges)))}")


def _unchecked(path: str, cause: str) -> Change:
    return file_with_gaps(path, Gap("not checked", f"{one_line(path)} was not checked for newer releases: {cause}."))
