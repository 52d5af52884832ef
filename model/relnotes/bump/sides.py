"""The files of a commit or of the working tree, as one side of a comparison.

Only listings and raw objects are asked of git. `git diff` and `git status` would run the repository's filters, and
may write its index.
"""

import hashlib
import io
import os
import posixpath
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from relnotes.bump.revisions import Revision
from relnotes.errors import SourceError, reason
from relnotes.fetching.git.objects import read_objects
from relnotes.fetching.git.running import GitError, run_git
from relnotes.fetching.request import SIZE_LIMIT, too_large
from relnotes.text.cleaning import one_line

_PLAIN_FILE = "100"  # how its mode starts
_LINK = "120000"
_SUBMODULE = "160000"
_LARGEST_KEPT = 4096  # bytes; small manifests are often read again, as the neighbours of a changed one
_NOT_CHECKED_OUT = "S"  # the tag that `ls-files -t` gives a file outside a sparse checkout


class Side:
    """The plain files of a revision or, with none, of the working tree. A link to one of them is a copy of it."""

    def __init__(self, root: Path, revision: Revision | None) -> None:
        self._root = root
        self.revision_name = revision.name if revision else None
        self._contents: dict[str, bytes] = {}
        self.submodules: dict[str, str] = {}  # each one's commit; of the working tree, as it is staged
        self._links: dict[str, str | None] = {}
        # Each path's object, or None if it is to be read from disk.
        self.files: dict[str, str | None] = dict(self._committed(revision) if revision else self._working())
        # A link is never followed on disk, where it could lead out of the repository.
        self._targets = {path: target for path, target in self._link_targets() if target in self.files}
        self.files |= {path: self.files[target] for path, target in self._targets.items()}

    def shown(self, path: str) -> str:
        return f"{path} at {self.revision_name}" if self.revision_name else path

    def has_same(self, path: str, object_id: str | None) -> bool:
        """Whether the file is that object, but for the line ends that git gives it on Windows."""
        if not object_id or path not in self.files:
            return False
        if self.files[path]:
            return self.files[path] == object_id
        data = self._contents.get(path) or self._from_disk(path)
        if len(data) <= _LARGEST_KEPT:
            self._contents[path] = data
        return object_id == _object_id(data, object_id) or (
            b"\r\n" in data and object_id == _object_id(data.replace(b"\r\n", b"\n"), object_id)
        )

    def read(self, paths: Iterable[str]) -> dict[str, bytes]:
        """The contents of those that exist, with one call of git at most."""
        present = [path for path in dict.fromkeys(paths) if path in self.files]
        unread = [path for path in present if path not in self._contents]
        self._contents |= {path: self._from_disk(path) for path in unread if not self.files[path]}
        self._contents |= self._from_git({path: object_id for path in unread if (object_id := self.files[path])})
        return {path: self._contents[path] for path in present}

    def cached(self, path: str) -> bytes:
        """The contents of a file that has been read, and else nothing."""
        return self._contents.get(path, b"")

    def checked_out(self, submodule: str) -> str | None:
        """The commit that the working tree has in a submodule, staged or not."""
        if not self.revision_name and os.path.lexists(self._root / submodule / ".git"):
            with suppress(GitError):
                return run_git(["rev-parse", "--verify", "HEAD"], self._root / submodule).decode().strip()
        return None

    def _records(self, *arguments: str) -> list[str]:
        records = run_git(arguments, self._root).split(b"\0")
        return [os.fsdecode(record) for record in records if record]

    def _committed(self, revision: Revision) -> Iterator[tuple[str, str | None]]:
        for record in self._records("ls-tree", "-r", "-z", revision.commit) if revision.commit else ():
            details, _, path = record.partition("\t")  # MODE TYPE OBJECT
            if details.startswith(_PLAIN_FILE):
                yield path, details.split()[2]
            elif details.startswith(_SUBMODULE):
                self.submodules[path] = details.split()[2]
            elif details.startswith(_LINK):
                self._links[path] = details.split()[2]

    def _working(self) -> Iterator[tuple[str, str | None]]:
        for record in self._records("ls-files", "-z", "-t", "--stage", "--cached", "--others", "--exclude-standard"):
            tag, rest = record[0], record[2:]
            details, _, path = ("", "", rest) if tag == "?" else rest.partition("\t")  # MODE OBJECT STAGE
            if details.startswith(_SUBMODULE):
                self.submodules[path] = details.split()[1]
            elif self._is_plain_file(path):
                yield path, None
            elif tag == _NOT_CHECKED_OUT and details.startswith(_PLAIN_FILE):
                yield path, details.split()[1]
            elif (self._root / path).is_symlink():
                self._links[path] = None

    def _link_targets(self) -> Iterator[tuple[str, str]]:
        stored = {path: object_id for path, object_id in self._links.items() if object_id}
        targets = {path: os.fspath((self._root / path).readlink()) for path in self._links.keys() - stored.keys()}
        with suppress(SourceError):  # a partial clone lacks the links that are not checked out
            targets |= {path: os.fsdecode(data) for path, data in self._from_git(stored).items()}
        for path, target in targets.items():
            yield path, posixpath.normpath(posixpath.join(posixpath.dirname(path), target))

    def _is_plain_file(self, path: str) -> bool:
        try:
            return stat.S_ISREG(os.lstat(f"{self._root}/{path}").st_mode)
        except (FileNotFoundError, NotADirectoryError):
            return False
        except OSError:
            return True  # it must not pass for deleted; reading it will say what is wrong

    def _from_disk(self, path: str) -> bytes:
        try:
            with io.FileIO(f"{self._root}/{self._targets.get(path, path)}") as file:
                if os.fstat(file.fileno()).st_size > SIZE_LIMIT:
                    raise too_large()
                return file.readall()
        except OSError as error:
            raise SourceError(f"Cannot read {one_line(path)}: {reason(error)}.") from None

    def _from_git(self, objects: dict[str, str]) -> dict[str, bytes]:
        if not objects:
            return {}
        try:
            found = list(
                read_objects(lambda words, given=b"": run_git(words, self._root, given=given), [*objects.values()])
            )
        except GitError as error:
            raise self._missing(next(iter(objects)), error.cause) from None
        contents = {}
        for path, data in zip(objects, found, strict=True):
            if data is None:
                raise self._missing(path, "it is not in this clone")
            contents[path] = data
        return contents

    def _missing(self, path: str, cause: str) -> SourceError:
        remedy = "If the clone is partial, `git diff` with the same revisions fetches what it lacks."
        return SourceError(f"Git cannot read {one_line(self.shown(path))}: {cause}. {remedy}")


def _object_id(data: bytes, like: str) -> str:
    hashed = hashlib.sha1 if len(like) == 40 else hashlib.sha256
    return hashed(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()
