"""Read tags, trees and blobs from a repository on this machine."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from relnotes.fetching.git.listing import KIND_OF_MODE, Folders, TreeItem
from relnotes.fetching.git.running import GitError


class Git(Protocol):
    """Runs git in one repository."""

    def __call__(self, arguments: Sequence[str], given: bytes = b"") -> bytes: ...


def as_lines(names: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{name}\n" for name in names))


def parse_tags(listing: bytes) -> dict[str, str]:
    """Each tag's commit, from `ls-remote` or `show-ref`. An annotated tag's second line, with ^{}, has the commit."""
    found = re.findall(r"^([0-9a-f]+)\srefs/tags/(\S+?)(?:\^\{\})?$", os.fsdecode(listing), re.MULTILINE)
    return {name: object_id for object_id, name in found}


def local_tags(git: Git) -> dict[str, str]:
    try:
        return parse_tags(git(["show-ref", "--tags", "--dereference"]))
    except GitError as error:
        if error.is_silent:  # it fails without a word if there are no tags
            return {}
        raise


def read_objects(git: Git, names: Sequence[str]) -> Iterator[bytes | None]:
    """The content of each object in turn; None for one that is not there."""
    output, position = git(["cat-file", "--batch"], as_lines(names)) if names else b"", 0
    for _ in names:
        start = output.index(b"\n", position) + 1
        size = output[position:start].split()[-1]
        position = start + int(size) + 1 if size.isdigit() else start
        yield output[start : position - 1] if size.isdigit() else None


def list_folders(git: Git, commit: str) -> Folders:
    folders: Folders = {}
    for line in os.fsdecode(git(["ls-tree", "-r", "-t", "-z", commit])).split("\0")[:-1]:
        facts, _, path = line.partition("\t")  # "MODE TYPE ID", a tab, and the path
        folder, _, name = path.rpartition("/")
        folders.setdefault(folder, {})[name] = TreeItem(KIND_OF_MODE.get(facts[:6], "file"), facts.rpartition(" ")[2])
    return folders


def commit_named(git: Git, name: str) -> str | None:
    """The whole id of the commit that a ref, a tag object or a short id leads to."""
    answer = os.fsdecode(git(["cat-file", "--batch-check"], as_lines([f"{name}^{{commit}}"]))).split()
    return answer[0] if answer[1:2] == ["commit"] else None


def items_in_tree(tree: bytes, id_length: int) -> dict[str, str]:
    """Each name's id. A tree object is a run of "MODE NAME", a null byte, and an id of `id_length` bytes."""
    items = re.findall(rb"\d+ ([^\0]+)\0(.{%d})" % id_length, tree, re.DOTALL)
    return {os.fsdecode(name): object_id.hex() for name, object_id in items}
