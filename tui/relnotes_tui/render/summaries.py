"""Text that stands where an entry or rows would: a node's summary, an empty list, the wait."""

from collections.abc import Iterable, Iterator

from relnotes.errors import UsageError
from relnotes.export.phrases import hidden_summary
from relnotes.loading.messages import Progress
from relnotes.search.query import asks_for, check
from relnotes.text.cleaning import one_line, plural
from relnotes.values import ALERTS, KINDS, STATUS_NAMES
from relnotes.views.standing import Standing
from relnotes.workspace.overview import Overview
from relnotes.workspace.tree import ALL, ATTENTION, ORPHANS, Node
from relnotes_tui.render import project_summary, short_list
from relnotes_tui.render.bars import noun_for_entries
from relnotes_tui.render.details import fact
from relnotes_tui.render.pieces import BLANK, Block, Paragraph, Piece
from relnotes_tui.render.signs import ALERT_LOOKS, kind_label
from relnotes_tui.settings.keymap import Keymap
from relnotes_tui.state.session import Session

_BAR_WIDTH = 16


def of_node(session: Session) -> list[Block]:
    overview, node = session.overview_with_chores, session.tree.node
    if node is ORPHANS:
        return [Paragraph([Piece("These marks are on notes that are not here. They are kept until you clear them.")])]
    is_whole_project = node.role in ("project", "gaps") or (node is ALL and not session.workspace.has_several)
    standing = session.standing if is_whole_project else None
    if standing and node.role == "gaps":
        title = Paragraph([Piece(f"Notes that may be missing from {standing.project.name}", "strong")])
        return [title, *project_summary.top(standing, session), *project_summary.origin(standing)]
    releases = f" in {plural(len(node.releases), 'release')}" if len(node.releases) > 1 else ""
    count = plural(len(overview.rows), noun_for_entries(session))
    title = Paragraph([Piece(node.label, "strong"), Piece(f"  {count}{releases}", "muted")])
    if not standing:
        checks = _checks(session, overview.standings.values()) if node.project is None else []
        return [title, *_advice_among_projects(session), *checks, BLANK, *_facts(overview, node), *_chart(overview)]
    top: list[Block] = [title, *project_summary.top(standing, session)]
    if not (session.layout.shows("entries") and session.grouping == "concern"):
        top += project_summary.first_to_read(standing, session)
    rest = [*_facts(overview, node), *_chart(overview), *project_summary.origin(standing)]
    return [*top, *_checks(session, [standing]), BLANK, *rest]


def _checks(session: Session, standings: Iterable[Standing]) -> list[Paragraph]:
    moving = [one for one in standings if one.target and one.size not in ("added", "removed")]
    return [BLANK, *short_list.checks(moving)] if moving and not session.load_status.is_loading else []


def _advice_among_projects(session: Session) -> Iterator[Paragraph]:
    key = session.keymap.label
    if session.workspace.is_bump and session.tree.node.project is None and session.overview.standings:
        advice = f"On a package, {key('enter')} lists its notes and {key('done')} marks all of it as done."
        yield Paragraph([Piece(advice, "muted")])


def while_settling(session: Session) -> list[Block]:
    """In place of the detail, until an entry is chosen."""
    progress, key = session.load_status.progress, session.keymap.label("down")
    advice = f"The list may still change. Wait for it, or press {key} to start with what is there."
    return [*waiting(progress)[1:], Paragraph([Piece(advice)])]


def waiting(progress: Progress | None) -> list[Paragraph]:
    return [BLANK, Paragraph([Piece(f"{one_line(progress.label)}…" if progress else "", "muted")])]


def empty_list(session: Session, keymap: Keymap, is_loading: bool) -> list[Paragraph]:
    query, standing = one_line(session.focus.query, 60), session.standing
    if session.is_empty_bump:
        return [BLANK, Paragraph([Piece(one_line(session.workspace.nothing_moves), "strong")])]
    if standing and standing.gaps and (session.tree.node.role == "gaps" or not standing.note_count):
        return [BLANK, *project_summary.gap_lines(standing)]
    if standing and standing.size in ("added", "removed"):
        return [BLANK, Paragraph([Piece(f"This package was {standing.size}, so there is no range to read.", "strong")])]
    if session.tree.node is ATTENTION and not query:
        return list(short_list.when_empty(session))
    headline = f"Nothing matches {query}" if query else "No notes here"
    steps = list(_advice(session, keymap))
    triaged, total = session.overview.progress
    if asks_for(session.focus.query, "status", "none", "open") and 0 < triaged == total:
        headline = "Nothing is left to triage"
        back, export = keymap.label("back"), keymap.label("export")
        steps = [(f"Press {back} to see the notes again, then {export} to export them.", "back")]
    advice = [Paragraph([Piece(text, "", action)], Piece("• ", "muted")) for text, action in steps]
    return [
        BLANK,
        Paragraph([Piece(headline + (" yet: still loading." if is_loading else "."), "strong")]),
        BLANK,
        *advice,
    ]


def _advice(session: Session, keymap: Keymap) -> Iterator[tuple[str, str | None]]:
    overview, query, key = session.overview, session.focus.query, keymap.label
    opening = session.opening
    try:
        check(query)
    except UsageError as error:
        yield str(error), None
    if asks_for(query, "is", "bookmarked"):
        yield (
            f"Press {key('bookmark')} on a note to bookmark it, and {key('bookmarks')} to leave this list.",
            "bookmarks",
        )
    if asks_for(query, "is", "mentioned") and not (opening.match or opening.watch or opening.diff):
        yield "Start with --match PATH to find the notes that mention your files.", None
    if session.tree.node is not ALL and (elsewhere := overview.count_in(None, ALL.scope)):
        way = f"press {key('attention')}" if session.tree.node is ATTENTION else "choose it in the tree"
        yield f"{ALL.label} has {elsewhere:,}; {way}.", None
    if hidden := hidden_summary(overview.hidden):
        yield f"Press {key('hidden')} to look at the hidden notes too ({hidden}).", "hidden"
    if any(one.upgrade for one in overview.listed):
        yield f"Press {key('range')} to change the range.", "range"
    if query:
        yield f"Try fewer or shorter words, or press {key('filter')} to pick a filter.", "filter"
        yield f"Press {key('back')} to clear the search.", "back"


def _facts(overview: Overview, node: Node) -> Iterator[Paragraph]:
    if dates := sorted(release.date for release in node.releases if release.date):
        yield fact("Date", Piece(" to ".join(dict.fromkeys((dates[0], dates[-1])))))
    if node.role == "release" and node.releases[0].since:
        yield fact("Since", Piece(node.releases[0].since))
    if node.role == "release" and node.releases[0].yanked:
        yield fact("Status", Piece("yanked", "error"))
    alerts = [
        Piece(f"{count:,} {ALERT_LOOKS[name].label}  ", ALERT_LOOKS[name].style)
        for name in ALERTS
        if (count := overview.count_having("is", name))
    ]
    marks = [
        Piece(f"{count:,} {words}  ", name)
        for name, words in STATUS_NAMES.items()
        if (count := overview.count_having("status", name))
    ]
    yield from (fact(name, *pieces) for name, pieces in (("Alerts", alerts), ("Marks", marks)) if pieces)


def _chart(overview: Overview) -> Iterator[Paragraph]:
    counts = {kind: count for kind in KINDS if (count := overview.count_having("kind", kind))}
    yield from [BLANK] * bool(counts)
    for kind, count in counts.items():
        bar = "■" * max(1, round(_BAR_WIDTH * count / max(counts.values())))
        yield Paragraph([Piece(f"{count:>7,} ", "muted"), Piece(bar, kind)], Piece(f"{kind_label(kind):<12}", kind))
