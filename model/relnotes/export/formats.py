"""The export formats by name. Each yields its output piece by piece, so that a closed pipe stops the work."""

from collections.abc import Callable, Iterator
from pathlib import Path

from relnotes.errors import RelnotesError, reason
from relnotes.export.checklist import checklist
from relnotes.export.json_csv import as_csv, as_json
from relnotes.export.plain_text import listing
from relnotes.storage.atomic import replacing
from relnotes.workspace.overview import Overview

Writer = Callable[[Overview], Iterator[str]]

FORMATS: dict[str, Writer] = {"text": listing, "markdown": checklist, "json": as_json, "csv": as_csv}
_ENDINGS = {".md": "markdown", ".markdown": "markdown", ".json": "json", ".csv": "csv", ".txt": "text"}


def format_of(path: Path, default: str) -> str:
    return _ENDINGS.get(path.suffix.lower(), default)


def export_to(path: Path, overview: Overview, writer: Writer, encoding: str = "utf-8") -> None:
    sources = (source for project in overview.workspace.projects for source in project.catalog.sources)
    if path.exists() and any(one.location and Path(one.location).resolve() == path.resolve() for one in sources):
        raise RelnotesError(f"{path} is one of the sources. Choose another file to write.")
    if not path.parent.is_dir():
        raise RelnotesError(f"Cannot write {path}: there is no folder {path.parent}. Make it, or choose another file.")
    try:
        if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
            _write(path, writer(overview), encoding)
        else:
            with replacing(path) as draft:
                _write(draft, writer(overview), encoding)
    except OSError as error:
        raise RelnotesError(f"Cannot write {path}: {reason(error)}. Choose another file.") from None


def _write(path: Path, pieces: Iterator[str], encoding: str) -> None:
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        file.writelines(pieces)
