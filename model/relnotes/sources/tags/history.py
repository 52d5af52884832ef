"""The values that describe a repository's history: tags, what they add, and a forge's Releases."""

from typing import NamedTuple

from relnotes.errors import SourceError
from relnotes.text.versions import Version


class VersionTag(NamedTuple):
    version: Version
    text: str  # the version as the tag writes it
    name: str
    object_id: str

    @property
    def is_tag(self) -> bool:
        """False for a commit that stands in a tag's place."""
        return self.name != self.object_id

    @property
    def exact(self) -> str:
        """Its version as the end of a range, where 1.2 would mean the newest 1.2.x."""
        return self.text + ".0" * (2 - self.text.count(".")) if self.text.replace(".", "").isdecimal() else self.text


class CommitScope(NamedTuple):
    """The folders whose commits are a package's."""

    folders: tuple[str, ...] = ()  # none for the root
    nested: tuple[str, ...] = ()  # those of other packages inside them

    def holds(self, folder: str) -> bool:
        own, nested = (tuple(f"{one}/" for one in folders) for folders in self)
        return f"{folder}/".startswith(own or "") and not f"{folder}/".startswith(nested)


class Addition(NamedTuple):
    """What a tag adds to the tags before it."""

    date: str
    message: str  # the tag's own; empty for a lightweight tag
    commits: list[str]  # their messages, newest first, without merges


class Additions(NamedTuple):
    of_tag: dict[str, Addition]
    shortfall: str = ""  # why some are missing or incomplete, and the remedy


class Published(NamedTuple):
    """One of a forge's Releases."""

    title: str
    body: str
    date: str
    is_prerelease: bool


class ReleaseListing(NamedTuple):
    of_tag: dict[str, Published]
    error: SourceError | None = None  # why it stopped early
    is_absent: bool = False  # the forge does not know the repository, or hides it; that is no gap
