"""From a link or an include, as it is written, to a file or folder of the tree."""

import fnmatch
import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from relnotes.discovery.file_names import slug_of, split_ending
from relnotes.discovery.files import Files, Item
from relnotes.text.patterns import regex

_FORGE_PAGE = regex(
    r"https?://[^/]+/(?P<repository>[^/]+/[^?#]+?)/(?:-/)?(?:blob|tree|src/branch)/(?P<ref>[^/]+)/(?P<path>[^?#]+)"
)
_MAIN_BRANCHES = ("main", "master", "head", "develop", "dev", "trunk", "next")
_IMPLIED_ENDINGS = ("", ".rst", ".md", ".txt", ".mdx")  # a toctree or a site leaves them out
_SITE_SETTINGS = frozenset({"conf.py"})  # Sphinx starts an absolute path at this file's folder
_CONVENTIONS = regex(r"keepachangelog|semver|calver|conventionalcommits|licen[sc]e")  # linked by many preambles
_DOWNLOAD = regex(r"\.(?:tar\.\w+|tgz|zip)$")
_LIKE_NOTES = regex(r"change|release|news|history|whats", re.IGNORECASE)
_FORGE_LISTING = regex(r"https?://[^/]+/[^?#]+/(?:releases|tags|commits)(?:[/?#]|$)")


def is_address(target: str) -> bool:
    return target.startswith(("http://", "https://"))


def is_forge_listing(address: str) -> bool:
    """Whether it is a forge's page of releases, tags or commits."""
    return bool(_FORGE_LISTING.match(address))


def branch_of(target: str, path: str) -> str | None:
    """The branch, other than the main one, on which a forge's address shows that file."""
    page = _FORGE_PAGE.match(target)
    is_same_file = page and page["ref"].lower() not in _MAIN_BRANCHES and f"/{page['path']}".endswith(f"/{path}")
    return unquote(page["ref"]) if page and is_same_file else None


def linked_file(files: Files, address: str, repository: str | None) -> Item | None:
    """The file of our repository that an address shows, on whatever branch or tag."""
    page = _FORGE_PAGE.match(address)
    if not page or (repository and page["repository"].lower() != repository):
        return None
    parts = unquote(page["path"]).split("/")  # a branch's name may hold slashes too
    items = (files.resolve("/".join(parts[start:])) for start in range(min(len(parts), 3)))
    return next((item for item in items if item and item.kind == "file"), None)


def likeliest_address(targets: list[str]) -> str | None:
    """Of a stub's links, the address that is most like that of notes."""
    addresses = [one for one in targets if is_address(one) and not (_CONVENTIONS.search(one) or _DOWNLOAD.search(one))]
    return next(filter(_LIKE_NOTES.search, addresses), addresses[0] if addresses else None)


def local_target(files: Files, target: str, folder: str, repository: str | None) -> Item | None:
    """What a link in a file of `folder` leads to. A forge's address counts if it is for our main branch."""
    if page := _FORGE_PAGE.match(target):
        is_ours = repository is None or page["repository"].lower() == repository
        return files.resolve(unquote(page["path"])) if is_ours and page["ref"].lower() in _MAIN_BRANCHES else None
    path = unquote(re.split(r"[#?]", target)[0])
    if not path or is_address(target):
        return None
    # The root of a site or of the docs may be any folder above.
    folders = list(_upwards(folder))
    if path.startswith("/"):
        folders.sort(key=lambda one: _SITE_SETTINGS.isdisjoint(files.names(one)))
    starts = (posixpath.join(start, path.lstrip("/")) for start in folders)
    return next(
        (item for start in starts for ending in _IMPLIED_ENDINGS if (item := files.resolve(start + ending))), None
    )


def included_files(files: Files, target: str, folder: str) -> list[Item]:
    """A toctree may name its pages by a pattern, as in "versions/*"."""
    if "*" not in target:
        items = [local_target(files, target, folder, None)]
    else:
        above, _, pattern = target.rpartition("/")
        parent = local_target(files, above or ".", folder, None)
        inside = files.items(parent.path) if parent and parent.kind == "folder" else []
        items = [files.followed(item) for item in inside if fnmatch.fnmatchcase(split_ending(item.name)[0], pattern)]
    return [item for item in items if item and item.kind in ("file", "submodule")]


def posts_by_slug(files: Files, blogs: list[str]) -> dict[str, Item]:
    """Each post of the project's blogs, under the last part of the address that its site gives it."""
    posts: dict[str, Item] = {}
    for item in (item for blog in blogs for item in _pages(files, blog, depth=2)):
        is_index = slug_of(item.name) == "index"
        posts[slug_in(item.path.rpartition("/")[0] if is_index else item.name)] = item
    return posts


def slug_in(address: str) -> str:
    """The slug of "https://example.org/blog/2031/ferry-3.0.html#top" is "ferry-3-0"."""
    return re.sub(r"[._]", "-", slug_of(re.split(r"[#?]", address)[0].rstrip("/").rpartition("/")[2]))


def _pages(files: Files, folder: str, depth: int) -> Iterator[Item]:
    for item in files.items(folder):
        if item.kind == "file" and split_ending(item.name)[1]:
            yield item
        elif item.kind == "folder" and depth and item.name not in ("assets", "images", "img"):
            yield from _pages(files, item.path, depth - 1)


def _upwards(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]
    yield ""
