"""Gaps for the changes that no ecosystem reads: other tools' files, versions in install commands, and submodules."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from relnotes.bump.changes import Change, file_with_gaps, gap_of_change, some_named
from relnotes.bump.sides import Side
from relnotes.bump.unread_kinds import line_pattern, names_sources_only
from relnotes.ecosystems.pins import UnreadableError
from relnotes.ecosystems.scanning import texts_of
from relnotes.ecosystems.syntax import as_text
from relnotes.text.cleaning import one_line

_OTHER_SCRIPT = re.compile(r"(?:^|/)(?:package\.json|Jenkinsfile[^/]*|Procfile|[^/]+\.(?:bat|cmd|ipynb))$")
_INSTALL_COMMAND = re.compile(r"\b(?:install|add|npx|uvx|dlx|(?:npm|pnpm) i|(?:go|pipx) run|go get) .*")
# nib==1.0, "nib[ink]>=1.0", @lamps/wick@3, forge.example/gauge@v1.2.0, knot --version 1.0, rope=1.0
_VERSIONED_WORD = re.compile(
    r"""[ "'](@?[A-Za-z][\w./-]*)(?:\[[\w,-]*\])?"""
    r"(?:==|@v?| (?:--version|-v)[ =]|(?<![A-Z])=(?=\d+[.:])|(?=[<>~]))([<>~^=]*\d[\w.*,<>=:+~-]*)"
)


def is_other_script(path: str) -> bool:
    """Whether a file that no scanner reads may hold install commands."""
    return _OTHER_SCRIPT.search(path) is not None


def dependency_lines(side: Side, path: str) -> list[str]:
    """The lines that may concern a dependency. A binary file is one line."""
    data = side.read([path]).get(path, b"")
    with suppress(UnreadableError):
        lines = filter(re.compile(line_pattern(path) or "").search, as_text(data).split("\n"))
        return [" ".join(line.split()) for line in lines]
    return [gap_of_change("", data).cause]


def unread_changes(old: Side, new: Side, paths: Sequence[str]) -> Iterator[Change]:
    """A gap for each of some changed files, unless it was only moved or laid out anew."""
    lines = {path: [dependency_lines(side, path) for side in (old, new)] for path in paths}
    deleted = [before for path, (before, _) in lines.items() if path not in new.files]
    created = [after for path, (_, after) in lines.items() if path not in old.files]
    for path, (before, after) in lines.items():
        is_moved = after in deleted if path not in old.files else path not in new.files and before in created
        if before != after and not is_moved:
            verb = "is new" if path not in old.files else "has changed" if path in new.files else "is gone"
            text = f"{verb}, and its kind of file is not read. Review its dependencies yourself"
            if names_sources_only(path):
                text = "changes where packages come from. Check that you trust the new source"
            yield file_with_gaps(path, gap_of_change(f"{one_line(path)} {text}, and accept the gap.", before, after))


def script_changes(old: Side, new: Side, paths: Sequence[str], read: Sequence[Change]) -> Iterator[Change]:
    """A gap for each changed script that installs another version, unless the changes in `read` account for that."""
    before, after = (texts_of(side, paths) for side in (old, new))
    for path in before.keys() & after.keys():
        had, has = _installed(before[path]), _installed(after[path])
        gone = dict(iter(had - has))
        moves = [
            f"{name} goes from {gone[name]} to {version}"
            for name, version in has - had
            if name in gone and not any(_is_same_move(change, name, version) for change in read)
        ]
        if moves:
            text = f"{one_line(path)} changes what no lockfile pins, so no notes were read: {some_named(moves)}."
            yield file_with_gaps(path, gap_of_change(f"{text} Read them yourself, and accept the gap.", moves))


def _is_same_move(change: Change, name: str, version: str) -> bool:
    """A command may name a part of its package, and a Renovate comment the package's repository."""
    words = (re.sub(r"[\W_]+", " ", f" {one} ".lower()) for one in (change.package.rpartition("/")[2], name))
    return bool(change.old) and change.new == version and next(words) in next(words)


def _installed(script: str) -> Counter[tuple[str, str]]:
    commands = _INSTALL_COMMAND.findall(script.replace("\\\n", " "))
    return Counter(word for command in commands for word in _VERSIONED_WORD.findall(command))


def submodule_changes(old: Side, new: Side, places: Sequence[str]) -> Iterator[Change]:
    """A submodule counts in a vendored folder too, where most are."""
    for path in old.submodules | new.submodules:
        before, after = (side.submodules.get(path, "nothing")[:7] for side in (old, new))
        if before == after:
            after = (new.checked_out(path) or after)[:7]
        if before != after and any(not place or f"{path}/".startswith(f"{place}/") for place in places):
            text = f"The submodule {one_line(path)} goes from {before} to {after}."
            yield file_with_gaps(path, gap_of_change(f"{text} Read its changes yourself, and accept the gap.", text))
