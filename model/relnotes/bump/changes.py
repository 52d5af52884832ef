"""One row of a bump, and the order and names of the rows."""

import hashlib
import posixpath
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from relnotes.ecosystems.table import RECORDS
from relnotes.text.cleaning import one_line
from relnotes.text.steps import SIZES
from relnotes.values import Gap

_MOST_NAMED = 5


class Change(NamedTuple):
    """A package that moved, came or went, or a file whose change was not read."""

    ecosystem: str  # empty for a file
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
    has_notes: bool = True  # false if its ends make no range, which a gap then says
    old_commit: str | None = None
    new_commit: str | None = None
    more_folders: tuple[str, ...] = ()  # of the other projects that make this move
    other_folders: tuple[str, ...] = ()  # of the other projects that lock the package, moved or not
    aliases: frozenset[str] = frozenset()  # the other names under which the projects depend on it
    more_starts: frozenset[str] = frozenset()  # the versions that projects with a shorter step start from

    @property
    def is_file(self) -> bool:
        return self.ecosystem not in RECORDS


def file_with_gaps(path: str, *gaps: Gap) -> Change:
    name = one_line(path)
    return Change("", name, name, None, None, None, SIZES[0], posixpath.dirname(path), None, gaps=gaps)


def gap_of_change(text: str, *evidence: object) -> Gap:
    """A gap whose cause is a digest of the evidence, so that accepting it covers this very change and no later one."""
    return Gap(f"change {hashlib.sha256(ascii(evidence).encode()).hexdigest()[:12]}", text)


def some_named(texts: Sequence[str]) -> str:
    more = f"; and {len(texts) - _MOST_NAMED} more" if texts[_MOST_NAMED:] else ""
    return "; ".join(one_line(text, 200) for text in texts[:_MOST_NAMED]) + more


def listed(changes: Iterable[Change]) -> list[Change]:
    """Direct packages first, then larger changes, and last the files, each once. No two rows share a name."""
    packages, files = [], dict[str, Change]()
    for change in changes:
        if change.is_file:
            earlier = files[change.name].gaps if change.name in files else ()
            files[change.name] = change._replace(gaps=(*earlier, *change.gaps))
        else:
            packages.append(change)
    packages.sort(
        key=lambda one: (not one.direct, SIZES.index(one.size), one.package.lower(), one.ecosystem, one.new or "")
    )
    return _named_apart(packages) + [files[name] for name in sorted(files)]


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
