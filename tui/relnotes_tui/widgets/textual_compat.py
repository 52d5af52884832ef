"""Everything that leans on Textual's insides: its private names, and the reactives that we declare again.

`tests/tui/test_textual_compat.py` says which of these a new Textual has changed.
"""

import codecs
import sys
import traceback
from functools import partial

from rich.text import Text
from textual.app import App
from textual.containers import Container
from textual.geometry import Size
from textual.reactive import Reactive
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Input

from relnotes.errors import RelnotesError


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


class QuietWidget(Widget):
    """Textual's `virtual_size` lays the whole screen out again when it changes, which it does after each layout."""

    virtual_size = Reactive(Size(0, 0), repaint=False)

    def watch_has_focus(self, _has_focus: bool) -> None:
        """No CSS of ours depends on it, so Textual need not work the styles out again."""


class QuietContainer(Container):
    virtual_size = Reactive(Size(0, 0), repaint=False)  # as in QuietWidget


class QuietInput(Input):
    virtual_size = Reactive(Size(0, 0))  # Textual's lays the whole screen out again for each letter


def tolerate_bad_key_bytes() -> None:
    """Read a byte that is not UTF-8, such as `é` from a Latin-1 terminal, as U+FFFD. Textual's decoder would raise."""
    if sys.platform != "win32":
        from textual.drivers import linux_driver

        vars(linux_driver)["getincrementaldecoder"] = lambda name: partial(
            codecs.getincrementaldecoder(name), errors="replace"
        )
