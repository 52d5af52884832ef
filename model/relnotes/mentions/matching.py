"""Find the notes that mention names from the user's own files."""

import os
import re
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from relnotes.catalog.catalog import Catalog
from relnotes.errors import SourceError, reason
from relnotes.projects.project import Project
from relnotes.text.cleaning import one_line
from relnotes.text.decoding import decode
from relnotes.text.names import holds_name, strong_names
from relnotes.text.terms import squashed
from relnotes.values import Mention, Mentions

_LARGEST_FILE = 5 * 1024 * 1024
_PLACES_PER_NAME = 5
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|<!--|/\*).*|^\s*(?:;|-- |\* ).*")
# `kind: CronJob` says what an object is, which half of all notes about it would mention.
_OBJECT_KIND = re.compile(r"\bkind\"?: *\"?\w+")
_SKIPPED_FOLDERS = frozenset({".git", ".hg", "node_modules", "__pycache__", ".venv"})


def check_paths(paths: Sequence[str]) -> None:
    for path in paths:
        try:
            Path(path).stat()
        except OSError as error:
            raise SourceError(f"Cannot match {one_line(path)}: {reason(error)}. Check the path.") from None


def find_mentions(
    projects: Sequence[Project],
    paths: Sequence[str],
    watch: Sequence[str] = (),
    report: Callable[[int, int], None] = lambda done, total: None,
) -> dict[str, Mentions]:
    """The mentions of each project, by its key."""
    check_paths(paths)
    own = {os.path.realpath(source.location) for project in projects for source in project.catalog.sources}
    files = [file for path in dict.fromkeys(paths) for file in _files(Path(path))]
    places: dict[str, list[Mention]] = defaultdict(list)
    unread = []
    for done, file in enumerate(files):
        if done % 50 == 0:
            report(done, len(files))
        try:
            for mention in _names_in(file) if os.path.realpath(file) not in own else ():
                if len(places[mention.name]) < _PLACES_PER_NAME and mention not in places[mention.name]:
                    places[mention.name].append(mention)
        except OSError as error:
            unread.append(f"{one_line(str(file))} ({reason(error)})")
    warnings = (f"Could not match {', '.join(unread[:3])}{' and more' * (len(unread) > 3)}.",) if unread else ()
    if not places and not unread:
        warnings = ("The files to match hold no flag, feature gate or other name that is distinct enough.",)
    return {one.loaded.key: Mentions(_notes_naming(one.catalog, places), warnings) for one in projects}


def _notes_naming(catalog: Catalog, places: dict[str, list[Mention]]) -> dict[int, tuple[Mention, ...]]:
    found: dict[int, list[Mention]] = defaultdict(list)
    for name, mentions in places.items():
        for serial in catalog.postings("", squashed(name)):
            position = catalog.position_of_serial[serial]
            if holds_name(catalog.note(position).text, name):
                found[position] += mentions
    return {position: tuple(mentions) for position, mentions in found.items()}


def _names_in(file: Path) -> Iterator[Mention]:
    if not file.is_file():
        return
    if file.stat().st_size > _LARGEST_FILE:
        with file.open("rb") as large:
            if b"\0" not in large.read(4096):
                raise OSError(f"larger than {_LARGEST_FILE >> 20} MB")
        return
    data = file.read_bytes()
    if b"\0" in data[:4096] and not data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return
    try:
        text = decode(data, file.name)
    except SourceError:
        return
    shown = one_line(file.as_posix())
    for number, line in enumerate(text.split("\n"), 1):
        if strong_names(line := line[:10_000]):
            for name in strong_names(_OBJECT_KIND.sub("", _COMMENT.sub("", line))):
                yield Mention(name, shown, number)


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return _files_known_to_git(path) or sorted(_walk(path))


def _files_known_to_git(folder: Path) -> list[Path]:
    """Tracked and untracked files, less the ignored. Nothing outside a repository, or if git is missing."""
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    try:
        listing = subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return []
    paths = [folder / os.fsdecode(name) for name in sorted(set(listing.split(b"\0"))) if name]
    nested = [file for path in paths if (path / ".git").exists() for file in _files(path)]
    return paths + nested


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        repositories = [name for name in folders if os.path.lexists(Path(parent, name, ".git"))]
        folders[:] = [name for name in folders if name not in _SKIPPED_FOLDERS and name not in repositories]
        yield from (Path(parent, name) for name in names)
        yield from (file for name in repositories for file in _files(Path(parent, name)))
