"""The main screen. It connects keys and clicks to commands, and the loader to the session."""

import asyncio
import gc
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from textual import events, on
from textual.app import ComposeResult
from textual.message import Message
from textual.widget import Widget

from relnotes.errors import DamagedCacheError, RelnotesError
from relnotes.loading.loader import Loader
from relnotes.loading.opening import Opening
from relnotes_tui.render.pieces import PLACE
from relnotes_tui.screens.panes import Panes
from relnotes_tui.screens.search_keys import SearchKeys
from relnotes_tui.settings.keymap import Keymap
from relnotes_tui.settings.options import Options
from relnotes_tui.state.desk import Desk, NotOpenedError
from relnotes_tui.state.load_status import LoadStatus
from relnotes_tui.state.session import Session
from relnotes_tui.widgets.canvas import Canvas
from relnotes_tui.widgets.rows import RowList
from relnotes_tui.widgets.textual_compat import QuietScreen

if TYPE_CHECKING:  # commands, effects and dialogs are imported on use, since the first frame needs none of them
    from relnotes_tui.commands.effects import Effect
    from relnotes_tui.screens.library import LibraryScreen
    from relnotes_tui.state.library_search import Item
    from relnotes_tui.widgets.dialogs import Dialog

_SECONDS_BETWEEN_LOOKS_AT_MARKS = 1.0
PAUSE_IN_TYPING = 0.1  # seconds


class Browser(QuietScreen):
    AUTO_FOCUS = "#entries"
    ALLOW_SELECT = False
    DEFAULT_CSS = "Browser { overflow: hidden; layers: base dialog; align: center middle; }"

    class Woken(Message):
        """The loader has news."""

        def can_replace(self, message: Message) -> bool:
            return isinstance(message, Browser.Woken)

    def __init__(self, options: Options, loader: Loader | None, keymap: Keymap, problems: list[str]) -> None:
        super().__init__()
        self.keymap = keymap
        self.desk = Desk(options, loader, keymap, lambda: self.post_message(self.Woken()))
        self.pane_layout = self.desk.layout
        self.dialog: Dialog | None = None
        self.next_action: str | None = None  # chosen in the palette
        self.panes = Panes(self.pane_layout, keymap, self._query_typed)
        self.load_status.wait_briefly()
        self._search_keys = SearchKeys(self.panes.search, self.pane_layout, keymap)
        self._problems = problems  # lasting warnings that are not about the notes
        self._notice = next(iter(problems), "")  # stands in the footer until the next key
        self._typed_in_library = ""
        self._holds_click = False
        self._is_painted = False
        self._pause: asyncio.TimerHandle | None = None  # runs while the tree and the detail lag behind the query
        self.was_quit = False  # by its key, and not by a signal or an error

    @property
    def session(self) -> Session | None:
        return self.desk.opened.session

    @property
    def is_up_to_date(self) -> bool:
        """Whether every pane shows the state."""
        return self._is_painted and not self._pause

    @property
    def load_status(self) -> LoadStatus:
        return self.desk.opened.load_status

    @property
    def warnings(self) -> list[str]:
        of_notes = self.session.overview.open_gaps + self.session.overview.remarks if self.session else []
        return [*filter(None, [self.desk.opened.problem]), *of_notes, *self._problems]

    def compose(self) -> ComposeResult:
        self.pane_layout.width = self.app.size.width
        return self.panes.compose()

    async def on_mount(self) -> None:
        self.set_interval(_SECONDS_BETWEEN_LOOKS_AT_MARKS, self._look_at_marks)
        self.desk.listen()
        await self._take_news()
        self.call_after_refresh(self._after_first_frame)
        if self.desk.opened.options.opening.is_empty and not self.dialog:
            await self._open(self.library())

    async def on_idle(self) -> None:
        """Let every widget report its change before the frame is drawn, or the last would need a frame of its own."""
        await asyncio.sleep(0)

    def on_layout(self) -> None:
        """Textual can miss a widget that has moved, if a frame came between the change and its layout."""
        self.refresh()

    def on_resize(self) -> None:
        self.pane_layout.width = self.size.width
        self.show()

    def watch_focused(self, widget: Widget | None) -> None:
        """Runs at once, unlike a message, so a key right after a click already goes to what was clicked."""
        if not self.dialog:
            self.panes.follow_focus(widget)
        if widget is self.panes.search and self.session and self.session.reading:
            self.session.reading.search_start = self.session.view

    def on_descendant_focus(self) -> None:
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
        if self.dialog:
            await self.dialog.press(key)
            await self._perform_chosen()
        elif self.pane_layout.is_searching:
            await self._press_in_search(key or "")
        else:
            await self.perform(self.keymap.action(key or ""))

    async def perform(self, action: str | None) -> None:
        from relnotes_tui.commands.table import PASSIVE_ACTIONS, run

        self._notice = ""
        if action == "quit":  # not a command, because any command gives up a saved view that is still loading
            self.was_quit = True
            self.app.exit()
        elif action and not self.dialog:
            if action not in PASSIVE_ACTIONS:
                self.desk.opened.landing = None
            await self._attempt(partial(run, action, self.session, self.pane_layout))

    def show(self, only_list: bool = False) -> None:
        """Bring the widgets up to date with the state. The first frame has the list alone, so it comes sooner."""
        only_list |= not (self._is_painted or self.pane_layout.has_projects)
        self.pane_layout.is_review = bool(self.session and self.session.is_review)
        self.panes.arrange()
        if not self.dialog:
            self.panes.focus_active()
        progress, problem = self.load_status.progress, self.desk.opened.problem
        self.panes.show_bars(self.session, progress, len(self.warnings), problem, self._notice, self.dialog is not None)
        self.panes.show_notes(self.session, progress, only_list)

    def say(self, notice: str) -> None:
        self._notice = notice
        self.show()

    def load_more(self, opening: Opening) -> None:
        self.desk.opened.load_again(opening)
        self.desk.listen()

    def library(self) -> "LibraryScreen":
        from relnotes_tui.commands.library import open_item
        from relnotes_tui.screens.library import LibraryScreen
        from relnotes_tui.state.library import read_library

        def choose(item: "Item") -> None:
            self._typed_in_library = screen.typed
            self._notice = open_item(self.desk, item).text

        opened = self.desk.opened
        opened.remember()
        screen = LibraryScreen(read_library(opened.options.team_folder), choose, opened.options.opening.is_empty)
        return screen

    def close(self) -> None:
        self.desk.close()

    @on(Canvas.Answered)
    async def _perform_chosen(self) -> None:
        action, self.next_action = self.next_action, None
        if action:
            await self.perform(action)

    async def _press_in_search(self, key: str) -> None:
        if action := await self._search_keys.press(key, self.session):
            await self.perform(action)
        elif not self.pane_layout.is_searching:
            self.show()

    async def _attempt(self, command: Callable[[], "Effect | None"]) -> None:
        """Run a command and carry out its effect, or show its error."""
        from relnotes_tui.screens.effects import carry_out

        self._end_pause()
        self.panes.measure()
        dialog = None
        try:
            effect = command()
            if self.pane_layout.is_reading:
                await self.panes.add_reader(self._page_moved)
            dialog = carry_out(effect, self)
        except DamagedCacheError:
            raise
        except RelnotesError as error:
            self.panes.report(error)
        self._review_new_ranges()
        self.show()
        if dialog:
            await self._open(dialog)

    async def _open(self, dialog: "Dialog") -> None:
        def closed() -> None:
            self.dialog = None
            dialog.display = False
            self.panes.dim(False)
            self.pane_layout.is_searching = False
            self.show()

        for earlier in self.query("Dialog"):  # removing one as it closes would paint the screen twice
            earlier.remove()
        self.dialog, dialog.on_closed = dialog, closed
        await self.mount(dialog)
        dialog.take_room(self.size)
        self.panes.dim(not dialog.covers_screen)
        self.set_focus(dialog.first, scroll_visible=False)

    @on(Canvas.Clicked)
    async def _clicked(self, message: Canvas.Clicked) -> None:
        from relnotes_tui.commands.effects import OpenLink
        from relnotes_tui.commands.share import edit

        if "://" in message.target:
            await self._attempt(partial(OpenLink, message.target))
        elif message.target.startswith(PLACE) and self.session:
            await self._attempt(partial(edit, self.session, message.target))
        elif message.target.startswith("key:"):
            await self.press(message.target.removeprefix("key:"))
        else:
            await self.perform(message.target)

    @on(RowList.Picked)
    async def _picked(self, click: RowList.Picked) -> None:
        from relnotes_tui.commands.move import click_entry, click_node

        if self.dialog or not self.session:
            return
        self.desk.opened.stay()
        if click.pane is self.panes.tree:
            await self._attempt(partial(click_node, self.session, click.index, click.column, click.twice))
        else:
            await self._attempt(partial(click_entry, self.session, click.index))

    @on(Woken)
    async def _take_news(self) -> None:
        try:
            self._notice = self.desk.take_news() or self._notice
        except NotOpenedError as error:
            await self._back_to_library(str(error))
        except RelnotesError as error:
            self.app.exit(error)
            return
        self._review_new_ranges()
        self.show()
        if self._is_painted:
            self.desk.opened.look_at_checkout()

    def _after_first_frame(self) -> None:
        gc.enable()
        self._is_painted = True
        self.post_message(self.Woken())

    def _review_new_ranges(self) -> None:
        if self.session and (opening := self.session.begin_new_review()):
            self.load_more(opening)

    async def _back_to_library(self, error: str) -> None:
        if self.dialog:
            self.dialog.on_closed()
        await self._open(library := self.library())
        library.report(error, self._typed_in_library)

    def _query_typed(self, query: str) -> None:
        if not self.session:
            self.pane_layout.early_query = query
        elif query != self.session.search:
            from relnotes_tui.commands.find import type_search

            type_search(self.session, query)
            self.show(only_list=True)
            if self._pause:
                self._pause.cancel()
            self._pause = asyncio.get_running_loop().call_later(PAUSE_IN_TYPING, self.call_later, self._end_pause)

    def _end_pause(self) -> None:
        """Let the tree and the detail catch up with the query."""
        if self._pause:
            self._pause.cancel()
            self._pause = None
            self.show()

    def _page_moved(self, index: int) -> None:
        if self.session and self.session.reading:
            self.session.cursor.move_to(index, len(self.session.rows))
            self.show()

    def _look_at_marks(self) -> None:
        if self.session and not self.session.cursor.is_selecting and self.session.workspace.take_up_marks():
            self.session.use_marks()
            self.show()
