"""One project: its catalog, whose it is, and what may be missing from it."""

from pathlib import Path
from typing import NamedTuple

from relnotes.bump.locked import Locked
from relnotes.catalog.catalog import Catalog
from relnotes.documents.excerpt import ReleaseWindow
from relnotes.sources.ends import Ends, Placement
from relnotes.storage import cache
from relnotes.values import Gap, Tag


class Identity(NamedTuple):
    """Whose notes these are."""

    name: str  # for people; it may be a guess, and may differ beside other projects
    basis: str = ""  # what the name rests on, as in "its own pull request links"
    repository: str | None = None  # "owner/repo", in lower case
    is_certain: bool = False  # the notes came from that repository or a checkout of it; otherwise their links name it
    folder: str = ""  # the folder of the repository whose notes these are, if only one package was asked for
    product: str | None = None  # as its titles and headings call it, in lower case
    mark_set: str | None = None  # the name of --project, which keeps a set of marks apart
    sources: tuple[str, ...] = ()  # what opens this project again: absolute paths, addresses, packages or "-"
    origin: str = ""  # all sources of the command, joined as marks format 1 has them
    ecosystem: str | None = None  # such as "pypi", if it was asked for as a package
    import_names: tuple[str, ...] = ()  # what code calls it, as in "yaml" for PyYAML


class Loaded(NamedTuple):
    """A project that any process can open. The catalog is a file in the cache or, failing that, its bytes."""

    key: str  # the same in every snapshot, though the name may change
    stored: Path | bytes  # no bytes if there are no notes, or none yet
    complete: bool
    identity: Identity
    warnings: tuple[str, ...] = ()
    gaps: tuple[Gap, ...] = ()  # those that the sources reported; a range adds its own
    tags: tuple[Tag, ...] = ()
    fetched: tuple[str | None, str | None] | None = None  # a range, if notes outside it were left unfetched
    locked: Locked | None = None
    ends: Ends | None = None  # if both ends of the range that was asked for are tags or commits
    placement: Placement | None = None
    window: ReleaseWindow | None = None  # if the notes of other releases were left unparsed
    only_in_guides: frozenset[tuple[str | None, str]] = frozenset()  # the packages and versions of such releases


class ProjectNotes:
    def __init__(self, loaded: Loaded) -> None:
        self.catalog = Catalog(loaded.stored)
        self.loaded = loaded._replace(stored=b"")
        self.identity = loaded.identity
        self.name = loaded.identity.name  # the workspace makes it unique
        self.warnings = [*loaded.warnings, *self.catalog.warnings]
        is_by_commits = loaded.placement and loaded.placement.is_by_commits
        if loaded.complete and self.catalog.size and not (self.catalog.releases[0].version or is_by_commits):
            self.warnings.append('No release was found, so all notes are under "No version".')
        if isinstance(loaded.stored, Path) and loaded.stored.suffix == ".snapshot":
            cache.discard(loaded.stored)  # the open file stays readable

    def has_read(self, version: str | None) -> bool:
        """Whether all notes of a release were read. A load for one range leaves those of other releases out."""
        window, placement = self.loaded.window, self.loaded.placement
        return not (placement and placement.is_by_commits) and (not window or window.holds(version))


def answers_to(project_name: str, typed: str) -> bool:
    """A project is named by its whole name or its last part: "kops" for "kubernetes/kops"."""
    name = project_name.lower()
    return typed.lower() in (name, name.rpartition("/")[2])
