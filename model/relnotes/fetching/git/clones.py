"""Partial bare clones in the cache. Several processes may share them."""

import hashlib
import os
import re
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from filelock import FileLock

from relnotes.errors import reason
from relnotes.fetching.git.objects import as_lines
from relnotes.fetching.git.running import GitError, as_options, run_git
from relnotes.fetching.git.tokens import GitLogin
from relnotes.fetching.programs import LONGEST_RUN
from relnotes.fetching.sharing import after_the_load
from relnotes.storage import locations
from relnotes.storage.removing import remove_tree

SIZE_BOUND = 2 * 1024 * 1024 * 1024
_IN_USE_FOR = 3600  # seconds after its last use in which another process may still be reading a clone
_MOST_PACKS = 300  # each fetch adds one, and a new clone is cheaper than repacking
_QUIET_FETCH = ("fetch", "--progress", "--no-tags", "--no-recurse-submodules", "--no-auto-gc")
_DAMAGE = re.compile(r"bad object|corrupt|not a git repository|packfile|index file|bad config|unresolved delta|shallow")

Report = Callable[[str], None]


class Clone:
    """`left_out` is git's filter: "blob:none" for no files' contents, "tree:0" for commits alone."""

    def __init__(self, url: str, purpose: str, left_out: str, refresh: bool, login: GitLogin) -> None:
        self.folder = _home() / f"{hashlib.blake2b(remote_key(url).encode(), digest_size=12).hexdigest()}-{purpose}"
        # The address may hold a password, so it is given to each fetch and never stored.
        self._remote = {"url": url, "promisor": "true", "partialCloneFilter": left_out}
        self._must_renew = refresh or len(list(self.folder.glob("objects/pack/*.pack"))) > _MOST_PACKS
        self.may_hold_files = self.exists and not self._must_renew
        self._is_sound = False  # a fetch into it has worked
        self._login = login
        self._thread_lock = threading.Lock()
        with suppress(OSError):
            os.utime(self.folder)
        after_the_load(prune_clones)

    @property
    def exists(self) -> bool:
        return (self.folder / "HEAD").exists()

    def run(self, arguments: Sequence[str], given: bytes = b"") -> bytes:
        return run_git([f"--git-dir={self.folder}", *arguments], given=given)

    def list_tags(self) -> bytes:
        """Ask the remote. This needs no clone."""
        command = [*as_options(self._login.settings), "ls-remote", "--tags", "--", self._remote["url"]]
        return run_git([f"--git-dir={self.folder}", *command], online=True, environment=self._login.environment)

    def fetch(self, options: Sequence[str], names: Sequence[str], report: Report) -> str:
        """Fetch refs or objects, and return the id of the first. A damaged clone is made anew.

        A failure leaves the clone as it was. If the cache is full, a temporary folder takes over.
        """
        self.may_hold_files |= _are_ids(names)
        try:
            return self._fetch_or_renew(options, names, report)
        except GitError as error:
            if not error.is_out_of_space or (spare := Path(_stand_in_home().name) / self.folder.name) == self.folder:
                raise
        with suppress(OSError):
            shutil.copytree(self.folder, spare)
        self.folder = spare
        return self._fetch_or_renew(options, names, report)

    def _fetch_or_renew(self, options: Sequence[str], names: Sequence[str], report: Report) -> str:
        with self._locked():
            if self.exists and (_are_ids(names) or (not self._must_renew and self._has_sound_refs())):
                try:
                    return self._fetch_into(self.folder, options, names, report)
                except GitError as error:
                    if not _DAMAGE.search(error.cause) or "dumb http" in error.cause or error.is_out_of_space:
                        raise
            try:
                return self._fetch_anew("sha1", options, names, report)
            except GitError as error:
                if "mismatched algorithms" not in error.cause:
                    raise
                return self._fetch_anew("sha256", options, names, report)

    def _has_sound_refs(self) -> bool:
        """Where a ref's commit is lost, an old git loops: each fetch starts another to get that commit."""
        try:
            if not self._is_sound:
                self.run(["for-each-ref", "--format=%(objecttype)"])
        except GitError:
            return False
        return True

    def _settings(self) -> list[str]:
        return as_options(
            [*(f"remote.origin.{name}={value}" for name, value in self._remote.items()), *self._login.settings]
        )

    def _fetch_anew(self, object_format: str, options: Sequence[str], names: Sequence[str], report: Report) -> str:
        draft = self.folder.with_suffix(".draft")
        remove_tree(draft)
        try:
            run_git(["init", "--quiet", "--bare", "--template=", f"--object-format={object_format}", "--", str(draft)])
            first = self._fetch_into(draft, options, names, report)
            remove_tree(self.folder)
            draft.rename(self.folder)
        finally:
            remove_tree(draft)
        self._must_renew = False
        return first

    def _fetch_into(self, folder: Path, options: Sequence[str], names: Sequence[str], report: Report) -> str:
        for left_by_a_killed_git in (*folder.glob("*.lock"), *folder.glob("refs/**/*.lock")):
            left_by_a_killed_git.unlink()
        # Told that we have a commit, the server would take it that we have its files too.
        settings = [*self._settings(), *(["-c", "fetch.negotiationAlgorithm=noop"] if _are_ids(names) else [])]
        command = [*_QUIET_FETCH, f"--filter={self._remote['partialCloneFilter']}", *options, "--stdin", "origin"]
        arguments, login = [f"--git-dir={folder}", *settings, *command], self._login.environment
        run_git(arguments, given=as_lines(names), online=True, report=report, environment=login)
        self._is_sound = True
        return (folder / "FETCH_HEAD").read_bytes().partition(b"\t")[0].decode()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            with self._thread_lock, FileLock(self.folder.with_suffix(".lock"), timeout=LONGEST_RUN):
                yield
        except OSError as error:
            raise GitError(f"the cache cannot be written ({reason(error)})") from None


def remote_key(url: str) -> str:
    """One spelling for https://host/org/ferry and git@host:org/ferry.git."""
    bare = re.sub(r"^\w+://(?:[^/]*@)?", "", url) if "://" in url else url.partition("@")[2].replace(":", "/", 1)
    return bare.removesuffix(".git")


def prune_clones(bound: int = SIZE_BOUND) -> None:
    """Drop the least recently used clones beyond the bound."""
    total = 0
    with suppress(OSError):
        clones = [(folder.stat().st_mtime, folder) for folder in _home().iterdir() if folder.is_dir()]
        for used, folder in sorted(clones, reverse=True):
            size = sum(path.stat().st_size for path in folder.glob("objects/*/*"))
            is_unwanted = total + size > bound or folder.suffix == ".draft"
            if is_unwanted and time.time() - used > _IN_USE_FOR:
                remove_tree(folder)
            else:
                total += size


def _are_ids(names: Sequence[str]) -> bool:
    """Refs are written as +THEIRS:OURS."""
    return ":" not in names[0]


def _home() -> Path:
    home = locations.cache_dir() / "clones"
    with suppress(OSError):
        home.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # it may hold a private repository's notes
        home.mkdir(mode=0o700, exist_ok=True)
    return home if os.access(home, os.W_OK) else Path(_stand_in_home().name)


@cache
def _stand_in_home() -> tempfile.TemporaryDirectory[str]:
    """A cache that cannot be written costs time, and nothing else."""
    return tempfile.TemporaryDirectory(prefix="relnotes-clones-", ignore_cleanup_errors=True)
