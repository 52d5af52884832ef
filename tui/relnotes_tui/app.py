"""The Textual app: one screen, the theme, and the way in for keys."""

import gc
from functools import partial
from importlib import import_module

from textual import events
from textual.screen import Screen

from relnotes.about import NAME
from relnotes.loading.loader import Loader
from relnotes.text import note_body
from relnotes_tui.screens.browser import Browser
from relnotes_tui.settings.config import read_config
from relnotes_tui.settings.keymap import Keymap
from relnotes_tui.settings.options import Options
from relnotes_tui.state import memory
from relnotes_tui.widgets.canvas import Canvas
from relnotes_tui.widgets.palette import LIGHT_THEME
from relnotes_tui.widgets.textual_compat import BaseApp, guard_keyboard

_NOT_FOR_THE_FIRST_FRAME = (
    "relnotes_tui.commands.table",
    "relnotes_tui.screens.effects",
    "relnotes_tui.screens.reader",
    "relnotes.text.commonmark",
    "rapidfuzz.process",
    "filelock",
)


class RelnotesApp(BaseApp):
    """Returns the error that ended it, if one did."""

    TITLE = NAME
    ENABLE_COMMAND_PALETTE = False  # ours is a dialog like the others

    def __init__(self, options: Options, loader: Loader | None) -> None:
        super().__init__()
        guard_keyboard()
        self.register_theme(LIGHT_THEME)
        self._config = read_config(self.available_themes)
        if (theme := memory.chosen_theme(self._config.theme)) in self.available_themes:
            self.theme = theme
        self._first_theme = self.theme
        self.browser = Browser(options, loader, Keymap(self._config.keys), self._config.problems)

    def get_default_screen(self) -> Screen[None]:
        return self.browser

    def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, lambda _: self._theme_changed())
        self.call_after_refresh(self.set_timer, 0.1, partial(self._import_ahead, *_NOT_FOR_THE_FIRST_FRAME))

    async def on_event(self, event: events.Event) -> None:
        """Finish with each key before the next.

        Textual queues keys for the widget that has the focus when they arrive. Typed fast, the letters after `/`
        would reach the list, where they are marks.
        """
        if isinstance(event, events.Key | events.Paste):
            self.app_focus = True  # a terminal may report the loss of focus and never its return
        if isinstance(event, events.Key) and not event.is_forwarded:
            is_plain = event.is_printable and event.key != "space" and "alt+" not in event.key
            await self.browser.press(event.character if is_plain else event.key)
        elif not self.browser.takes_click(event):
            await super().on_event(event)

    def _import_ahead(self, module: str, *rest: str) -> None:
        """Import modules one at a time, between keys, so that the first key to need one does not wait for it.

        A thread will not do: where imports go in a circle, Python hands one of two threads a half-made module.
        """
        import_module(module)
        if rest:
            self.set_timer(0.02, partial(self._import_ahead, *rest))
        else:
            note_body.parser()
            gc.freeze()  # or a full collection of all this would now and then show as a slow key

    def _theme_changed(self) -> None:
        for canvas in self.browser.query(Canvas):
            canvas.redraw()
        if self.theme != self._first_theme:
            self._first_theme = ""
            memory.remember_theme(self.theme, self._config.theme)
