"""A remote repository, of which only what is needed is fetched, and only once in a load.

Its files come from a clone of one commit without contents. Its history, which most loads never need, has a clone of
its own: with the commits alone, or with their trees if the commits of one folder are wanted.
"""

import hashlib
import os
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from relnotes.errors import SourceError
from relnotes.fetching.git.clones import Clone, Report, remote_key
from relnotes.fetching.git.listing import Folders
from relnotes.fetching.git.objects import Git, list_folders, local_tags, parse_tags, read_objects
from relnotes.fetching.git.running import GitError
from relnotes.fetching.last_copy import NoCopyError
from relnotes.fetching.request import Request
from relnotes.fetching.sharing import Once, shared
from relnotes.fetching.urls import is_url, parse_git_url, without_secrets
from relnotes.text.cleaning import one_line

T = TypeVar("T")

_NO_SUCH_REF = re.compile(r"couldn't find remote ref|not our ref|invalid refspec|unadvertised object")
_NEEDS_SIGN_IN = re.compile(r"could not read (?:Username|Password)|Authentication|Permission denied|verification")
_VALID_REF = re.compile(r"[^\s:*^~?\[\\+-][^\s:*^~?\[\\]*")


class Told(NamedTuple, Generic[T]):
    """What the remote said, now or in an earlier run."""

    value: T
    copied: float | None = None  # when, if it was an earlier run
    outage: SourceError | None = None  # why the copy stands in, unless for --offline


class UnknownRefError(SourceError):
    pass


class Remote:
    def __init__(self, url: str, request: Request) -> None:
        self.shown = one_line(without_secrets(url))
        self._url = url
        self._request = request
        self._files = Clone(url, "files", "blob:none", request.refresh)
        self._once = Once()
        self._outage: SourceError | None = None  # after one failure, nothing more is asked
        self._wanted_blobs: set[str] = set()
        self._blobs: dict[str, bytes] = {}
        self._blob_lock = threading.Lock()
        self._listing_lock = threading.Lock()

    def tip(self, ref: str, report: Report) -> Told[str]:
        """The object that a ref names; without one, that of the default branch."""
        return self._told(f"ref {ref}", lambda: self._fetch_tip(ref, report))

    def tags(self) -> Told[dict[str, str]]:
        return self._told("tags", lambda: parse_tags(self._online(self._files.ask_remote, ["ls-remote", "--tags"])))

    def fetch_commits(self, commits: Sequence[str]) -> None:
        """Fetch these commits with their trees, unless the clone has them."""
        trees = read_objects(self._files.run, [f"{one}^{{tree}}" for one in commits]) if self._files.exists else None
        if missing := [one for one in commits if not trees or next(trees) is None]:
            names = [f"+{one}:{_local_ref(one)}" for one in dict.fromkeys(missing)]
            self._online(self._files.fetch, ["--depth=1"], names, lambda _: None)

    def folders(self, tip: str) -> Folders:
        try:
            with self._listing_lock:
                return _list_folders(self._files, tip)
        except GitError as error:
            raise self._damaged(error.cause) from None

    def blobs(self, ids: Sequence[str], report: Report) -> Mapping[str, bytes | SourceError]:
        """The packages of a monorepo ask at about the same time, so whoever comes first fetches for all."""
        self._wanted_blobs.update(ids)
        error: SourceError = self._damaged("a file is missing")
        with self._blob_lock:
            try:
                if missing := self._read_blobs(sorted(self._wanted_blobs.copy() - self._blobs.keys())):
                    self._online(self._files.fetch, [], missing, report)
                    self._read_blobs(missing)
            except GitError as failed:
                error = self._damaged(failed.cause)
            except SourceError as failed:
                error = failed
        return {one: self._blobs.get(one, error) for one in ids}

    def history(self, with_trees: bool, report: Report, also: str = "") -> Git:
        """A clone that has all the tags, and the object `also`."""
        clone = self._history_clone(with_trees)
        self._once.get(("tags fetched", with_trees), lambda: self._fetch_tags(clone, report))
        if also and not (clone.exists and next(read_objects(clone.run, [also]))):
            self._online(clone.fetch, [], [f"+{also}:{_local_ref(also)}"], report)
        return clone.run

    def _history_clone(self, with_trees: bool) -> Clone:
        purpose, left_out = ("trees", "blob:none") if with_trees else ("commits", "tree:0")
        return self._once.get(purpose, lambda: Clone(self._url, purpose, left_out, self._request.refresh))

    def _fetch_tags(self, clone: Clone, report: Report) -> None:
        try:
            is_current = clone.exists and local_tags(clone.run) == self.tags().value
        except GitError:
            is_current = False
        if not is_current:
            self._online(clone.fetch, ["--prune"], ["+refs/tags/*:refs/tags/*"], report)

    def _fetch_tip(self, ref: str, report: Report) -> str:
        try:
            if ref and not _VALID_REF.fullmatch(ref):
                raise UnknownRefError
            return self._online(self._fetch_one_commit, ref or "HEAD", report)
        except UnknownRefError:
            if re.fullmatch("[0-9a-f]{4,39}", ref) and (commit := self._full_id(ref, report)):
                return self._online(self._fetch_one_commit, commit, report)
            what = f"no branch, tag or commit {one_line(ref)}" if ref else "no default branch"
            raise UnknownRefError(f"{self.shown} has {what}. Check the address, or end it with @BRANCH.") from None

    def _fetch_one_commit(self, ref: str, report: Report) -> str:
        names = [f"+{ref}:{_local_ref(ref)}"]
        try:
            return self._files.fetch(["--depth=1"], names, report)
        except GitError as error:
            if "dumb http" not in error.cause:  # a plain web server can only give everything
                raise
            return self._files.fetch([], names, report)

    def _full_id(self, start: str, report: Report) -> str | None:
        """A server knows commits only by their whole ids, so a short one is looked up in the history."""
        clone = self._history_clone(with_trees=False)
        self._online(clone.fetch, [], ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"], report)
        answer = clone.run(["cat-file", "--batch-check"], f"{start}\n".encode()).decode().split()
        return answer[0] if answer[1] == "commit" else None

    def _read_blobs(self, ids: Sequence[str]) -> list[str]:
        """Take those that the clone has, and return the rest."""
        for one, data in zip(ids, read_objects(self._files.run, ids) if ids else (), strict=True):
            if data is not None:
                self._blobs[one] = data
        return [one for one in ids if one not in self._blobs]

    def _told(self, key: str, ask: Callable[[], T]) -> Told[T]:
        def tell() -> Told[T]:
            try:
                self._files.remember(key, value := ask())
            except SourceError as error:
                if isinstance(error, UnknownRefError) or not (copy := self._files.recall(key)):
                    raise
                return Told(*copy, None if self._request.offline else error)
            return Told(value)

        return self._once.get(key, tell)

    def _online(self, action: Callable[..., T], *arguments: object) -> T:
        if self._request.offline:
            raise NoCopyError(self.shown)
        if self._outage:
            raise self._outage
        try:
            return action(*arguments)
        except GitError as error:
            if _NO_SUCH_REF.search(error.cause):
                raise UnknownRefError(f"{self.shown} lacks what was asked for: {error.cause}. Try again.") from None
            remedy = "Check the address and the network."
            if _NEEDS_SIGN_IN.search(error.cause):
                remedy = "Check the address, and that git can fetch it without asking for anything."
            self._outage = SourceError(f"Cannot fetch {self.shown}: {error.cause}. {remedy}")
            raise self._outage from None

    def _damaged(self, cause: str) -> SourceError:
        return SourceError(f"The copy of {self.shown} cannot be read: {cause}. Run with --refresh.")


def remote_at(url: str, request: Request) -> Remote:
    """The load's one `Remote` for an address. It takes the login of the same address among the request's sources."""
    given = (*request.sources, request.locked_source or "", *(request.package_sources or {}).values())
    addresses = (address.url for source in given if (address := parse_git_url(source)))
    url = next((one for one in addresses if without_secrets(one) == url), url)
    key = ("remote", remote_key(url), is_url(url))  # ssh may work where https has failed
    return shared(key, lambda: Remote(url, request))


def remote_tags(url: str, request: Request) -> Mapping[str, str]:
    """Each tag's name and commit. Raises `SourceError` if the repository cannot be reached."""
    return remote_at(url, request).tags().value


@lru_cache(maxsize=8)  # the packages of a monorepo share a listing, but hundreds of listings would fill the memory
def _list_folders(clone: Clone, tip: str) -> Folders:
    return list_folders(clone.run, tip)


def _local_ref(name: str) -> str:
    """Keeping a ref lets the next fetch ask only for what is new."""
    return f"refs/fetched/{hashlib.blake2b(os.fsencode(name), digest_size=8).hexdigest()}"
