"""Two dialogs serve for all: one asks, and one shows text."""

from collections.abc import Callable
from typing import NamedTuple

from textual import events, on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

from relnotes.cleaning import clean, one_line
from relnotes.errors import DamagedCacheError, RelnotesError
from relnotes_tui.drawing.pieces import Line, Paragraph
from relnotes_tui.keys import Keymap
from relnotes_tui.widgets.field import Field
from relnotes_tui.widgets.keyed import KeyedScreen
from relnotes_tui.widgets.scroller import Page, Rows, Scroller


class Choice(NamedTuple):
    value: str
    line: Line


class Dialog(KeyedScreen, ModalScreen[None]):
    DEFAULT_CSS = "Dialog { align: center middle; background: $background 60%; }"

    def close(self) -> None:
        if self.is_active:
            self.app.pop_screen()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.cancel()

    def cancel(self) -> None:
        self.close()


class Prompt(Dialog):
    """A field, perhaps above choices that follow its text.

    Enter passes the choice at the cursor to `accept`, or the text if there are no choices to be had. Tab puts the
    choice into the field. If `accept` raises, the dialog stays and shows the error.
    """

    AUTO_FOCUS = "Field"
    DEFAULT_CSS = """
    Prompt {
        Vertical { width: 76; max-width: 100%; height: auto; max-height: 100%; padding: 0 1; }
        Vertical { border: round $primary; border-title-color: $text-primary; border-title-style: bold; background: $background; }
        Static { color: $foreground 75%; }
        Static.error { color: $text-error; }
        Rows { border: none; height: 12; max-height: 60vh; }
    }
    """

    def __init__(
        self,
        title: str,
        hint: str,
        accept: Callable[[str], object],
        *,
        text: str = "",
        choices: Callable[[str], list[Choice]] | None = None,
        error: str = "",
        quits: bool = False,
    ) -> None:
        super().__init__()
        self._title, self._hint, self._accept, self._offer = title, hint, accept, choices
        self._error, self._quits = error, quits
        self._field = Field(self._typed, text)
        self._message = Static()
        self._rows = Rows(id="choices")
        self._rows.can_focus = False
        self._choices: list[Choice] = []

    def compose(self) -> ComposeResult:
        box = Vertical(self._field, self._message, *([self._rows] if self._offer else []))
        box.border_title = Content(one_line(self._title))
        yield box

    def on_mount(self) -> None:
        self._typed(self._field.value)
        self._field.select_all()
        if self._error:
            self._say(self._error, is_error=True)

    async def press(self, key: str | None) -> None:
        steps = {"up": -1, "down": 1, "pageup": -self._rows.page, "pagedown": self._rows.page}
        if key in ("escape", "ctrl+c"):
            self.cancel()
        elif key == "enter":
            self._submit()
        elif key in steps:
            self._show(self._rows.cursor + steps[key])
        elif key == "tab" and self._choices:
            self._field.enter(self._choices[self._rows.cursor].value)
        else:
            await self._field.press(key)

    def cancel(self) -> None:
        if self._quits:
            self.app.exit()
        else:
            self.close()

    @on(Scroller.Picked)
    def _picked(self, message: Scroller.Picked) -> None:
        message.stop()
        self._show(message.index)
        self._submit()

    def _typed(self, text: str) -> None:
        self._choices = self._offer(text) if self._offer else []
        self._say(self._hint if self._choices or not self._offer else "Nothing matches. Esc closes.")
        self._show(0)

    def _show(self, cursor: int) -> None:
        choices = self._choices
        self._rows.show(
            len(choices), lambda index, _: choices[index].line, choices, max(0, min(cursor, len(choices) - 1))
        )

    def _say(self, text: str, is_error: bool = False) -> None:
        self._message.update(Content(clean(text)))
        self._message.set_class(is_error, "error")

    def _submit(self) -> None:
        if not self.is_active or (self._offer and not self._choices):
            return
        try:
            self._accept(self._choices[self._rows.cursor].value if self._choices else self._field.value)
        except DamagedCacheError:
            raise
        except RelnotesError as error:
            self._say(str(error), is_error=True)
        else:
            self.close()


class Reader(Dialog):
    """Text to scroll through with the usual keys."""

    DEFAULT_CSS = "Reader Page { width: 100; max-width: 100%; height: 90%; }"

    def __init__(self, title: str, paragraphs: list[Paragraph], keymap: Keymap) -> None:
        super().__init__()
        self._keymap = keymap
        self._page = Page(id="reader")
        self._page.set_title(title, "Esc closes")
        self._page.show(paragraphs)

    def compose(self) -> ComposeResult:
        yield self._page

    async def press(self, key: str | None) -> None:
        action, page = self._keymap.action(key or ""), self._page
        if key in ("escape", "enter") or action in ("back", "quit", "help", "warnings"):
            self.close()
        else:
            page.scroll_to_line(page.destination(action or "", page.top))
