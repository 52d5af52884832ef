"""Partial bare clones in the cache. Several processes may share them."""

import hashlib
import json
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
from typing import Any

from filelock import FileLock

from relnotes.errors import reason
from relnotes.fetching.git.objects import as_lines
from relnotes.fetching.git.running import GitError, as_options, run_git
from relnotes.fetching.programs import LONGEST_RUN
from relnotes.fetching.sharing import after_the_load
from relnotes.storage import locations
from relnotes.storage.atomic import write_atomically

SIZE_BOUND = 2 * 1024 * 1024 * 1024
_IN_USE_FOR = 3600  # seconds after its last use in which another process may still be reading a clone
_MOST_PACKS = 300  # each fetch adds one, and a new clone is cheaper than repacking
_QUIET_FETCH = ("fetch", "--progress", "--no-tags", "--no-recurse-submodules", "--no-auto-gc")
_DAMAGE = re.compile(r"bad object|corrupt|not a git repository|packfile|index file|bad config|unresolved delta|shallow")

Report = Callable[[str], None]


class Clone:
    """`left_out` is git's filter: "blob:none" for no files' contents, "tree:0" for commits alone."""

    def __init__(self, url: str, purpose: str, left_out: str, refresh: bool) -> None:
        self.folder = _home() / f"{hashlib.blake2b(remote_key(url).encode(), digest_size=12).hexdigest()}-{purpose}"
        # The address may hold a password, so it is given to each fetch and never stored.
        self._remote = {"url": url, "promisor": "true", "partialCloneFilter": left_out}
        self._must_renew = refresh or len(list(self.folder.glob("objects/pack/*.pack"))) > _MOST_PACKS
        self._thread_lock = threading.Lock()
        with suppress(OSError):
            os.utime(self.folder)
        after_the_load(prune_clones)

    @property
    def exists(self) -> bool:
        return (self.folder / "HEAD").exists()

    def run(self, arguments: Sequence[str], given: bytes = b"") -> bytes:
        return run_git([f"--git-dir={self.folder}", *arguments], given=given)

    def ask_remote(self, command: Sequence[str], names: Sequence[str] = ()) -> bytes:
        return run_git([f"--git-dir={self.folder}", *command, "--", self._remote["url"], *names], online=True)

    def fetch(self, options: Sequence[str], names: Sequence[str], report: Report) -> str:
        """Fetch refs or objects, and return the id of the first. A damaged clone is made anew.

        A failure leaves the clone as it was.
        """
        with self._locked():
            if self.exists and not self._must_renew and (_are_ids(names) or self._has_sound_refs()):
                try:
                    return self._fetch_into(self.folder, options, names, report)
                except GitError as error:
                    if not _DAMAGE.search(error.cause) or "dumb http" in error.cause:
                        raise
            try:
                return self._fetch_anew("sha1", options, names, report)
            except GitError as error:
                if "mismatched algorithms" not in error.cause:
                    raise
                return self._fetch_anew("sha256", options, names, report)

    def remember(self, key: str, value: object) -> None:
        """Keep what the remote said, for when it cannot be asked."""
        with suppress(OSError):
            write_atomically(self._note(key), json.dumps([value, time.time()]).encode())

    def recall(self, key: str) -> tuple[Any, float] | None:
        """What was remembered, and when."""
        try:
            value, moment = json.loads(self._note(key).read_bytes())
        except (OSError, ValueError):
            return None
        return value, moment

    def _has_sound_refs(self) -> bool:
        """Where a ref's commit is lost, an old git loops: each fetch starts another to get that commit."""
        try:
            self.run(["for-each-ref", "--format=%(objecttype)"])
        except GitError:
            return False
        return True

    def _note(self, key: str) -> Path:
        return self.folder / f"{hashlib.blake2b(ascii(key).encode(), digest_size=8).hexdigest()}.json"

    def _settings(self) -> list[str]:
        return as_options([f"remote.origin.{name}={value}" for name, value in self._remote.items()])

    def _fetch_anew(self, object_format: str, options: Sequence[str], names: Sequence[str], report: Report) -> str:
        draft = self.folder.with_suffix(".draft")
        shutil.rmtree(draft, ignore_errors=True)
        try:
            run_git(["init", "--quiet", "--bare", "--template=", f"--object-format={object_format}", "--", str(draft)])
            first = self._fetch_into(draft, options, names, report)
            shutil.rmtree(self.folder, ignore_errors=True)
            draft.rename(self.folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        self._must_renew = False
        return first

    def _fetch_into(self, folder: Path, options: Sequence[str], names: Sequence[str], report: Report) -> str:
        for left_by_a_killed_git in (*folder.glob("*.lock"), *folder.glob("refs/**/*.lock")):
            left_by_a_killed_git.unlink()
        # Told that we have a commit, the server would take it that we have its files too.
        settings = [*self._settings(), *(["-c", "fetch.negotiationAlgorithm=noop"] if _are_ids(names) else [])]
        command = [*_QUIET_FETCH, f"--filter={self._remote['partialCloneFilter']}", *options, "--stdin", "origin"]
        run_git([f"--git-dir={folder}", *settings, *command], given=as_lines(names), online=True, report=report)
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
                shutil.rmtree(folder, ignore_errors=True)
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
