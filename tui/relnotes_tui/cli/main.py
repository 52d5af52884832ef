"""The command line: decide what to load, then print it or browse it."""

import codecs
import os
import stat
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import click

from relnotes.about import NAME, __version__
from relnotes.errors import RelnotesError, SourceError, UsageError
from relnotes.fetching.request import SIZE_LIMIT
from relnotes.loading.opening import Diff, Opening
from relnotes.text.cleaning import clean, without_log_commands
from relnotes_tui.settings.config import OSV, Config, read_config
from relnotes_tui.settings.demo_bump import with_demo_bump
from relnotes_tui.settings.options import DEMO_NOTES, Options

_EXAMPLES = """\b
Examples:
  relnotes-tui --demo
  relnotes-tui CHANGELOG.md
  relnotes-tui github:kubernetes/kubernetes --from 1.30.2
  relnotes-tui --diff main
  relnotes-tui --outdated
  relnotes-tui --demo --from 2.3.1 --format markdown
  relnotes-tui --demo --diff -q 'is:attention status:open' --fail-if-any
  git show main:NEWS | relnotes-tui

\b
Exit status: 0 done, 1 could not read or write (with --fail-if-any, also
a gap), 2 wrong usage, 3 --fail-if-any found an entry.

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


class _Command(click.Command):
    def main(self, *arguments: Any, **options: Any) -> Any:
        """On Windows click would expand wildcards in every argument, also in a query."""
        return super().main(*arguments, **{"windows_expand_args": False, **options})


@click.command(NAME, cls=_Command, epilog=_EXAMPLES, context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("sources", nargs=-1, metavar="[SOURCE]...", type=_PATH)
@click.option("--demo", is_flag=True, help="Open the bundled sample; with --diff, its dependency bump.")
@click.option("--from", "starts", multiple=True, metavar="[NAME@]V", help="The version that is installed. Repeatable.")
@click.option("--to", "targets", multiple=True, metavar="[NAME@]V", help="The version wanted. [default: the newest]")
@click.option(
    "--diff",
    is_flag=False,
    flag_value="HEAD",
    metavar="[REV]",
    help="Review the packages that lockfiles have changed since REV, or in A..B. [default: HEAD]",
)
@click.option("--outdated", is_flag=True, help="Review each direct package from its locked version to its newest.")
@click.option("--advisories", is_flag=True, help="Ask OSV for vulnerabilities. This sends it the packages' names.")
@click.option("-q", "--query", default="", metavar="Q", help="Start with this query.")
@click.option(
    "--match", multiple=True, type=_PATH, help="Find notes that mention names used in these files. Repeatable."
)
@click.option("--watch", multiple=True, metavar="WORD", help="Find notes that mention this word. Repeatable.")
@click.option("--sort", type=click.Choice(["release", "pressing", "oldest"]), help="The order of printed entries.")
@click.option("--all", "show_hidden", is_flag=True, help="Also show what a range hides.")
@click.option("--no-fold", is_flag=True, help="Show repeated entries separately.")
@click.option("--format", "format_name", type=click.Choice(["text", "markdown", "json", "csv"]), help="Print the view.")
@click.option("-o", "--output", type=_PATH, metavar="FILE", help="Print to this file.")
@click.option("--fail-if-any", is_flag=True, help="Print the view, and exit 3 if it holds an entry.")
@click.option("--state", type=_PATH, metavar="DIR", help="Keep marks in this folder, one file per person.")
@click.option("--project", metavar="NAME", help="Make one project of all unnamed sources, with marks of its own.")
@click.option("--encoding", metavar="NAME", callback=_known_encoding, help="The encoding of the sources.")
@click.option("--offline", is_flag=True, help="Use the last copy of remote sources.")
@click.option("--refresh", is_flag=True, help="Fetch and read everything again.")
@click.option("--no-mouse", is_flag=True, help="Leave the mouse to the terminal, for selecting text.")
@click.version_option(__version__, "--version", message="%(prog)s %(version)s", prog_name=NAME)
def main(format_name: str | None, output: str | None, fail_if_any: bool, sort: str | None, **flags: Any) -> None:
    """Browse, search and triage release notes.

    A SOURCE is a file, a folder, - for standard input, a URL, a git URL, github:OWNER/REPO, or a package such as
    pypi:NAME or npm:NAME. NAME=SOURCE names its project. Without a source, piped input or the changelog of the current
    folder is read. With --diff or --outdated, sources are the paths to look for lockfiles in.
    """
    try:
        if fail_if_any:
            _refuse_empty({"--state": [flags["state"]], "--match": flags["match"], "--watch": flags["watch"]})
        config = read_config()
        options = _options(config, **flags)
        if format_name or output or fail_if_any or not sys.stdout.isatty():
            from relnotes_tui.cli.printing import Printing, print_view

            sys.exit(print_view(options, config, Printing(format_name, output, fail_if_any, sort)))
        from relnotes_tui.cli.launch import browse

        sys.exit(browse(options))
    except RelnotesError as error:
        click.echo(without_log_commands(f"{NAME}: {clean(str(error))}"), err=True)
        sys.exit(2 if isinstance(error, UsageError) else 1)


def _refuse_empty(values: Mapping[str, Iterable[str | None]]) -> None:
    """An unset variable in a pipeline would otherwise turn a part of its gate off."""
    for flag, own in values.items():
        if any(value is not None and not value.strip() for value in own):
            raise SourceError(f"{flag} is an empty string. Check the variable that it came from.")


def _options(config: Config, **flags: Any) -> Options:
    opening = Opening(
        encoding=flags["encoding"],
        offline=flags["offline"],
        refresh=flags["refresh"],
        starts=flags["starts"],
        targets=flags["targets"],
        mark_set=flags["project"] or None,
        match=flags["match"],
        watch=tuple(dict.fromkeys([*flags["watch"], *config.watch])),
        advisories=_advisories_server(config, flags["advisories"]),
        package_sources=config.sources,
    )
    sources = _expanded(flags["sources"])
    if flags["outdated"]:
        if flags["diff"] is not None or flags["demo"]:
            raise UsageError("--outdated reviews the lockfiles as they are. Leave out --diff and --demo.")
        opening, sources = opening._replace(diff=Diff(paths=sources, is_outdated=True)), ()
    elif flags["diff"] is None:
        sources, piped = _with_input((*sources, DEMO_NOTES) if flags["demo"] else sources)
        opening = opening._replace(piped=piped)
    else:
        opening, sources = opening._replace(diff=Diff(flags["diff"], sources)), ()
        opening = with_demo_bump(opening) if flags["demo"] else opening
    team_folder = Path(flags["state"]) if flags["state"] else None
    options = Options(opening, flags["query"], flags["show_hidden"], not flags["no_fold"], team_folder, config.watch)
    is_bare = not (flags["sources"] or flags["demo"] or opening.diff or opening.piped)
    return options._replace(has_mouse=config.mouse and not flags["no_mouse"], is_bare=is_bare).with_sources(sources)


def _advisories_server(config: Config, is_asked: bool) -> str | None:
    """An unreadable config.toml may name a private server, so the public one is not asked in its place."""
    if is_asked and config.is_unreadable:
        raise SourceError("\n".join([*config.problems, "It may name the server for advisories, so mend it first."]))
    return config.advisories or (OSV if is_asked else None)


def _expanded(sources: tuple[str, ...]) -> tuple[str, ...]:
    """Windows' shells leave wildcards to the program."""
    if sys.platform != "win32":
        return sources
    import glob

    return tuple(name for source in sources for name in glob.glob(source) or [source])  # noqa: PTH207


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
