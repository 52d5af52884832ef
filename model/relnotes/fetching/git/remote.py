"""A remote repository, of which only what is needed is fetched, and only once in a load.

Its files come from a clone of single commits without contents. Its history, which most loads never need, has a clone
of its own: with the commits alone, or with their trees if the commits of one folder are wanted.
"""

import hashlib
import os
import re
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

from relnotes.errors import SourceError
from relnotes.fetching.git.clones import Clone, Report, remote_key
from relnotes.fetching.git.listing import Folders
from relnotes.fetching.git.objects import Git, commit_named, list_folders, local_tags, parse_tags, read_objects
from relnotes.fetching.git.running import GitError
from relnotes.fetching.git.tokens import GitLogin
from relnotes.fetching.last_copy import NoCopyError, RefusedError, RemoteAnswer, answer_or_last_copy
from relnotes.fetching.request import Request
from relnotes.fetching.sharing import Once, shared
from relnotes.fetching.urls import is_url, parse_git_url, without_secrets
from relnotes.storage import cache, locations
from relnotes.text.cleaning import one_line

T = TypeVar("T")

_NO_SUCH_REF = re.compile(r"couldn't find remote ref|not our ref|invalid refspec|unadvertised object")
_NEEDS_SIGN_IN = re.compile(r"could not read (?:Username|Password)|Authentication|Permission denied|verification")
_IS_HIDDEN = re.compile(r"not found|error: 403")  # as a private repository is from another account
_VALID_REF = re.compile(r"[^\s:*^~?\[\\+-][^\s:*^~?\[\\]*")


class UnknownRefError(RefusedError):
    """The repository has no such branch, tag or commit."""


class Remote:
    def __init__(self, url: str, request: Request) -> None:
        self.shown = one_line(without_secrets(url))
        self._url = url
        self._request = request
        self._login = GitLogin(url)
        self._files = Clone(url, "files", "blob:none", request.refresh, self._login)
        self._once = Once()
        self._outage: SourceError | None = None  # after one failure, nothing more is asked
        self._commits: set[str] = set()  # those that the clone is known to have
        self._wanted_blobs: set[str] = set()
        self._blobs: dict[str, bytes] = {}
        self._commit_lock = threading.Lock()
        self._blob_lock = threading.Lock()
        self._listing_lock = threading.Lock()

    def run(self, arguments: Sequence[str], given: bytes = b"") -> bytes:
        """Run git on the commits that have been fetched with their trees."""
        return self._files.run(arguments, given)

    def tip(self, ref: str, report: Report) -> RemoteAnswer[str]:
        """Fetch the object that a ref names; without one, that of the default branch."""
        return self._answer(f"ref {ref}", lambda: self._fetch_tip(ref, report))

    def tags(self) -> RemoteAnswer[dict[str, str]]:
        return self._answer("tags", lambda: parse_tags(self._online(self._files.list_tags)))

    def fetch_commits(self, commits: Collection[str], report: Report) -> None:
        """Fetch these commits with their trees in one round trip, unless the clone has them."""
        if self._commits.issuperset(commits):
            return
        with self._commit_lock:  # the packages of a monorepo often want the same ones
            unsure = sorted(set(commits) - self._commits)
            if missing := _lacking(self._files, unsure, "^{tree}"):
                self._online(self._fetch_without_parents, missing, report)
            self._commits.update(unsure)

    def folders(self, commit: str) -> Folders:
        try:
            with self._listing_lock:
                return _list_folders(self._files, commit)
        except GitError as error:
            raise self._damaged(error.cause) from None

    def expect(self, ids: Collection[str]) -> None:
        """Let these files come with the next ones that are fetched."""
        self._wanted_blobs.update(ids)

    def blobs(self, ids: Sequence[str], report: Report) -> Mapping[str, bytes | SourceError]:
        """The packages of a monorepo ask at about the same time, so whoever comes first fetches for all."""
        if self._blobs.keys() >= set(ids):
            return {one: self._blobs[one] for one in ids}
        self.expect(ids)
        error: SourceError = self._damaged("a file is missing")
        with self._blob_lock:
            try:
                missing = sorted(self._wanted_blobs.copy() - self._blobs.keys())
                if missing := self._read_blobs(missing) if self._files.may_hold_files else missing:
                    self._online(self._files.fetch, [], missing, report)
                    self._read_blobs(missing)
            except GitError as failed:
                error = self._damaged(failed.cause)
            except SourceError as failed:
                error = failed
        return {one: self._blobs.get(one, error) for one in ids}

    def history(self, with_trees: bool, report: Report, also: Collection[str] = ()) -> Git:
        """A clone that has the history of all tags, and of the commits `also`."""
        clone = self._history_clone(with_trees)
        self._once.get(("tags fetched", with_trees), lambda: self._fetch_tags(clone, report))
        if missing := _lacking(clone, list(also)):
            self._online(clone.fetch, [], list(map(_refspec, missing)), report)
        return clone.run

    def _history_clone(self, with_trees: bool) -> Clone:
        purpose, left_out = ("trees", "blob:none") if with_trees else ("commits", "tree:0")
        return self._once.get(purpose, lambda: Clone(self._url, purpose, left_out, self._request.refresh, self._login))

    def _fetch_tags(self, clone: Clone, report: Report) -> None:
        try:
            is_current = (local_tags(clone.run) if clone.exists else {}) == self.tags().value
        except GitError:
            is_current = False
        if not is_current:
            self._online(clone.fetch, ["--prune"], ["+refs/tags/*:refs/tags/*"], report)

    def _fetch_tip(self, ref: str, report: Report) -> str:
        try:
            if ref and not _VALID_REF.fullmatch(ref):
                raise UnknownRefError
            return self._online(self._fetch_without_parents, [ref or "HEAD"], report)
        except UnknownRefError:
            if re.fullmatch("[0-9a-f]{4,39}", ref) and (commit := self._full_id(ref, report)):
                return self._online(self._fetch_without_parents, [commit], report)
            what = f"no branch, tag or commit {one_line(ref)}" if ref else "no default branch"
            raise UnknownRefError(f"{self.shown} has {what}. Check the address, or end it with @BRANCH.") from None

    def _fetch_without_parents(self, refs: Sequence[str], report: Report) -> str:
        names = list(map(_refspec, refs))
        try:
            return self._files.fetch(["--depth=1"], names, report)
        except GitError as error:
            if "dumb http" not in error.cause:  # a plain web server can only give everything
                raise
            return self._files.fetch([], names, report)

    def _full_id(self, start: str, report: Report) -> str | None:
        """A server knows commits only by their whole ids, so a short one is looked up in the history."""
        clone = self._history_clone(with_trees=False)
        names = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"]
        self._once.get("branches fetched", lambda: self._online(clone.fetch, [], names, report))
        return commit_named(clone.run, start)

    def _read_blobs(self, ids: Sequence[str]) -> list[str]:
        """Take those that the clone has, and return the rest."""
        for one, data in zip(ids, read_objects(self._files.run, ids), strict=True):
            if data is not None:
                self._blobs[one] = data
        return [one for one in ids if one not in self._blobs]

    def _answer(self, question: str, ask: Callable[[], T]) -> RemoteAnswer[T]:
        slot = cache.slot("git", remote_key(self._url), question, any_version=True)
        return self._once.get(question, lambda: answer_or_last_copy(slot, self.shown, self._request, lambda _: ask()))

    def _online(self, action: Callable[..., T], *arguments: object) -> T:
        if self._request.offline:
            raise NoCopyError(self.shown)
        if self._outage:
            raise self._outage
        had_token = bool(self._login.environment)
        try:
            return action(*arguments)
        except GitError as error:
            if _NO_SUCH_REF.search(error.cause):
                raise UnknownRefError(f"{self.shown} lacks what was asked for: {error.cause}. Try again.") from None
            is_refused = _NEEDS_SIGN_IN.search(error.cause) or _IS_HIDDEN.search(error.cause)
            if is_refused and not had_token and self._login.use_token():
                return self._online(action, *arguments)
            self._outage = SourceError(f"Cannot fetch {self.shown}: {error.cause}. {self._remedy(error)}")
            raise self._outage from None

    def _remedy(self, error: GitError) -> str:
        if error.is_out_of_space:
            return f"Free some space in {one_line(str(locations.cache_dir()))}."
        if not _NEEDS_SIGN_IN.search(error.cause):
            return "Check the address and the network."
        token = f" If it is private, check {self._login.variable}." if self._login.variable else ""
        return f"Check the address, and that git can fetch it without asking for anything.{token}"

    def _damaged(self, cause: str) -> SourceError:
        if not self._files.exists:
            return NoCopyError(self.shown)
        return SourceError(f"The copy of {self.shown} cannot be read: {cause}. Run with --refresh.")


def remote_at(url: str, request: Request) -> Remote:
    """The load's one `Remote` for an address. It takes the login of the same address among the request's sources."""
    given = (*request.sources, request.locked_source or "", *(request.package_sources or {}).values())
    addresses = (address.url for source in given if (address := parse_git_url(re.sub("^[^:=]*=", "", source))))
    url = next((one for one in addresses if without_secrets(one) == url), url)
    key = ("remote", remote_key(url), is_url(url))  # ssh may work where https has failed
    return shared(key, lambda: Remote(url, request))


def remote_tags(url: str, request: Request) -> Mapping[str, str]:
    """Each tag's name and commit. Raises `SourceError` if the repository cannot be reached."""
    return remote_at(url, request).tags().value


def _lacking(clone: Clone, commits: Sequence[str], suffix: str = "") -> Sequence[str]:
    try:
        found = read_objects(clone.run, [one + suffix for one in commits] if clone.exists else [])
        return [one for one in commits if next(found, None) is None]
    except GitError:  # the fetch makes a damaged clone anew
        return commits


@lru_cache(maxsize=24)  # the packages of a monorepo share listings, but hundreds of listings would fill the memory
def _list_folders(clone: Clone, commit: str) -> Folders:
    return list_folders(clone.run, commit)


def _refspec(name: str) -> str:
    """Keeping a ref lets the next fetch ask only for what is new."""
    return f"+{name}:refs/fetched/{hashlib.blake2b(os.fsencode(name), digest_size=8).hexdigest()}"
