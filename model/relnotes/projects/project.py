"""One project: its catalog, whose it is, and what may be missing from it."""

from pathlib import Path
from typing import NamedTuple

from relnotes.catalog.catalog import Catalog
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


class Loaded(NamedTuple):
    """A project that any process can open. The catalog is a file in the cache or, failing that, its bytes."""

    stored: Path | bytes
    complete: bool
    identity: Identity
    warnings: tuple[str, ...] = ()
    gaps: tuple[Gap, ...] = ()  # those that the sources reported; a range adds its own
    tags: tuple[Tag, ...] = ()
    range_only: bool = False  # files outside the range were left unfetched


class Project:
    def __init__(self, loaded: Loaded) -> None:
        self.catalog = Catalog(loaded.stored)
        self.loaded = loaded._replace(stored=b"")
        self.identity = loaded.identity
        self.name = loaded.identity.name
        self.warnings = [*(gap.text for gap in loaded.gaps), *loaded.warnings, *self.catalog.warnings]
        if not loaded.complete:
            if isinstance(loaded.stored, Path):
                cache.discard(loaded.stored)  # the open file stays readable
        elif not self.catalog.size:
            self.warnings.append("The sources hold no notes.")
        elif not self.catalog.releases[0].version:
            self.warnings.append('No release was found, so all notes are under "No version".')
