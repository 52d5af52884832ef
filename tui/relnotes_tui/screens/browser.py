"""The one screen. It connects keys and clicks to commands, and the loader to the session."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from textual import events, on
from textual.app import ComposeResult
from textual.message import Message
from textual.reactive import Reactive
from textual.screen import Screen
from textual.widget import Widget

from relnotes.errors import DamagedCacheError, RelnotesError
from relnotes.loading.loader import Loader
from relnotes.projects.project import Loaded
from relnotes.search.completion import completed
from relnotes_tui.screens.panes import Panes
from relnotes_tui.settings.keymap import Keymap
from relnotes_tui.settings.options import Options
from relnotes_tui.state import last_visit
from relnotes_tui.state.load_status import Feed
from relnotes_tui.state.session import Session
from relnotes_tui.state.undo import History
from relnotes_tui.widgets.canvas import Canvas
from relnotes_tui.widgets.rows import Rows
from relnotes_tui.widgets.scroller import Scroller

if TYPE_CHECKING:
    from relnotes_tui.widgets.dialogs import Dialog

Command = Callable[["Browser"], "Dialog | None"]

_WHILE_TYPING = {"up": "up", "down": "down", "pageup": "page_up", "pagedown": "page_down", "escape": "back"}
_SECONDS_BETWEEN_LOOKS_AT_MARKS = 1.0


class Browser(Screen[None]):
    AUTO_FOCUS = "#entries"
    ALLOW_SELECT = False
    DEFAULT_CSS = "Browser { overflow: hidden; layers: base dialog; align: center middle; }"
    focused: Reactive[Widget | None] = Reactive(None, repaint=False)  # the two widgets concerned repaint themselves

    class Woken(Message):
        """The loader has news."""

        def can_replace(self, message: Message) -> bool:
            return isinstance(message, Browser.Woken)

    def __init__(self, options: Options, loader: Loader | None, keymap: Keymap, problems: list[str]) -> None:
        super().__init__()
        self.options = options
        self.keymap = keymap
        self.history = History()
        self.session: Session | None = None
        self.dialog: Dialog | None = None
        self.panes = Panes(keymap, problems, self._query_typed)
        self.feed = Feed(loader)
        self.feed.wait_briefly()
        self._starts_empty = loader is None
        self._holds_click = False

    def compose(self) -> ComposeResult:
        return self.panes.compose(self.app.size.width)

    async def on_mount(self) -> None:
        self.set_interval(_SECONDS_BETWEEN_LOOKS_AT_MARKS, self._look_at_marks)
        self.feed.wake_with(self._wake)
        await self._take_news()
        if self._starts_empty:
            await self._ask_for_source("")

    async def on_idle(self) -> None:
        """Let every widget report its change before the frame is drawn, or the last would need a frame of its own."""
        await asyncio.sleep(0)

    def on_layout(self) -> None:
        """Textual can miss a widget that has moved, if a frame came between the change and its layout."""
        self.refresh()

    def on_resize(self) -> None:
        self.panes.arrange(self.size.width)

    def on_descendant_focus(self) -> None:
        if isinstance(self.focused, Scroller) and self.focused in self.panes.order:
            self.panes.activate(self.focused)
        self.show()

    def takes_click(self, event: events.Event) -> bool:
        """A click beside a dialog closes it, and must not reach what lies under it. The footer serves the dialog."""
        if isinstance(event, events.MouseDown):
            dialog, is_on_footer = self.dialog, event.screen_y == self.size.height - 1
            is_beside = dialog is not None and not dialog.region.contains_point(event.screen_offset)
            self._holds_click = is_beside and not is_on_footer
            if dialog and self._holds_click and self.session and not dialog.has_draft:
                dialog.cancel()
        return self._holds_click and isinstance(event, events.MouseDown | events.MouseUp)

    async def press(self, key: str | None) -> None:
        """Handle one key: a character, or a name such as "enter" or "ctrl+p"."""
        search, action = self.panes.search, self.keymap.action(key or "")
        if self.dialog:
            await self.dialog.press(key)
        elif self.focused is not search:
            await self.perform(action)
        elif key in _WHILE_TYPING:
            await self.perform(_WHILE_TYPING[key])
        elif key == "tab" and self.session and (query := completed(search.value, self.session.project.catalog)):
            search.enter(query)
        elif key in ("enter", "tab"):
            self.panes.activate(self.panes.entries)
            self.show()
        elif action in ("quit", "palette", "previous_pane") and len(key or "") > 1:
            await self.perform(action)
        else:
            await search.press(key)

    async def perform(self, action: str | None) -> None:
        from relnotes_tui.commands.table import COMMANDS  # not needed for the first frame

        self.panes.notice = ""
        if action == "quit":  # not as a command, which would give up a place that is still loading
            self.app.exit()
        elif action and not self.dialog and (dialog := self._attempt(COMMANDS[action])):
            await self._open(dialog)

    def show(self) -> None:
        self.panes.show(self.session, self.feed.progress, bool(self.history), in_dialog=self.dialog is not None)

    def load(self, options: Options) -> None:
        self.feed.stop()
        self.options = options
        self.feed = Feed(Loader(options.request, options.match, options.project))
        self.feed.wake_with(self._wake)
        self._wake()

    def close(self) -> None:
        self.feed.stop()
        if self.session:
            last_visit.remember_place(self.options, self.session.place_to_return_to)

    def _attempt(self, command: Command) -> "Dialog | None":
        """Run a command and show its outcome, which may be an error."""
        if self.session:
            self.session.wanted = None
        dialog = None
        try:
            dialog = command(self)
        except DamagedCacheError:
            raise
        except RelnotesError as error:
            self.panes.report(error)
        self.show()
        return dialog

    async def _open(self, dialog: "Dialog") -> None:
        def closed() -> None:
            self.dialog = None
            dialog.display = False
            self.panes.activate(self.panes.active)
            self.show()

        for earlier in self.query("Dialog"):  # removing one as it closes would paint the screen twice
            earlier.remove()
        self.dialog, dialog.on_closed = dialog, closed
        await self.mount(dialog)
        self.set_focus(dialog.first, scroll_visible=False)

    @on(Canvas.Clicked)
    async def _clicked(self, message: Canvas.Clicked) -> None:
        from relnotes_tui.screens.desktop import open_link

        if "://" in message.target:
            self._attempt(lambda browser: open_link(browser.app, message.target))
        elif message.target.startswith("key:"):
            await self.press(message.target.removeprefix("key:"))
        else:
            await self.perform(message.target)

    @on(Rows.Picked)
    def _picked(self, message: Rows.Picked) -> None:
        from relnotes_tui.commands.move import pick

        if not self.dialog:
            self._attempt(lambda browser: pick(browser, message))

    def _wake(self) -> None:
        self.post_message(self.Woken())

    @on(Woken)
    async def _take_news(self) -> None:
        try:
            for news in self.feed.news():
                if isinstance(news, Loaded) and self.session:
                    self.session.adopt(news)
                elif isinstance(news, Loaded):
                    place = last_visit.first_place(self.options, self.panes.search.value)
                    self.session = Session(self.options, news, place)
                    self.panes.notice = last_visit.forgotten_match(self.options)
                elif self.session:
                    self.session.use_marks(news)
        except RelnotesError as error:
            if self.session and self.session.project.loaded.complete and not self.feed.progress:
                self.panes.problems.insert(0, str(error))
            elif self._starts_empty and not self.session:
                await self._ask_for_source(str(error))
            else:
                self.app.exit(error)
                return
        self.show()

    def _query_typed(self, query: str) -> None:
        if self.session and query != self.session.state.query:
            self.session.wanted = None
            self.session.change(query=query, stay=not query.strip())
            self.show()

    def _look_at_marks(self) -> None:
        if self.session and self.session.anchor is None and self.session.store.refresh():
            self.session.use_marks()
            self.show()

    async def _ask_for_source(self, error: str) -> None:
        from relnotes_tui.screens.start import start_screen

        if self.dialog:
            self.dialog.cancel()
        await self._open(start_screen(self.options, error, self.load))
