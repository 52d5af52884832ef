"""Print a view without the browser. Nothing here imports Textual."""

import io
import os
import shutil
import signal
import sys
from collections.abc import Iterator
from pathlib import Path

from relnotes.about import NAME
from relnotes.errors import RelnotesError, SourceError, UsageError, reason
from relnotes.evidence.mentions.matching import check_paths
from relnotes.export.formats import FORMATS, export_to, format_of
from relnotes.loading.load import load_all, stop_commands
from relnotes.loading.messages import Progress
from relnotes.loading.opening import Opening
from relnotes.ranges.bounds import check_bounds
from relnotes.search.mistakes import check_for_gate
from relnotes.search.query import check, every_term
from relnotes.text.cleaning import clean
from relnotes.workspace import checking
from relnotes.workspace.overview import Focus, Overview
from relnotes.workspace.workspace import Workspace
from relnotes_tui.settings.config import Config
from relnotes_tui.settings.options import Options


def print_view(options: Options, config: Config, format_name: str | None, output: str | None, is_gate: bool) -> int:
    """Returns the exit status."""
    opening = options.opening
    if is_gate:
        _check_gate(options.query, opening, config)
    check(options.query)
    check_bounds(opening.starts, opening.targets)
    check_paths(opening.match)
    workspace = _loaded(options)
    checking.check_project_names(options.query, workspace)
    if is_gate:
        checking.check_gate_query(options.query, workspace)
    focus = Focus(options.query, opening.starts, opening.targets, show_hidden=options.show_hidden)
    format_name = format_name or format_of(Path(output or ""), "text")
    overview = Overview(workspace, focus, by_urgency=workspace.is_bump and format_name in ("text", "markdown"))

    if output and output not in ("-", "/dev/stdout"):
        export_to(Path(output), overview, FORMATS[format_name])
    else:
        _print(FORMATS[format_name](overview))
    for warning in (*overview.warnings, *config.problems):
        print(f"{NAME}: warning: {clean(warning)}", file=sys.stderr)

    if checking.has_failed(overview) or (is_gate and checking.may_be_blind(overview)):
        return 1
    return 3 if is_gate and any(selection.changes for selection in overview.listed) else 0


def _check_gate(query: str, opening: Opening, config: Config) -> None:
    """What can be refused before anything is loaded."""
    check_for_gate(query, has_value=lambda field, value: False)
    if config.is_unreadable:
        raise SourceError("\n".join([*config.problems, "It may name words to watch, so mend it first."]))
    wants_mentions = any(
        term.field == "is" and "mentioned" in term.values and not term.negated for term in every_term(query)
    )
    if wants_mentions and not (opening.match or opening.watch or opening.diff):
        raise UsageError("is:mentioned finds nothing without files to match. Add --match PATH.")


def _loaded(options: Options) -> Workspace:
    if options.opening.is_empty:
        raise SourceError("Found no changelog here. Pass a file, a folder, a URL or a repository, or try --demo.")
    workspace = Workspace(options.fold, options.team_folder, is_bump=bool(options.opening.diff))
    for name in ("SIGTERM", "SIGHUP"):  # as when a pipeline is cancelled
        signal.signal(getattr(signal, name, signal.SIGTERM), lambda number, _: sys.exit(128 + number))
    try:
        workspace.take(load_all(options.opening, _show_progress))
    except (KeyboardInterrupt, SystemExit):
        stop_commands()  # or git would run on, and the threads that wait for it would hold up the exit
        raise
    finally:
        _show_progress(Progress(""))
    return workspace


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
