"""What one source gave: its documents, and what is known to be missing from them."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from relnotes.documents.document import Document
from relnotes.documents.file_tree import FileTree
from relnotes.errors import SourceError
from relnotes.fetching.request import Package
from relnotes.text.cleaning import plural
from relnotes.values import Gap

if TYPE_CHECKING:
    from relnotes.sources.git.repository import Repository

Releases = frozenset[tuple[str | None, str]]  # each a package and a version


class OpenedRepository(NamedTuple):
    repository: "Repository"
    tree: FileTree | None  # the files that the documents were found in
    package: Package | None = None
    reads_files: bool = True


@dataclass(slots=True)
class Gathered:
    """The documents of one source, and what is known to be missing from them."""

    report: Callable[[str], None]
    size_before: int = 0  # what the earlier sources of its job have used of the size limit
    documents: list[Document] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    stub_gaps: list[Gap] = field(default_factory=list)  # those of `gaps` that a forge's Releases can close
    is_one_project: bool = False  # a repository or a project's root, and not just a folder of files
    repository: str | None = None  # "owner/repo" in lower case, if the files were fetched from it or are its checkout
    folder: str = ""  # the package's folder in that repository, if its notes are its own
    has_only_notes: bool = False  # the repository has the package's changelog, but its code and tags are another's
    import_names: tuple[str, ...] = ()  # what code calls the package, as in "yaml" for PyYAML
    branches: list[str] = field(default_factory=list)  # those that a changelog sends its other series to
    range_only: bool = False  # a wider range needs a new load, as when files were left unfetched
    only_tags: bool = False  # set by a caller who wants the repository, and none of its files
    opened: OpenedRepository | None = None  # the repository whose tags have yet to complete the documents


def report_last_copy(gathered: Gathered, shown: str, fetched: float, error: SourceError | None) -> None:
    """After a failure it is a gap. With --offline, which asks for the copy, it is a warning. Each is said once."""
    showing, cause = f"Showing the last copy of {shown},", f"last copy of {shown}"
    text = f"{showing} which is {_age_of(fetched)} old."
    if error and all(gap.cause != cause for gap in gathered.gaps):
        gathered.gaps.append(Gap(cause, f"{error} {text}", is_acceptable=False))
    elif not error and not any(warning.startswith(showing) for warning in gathered.warnings):
        gathered.warnings.append(text)


def _age_of(moment: float) -> str:
    seconds = max(0, time.time() - moment)
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return plural(int(seconds // length), unit)
    return "less than a minute"
