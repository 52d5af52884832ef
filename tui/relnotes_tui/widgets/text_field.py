"""A one-line text field."""

from collections.abc import Callable

from textual import events
from textual.binding import Binding
from textual.widgets import Input

from relnotes.text.cleaning import clean
from relnotes_tui.widgets.textual_compat import QuietInput

_EDITING_ACTIONS = {binding.key: binding.action for binding in Binding.make_bindings(Input.BINDINGS)}


class Field(QuietInput):
    """Reports each change at once. A message would come after the frame, and the results a frame late."""

    DEFAULT_CSS = """
    Field, Field:focus { height: 1; border: none; padding: 0 1; background: $surface; background-tint: transparent; }
    Field:focus { background: $primary 25%; }
    Field > .input--placeholder { color: $foreground 70%; }
    """

    def __init__(self, on_change: Callable[[str], None], value: str = "", placeholder: str = "") -> None:
        super().__init__(value, placeholder, select_on_focus=False)
        self.cursor_blink = False
        self._on_change = on_change

    def watch_value(self, value: str) -> None:
        if self.is_mounted:
            self._on_change(value)

    def enter(self, text: str) -> None:
        self.value = text
        self.cursor_position = len(text)

    async def press(self, key: str | None) -> None:
        if key and (len(key) == 1 or key == "space"):
            self.replace(" " if key == "space" else clean(key), *self.selection)
        elif key in _EDITING_ACTIONS:
            await self.run_action(_EDITING_ACTIONS[key])

    def on_paste(self, event: events.Paste) -> None:
        event.text = " ".join(clean(event.text).split())
