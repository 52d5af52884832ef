"""What kind of source a name stands for. Light to import, because the command line asks before the first frame."""

import os

from relnotes.ecosystems.table import RECORDS
from relnotes.fetching.urls import git_address, github_place, is_github_short, is_url, without_secrets
from relnotes.storage.locations import typed_path


def is_remote(source: str) -> bool:
    """Whether it names anything but a path or standard input."""
    return bool(is_url(source) or is_github_short(source) or package_of(source) or git_address(source))


def origin_of(source: str) -> str:
    """A source's lasting name: an absolute path, or an address without credentials or query."""
    if source != "-" and not is_remote(source):
        return os.path.realpath(typed_path(source))
    return without_secrets(source)


def package_of(source: str) -> tuple[str, str] | None:
    """The ecosystem and the name, as in `pypi:quill`."""
    ecosystem, colon, name = source.partition(":")
    return (ecosystem.lower(), name) if colon and ecosystem.lower() in RECORDS else None


def repository_of(source: str) -> str | None:
    """The repository that a source names, as "owner/repo" in lower case."""
    place = None if package_of(source) else git_address(source) or github_place(source)
    return place.repository.lower() if place else None
