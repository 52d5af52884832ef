"""Read and update one marks file. This is the only code that writes marks."""

import hashlib
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from relnotes.errors import MarksError, reason
from relnotes.marks.records import MarksFileContents, Record, parse
from relnotes.storage.atomic import write_atomically
from relnotes.text.cleaning import one_line, plural

Stamp = tuple[int, ...]

_LOCK_TIMEOUT = 5
_FIRST_RECORDS = 30


class MarksFile:
    """A file as it was at one time. Its records are read on first use, since most files are other projects'."""

    def __init__(self, path: Path, stamp: Stamp, earlier: "MarksFile | None" = None) -> None:
        self.path, self.stamp = path, stamp
        self.error: str | None = None
        self._earlier: MarksFileContents | None = vars(earlier).get("contents") if earlier else None

    @cached_property
    def header(self) -> Record:
        return parse(self._read(1)).header or self.contents.header

    @cached_property
    def contents(self) -> MarksFileContents:
        earlier, self._earlier = self._earlier, None
        return parse(self._read(), earlier)

    def first_records(self) -> Iterable[Record]:
        """A fair sample, because records are sorted by a hash."""
        return parse(self._read(1 + _FIRST_RECORDS)).records.values()

    @property
    def problem(self) -> str | None:
        contents, name = self.contents, one_line(str(self.path))
        if contents.is_newer:
            return f"Marks in a newer format are only read. Upgrade relnotes-tui to change those in {name}."
        if contents.damaged_lines:
            return (
                f"A marks file is damaged: {plural(contents.damaged_lines, 'line')} could not be read, and the rest is "
                f"shown. Before {name} is next written, a copy is kept beside it."
            )
        return self.error

    def updated(self, change: Callable[[MarksFileContents], None]) -> "MarksFile":
        """Under a lock, take up what others wrote meanwhile, apply the change, and replace the file in one step."""
        from filelock import FileLock, Timeout  # slow to import, and only writing needs it

        target = Path(os.path.realpath(self.path))
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(target.with_name(f".{target.name}.lock"), timeout=_LOCK_TIMEOUT):
                stamp = stamp_of(target)
                current = self if stamp == self.stamp and not self.error else MarksFile(self.path, stamp, self)
                contents = current._contents_to_write(target)
                change(contents)
                _remove_drafts(target)
                write_atomically(target, contents.serialise())
                written = MarksFile(self.path, stamp_of(target))
        except Timeout:
            raise MarksError(f"Not saved: another program keeps {self.path} locked. Try again.") from None
        except OSError as error:
            raise MarksError(
                f"Not saved: cannot write {self.path}: {reason(error)}. Free space or fix its permissions."
            ) from None
        written.header, written.contents = contents.header, contents
        return written

    def _contents_to_write(self, target: Path) -> MarksFileContents:
        """A copy, so that a failed write changes nothing that is shown."""
        contents = self.contents
        if self.error:
            raise MarksError(self.error)
        if contents.is_newer:
            raise MarksError(
                f"Not saved: {self.path} is in a newer format. Upgrade relnotes-tui to change these marks."
            )
        if self.stamp and not os.access(target, os.W_OK):
            raise MarksError(f"Not saved: {self.path} is read-only. Make it writable.")
        if contents.damaged_lines:
            data = target.read_bytes()
            write_atomically(target.with_name(f"{target.name}.damaged-{hashlib.sha256(data).hexdigest()[:8]}"), data)
        return MarksFileContents(dict(contents.header), dict(contents.records), dict(contents.lines))

    def _read(self, lines: int | None = None) -> bytes:
        try:
            with self.path.open("rb") as file:
                return file.read() if lines is None else b"".join(islice(file, lines))
        except (FileNotFoundError, NotADirectoryError):
            return b""
        except OSError as error:
            self.error = f"Cannot read the marks in {one_line(str(self.path))}: {reason(error)}. Check its permissions."
            return b""


def stamp_of(path: Path | str) -> Stamp:
    """Changes whenever the file does. Empty if there is none."""
    try:
        status = os.stat(path)  # noqa: PTH116 - a poll does this for every file
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _remove_drafts(target: Path) -> None:
    """Under the lock, any draft is from a writer that was killed before it confirmed anything."""
    for path in target.parent.iterdir():
        if path.name.startswith(f".{target.name}.") and path.suffix == ".tmp":
            with suppress(OSError):
                path.unlink()
