"""What filling needs to know of a repository, whether git or a forge's API tells it."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Protocol

from relnotes.errors import SourceError
from relnotes.text.versions import Version


class VersionTag(NamedTuple):
    version: Version
    text: str  # the version as the tag writes it
    name: str
    object_id: str


class Addition(NamedTuple):
    """What a tag adds to the tags before it."""

    date: str
    message: str  # the tag's own; empty for a lightweight tag
    commits: list[str]  # their messages, newest first, without merges


class Additions(NamedTuple):
    of_tag: dict[str, Addition]
    shortfall: str = ""  # why some are missing or incomplete, and the remedy


class History(Protocol):
    def tags(self) -> Mapping[str, str]:
        """Each tag's name, and the id of what it points to."""

    def leading_to_ref(self, tags: Sequence[VersionTag]) -> Collection[VersionTag]:
        """Those of one package's tags, oldest first, that lead to the source's @REF."""

    def leads_to(self, earlier: VersionTag, later: VersionTag) -> bool:
        """Whether the one is an ancestor of the other."""

    def additions(self, line: Sequence[VersionTag], wanted: Sequence[VersionTag], folder: str) -> Additions:
        """What the wanted tags add to the earlier tags of `line`, counting only commits that touch `folder`."""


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


class Forge(Protocol):
    def releases(self, wanted: Collection[str] | None, older: Collection[str] = ()) -> ReleaseListing:
        """The Releases of the wanted tags (None for all), and any met on the way. `older` tags lie before the range."""
