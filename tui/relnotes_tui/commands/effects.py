"""What a command asks the screen to do next. To refuse, a command raises a `RelnotesError`, which the screen shows."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from relnotes.loading.opening import Opening
from relnotes_tui.render.choices import Choice
from relnotes_tui.render.pieces import Sheet, StyledLine


class Notice(NamedTuple):
    """Stands in the footer until the next key."""

    text: str


class ScrollDetail(NamedTuple):
    """Only the widget knows how many lines the wrapped text has, so it makes this move itself."""

    move: str


class MovePage(NamedTuple):
    """As `ScrollDetail`, for the reader. The cursor goes along."""

    move: str


class OpenLink(NamedTuple):
    url: str


class Copy(NamedTuple):
    text: str
    what: str  # for the notice, such as "2 notes"


class OpenInEditor(NamedTuple):
    file: str
    line: int


class LoadSources(NamedTuple):
    """Start the loader again. The notes on screen stay until new ones arrive."""

    opening: Opening


class Suspend(NamedTuple):
    """Stop, as Ctrl+Z stops any program."""


class Perform(NamedTuple):
    """Run an action, as its key would, once the dialog that chose it has closed."""

    action: str


class SetTheme(NamedTuple):
    name: str


# The effects that open no dialog, which an answer to a question may have too.
Outcome = Notice | ScrollDetail | MovePage | OpenLink | Copy | OpenInEditor | LoadSources | Suspend | Perform | SetTheme


class Question(NamedTuple):
    """A text field, with `choices` for what has been typed. If `accept` raises, the question stays and shows why."""

    title: str
    hint: str
    accept: Callable[[str], Outcome | None]
    text: str = ""
    choices: Callable[[str], list[Choice]] | None = None
    meanwhile: Callable[[], object] | None = None  # slow preparation, done once the question is on screen


class Show(NamedTuple):
    what: Literal["help", "warnings", "palette", "theme", "library"]


class ShowText(NamedTuple):
    title: str
    sheet: Sheet
    action: str | None = None  # its key closes the text and then runs it


Effect = Outcome | Question | Show | ShowText


def choose(title: str, options: Mapping[str, StyledLine], accept: Callable[[str], Outcome | None]) -> Effect | None:
    """Ask for one of the options. A single option is accepted without asking."""
    if len(options) == 1:
        return accept(next(iter(options)))

    def choices(text: str) -> list[Choice]:
        return [Choice(value, line) for value, line in options.items() if text.strip().lower() in value.lower()]

    return Question(title, "Type to narrow. Enter chooses.", accept, choices=choices)
