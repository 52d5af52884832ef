"""Two dialogs serve for all: one asks, and one shows text.

They float over the browser and are not screens, because leaving a screen restyles and repaints all that is under it.
"""

from collections.abc import Callable

from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.geometry import Size
from textual.widget import Widget
from textual.widgets import Static

from relnotes.errors import DamagedCacheError, RelnotesError
from relnotes.text.cleaning import clean, one_line
from relnotes_tui.render.choices import Choice
from relnotes_tui.render.pieces import SPACE, Sheet
from relnotes_tui.settings.keymap import Keymap
from relnotes_tui.state.cursor import destination
from relnotes_tui.widgets.canvas import Canvas
from relnotes_tui.widgets.rows import RowList, RowSource
from relnotes_tui.widgets.scroller import TextPane
from relnotes_tui.widgets.text_field import Field

LIST_KEYS = {"up": "up", "down": "down", "pageup": "page_up", "pagedown": "page_down"}  # beside a text field


class Dialog(Vertical):
    DEFAULT_CSS = "Dialog { layer: dialog; max-width: 100%; max-height: 100%; }"
    covers_screen = True

    def __init__(self, first: Widget) -> None:
        super().__init__()
        self.first = first
        self.on_closed: Callable[[], None] = lambda: None

    @property
    def has_draft(self) -> bool:
        """Whether closing would lose what the user wrote."""
        return False

    def take_room(self, screen: Size) -> None:
        """Size the parts now, because a key may come before Textual has laid them out."""

    async def press(self, key: str | None) -> None:
        raise NotImplementedError

    def cancel(self) -> None:
        self.on_closed()


class Prompt(Dialog):
    """A field, perhaps above choices that follow its text.

    Enter passes the choice at the cursor to `accept`, or the text if there are no choices to be had. Tab puts the
    choice into the field. If `accept` raises, the dialog stays and shows the error.
    """

    DEFAULT_CSS = """
    Prompt {
        width: 80;
        max-width: 92%;
        height: auto;
        padding: 0 1;
        background: $background;
        border: heavy $primary;
        border-title-color: $text-primary;
        border-title-style: bold;
        Static { color: $foreground 85%; padding: 0 1; max-height: 20vh; }
        Static.error { color: $text-error; max-height: 70vh; }
    }
    """
    covers_screen = False

    def __init__(
        self,
        title: str,
        hint: str,
        accept: Callable[[str], object],
        *,
        text: str = "",
        choices: Callable[[str], list[Choice]] | None = None,
    ) -> None:
        self._field = Field(self._typed, text)
        super().__init__(self._field)
        self.border_title = Content(one_line(title))
        self._hint, self._accept, self._offer = hint, accept, choices
        self._message, self._said = Static(), ""
        self._rows = RowList(id="choices")
        self._rows.can_focus = False
        self._choices: list[Choice] = []

    @property
    def has_draft(self) -> bool:
        return not self._offer and bool(self._field.value)

    def compose(self) -> ComposeResult:
        yield from (self._field, self._message, *([self._rows] if self._offer else []))

    def on_mount(self) -> None:
        self._typed(self._field.value)
        if self._offer:  # here the text is a suggestion; elsewhere it is the user's own, to be added to
            self._field.select_all()

    def take_room(self, screen: Size) -> None:
        self._rows.styles.height = height = min(14, screen.height // 2, max(5, len(self._choices) + 2))
        self._rows.take_room(Size(min(80, screen.width * 92 // 100) - 4, height))

    async def press(self, key: str | None) -> None:
        if key in ("escape", "ctrl+c"):
            self.cancel()
        elif key == "enter":
            self._submit()
        elif key in LIST_KEYS:
            self._show(destination(LIST_KEYS[key], self._rows.cursor, len(self._choices), self._rows.page))
        elif key == "tab":
            self._complete()
        else:
            await self._field.press(key)

    @on(RowList.Picked)
    def _picked(self, message: RowList.Picked) -> None:
        message.stop()
        self._show(min(message.index, len(self._choices) - 1))
        self._submit()
        self.post_message(Canvas.Answered())

    def _typed(self, text: str) -> None:
        self._choices = self._offer(text) if self._offer else []
        self._say(self._hint if self._choices or not self._offer else "Nothing matches. Esc closes.")
        self._show(0)

    def _complete(self) -> None:
        values = (choice.value for choice in self._choices[self._rows.cursor :])
        self._field.enter(next((value for value in values if value != self._field.value), self._field.value))

    def _show(self, cursor: int) -> None:
        choices = self._choices
        self._rows.show(
            RowSource(len(choices), lambda index, _: [SPACE, *choices[index].line]), choices, max(0, cursor)
        )

    def _say(self, text: str, is_error: bool = False) -> None:
        if text != self._said:
            self._said = text
            self._message.update(Content(clean(text)))
            self._message.set_class(is_error, "error")

    def _submit(self) -> None:
        if self._offer and not self._choices:
            return
        try:
            self._accept(self._choices[self._rows.cursor].value if self._choices else self._field.value)
        except DamagedCacheError:
            raise
        except RelnotesError as error:
            self._say(str(error), is_error=True)
        else:
            self.on_closed()


class TextDialog(Dialog):
    """Text to scroll through with the usual keys. The key of `action` closes it and calls `perform`."""

    DEFAULT_CSS = "TextDialog { width: 100%; height: 100%; }"

    def __init__(
        self,
        title: str,
        sheet: Sheet,
        keymap: Keymap,
        action: str | None = None,
        perform: Callable[[str], None] = lambda _: None,
    ) -> None:
        self._pane = TextPane(id="text")
        super().__init__(self._pane)
        self._keymap, self._action, self._perform = keymap, action, perform
        self._pane.set_title(title, "Esc closes")
        self._pane.show(sheet)

    def compose(self) -> ComposeResult:
        yield self._pane

    def take_room(self, screen: Size) -> None:
        self._pane.take_room(screen)

    async def press(self, key: str | None) -> None:
        action = self._keymap.action(key or "")
        if action and action == self._action:
            self._perform(action)
            self.cancel()
        elif key in ("escape", "enter") or action in ("back", "quit", "help", "warnings"):
            self.cancel()
        else:
            self._pane.move(action or "")
