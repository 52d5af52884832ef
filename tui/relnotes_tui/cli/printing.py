"""Print a view without the browser. Nothing here imports Textual."""

import io
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from relnotes.about import NAME
from relnotes.api import open_viewer
from relnotes.errors import RelnotesError, SourceError, UsageError, reason
from relnotes.export.formats import FORMATS, export_to, format_of
from relnotes.loading.load import load_project
from relnotes.loading.messages import Progress
from relnotes.mentions.matching import check_paths
from relnotes.ranges.plan import check_bounds
from relnotes.search.query import Term, check, parse
from relnotes.text.cleaning import clean
from relnotes.views.selection import Selection, State
from relnotes_tui.settings.options import Options


def print_view(options: Options, format_name: str | None, output: str | None, fail_if_any: bool) -> int:
    """Returns the exit status."""
    request = options.request
    check(options.query)
    check_bounds(request.from_version, request.to_version)
    check_paths(options.match)
    if fail_if_any and not options.match and Term("is", ("mentioned",)) in parse(options.query):
        raise UsageError("is:mentioned finds nothing without files to match. Add --match PATH.")
    if not request.sources:
        raise SourceError("Found no changelog here. Pass a file, a folder, a URL or github:OWNER/REPO, or try --demo.")
    try:
        project = load_project(request, options.project, _show_progress)
    finally:
        _show_progress(Progress(""))
    viewer = open_viewer(project, options.fold, options.match, options.team_folder)
    selection = Selection(viewer, State(options.query, request.from_version, request.to_version, options.show_hidden))

    if output and output not in ("-", "/dev/stdout"):
        export_to(Path(output), selection, format_name or format_of(Path(output), "text"))
    else:
        _print(FORMATS[format_name or "text"](selection))
    for warning in selection.warnings:
        print(f"{NAME}: warning: {clean(warning)}", file=sys.stderr)

    is_blind = (
        not project.catalog.size or viewer.marks.damaged or bool(selection.upgrade and selection.upgrade.has_hole)
    )
    if any(gap.is_failure for gap in project.loaded.gaps) or viewer.marks.failed or (fail_if_any and is_blind):
        return 1
    return 3 if fail_if_any and selection.changes else 0


def _print(pieces: Iterator[str]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="", write_through=False)
    try:
        sys.stdout.writelines(pieces)
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # else the flush at exit fails again
        if not isinstance(error, BrokenPipeError):
            raise RelnotesError(f"Cannot write the output: {reason(error)}.") from None


def _show_progress(progress: Progress) -> None:
    if sys.stderr.isatty():
        print(
            f"\r\x1b[K{progress.label[: shutil.get_terminal_size().columns - 1]}", end="", file=sys.stderr, flush=True
        )
