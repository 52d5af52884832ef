"""Print a view without the browser. Nothing here imports Textual."""

import gc
import io
import os
import shutil
import signal
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from relnotes.about import NAME
from relnotes.errors import RelnotesError, SourceError, UsageError, reason
from relnotes.evidence.mentions.matching import check_paths
from relnotes.export.formats import FORMATS, export_to, format_of
from relnotes.loading.load import load_all, stop_commands
from relnotes.loading.messages import Progress
from relnotes.loading.opening import Opening
from relnotes.ranges.bounds import check_bounds
from relnotes.search.mistakes import check_for_gate
from relnotes.search.query import asks_for, check
from relnotes.text.cleaning import clean, without_log_commands
from relnotes.views.state import default_sort
from relnotes.workspace import checking
from relnotes.workspace.overview import Focus, Overview
from relnotes.workspace.workspace import Workspace
from relnotes_tui.settings.config import Config
from relnotes_tui.settings.options import Options

_ON_FILES = ("is:used", "origin:api", "origin:values", "origin:manifest")


class Printing(NamedTuple):
    """The flags that concern only printed output."""

    format_name: str | None
    output: str | None
    is_gate: bool
    sort: str | None


def print_view(options: Options, config: Config, printing: Printing) -> int:
    """Returns the exit status."""
    opening, query, output, is_gate = options.opening, options.query, printing.output, printing.is_gate
    if is_gate:
        _check_gate(query, opening, config)
    check(query)
    check_bounds(opening.starts, opening.targets)
    check_paths(opening.match)
    workspace = _loaded(options)
    checking.check_project_names(query, workspace)
    if is_gate:
        checking.check_gate_query(query, workspace)
    format_name = printing.format_name or format_of(Path(output or ""), "text")
    is_review = workspace.is_bump and format_name in ("text", "markdown")
    sort = printing.sort or ("pressing" if is_review else default_sort(query))
    focus = Focus(query, opening.starts, opening.targets, show_hidden=options.show_hidden, sort=sort)
    overview = Overview(workspace, focus, by_urgency=is_review)

    if output and output not in ("-", "/dev/stdout"):
        export_to(Path(output), overview, FORMATS[format_name])
    else:
        pieces = FORMATS[format_name](overview)
        _print(pieces if format_name == "json" else map(without_log_commands, pieces))
    for warning in (*overview.warnings, *config.problems):
        print(without_log_commands(f"{NAME}: warning: {clean(warning)}"), file=sys.stderr)

    return _verdict(overview) if is_gate else int(checking.has_failed(overview))


def _verdict(overview: Overview) -> int:
    """A gate's exit status. If it fails, the last line of its log says why."""
    spots = checking.blind_spots(overview) or ["a source that could not be read"] * checking.has_failed(overview)
    count = len(overview.rows)
    if causes := [f"{count:,} matching {'entry' if count == 1 else 'entries'}"] * bool(count) + spots:
        print(f"{NAME}: the gate fails on {' and '.join(causes)}.", file=sys.stderr)
    return 1 if spots else 3 if count else 0


def _check_gate(query: str, opening: Opening, config: Config) -> None:
    """Refuse, before anything is loaded, a gate that could only pass."""
    check_for_gate(query)
    if config.is_unreadable:
        raise SourceError("\n".join([*config.problems, "A gate may rest on its settings, so mend it first."]))
    has_files = bool(opening.match or opening.diff)
    needs = (
        ("is:mentioned", has_files or opening.watch, "files to match. Add --match PATH"),
        *((term, has_files, "files to match. Add --match PATH") for term in _ON_FILES),
        *((term, opening.diff, "a lockfile. Add --diff") for term in ("is:direct", "is:dev")),
        ("origin:advisory", opening.advisories, "--advisories"),
    )
    for term, is_met, lack in needs:
        if not is_met and asks_for(query, *term.split(":")):
            raise UsageError(f"{term} finds nothing without {lack}.")


def _loaded(options: Options) -> Workspace:
    if options.opening.is_empty:
        raise SourceError("Found no changelog here. Pass a file, a folder, a URL or a repository, or try --demo.")
    workspace = Workspace(options.fold, options.team_folder, options.opening.diff)
    for name in ("SIGTERM", "SIGHUP"):  # as when a pipeline is cancelled
        signal.signal(getattr(signal, name, signal.SIGTERM), lambda number, _: sys.exit(128 + number))
    gc.set_threshold(50_000)  # loading makes many objects and few cycles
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
