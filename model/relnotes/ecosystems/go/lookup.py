"""Go modules: the module path, else the origin that Go records, else the page that the path leads to."""

import os
import re
from contextlib import suppress
from fnmatch import fnmatchcase
from html import unescape
from pathlib import Path

import platformdirs

from relnotes.ecosystems import disk
from relnotes.ecosystems.addresses import is_forge
from relnotes.ecosystems.clients import Client
from relnotes.ecosystems.registry import Links, Lookup, Registry, UnknownPackageError
from relnotes.errors import SourceError, TooLargeError
from relnotes.storage.locations import typed_path

_GO = Client(
    "go",
    {"GOTOOLCHAIN": "local", "GOWORK": "off", "GOFLAGS": "-mod=mod", "GO111MODULE": "on"},
    says_unknown="no matching versions",
    complaint=r"^go: (.+)",
)
_MAJOR = re.compile(r"(?:^|/)v(?:[2-9]|[1-9]\d+)$")  # the /v2 that ends a path is usually no folder
_META_TAG = re.compile(r"<meta\s[^<>]*>", re.IGNORECASE)
_CONTENT = re.compile(r"""\bcontent\s*=\s*["']([^"']*)""")
_LARGEST_PAGE = 2 * 1024 * 1024


def _known(lookup: Lookup) -> Links | None:
    """On GitLab a path does not tell a group within a group from a folder."""
    parts = lookup.name.split("/")
    if marked := next((index + 1 for index, part in enumerate(parts) if part.endswith(".git")), None):
        return _split(parts, marked)
    is_unclear = parts[0].startswith("gitlab.") and _MAJOR.sub("", lookup.name).count("/") > 2
    return _split(parts, 3) if is_forge(parts[0]) and not is_unclear else _cached(lookup.name)


def _split(parts: list[str], length: int) -> Links:
    return _links(f"https://{'/'.join(parts[:length])}", "/".join(parts[length:]))


def _links(url: str, folder: str) -> Links:
    return Links((url,), folder=_MAJOR.sub("", folder.strip("/")))


def _cached(module: str) -> Links | None:
    homes = [*disk.folders_in_variable("GOPATH"), typed_path("~/go")]
    caches = disk.folders_in_variable("GOMODCACHE") or [homes[0] / "pkg/mod"]
    escaped = re.sub("[A-Z]", lambda capital: f"!{capital[0].lower()}", module)
    records = disk.newest_first(disk.matching(caches, f"cache/download/{escaped}/@v/*.info"))
    return next(filter(None, (_origin_in(disk.text_of(record)) for record in records)), None)


def _origin_in(record: str) -> Links | None:
    origin = disk.value_at(disk.parsed_json(record), "Origin")
    is_git = disk.text_at(origin, "VCS") == "git"
    return _links(disk.text_at(origin, "URL"), disk.text_at(origin, "Subdir")) if is_git else None


def _asked(lookup: Lookup) -> Links:
    """Go knows the user's proxy, but records no origin for older versions."""
    with suppress(SourceError, UnknownPackageError):
        record = _GO.ask(["list", "-m", "-json", f"{lookup.name}@latest"], lookup)
        if links := _origin_in(record) or _cached(lookup.name):  # it may store the origin and not print it
            return links
    return _from_page(lookup)


def _from_page(lookup: Lookup) -> Links:
    """Read the page as Go does, whatever its status. Failing that, HOST/OWNER/REPO is tried as a repository."""
    from relnotes.fetching.web import StatusError, Web  # the HTTP libraries are slow to import

    try:
        page = Web(lookup.request).get(f"https://{lookup.name}?go-get=1", most_bytes=_LARGEST_PAGE)
    except (SourceError, TooLargeError) as error:
        answer = error.answer if isinstance(error, StatusError) else None
        if answer and (links := _links_in_page(answer.body.decode(errors="replace"), lookup.name)).repositories:
            return links
        if len(parts := _MAJOR.sub("", lookup.name).split("/")) == 3:
            return _split(parts, 3)._replace(is_guess=True)
        if answer and answer.status in (404, 410):
            raise UnknownPackageError("its path leads to no page") from None
        raise SourceError(str(error)) from None  # a page past its limit is no reason to stop the whole load
    return _links_in_page(page.body.decode(errors="replace"), lookup.name)


def _is_private(lookup: Lookup) -> bool:
    """Whether the user keeps it from Go's public services: a pattern matches the start of its path."""
    stored = disk.text_of(
        Path(os.environ.get("GOENV") or platformdirs.user_config_path("go", False, roaming=True) / "env")
    )
    settings = {**dict(line.partition("=")[::2] for line in stored.splitlines()), **os.environ}
    patterns = ",".join(settings.get(name, "") for name in ("GOPRIVATE", "GONOPROXY", "GONOSUMDB")).split(",")
    return any(fnmatchcase(f"{lookup.name}/", f"{pattern.strip(' /')}/*") for pattern in patterns if pattern)


def _links_in_page(page: str, module: str) -> Links:
    """`<meta name="go-import" content="PREFIX git URL">`. `go-source` may name the forge behind a redirector."""
    tags = [(tag, _CONTENT.search(tag)) for tag in _META_TAG.findall(page)]
    contents = [(tag, unescape(content[1]).split()) for tag, content in tags if content]
    own = [(tag, words) for tag, words in contents if len(words) > 2 and f"{module}/".startswith(f"{words[0]}/")]
    pages = tuple(word.partition("{")[0] for tag, words in own if "go-source" in tag for word in words[1:3])
    for tag, (prefix, system, url, *folder) in own:
        if "go-import" in tag and system == "git":
            return _links(url, "".join(folder[:1]) + module.removeprefix(prefix))._replace(pages=pages)
    return Links(pages=pages)


GO = Registry(
    r"[a-z0-9][a-z0-9-]*(?:\.[a-z0-9-]+)*\.[a-z][a-z0-9-]*(?:/[\w~][\w.~+-]*)*",
    "HOST/OWNER/REPO",
    _known,
    _asked,
    is_private=_is_private,
)
