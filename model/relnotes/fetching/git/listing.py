"""The files of a commit, as git lists them."""

from typing import Literal, NamedTuple

Kind = Literal["file", "folder", "link", "submodule"]


KIND_OF_MODE: dict[str, Kind] = {"040000": "folder", "120000": "link", "160000": "submodule"}  # all else is a file


class TreeItem(NamedTuple):
    kind: Kind
    object_id: str


Folders = dict[str, dict[str, TreeItem]]  # each folder's items by name
