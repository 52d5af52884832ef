"""The user's checkout: where it is, which of its files are meant, and what the start screen can offer."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from relnotes.bump.inventory import Inventory
from relnotes.bump.pairing import in_order
from relnotes.bump.revisions import find_base_branch
from relnotes.bump.sides import Side
from relnotes.ecosystems.formats import lockfile_at
from relnotes.ecosystems.table import RECORDS
from relnotes.errors import SourceError, TooLargeError, UsageError, reason
from relnotes.fetching.git.running import GitError, run_git
from relnotes.storage.locations import typed_path
from relnotes.text.cleaning import one_line
from relnotes.text.vendored import VENDORED
from relnotes.text.versions import parse_version


def has_lockfiles(folder: str = ".") -> bool:
    """Whether the folder is in a git repository that tracks a lockfile or a workflow."""
    with suppress(SourceError, UsageError):
        paths = os.fsdecode(run_git(["ls-files", "-z"], locate([folder])[0])).split("\0")
        return any(lockfile_at(path) and is_under(path, [""]) for path in paths)
    return False


def base_branch(folder: str = ".") -> str | None:
    """The branch that the current one has left, as `--diff` takes it. None if it has no commits of its own."""
    with suppress(SourceError, UsageError):
        return find_base_branch(locate([folder])[0])
    return None


def locked_version(ecosystem: str, name: str, folder: str = ".") -> str | None:
    """The release at which the checkout locks a package: the lowest, and a direct one if there is any."""
    record = RECORDS[ecosystem]
    with suppress(SourceError, UsageError, TooLargeError):
        inventory = Inventory(Side(locate([folder])[0], None))
        files = [one for one in inventory.files.values() if one.ecosystem is record and is_under(one.path, [""])]
        said = inventory.readable([one for one in files if not one.format.is_manifest])
        pins = [pin for _, one in said for pin in one.pins if record.normalised(pin.name) == record.normalised(name)]
        pins.sort(key=lambda pin: (not pin.direct, in_order(pin.version, record)))
        return next((pin.version for pin in pins if parse_version(pin.version)), None)
    return None


def is_under(path: str, places: Sequence[str]) -> bool:
    """What lies in the folders of a vendored one is other people's, and counts only if the user named it."""
    return any(
        (not place or f"{path}/".startswith(f"{place}/")) and VENDORED.isdisjoint(path[len(place) :].split("/")[:-2])
        for place in places
    )


def no_lockfile(root: Path, paths: Sequence[str]) -> SourceError:
    return SourceError(
        f"No lockfile was found in {one_line(', '.join(paths) or str(root))}. Versions are read from files such as "
        "uv.lock, package-lock.json, go.mod and pinned requirements, unless git ignores them."
    )


def require_paths(root: Path, paths: Sequence[str], places: Sequence[str], known: Sequence[str]) -> None:
    """Among other paths, a misspelt one would leave its lockfile out unnoticed."""
    for typed, place in zip(paths, places, strict=False):
        if not os.path.lexists(root / place) and not any(is_under(path, [place]) for path in known):
            raise no_lockfile(root, [typed])


def locate(paths: Sequence[str]) -> tuple[Path, list[str]]:
    """The repository, and each path from its root."""
    try:
        targets = [Path(os.path.realpath(typed_path(path))) for path in paths or (".",)]
    except OSError as error:
        raise SourceError(f"Cannot read the current folder: {reason(error)}.") from None
    root, *others = {_root_of(folder) for folder in set(map(_nearest_folder, targets))}
    if others or not all(target.is_relative_to(root) for target in targets):
        raise UsageError("The paths are in several repositories. Run --diff once for each.")
    return root, ["/".join(target.relative_to(root).parts) for target in targets] if paths else [""]


def _nearest_folder(target: Path) -> Path:
    """A path may name a file, or something that the bump deletes."""
    return next(filter(os.path.isdir, (target, *target.parents)))


def _root_of(folder: Path) -> Path:
    try:
        printed = run_git(["rev-parse", "--show-toplevel"], folder)
    except GitError as error:
        is_outside = error.cause.startswith("not a git repository")
        problem = "is not in a git repository" if is_outside else f"cannot be read by git ({error.cause})"
        raise SourceError(f"{one_line(str(folder))} {problem}. Run --diff in a checkout, or name one.") from None
    return Path(os.fsdecode(printed.removesuffix(b"\n"))).resolve()
