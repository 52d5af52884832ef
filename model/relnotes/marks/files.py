"""Read and update one marks file. This is the only code that writes marks."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from relnotes.errors import MarksError, reason
from relnotes.marks.records import Contents, Record, merged, parse, serialise
from relnotes.storage.atomic import write_atomically

_LOCK_TIMEOUT = 5


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return b""
    except OSError as error:
        raise MarksError(f"Cannot read the marks in {path}: {reason(error)}. Check its permissions.") from None


def update(path: Path, header: Record, records: Iterable[Record]) -> None:
    """Under a lock, reread the file, merge the records into it, and replace it in one step."""
    from filelock import FileLock, Timeout  # slow to import, and only writing needs it

    target = Path(os.path.realpath(path))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name(f".{target.name}.lock"), timeout=_LOCK_TIMEOUT):
            data = read_bytes(target)
            contents = parse(data)
            if contents.is_newer:
                raise MarksError(f"Not saved: {path} is in a newer format. Upgrade relnotes-tui to change these marks.")
            if data and not os.access(target, os.W_OK):
                raise MarksError(f"Not saved: {path} is read-only. Make it writable.")
            if contents.damaged_lines:
                write_atomically(damaged_copy(target, data), data)
            _remove_drafts(target)
            write_atomically(target, serialise(_with(contents, header, records)))
    except Timeout:
        raise MarksError(f"Not saved: another program keeps {path} locked. Try again.") from None
    except OSError as error:
        raise MarksError(
            f"Not saved: cannot write {path}: {reason(error)}. Free space or fix its permissions."
        ) from None


def damaged_copy(path: Path, data: bytes) -> Path:
    return path.with_name(f"{path.name}.damaged-{hashlib.sha256(data).hexdigest()[:8]}")


def _with(contents: Contents, header: Record, records: Iterable[Record]) -> Contents:
    contents.header.update(header)
    for record in records:
        contents.records[record["id"]] = merged(contents.records.get(record["id"], {}), record)
    return contents


def _remove_drafts(target: Path) -> None:
    """Under the lock, any draft is from a writer that was killed before it confirmed anything."""
    for path in target.parent.iterdir():
        if path.name.startswith(f".{target.name}.") and path.suffix == ".tmp":
            with suppress(OSError):
                path.unlink()
