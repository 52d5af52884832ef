"""Start the browser. The loader starts first, and works while Textual is being imported."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from relnotes.errors import DamagedCacheError
from relnotes.loading.loader import Loader
from relnotes_tui.settings.options import Options
from relnotes_tui.state.visits import with_last_match

if TYPE_CHECKING:
    from relnotes_tui.state.opened import Opened

_SECONDS_TO_LEAVE = 5


def browse(options: Options) -> int:
    """Returns the exit status."""
    gc.disable()  # until the first frame: starting makes many objects and no garbage
    _reconnect_keyboard()
    options = with_last_match(options)
    try:
        return _run(options)
    except DamagedCacheError:  # it has been removed, so this time the sources are read
        return _run(options)


def _run(options: Options) -> int:
    loader = None if options.opening.is_empty else Loader(options.opening)
    from relnotes.ranges.bounds import check_bounds
    from relnotes_tui.app import RelnotesApp

    gc.freeze()
    gc.set_threshold(2_000, 100)  # small young collections and rare old ones, so that none shows as a slow key
    check_bounds(options.opening.starts, options.opening.targets)
    if options.opening.match:
        from relnotes.evidence.mentions.matching import check_paths

        check_paths(options.opening.match)
    app = RelnotesApp(options, loader)
    _leave_on_signals(app.exit, app.browser.close)
    try:
        error = app.run(mouse=options.has_mouse)
        if app.browser.was_quit:
            _finish_skips(app.browser.desk.opened)
    finally:
        app.browser.close()
    if error:
        raise error
    return app.return_code or 0


def _finish_skips(opened: "Opened") -> None:
    if opened.has_unfinished_skips:
        print("Finishing the checks that your marks rest on. Ctrl+C leaves those marks open.", file=sys.stderr)
        with suppress(KeyboardInterrupt):
            opened.finish_skips()


def _leave_on_signals(leave: Callable[[], None], close: Callable[[], None]) -> None:
    """Give the terminal back first. If it is gone, Textual may wait on it for ever, so an alarm ends the wait."""
    import asyncio

    def give_up(*_: object) -> None:
        close()
        os._exit(1)

    def ask_to_leave(*_: object) -> None:
        signal.signal(signal.SIGALRM, give_up)
        signal.alarm(_SECONDS_TO_LEAVE)
        with suppress(RuntimeError):  # the app has not begun, or is over
            asyncio.get_running_loop().call_soon_threadsafe(leave)

    if sys.platform != "win32":
        signal.signal(signal.SIGTERM, ask_to_leave)
        signal.signal(signal.SIGHUP, ask_to_leave)


def _reconnect_keyboard() -> None:
    """After piped input, keys stay dead until the terminal is back on descriptor 0."""
    if not os.isatty(0):
        with suppress(OSError):
            keyboard = os.open("CONIN$" if sys.platform == "win32" else os.ttyname(1), os.O_RDWR)
            os.dup2(keyboard, 0)
