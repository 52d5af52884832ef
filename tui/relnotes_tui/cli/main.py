"""The command line: decide what to load, then print it or browse it."""

import codecs
import os
import stat
import sys
from pathlib import Path

import click

from relnotes.about import NAME, __version__
from relnotes.errors import RelnotesError, UsageError
from relnotes.sources.request import SIZE_LIMIT, Request
from relnotes.text.cleaning import clean
from relnotes_tui.settings.options import DEMO_NOTES, Options

_EXAMPLES = """\b
Examples:
  relnotes-tui --demo
  relnotes-tui CHANGELOG.md
  relnotes-tui github:kubernetes/kubernetes --from 1.30.2
  relnotes-tui --demo --from 2.3.1 --format markdown
  relnotes-tui --demo -q 'is:action status:none' --fail-if-any
  git show main:NEWS | relnotes-tui

\b
Exit status: 0 done, 1 could not read or write, 2 wrong usage,
3 --fail-if-any found an entry.

\b
Shell completion (also zsh_source, fish_source):
  eval "$(_RELNOTES_TUI_COMPLETE=bash_source relnotes-tui)"
"""
_PATH = click.Path(readable=False)


def _known_encoding(context: click.Context, parameter: click.Parameter, name: str | None) -> str | None:
    try:
        if name is not None:
            "".encode(codecs.lookup(name).name)
    except LookupError:
        raise click.BadParameter(f"{name!r} is not a text encoding. Try utf-8, cp1252 or shift_jis.") from None
    return name


@click.command(NAME, epilog=_EXAMPLES, context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("sources", nargs=-1, metavar="[SOURCE]...", type=_PATH)
@click.option("--demo", is_flag=True, help="Open the bundled sample.")
@click.option("--from", "from_version", metavar="V", help="The version that is installed.")
@click.option("--to", "to_version", metavar="V", help="The version wanted. [default: the newest]")
@click.option("-q", "--query", default="", metavar="Q", help="Start with this query.")
@click.option(
    "--match", multiple=True, type=_PATH, help="Find notes that mention names used in these files. Repeatable."
)
@click.option("--all", "show_hidden", is_flag=True, help="Also show what a range hides.")
@click.option("--no-fold", is_flag=True, help="Show repeated entries separately.")
@click.option("--format", "format_name", type=click.Choice(["text", "markdown", "json", "csv"]), help="Print the view.")
@click.option("-o", "--output", type=_PATH, metavar="FILE", help="Print to this file.")
@click.option("--fail-if-any", is_flag=True, help="Print the view, and exit 3 if it holds an entry.")
@click.option("--state", type=_PATH, metavar="DIR", help="Keep marks in this folder, one file per person.")
@click.option("--project", metavar="NAME", help="Keep marks under this name.")
@click.option("--encoding", metavar="NAME", callback=_known_encoding, help="The encoding of the sources.")
@click.option("--offline", is_flag=True, help="Use the last copy of remote sources.")
@click.option("--refresh", is_flag=True, help="Fetch and read everything again.")
@click.version_option(__version__, "--version", message="%(prog)s %(version)s", prog_name=NAME)
def main(
    sources: tuple[str, ...],
    demo: bool,
    from_version: str | None,
    to_version: str | None,
    query: str,
    match: tuple[str, ...],
    show_hidden: bool,
    no_fold: bool,
    format_name: str | None,
    output: str | None,
    fail_if_any: bool,
    state: str | None,
    project: str | None,
    encoding: str | None,
    offline: bool,
    refresh: bool,
) -> None:
    """Browse, search and triage release notes.

    A SOURCE is a file, a folder, - for standard input, a URL or github:OWNER/REPO. Without one, piped input or the
    changelog of the current folder is read.
    """
    try:
        sources, piped = _with_input((*sources, DEMO_NOTES) if demo else sources)
        request = Request(sources, piped, encoding, offline, refresh, from_version, to_version)
        options = Options(request, query, match, show_hidden, not no_fold, Path(state) if state else None, project)
        options = options.opening(sources)
        if format_name or output or fail_if_any or not sys.stdout.isatty():
            from relnotes_tui.cli.printing import print_view

            sys.exit(print_view(options, format_name, output, fail_if_any))
        from relnotes_tui.cli.launch import browse

        sys.exit(browse(options))
    except RelnotesError as error:
        click.echo(f"{NAME}: {clean(str(error))}", err=True)
        sys.exit(2 if isinstance(error, UsageError) else 1)


def _with_input(sources: tuple[str, ...]) -> tuple[tuple[str, ...], bytes | None]:
    """The sources to open, and the bytes of standard input if it is one of them."""
    if "-" in sources or (not sources and _is_piped()):
        piped = sys.stdin.buffer.read(SIZE_LIMIT + 1) if sys.stdin else b""
        if sources or piped:
            return sources or ("-",), piped
    if sources:
        return sources, None
    from relnotes.sources.local import nearest_changelogs

    return tuple(nearest_changelogs(Path.cwd())), None


def _is_piped() -> bool:
    try:
        return not stat.S_ISCHR(os.fstat(0).st_mode)
    except OSError:
        return False
