"""The versions of runtimes that the user's files declare."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from os.path import relpath
from pathlib import Path
from typing import NamedTuple

from relnotes.ecosystems import disk
from relnotes.ecosystems.declared import Declaration, Declarers, Need
from relnotes.ecosystems.table import RECORDS
from relnotes.evidence.user_files import UserFiles
from relnotes.values import Mention

Numbers = tuple[int, ...]

# A bound that is no upper one and no exception: ">=3.10", "^18.2", "~> 3.1", "v20", "1.25.0-0", "3.12.*".
_LOWER_BOUND = re.compile(r"(?:^|[,\s])(>=?|\^|~[=>]?|={0,2}) *v?(\d{1,9}(?:\.\d{1,9})*)")
_OTHER_BOUND = re.compile(r"(?:<=?|!=|\s-\s) *v?[\w.*-]+")
_OF_VERSION_MANAGERS = {"node": "Node.js", "nodejs": "Node.js", "golang": "Go", "php": "PHP"} | {
    name.lower(): name for name in ("Python", "Go", "Rust", "Ruby")
}


class UserRuntime(NamedTuple):
    """The oldest version of a runtime that the user's project means to run on."""

    name: str  # as in `Need.runtime`
    minimum: Numbers  # as exact as it was written: (20,) stands for any 20.x
    places: tuple[Mention, ...]

    @property
    def version(self) -> str:
        return ".".join(map(str, self.minimum))

    def meets(self, constraint: str) -> bool:
        """Whether it is new enough for a constraint such as "3.10", ">=3.10" or "^18.18 || >=20"."""
        return admits(constraint, self.minimum)


def minimum_of(constraint: str) -> Numbers:
    """The lowest version that a constraint allows; empty if it names none."""
    return min((low for low, _ in _alternatives(constraint)), default=())


def admits(constraint: str, version: Numbers) -> bool:
    """Whether the version is new enough. Only the last alternative, or one with `>`, holds beyond its major version."""
    alternatives = sorted(_alternatives(constraint))
    return not alternatives or any(
        low[: len(version)] <= version and (is_open or low[0] == version[0] or low == alternatives[-1][0])
        for low, is_open in alternatives
    )


def _alternatives(constraint: str) -> Iterator[tuple[Numbers, bool]]:
    for alternative in filter(None, constraint[:300].split("|")):
        bound = _LOWER_BOUND.search(_OTHER_BOUND.sub("", alternative))
        yield (tuple(map(int, bound[2].split("."))), ">" in bound[1][:1]) if bound else ((), True)


def user_runtimes(files: UserFiles, lockfile_folder: str = "") -> dict[str, UserRuntime]:
    """By the runtime's name. For each path, the nearest folder at or above it that declares a runtime counts.

    The paths are the lockfile's folder, or else those to match. Of several declarations, the oldest version counts.
    """
    starts = [Path(lockfile_folder)] if lockfile_folder else map(Path, files.by_path)
    found: list[UserRuntime] = []
    for start in dict.fromkeys(path if path.is_dir() else path.parent for path in starts):
        nearer: set[str] = set()
        for folder in disk.folders_up_to_root(start):
            own = [runtime for runtime in _declared_in(folder) if runtime.name not in nearer]
            nearer |= {runtime.name for runtime in own}
            found += own
    oldest = {runtime.name: runtime for runtime in sorted(found, reverse=True, key=lambda runtime: runtime.minimum)}
    return {
        name: runtime._replace(places=tuple({one.places[0]: None for one in found if one[:2] == runtime[:2]}))
        for name, runtime in oldest.items()
    }


def declaring(declarers: Declarers, names: Iterable[str]) -> list[tuple[str, str]]:
    """Those of a folder's files that declare something, each with its key in `declarers`, in their order."""
    ordered = sorted(names)
    return [(name, pattern) for pattern in declarers for name in ordered if fnmatchcase(name, pattern)]


def all_declarers() -> Declarers:
    return {pattern: read for record in RECORDS.values() for pattern, read in record.declarers().items()}


def _declared_in(folder: Path) -> Iterator[UserRuntime]:
    declarers = {**all_declarers(), ".tool-versions": _tool_versions, "mise.toml": _mise, ".mise.toml": _mise}
    for name, pattern in declaring(declarers, disk.names_in(folder)):
        text = disk.text_of(folder / name).replace("\r\n", "\n")
        for need in declarers[pattern](text).needs:
            if minimum := minimum_of(need.written):
                place = Mention(need.key or need.written, Path(relpath(folder / name)).as_posix(), _line_of(need, text))
                yield UserRuntime(need.runtime, minimum, (place,))


def _line_of(need: Need, text: str) -> int:
    start = need.written.partition(",")[0]
    lines = enumerate(text.split("\n"), 1)
    return next((number for number, line in lines if start in line and need.key in line), 1)


def _tool_versions(text: str) -> Declaration:
    rows = (line.partition("#")[0].split() for line in text.splitlines())
    return _of_tools((row[0], row[1]) for row in rows if len(row) > 1)


def _mise(text: str) -> Declaration:
    tools = disk.value_at(disk.parsed_toml(text), "tools")
    return _of_tools((tool, disk.text_at(tools, tool)) for tool in _OF_VERSION_MANAGERS)


def _of_tools(tools: Iterable[tuple[str, str]]) -> Declaration:
    names = _OF_VERSION_MANAGERS
    return Declaration(tuple(Need(names[tool], tool, version) for tool, version in tools if tool in names))
