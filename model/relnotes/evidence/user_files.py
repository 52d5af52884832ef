"""Which of the user's files are worth matching, and their contents."""

import json
import os
import re
import stat
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from relnotes.errors import SourceError, reason
from relnotes.fetching.git.running import run_git
from relnotes.text.decoding import decode
from relnotes.text.vendored import VENDORED

_LARGEST_FILE = 5 * 1024 * 1024
_LARGEST_NOTEBOOK = 20 * _LARGEST_FILE  # most of one is pictures
_HEAD = 4096  # bytes that tell what kind of file this is
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")

_BUILT = r"dist|__pycache__|__generated__|__snapshots__|\.next|\.nuxt|\.tox|.+\.egg-info"
_NOTES = r"\.changesets?|changelogs?\.d|newsfragments|releasenotes"
_SKIPPED_FOLDER = re.compile(rf"\.git|\.hg|{_BUILT}|{_NOTES}")

_LOCKFILE = r".*\.lock(?:\.hcl|b)?|.*-lock\.(?:json|yaml)|npm-shrinkwrap\.json|pylock\..*toml|go\.(?:mod|sum|work\.sum)"
_PINS = r".*(?:requirements|constraints).*\.txt"
_PROSE = r".*\.(?:md|markdown|mdx|rst|adoc|asciidoc|rdoc|org|tex|pot?)"
_ABOUT = r"(?:change-?log|changes|history|news|release[-_]?notes|readme|licen[sc]e|copying|notice|authors)"
_ABOUT_THE_PROJECT = rf"{_ABOUT}(?:[-_.][\d.]+)?(?:\.(?:txt|html))?|changelog\.(?:ya?ml|json)"
_DATA = r".*\.(?:svg|csv|tsv|jsonl|log|map|snap|patch|diff|pdf|pem)"
_GENERATED = r".*[.-](?:min|bundle)\.(?:[cm]?js|css)|.*_pb2(?:_grpc)?\.pyi?|\.pnp\..*"
_OF_GIT = r"\.git(?:ignore|attributes|modules|keep)"
_SKIPPED_FILE = re.compile(
    "|".join((_LOCKFILE, _PINS, _PROSE, _ABOUT_THE_PROJECT, _DATA, _GENERATED, _OF_GIT)), re.IGNORECASE
)

# A file of another kind that is too large to read is data.
_CODE_OR_SETTINGS = re.compile(
    r"\.(?:pyi?|ipynb|[cm]?[jt]sx?|vue|svelte|astro|go|rs|rb|php|sh|ya?ml|toml|ini|cfg|conf|tf)$"
)
_JSON_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_CODE_CELL = re.compile(rf'"cell_type":\s*"(\w+)"|"source":\s*(\[(?:\s*+{_JSON_STRING},?)*+\s*\]|{_JSON_STRING})')

_GENERATOR_MARK = re.compile(rb"^\W{1,9}(?:@generated\b|.{0,80}\bgenerated\b.{0,200}\bdo not edit)", re.I | re.M)
_MINIFIED_LINE = 500  # bytes in an average line


class UserFiles:
    """The files under the paths to match. It remembers which could not be read, so that a gate can refuse."""

    def __init__(self, paths: Sequence[str], are_named: bool = True) -> None:
        self.are_named = are_named  # by the user, who then expects each path to hold something to match
        self.unread: dict[str, str] = {}  # the reason for each file or folder
        self.by_path = {path: _files_under(path, self.unread) for path in paths}
        self.names = list(dict.fromkeys(file for files in self.by_path.values() for file in files))

    def count_as_unread(self, names: Iterable[str], why: str) -> None:
        """Record those of these files that are code or settings, and that a folder's listing would not skip."""
        for name in filter(_CODE_OR_SETTINGS.search, names):
            folder, _, last = name.rpartition("/")
            if not _is_skipped(folder) and not _SKIPPED_FILE.fullmatch(last):
                self.unread[name] = why

    def read(self, file: str) -> bytes | None:
        """The file in UTF-8, or None if it holds no text or cannot be read."""
        try:
            return read_text(file)
        except OSError as error:
            self.unread[file] = reason(error)
            return None


def _files_under(path: str, unread: dict[str, str]) -> list[str]:
    """The files of a folder that its owner wrote. A file that is named is always matched."""
    top = Path(path)
    if not top.is_dir():
        return [top.as_posix()]
    start = "" if top == Path() else top.as_posix().rstrip("/") + "/"
    return [start + name for name in _names_in(top, unread) if not _SKIPPED_FILE.fullmatch(name.rpartition("/")[2])]


def read_text(file: str) -> bytes | None:
    """The file in UTF-8, or None if it holds no text. Raises `OSError` if it cannot be read."""
    try:
        status = os.stat(file)  # noqa: PTH116 (a `Path` for each of many thousand files is slow)
    except FileNotFoundError:  # deleted but still tracked, or a dangling link
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    is_notebook = file.endswith(".ipynb")
    limit = _LARGEST_NOTEBOOK if is_notebook else _LARGEST_FILE
    with open(file, "rb", buffering=0) as opened:  # noqa: PTH123
        data = opened.read() if status.st_size <= limit else opened.read(2 * _HEAD)
    may_be_binary = b"\0" in data[:_HEAD] and not data.startswith(_UTF16_MARKS)
    if may_be_binary and (status.st_size > limit or not _CODE_OR_SETTINGS.search(file)):
        return None
    if status.st_size > limit:
        if not _CODE_OR_SETTINGS.search(file) or (not is_notebook and is_generated(data)):
            return None
        raise OSError(f"larger than {limit >> 20} megabytes")
    data = _as_utf8(data, file).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    data = _code_cells(data.decode()).encode(errors="replace") if is_notebook else data
    return data if data.strip() else None


def _code_cells(notebook: str) -> str:
    """A notebook's code as Python. Jupyter saves one line of code to a line of the file, and each keeps its number."""
    lines: list[str] = []
    cell_type, line, start = "", 0, 0
    for found in _CODE_CELL.finditer(notebook):
        cell_type = found[1] or cell_type
        if found[2] and cell_type == "code":
            line += notebook.count("\n", start, start := found.start(2))
            lines += [""] * (line + found[2].startswith("[\n") - len(lines))
            try:
                source = "".join(json.loads(found[2]))
            except ValueError:
                raise OSError("not a valid notebook") from None
            lines += ["" if code.lstrip().startswith(("%", "!")) else code for code in source.split("\n")]
    return "\n".join(lines)


def is_generated(source: bytes) -> bool:
    """Whether a program wrote or minified this source code."""
    head = source[:1000].lower()
    is_marked = b"generated" in head and _GENERATOR_MARK.search(head) is not None
    return is_marked or (len(source) > _HEAD and len(source) > _MINIFIED_LINE * source.count(b"\n"))


def _as_utf8(data: bytes, file: str) -> bytes:
    try:
        return data if data.isascii() else data.decode("utf-8-sig").encode()
    except UnicodeDecodeError:
        try:
            return decode(data, file).encode(errors="replace")
        except SourceError:
            if _CODE_OR_SETTINGS.search(file):
                raise OSError("not text in any known encoding") from None
            return b""


def _names_in(folder: Path, unread: dict[str, str]) -> list[str]:
    return _known_to_git(folder, unread) or sorted(_walk(folder, unread))


def _known_to_git(folder: Path, unread: dict[str, str]) -> list[str]:
    """Tracked and untracked files, less the ignored. Nothing outside a repository, or if git is missing."""
    try:
        listing = run_git(["ls-files", "-z", "--cached", "--others", "--exclude-standard"], folder)
    except SourceError:
        return []
    names = sorted({os.fsdecode(name).rstrip("/") for name in listing.split(b"\0")} - {"", "."})
    skipped = {parent for parent in {name.rpartition("/")[0] for name in names} if _is_skipped(parent)}
    names = [name for name in names if name.rpartition("/")[0] not in skipped]
    repositories = [name for name in names if os.access(f"{folder}/{name}/.git", os.F_OK) and not _is_skipped(name)]
    own = [name for name in repositories if not (folder / name).is_symlink()]
    return names + [f"{name}/{inner}" for name in own for inner in _names_in(folder / name, unread)]


def _walk(top: Path, unread: dict[str, str]) -> Iterator[str]:
    for parent, folders, names in os.walk(top, onerror=lambda error: unread.update({error.filename: reason(error)})):
        here = Path(parent)
        start = "" if here == top else here.relative_to(top).as_posix() + "/"
        if start and ("pyvenv.cfg" in names or "CACHEDIR.TAG" in names):  # an environment, or a build's output
            folders.clear()
        elif start and ".git" in (*folders, *names) and (known := _known_to_git(here, unread)):
            folders.clear()
            yield from (start + name for name in known)
        else:
            folders[:] = [name for name in folders if not _is_skipped(name)]
            yield from (start + name for name in names)


def _is_skipped(folder: str) -> bool:
    return any(name in VENDORED or _SKIPPED_FOLDER.fullmatch(name) for name in folder.split("/"))
