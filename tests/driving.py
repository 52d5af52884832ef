"""Run the app headless, with its real loader, and read its screen."""

import asyncio
import queue
from contextlib import asynccontextmanager

from relnotes.loading.load import load_all
from relnotes.loading.loader import Loader
from relnotes.loading.opening import Opening
from relnotes.workspace.overview import Focus
from relnotes_tui.app import RelnotesApp
from relnotes_tui.settings.keymap import Keymap
from relnotes_tui.settings.options import DEMO_NOTES, Options
from relnotes_tui.state.last_visit import SavedView
from relnotes_tui.state.layout import Layout
from relnotes_tui.state.load_status import LoadStatus
from relnotes_tui.state.session import Session
from relnotes_tui.state.visits import for_sources


class HandFedLoader:
    """Stands in for the loader's process, so that a test decides when each message arrives."""

    def __init__(self, *messages):
        self.messages = queue.SimpleQueue()
        self.on_message = lambda: None
        self.send(*messages)

    def send(self, *messages):
        for message in messages:
            self.messages.put(message)
            self.on_message()

    def stop(self):
        pass


def make_app(*sources, from_version=None, loader=None, project=None, **options):
    starts = (from_version,) if isinstance(from_version, str) else tuple(from_version or ())
    own = {name: options.pop(name) for name in Opening._fields if name in options}
    opening = Opening(starts=starts, mark_set=project, **own)
    options = for_sources(Options(opening, **options), tuple(map(str, sources)))
    if not (options.opening.is_empty or loader):
        loader = Loader(options.opening)
    return RelnotesApp(options, loader)


def session_of(*sources):
    """For commands with no app."""
    opening = Opening(tuple(map(str, sources)))
    return Session(Options(opening), load_all(opening), SavedView(Focus()), Layout(), LoadStatus(None), Keymap({}))


class Driver:
    def __init__(self, pilot, waits=True):
        self.waits = waits  # for any loading that a key starts
        self.pilot = pilot
        self.app = pilot.app

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    def pane(self, name):
        region = self.app.browser.query_one(f"#{name}").region
        return [line[region.x + 1 : region.right - 1] for line in self.screen.split("\n")[region.y : region.bottom]]

    @property
    def row(self):
        """The list's row at the cursor."""
        return next(line for line in self.pane("entries") if line.startswith("▶"))

    @property
    def being_read(self):
        """The lines of the reader's page that have the cursor's bar, with their signs."""
        return " ".join(" ".join(line.partition("▌")[2] for line in self.pane("page")).split())

    @property
    def detail(self):
        return " ".join(" ".join(self.pane("detail")[1:-1]).split())

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await (self.loaded() if self.waits else self.pilot.pause())

    async def type(self, text):
        """`\\n` is Enter."""
        await self.press(*({"\n": "enter", " ": "space"}.get(key, key) for key in text))

    async def click(self, text, times=1):
        y, line = next((y, line) for y, line in enumerate(self.screen.split("\n")) if text in line)
        await self.pilot.click(offset=(line.index(text), y), times=times)
        await self.pilot.pause()

    async def until(self, condition):
        async with asyncio.timeout(60):
            while not condition():
                await self.pilot.pause(0.01)
        await self.pilot.pause()

    async def loaded(self):
        await self.until(lambda: not self.app.browser.load_status.is_loading and self.app.browser.is_up_to_date)


@asynccontextmanager
async def browsing(*sources, size=(120, 40), wait=True, **options):
    app = make_app(*sources, **options)
    try:
        async with app.run_test(size=size, notifications=True) as pilot:
            driver = Driver(pilot, wait)
            await (driver.loaded() if wait else pilot.pause())
            yield driver
    finally:
        app.browser.close()


def demo(**options):
    return browsing(DEMO_NOTES, **options)
