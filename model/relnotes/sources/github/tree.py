"""A repository's files: one request lists them all, and each file costs one more."""

import hashlib
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from urllib.parse import quote

from relnotes.errors import SourceError
from relnotes.fetching.connections import PARALLEL_FETCHES
from relnotes.fetching.git.listing import KIND_OF_MODE, Folders, TreeItem
from relnotes.fetching.web import WebPage
from relnotes.sources.github.api import Api, Record, records, text_at
from relnotes.sources.listed_tree import ListedTree


class GitHubTree(ListedTree):
    def __init__(self, api: Api, ref: str) -> None:
        super().__init__(f"{api.site}/blob/{ref or 'HEAD'}")
        self._api = api
        self._root = quote(ref or "HEAD", safe="")
        whole = api.record(f"git/trees/{self._root}?recursive=1")
        # GitHub cuts a listing at 100,000 items. Folders are then listed one by one, as they are asked for.
        self._is_whole = not whole.get("truncated")
        self._folders = _folders(whole) if self._is_whole else {}

    def first_releases(self, paths: Sequence[str]) -> Mapping[str, str]:
        return {}  # it would take a request for each tag

    def _items(self, folder: str) -> Mapping[str, TreeItem]:
        if not self._is_whole and folder not in self._folders:
            self._folders[folder] = self._list(folder)
        return self._folders.get(folder, {})

    def _list(self, folder: str) -> dict[str, TreeItem]:
        if not folder:
            return _folders(self._api.record(f"git/trees/{self._root}")).get("", {})
        item = self._item(folder)
        if not item or item.kind != "folder":
            return {}
        return _folders(self._api.record(f"git/trees/{item.object_id}", item.object_id)).get("", {})

    def _fetch(self, ids: Sequence[str]) -> Mapping[str, bytes | SourceError]:
        blobs = {}
        with ThreadPoolExecutor(PARALLEL_FETCHES) as pool:
            for count, (object_id, blob) in enumerate(zip(ids, pool.map(self._blob, ids), strict=True), 1):
                self._api.report(f"Fetching the files of {self._api.repository} ({count} of {len(ids)})")
                blobs[object_id] = blob
        return blobs

    def _blob(self, object_id: str) -> bytes | SourceError:
        try:
            return self._api.raw(f"git/blobs/{quote(object_id)}", partial(_check_blob, object_id), object_id)
        except SourceError as error:
            return error


def _folders(listing: Record) -> Folders:
    folders: Folders = {}
    for node in records(listing.get("tree")):
        folder, _, name = text_at(node, "path").rpartition("/")
        kind = KIND_OF_MODE.get(text_at(node, "mode"), "file")
        folders.setdefault(folder, {})[name] = TreeItem(kind, text_at(node, "sha"))
    return folders


def _check_blob(object_id: str, page: WebPage, copy: WebPage | None) -> None:
    """A blob's id is the hash of its content, so a cut or replaced answer shows."""
    algorithm = "sha1" if len(object_id) == 40 else "sha256"
    digest = hashlib.new(algorithm, b"blob %d\0%s" % (len(page.body), page.body), usedforsecurity=False)
    if digest.hexdigest() != object_id:
        raise SourceError("GitHub's answer is not the file that it listed. Try again, or check the proxy settings.")
