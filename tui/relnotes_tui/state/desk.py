"""What is open now, and the change to something else from the library."""

from collections.abc import Callable

from relnotes.errors import RelnotesError
from relnotes.loading.loader import Loader
from relnotes_tui.settings.keymap import Keymap
from relnotes_tui.settings.options import Options
from relnotes_tui.state import visits
from relnotes_tui.state.layout import Layout
from relnotes_tui.state.opened import Opened


class NotOpenedError(RelnotesError):
    """What was chosen could not be loaded. What was open before is open again."""


class Desk:
    def __init__(self, options: Options, loader: Loader | None, keymap: Keymap, wake: Callable[[], object]) -> None:
        """`wake` is called from any thread when `take_news` has something to take."""
        self.layout = Layout()
        self.opened = Opened(options, loader, self.layout, keymap, wake)
        self._before: Opened | None = None  # kept until its successor has loaded
        self._keymap = keymap
        self._wake = wake

    def listen(self) -> None:
        self.opened.load_status.wake_with(self._wake)
        self._wake()

    def take_news(self) -> str:
        """Returns what the user should be told."""
        try:
            notice = self.opened.take_news()
        except RelnotesError as error:
            if not self._before:
                raise
            self._go_back(self._before)
            raise NotOpenedError(str(error)) from None
        if self._before and not self.opened.load_status.is_loading:
            self._before.load_status.stop()
            self._before = None
        return notice

    def shows(self, options: Options) -> bool:
        """Whether these notes are open already, with the same marks."""
        return self.opened.session is not None and _identity(options) == _identity(self.opened.options)

    def open(self, options: Options) -> Opened:
        if self._before:
            self.opened.load_status.stop()
        else:
            self._before = self.opened
        self._show(Opened(options, Loader(options.opening), self.layout, self._keymap, self._wake))
        return self.opened

    def close(self) -> None:
        for opened in filter(None, (self._before, self.opened)):
            opened.load_status.stop()
        self.opened.remember()

    def _go_back(self, before: Opened) -> None:
        self.opened.load_status.stop()
        self._before = None
        self._show(before)

    def _show(self, opened: Opened) -> None:
        self.opened, layout = opened, self.layout
        layout.activate("entries")
        layout.is_zoomed, layout.is_reading, layout.early_query = False, False, ""
        layout.has_projects = bool(opened.session and opened.session.workspace.has_several)
        self.listen()


def _identity(options: Options) -> object:
    """Equal for options that show the same notes with the same marks."""
    team = options.team_folder and options.team_folder.resolve()
    return visits.subject_of(options.opening), options.opening.mark_set, team
