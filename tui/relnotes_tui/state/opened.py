"""One thing that the user has opened: its loader and, once the first notes have arrived, its session."""

from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from relnotes.errors import RelnotesError, UsageError
from relnotes.export.phrases import range_name
from relnotes.loading.loader import Loader
from relnotes.loading.messages import Arrived, Matched
from relnotes.loading.opening import Opening
from relnotes.text.cleaning import plural
from relnotes.workspace.tree import ATTENTION
from relnotes_tui.settings.keymap import Keymap
from relnotes_tui.settings.options import DEMO_BUMP, DEMOS, Options
from relnotes_tui.state import last_visit, visits
from relnotes_tui.state.checkout import Checkout, read_checkout_later
from relnotes_tui.state.layout import Layout
from relnotes_tui.state.load_status import LoadStatus
from relnotes_tui.state.session import Session

if TYPE_CHECKING:  # imported on use, since the first frame needs no library
    from relnotes_tui.state.landing import Landing


class Opened:
    def __init__(
        self, options: Options, loader: Loader | None, layout: Layout, keymap: Keymap, wake: Callable[[], object]
    ) -> None:
        self.options = options
        self.load_status = LoadStatus(loader)
        self.session: Session | None = None
        self.landing: Landing | None = None  # where to go once it has loaded, unless the user moves first
        self.problem = ""  # why loading more has failed
        self._layout = layout
        self._keymap = keymap
        self._wake = wake
        self._checkout: Checkout | None = None
        self._has_asked_for_checkout = False

    def take_news(self) -> str:
        """Returns what the user should be told. Raises the loader's error, unless whole notes are on screen."""
        news: list[Arrived | Matched] = []
        try:
            try:
                news.extend(self.load_status.news())
            finally:
                notice = self._adopt(news)
        except RelnotesError as error:
            if not (self.session and self.session.workspace.is_complete) or isinstance(error, UsageError):
                raise
            self.session.end_reload(has_failed=True)
            self.problem = str(error)
            return ""
        if not self.session:
            return notice
        self.session.checkout = self._checkout
        return self._end_reload(self.session) or self._land(self.session) or notice

    def look_at_checkout(self) -> None:
        """Find out, once, whether the checkout has something to offer beside what is open."""
        if self._has_asked_for_checkout or self.load_status.is_loading or not (session := self.session):
            return
        self._has_asked_for_checkout = True
        identities = [] if session.workspace.is_bump else [project.identity for project in session.workspace.projects]
        packages = [(one.ecosystem, one.name) for one in identities if one.ecosystem]

        def take(checkout: Checkout | None) -> None:
            self._checkout = checkout
            self._wake()

        if packages or self.options.is_bare or session.is_empty_bump:
            read_checkout_later(packages, take)

    def load_again(self, opening: Opening) -> None:
        self.options = self.options._replace(opening=opening)
        self.load_status.switch_to(Loader(opening))

    def stay(self) -> None:
        """The user has acted, so notes that arrive later must not move the cursor."""
        self.landing = None
        if self.session:
            self.session.wanted = None

    @property
    def has_unfinished_skips(self) -> bool:
        return bool(self.session and self.load_status.is_loading and self.session.workspace.has_unfinished_skips)

    def finish_skips(self) -> None:
        """Wait for the checks, since "does not apply" covers the places that they find."""
        self.load_status.wake_with(lambda: None)
        while self.has_unfinished_skips:
            self.load_status.wait()
            self.take_news()

    def remember(self) -> None:
        if session := self.session:
            details = session.view_to_return_to.stored_form | {"date": date.today().isoformat()}
            summary = {"projects": _summaries(session)} if session.workspace.is_complete else {}
            visits.remember(self.options, details | summary)

    def _adopt(self, news: list[Arrived | Matched]) -> str:
        if news and self.session:
            self.session.adopt(news)
            return _news_of_checks(self.session) if any(isinstance(one, Matched) for one in news) else ""
        if news:
            view = last_visit.first_view(self.options, self._layout.early_query)
            self.session = Session(self.options, news, view, self._layout, self.load_status, self._keymap)
            return self.options.notice
        return ""

    def _end_reload(self, session: Session) -> str:
        if self.load_status.is_loading or not session.end_reload(has_failed=False):
            return ""
        self.problem = ""
        if not session.was_reload_asked:
            return ""
        return "Reloaded. Piped input stays as it was." if session.opening.piped else "Reloaded."

    def _land(self, session: Session) -> str:
        """On the chosen note as soon as it has arrived. Anything less sure waits until all has loaded."""
        if not (landing := self.landing):
            return ""
        from relnotes_tui.state.landing import is_open, land

        if self.load_status.is_loading and not is_open(session, landing):
            return ""
        self.stay()
        return land(session, landing)


def _news_of_checks(session: Session) -> str:
    """For a user who has moved on, and may not see the top of the short list."""
    if session.wanted or session.tree.node is not ATTENTION or not session.cursor.index:
        return ""
    if not (used := session.overview.count_having("is", "used")):
        return "Checking is done."
    return f"Checking is done: {used:,} at the top touch{'es' * (used == 1)} your files."


def _summaries(session: Session) -> list[dict[str, object]]:
    """What the library shows of each project without opening it. A diff counts as one."""
    standings = session.overview_within_ranges.standings.values()
    if session.workspace.is_bump and (subject := visits.subject_of(session.opening)):
        diff = subject.diff
        since = f" since {diff.revision}" if diff and not diff.is_outdated else ""
        return [
            {
                "name": Path(diff.paths[0]).name + " (outdated)" * diff.is_outdated if diff else DEMOS[DEMO_BUMP],
                "sources": [source for one in standings for source in one.project.identity.sources],
                "range": plural(len(standings), "package") + since,
                "triaged": sum(one.triaged_count for one in standings),
                "total": sum(one.note_count for one in standings),
                "gaps": sum(len(one.open_gaps) for one in standings),
            }
        ]
    return [
        {
            "name": one.project.name,
            "sources": one.project.identity.sources,
            "range": range_name(one),
            "triaged": one.triaged_count,
            "total": one.note_count,
            "gaps": len(one.open_gaps),
        }
        for one in standings
    ]
