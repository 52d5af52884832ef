"""Move the cursor and the focus."""

from relnotes_tui.screens.browser import Browser
from relnotes_tui.state.session import Session
from relnotes_tui.widgets.rows import Rows


def step(browser: Browser, session: Session, action: str) -> None:
    panes = browser.panes
    if panes.active is panes.tree:
        _choose_node(session, panes.tree.destination(action, session.tree.cursor))
    elif panes.active is panes.detail:
        panes.detail.scroll_to_line(panes.detail.destination(action, panes.detail.top))
    else:
        session.cursor = panes.entries.destination(action, session.cursor)


def left(browser: Browser, session: Session) -> None:
    tree = session.tree
    if browser.panes.active is not browser.panes.tree:
        to_pane(browser, -1)
    elif tree.twigs[tree.cursor].is_open:
        tree.set_open(False)
    else:
        _choose_node(session, tree.parent_index())


def right(browser: Browser, session: Session) -> None:
    tree = session.tree
    if browser.panes.active is browser.panes.tree and tree.node.has_children and not tree.twigs[tree.cursor].is_open:
        tree.set_open(True)
    else:
        enter(browser)


def enter(browser: Browser) -> None:
    if browser.panes.active is not browser.panes.detail:
        to_pane(browser, 1)


def to_pane(browser: Browser, direction: int) -> None:
    panes = browser.panes
    panes.activate(panes.order[(panes.order.index(panes.active) + direction) % len(panes.order)])


def zoom(browser: Browser) -> None:
    browser.panes.is_zoomed = not browser.panes.is_zoomed
    browser.panes.arrange()


def to_release(browser: Browser, session: Session, direction: int) -> None:
    """To the first row of the next release in the list or, if it has only one, of the next in the tree."""
    rows, row = session.selection.rows, session.row
    if isinstance(row, int) and session.tree.node.role not in ("release", "section"):
        start = session.cursor + 1 if direction > 0 else session.cursor - 1
        span = session.project.catalog.release_at(row if direction > 0 else rows[max(0, start)]).span
        indexes = range(start, len(rows) if direction > 0 else -1, direction)
        outside = next((index for index in indexes if rows[index] not in span), None)
        session.cursor = (outside or session.cursor) if direction > 0 else 0 if outside is None else outside + 1
    elif session.tree.node.releases:
        releases = session.selection.upgrade.releases if session.selection.upgrade else session.project.catalog.releases
        current = session.tree.node.releases[0]
        onward = releases[releases.index(current) :: direction][1:] if current in releases else []
        if release := next((release for release in onward if session.selection.has_in_range(release.span)), None):
            session.tree.rebuild(session.selection, ("release", release.package or "", release.version))
            session.follow_tree()


def to_untriaged(browser: Browser, session: Session, direction: int) -> None:
    rows = session.rows
    indexes = ((session.cursor + direction * offset) % len(rows) for offset in range(1, len(rows) + 1))
    index = next((index for index in indexes if not session.mark_of(rows[index]).status), None)
    if index is None:
        browser.panes.notice = "Every entry in this view is triaged."
    else:
        session.cursor = index


def pick(browser: Browser, click: Rows.Picked) -> None:
    """A click chooses a row. On a node's arrow, or twice, it also opens or closes the node."""
    session, panes = browser.session, browser.panes
    panes.activate(click.pane)
    if session and click.pane is panes.entries:
        session.cursor = min(click.index, max(0, len(session.rows) - 1))
    elif session and click.index < len(session.tree.twigs):
        _choose_node(session, click.index)
        twig = session.tree.twigs[click.index]
        if click.column <= twig.depth + 2 or click.twice:
            session.tree.set_open(not twig.is_open)


def _choose_node(session: Session, index: int) -> None:
    if index != session.tree.cursor:
        session.tree.cursor = index
        session.follow_tree()
