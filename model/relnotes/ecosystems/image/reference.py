"""The parts of an image reference, and the version that its tag names."""

import re
from typing import NamedTuple

NAME_PATTERN = r"(?:[A-Za-z0-9][\w.-]*(?::\d+)?/)?[a-z0-9][\w.-]*(?:/[a-z0-9][\w.-]*)*"
DOCKER_HUB = "docker.io"

_LONGEST_REFERENCE = 400
_REFERENCE = re.compile(rf"({NAME_PATTERN})(?::(\w[\w.+-]*))?(?:@(\w+:[0-9a-f]+))?", re.ASCII)
_HUB_HOSTS = (DOCKER_HUB, "index.docker.io", "registry-1.docker.io", "registry.hub.docker.com")
_VERSION_IN_TAG = re.compile(
    r"""(?:[a-z][a-z0-9-]*[-_](?=v?\d+\.\d))?                       # distroless-v1.2, version-1.2
    v?(?P<version>
        (?:\d{4}-\d\d-\d\d|\d+(?:\.\d+)+[a-z]?|\d{1,6}|20\d{6,12})  # seven digits alone are rather a commit
        (?:[-.]?(?:alpha|beta|rc|pre|preview)(?:[-.]?\d+)?|[-.]?(?:a|b|dev[-.]?)\d{1,3})?
    )
    (?P<variant>[-_+].*|\.[a-z].*)?                                 # -alpine3.19, _9-jre, .Final
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


class ImageReference(NamedTuple):
    name: str  # as written
    tag: str = ""
    digest: str = ""

    @property
    def host_and_path(self) -> tuple[str, str]:
        """As a container runtime reads the name: `keel` is `library/keel` on Docker Hub."""
        host, slash, path = self.name.partition("/")
        if not slash or not (host == "localhost" or "." in host or ":" in host):
            host, path = DOCKER_HUB, self.name
        if host.lower() in _HUB_HOSTS:
            return DOCKER_HUB, path if "/" in path else f"library/{path}"
        return host.lower(), path


def parse_reference(text: str) -> ImageReference | None:
    """`ghcr.io/ink/hull:1.2@sha256:…` in its parts, or None if the text is no reference."""
    found = _REFERENCE.fullmatch(text.strip()) if len(text) <= _LONGEST_REFERENCE else None
    return ImageReference(*found.groups("")) if found else None


def version_in_tag(tag: str) -> str | None:
    """`1.25.3` for `v1.25.3-alpine`, and `2.0-rc.1` for itself. None for `latest` or a commit."""
    found = _VERSION_IN_TAG.fullmatch(tag) if len(tag) <= _LONGEST_REFERENCE else None
    return found["version"] if found else None
