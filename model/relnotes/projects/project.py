"""A loaded catalog, with the name that its marks are kept under."""

from pathlib import Path

from relnotes.catalog.catalog import Catalog
from relnotes.loading.messages import Loaded
from relnotes.storage import cache


class Project:
    """The release notes of one project, ready to be viewed. Only `name` is public."""

    def __init__(self, loaded: Loaded, name: str | None = None) -> None:
        self.catalog = Catalog(loaded.stored)
        self.loaded = loaded._replace(stored=b"")
        self.is_named = bool(name)
        self.repository = loaded.repository or self.catalog.repository
        self.name = name or self.repository or loaded.origin
        self.warnings = [*loaded.failures, *loaded.warnings, *self.catalog.warnings]
        if not loaded.complete:
            if isinstance(loaded.stored, Path):
                cache.discard(loaded.stored)  # the open file stays readable
        elif not self.catalog.size:
            self.warnings.append("The sources hold no notes.")
        elif not self.catalog.releases[0].version:
            self.warnings.append('No release was found, so all notes are under "No version".')
