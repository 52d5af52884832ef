"""Everything that leans on Textual's insides: its private names, and the reactives that we declare again.

`tests/tui/test_textual_compat.py` says which of these a new Textual has changed.
"""

import codecs
import os
import signal
import sys
import time
import traceback
from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import App
from textual.containers import Container
from textual.geometry import Region, Size
from textual.reactive import Reactive
from textual.screen import Screen
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Input

from relnotes.errors import RelnotesError

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class BaseApp(App[RelnotesError]):
    """Ends quietly on a `RelnotesError` and returns it. Any other error gets a plain traceback."""

    def _handle_exception(self, error: Exception) -> None:
        if isinstance(error, RelnotesError):
            self.exit(error)
        else:
            super()._handle_exception(error)

    def _fatal_error(self) -> None:
        """Textual's own report shows local variables, which may hold a password from a URL."""
        self.panic(Text("".join(traceback.format_exception(self._exception))))


class QuietScreen(Screen[None]):
    """Does not repaint when the focus moves. The two widgets concerned repaint themselves."""

    focused: Reactive[Widget | None] = Reactive(None, repaint=False)

    def render_lines(self, crop: Region) -> list[Strip]:
        """Its widgets cover it, so one blank line serves for all."""
        return [Strip.blank(crop.width, self.rich_style)] * crop.height


class QuietWidget(Widget):
    """Textual's `virtual_size` lays the whole screen out again when it changes, which it does after each layout."""

    virtual_size = Reactive(Size(0, 0), repaint=False)

    def watch_has_focus(self, _has_focus: bool) -> None:
        """No CSS of ours depends on it, so Textual need not work the styles out again."""


class QuietContainer(Container):
    virtual_size = Reactive(Size(0, 0), repaint=False)  # as in QuietWidget


class QuietInput(Input):
    virtual_size = Reactive(Size(0, 0))  # Textual's lays the whole screen out again for each letter


class _KeyDecoder(codecs.BufferedIncrementalDecoder):
    """Decodes what Textual's input thread reads from the terminal."""

    def __init__(self) -> None:
        super().__init__("replace")
        self._has_ended = False

    def _buffer_decode(self, data: "ReadableBuffer", errors: str, final: bool) -> tuple[str, int]:
        return codecs.utf_8_decode(data, errors, final)

    def decode(self, data: "ReadableBuffer", final: bool = False) -> str:
        if not (data or final):
            if not self._has_ended:
                os.kill(os.getpid(), signal.SIGHUP)
            self._has_ended = True
            time.sleep(0.1)  # the thread reads again at once, until the app has stopped it
        return super().decode(data, final)


def guard_keyboard() -> None:
    """Survive a byte that is not UTF-8, and treat the end of input as a hang-up.

    Textual raises on the first, such as `é` from a Latin-1 terminal. On the second it reads for ever, which happens
    when the terminal goes away and no hang-up reaches this process.
    """
    if sys.platform != "win32":
        from textual.drivers import linux_driver

        vars(linux_driver)["getincrementaldecoder"] = lambda name: _KeyDecoder
