"""The one screen. It connects keys and clicks to commands, and the loader to the session."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.message import Message
from textual.screen import Screen

from relnotes.background import Loader
from relnotes.errors import DamagedCacheError, RelnotesError
from relnotes.messages import Loaded
from relnotes.search.completion import completed
from relnotes.sources.gathering import origin_of
from relnotes_tui import memory
from relnotes_tui.feed import Feed
from relnotes_tui.history import History
from relnotes_tui.keys import Keymap
from relnotes_tui.memory import Place
from relnotes_tui.options import Options
from relnotes_tui.panes import Panes
from relnotes_tui.session import Session
from relnotes_tui.widgets.canvas import Canvas
from relnotes_tui.widgets.keyed import KeyedScreen
from relnotes_tui.widgets.scroller import Scroller

Dialog = Screen[None] | None
Command = Callable[["Browser"], Dialog]

_WHILE_TYPING = {"up": "up", "down": "down", "pageup": "page_up", "pagedown": "page_down", "escape": "back"}
_SECONDS_BETWEEN_LOOKS_AT_MARKS = 1.0


class Browser(KeyedScreen):
    AUTO_FOCUS = "#entries"
    DEFAULT_CSS: ClassVar[str] = "Browser { overflow: hidden; }"

    class Woken(Message):
        """The loader has news."""

        def can_replace(self, message: Message) -> bool:
            return isinstance(message, Browser.Woken)

    def __init__(
        self,
        options: Options,
        loader: Loader | None,
        keymap: Keymap,
        commands: Mapping[str, Command],
        problems: list[str],
    ) -> None:
        super().__init__()
        self.options = options
        self.keymap = keymap
        self.history = History()
        self.session: Session | None = None
        self.panes = Panes(keymap, problems, self._query_typed)
        self.feed = Feed(loader)
        self.feed.wait_briefly()
        self._commands = commands
        self._starts_empty = loader is None

    def compose(self) -> ComposeResult:
        return self.panes.compose(self.app.size.width)

    def on_mount(self) -> None:
        self.set_interval(_SECONDS_BETWEEN_LOOKS_AT_MARKS, self._look_at_marks)
        self._listen()
        if self._starts_empty:
            self._ask_for_source("")

    def on_resize(self) -> None:
        self.panes.arrange(self.size.width)

    def on_descendant_focus(self) -> None:
        if isinstance(self.focused, Scroller):
            self.panes.activate(self.focused)
        self.show()

    async def press(self, key: str | None) -> None:
        search, action = self.panes.search, self.keymap.action(key or "")
        if self.focused is not search:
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
        self.panes.notice = ""
        if action and (dialog := self.attempt(self._commands[action])):
            await self.app.push_screen(dialog)

    def attempt(self, command: Command) -> Dialog:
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

    def show(self) -> None:
        self.panes.show(self.session, self.feed.progress, bool(self.history))

    def load(self, options: Options) -> None:
        self.feed.stop()
        self.options = options
        self.feed = Feed(Loader(options.request, options.match))
        self._listen()

    def close(self) -> None:
        self.feed.stop()
        if self.session and "-" not in self.options.request.sources:
            session = self.session
            memory.remember_place(
                self._origins(), session.wanted or (session.trail[0] if session.trail else session.place)
            )

    @on(Canvas.Clicked)
    async def _clicked(self, message: Canvas.Clicked) -> None:
        if "://" in message.target:
            from relnotes_tui.outside import open_link

            self.attempt(lambda browser: open_link(browser.app, message.target))
        else:
            await self.perform(message.target)

    @on(Scroller.Picked)
    async def _picked(self, message: Scroller.Picked) -> None:
        from relnotes_tui.commands.move import pick

        self.attempt(lambda browser: pick(browser, message))

    @on(Woken)
    def _take_news(self) -> None:
        try:
            for news in self.feed.news():
                if isinstance(news, Loaded) and self.session:
                    self.session.adopt(news)
                elif isinstance(news, Loaded):
                    self.session = Session(self.options, news, self._first_place())
                elif self.session:
                    self.session.use_marks(news)
        except RelnotesError as error:
            if self.session and self.session.project.loaded.complete and not self.feed.progress:
                self.panes.report(error)
            elif self._starts_empty and not self.session:
                self._ask_for_source(str(error))
            else:
                self.app.exit(error)
                return
        self.show()

    def _listen(self) -> None:
        self.feed.wake_with(lambda: self.post_message(self.Woken()))
        self._take_news()

    def _first_place(self) -> Place:
        """Where the user left off, unless the command line or early typing asks for something else."""
        place, request = memory.last_place(self._origins()), self.options.request
        asked = (request.from_version, request.to_version)
        if any(asked) and asked != (place.from_version, place.to_version):
            place = Place("", *asked, sort=place.sort)
        query = self.panes.search.value or self.options.query
        return replace(place, query=query, node=Place().node, entry=None) if query and query != place.query else place

    def _origins(self) -> tuple[str, ...]:
        return tuple(map(origin_of, self.options.request.sources))

    def _query_typed(self, query: str) -> None:
        if self.session and query != self.session.state.query:
            self.session.wanted = None
            self.session.change(query=query, stay=not query.strip())
            self.show()

    def _look_at_marks(self) -> None:
        if self.session and self.session.anchor is None and self.session.store.refresh():
            self.session.use_marks()
            self.show()

    def _ask_for_source(self, error: str) -> None:
        from relnotes_tui.start import start_screen

        self.app.push_screen(start_screen(self.options, error, self.load))
