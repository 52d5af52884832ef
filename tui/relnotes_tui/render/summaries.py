"""Text that stands where an entry or rows would: a node's summary, an empty list, the wait."""

from collections.abc import Iterator

from relnotes.errors import UsageError
from relnotes.export.phrases import hidden_summary
from relnotes.loading.messages import Progress
from relnotes.search.query import Term, check, parse
from relnotes.text.cleaning import one_line, plural
from relnotes.values import ALERTS, KINDS, STATUS_NAMES
from relnotes.views.selection import Selection
from relnotes.workspace.tree import ALL, ORPHANS, Node
from relnotes_tui.render.details import fact
from relnotes_tui.render.pieces import BLANK, Paragraph, Piece
from relnotes_tui.render.signs import ALERT_LOOKS
from relnotes_tui.settings.keymap import Keymap
from relnotes_tui.state.session import Session

_BAR_WIDTH = 16


def of_node(selection: Selection, node: Node) -> list[Paragraph]:
    if node is ORPHANS:
        return [Paragraph([Piece("These marks are on notes that are not here. They are kept until you clear them.")])]
    total = len(selection.rows)
    releases = f" in {plural(len(node.releases), 'release')}" if len(node.releases) > 1 else ""
    title = [Piece(node.label, "strong"), Piece(f"  {plural(total, 'note')}{releases}", "muted")]
    return [Paragraph(title), *_facts(selection, node), BLANK, *_chart(selection)]


def waiting(progress: Progress | None) -> list[Paragraph]:
    return [BLANK, Paragraph([Piece(f"{one_line(progress.label)}…" if progress else "", "muted")])]


def empty_list(session: Session, keymap: Keymap, is_loading: bool) -> list[Paragraph]:
    query = one_line(session.state.query, 60)
    headline = f"Nothing matches {query}" if query else "No notes here"
    steps = list(_advice(session, keymap))
    triaged, total = session.selection.progress
    if _asks_for(parse(session.state.query), "status", "none") and 0 < triaged == total:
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


def _asks_for(terms: list[Term], field: str, value: str) -> bool:
    return any(term.field == field and value in term.values and not term.negated for term in terms)


def _advice(session: Session, keymap: Keymap) -> Iterator[tuple[str, str | None]]:
    selection, query, key = session.selection, session.state.query, keymap.label
    terms = parse(query)
    try:
        check(query)
    except UsageError as error:
        yield str(error), None
    if _asks_for(terms, "is", "bookmarked"):
        yield (
            f"Press {key('bookmark')} on a note to bookmark it, and {key('bookmarks')} to leave this list.",
            "bookmarks",
        )
    if _asks_for(terms, "is", "mentioned") and not session.options.match:
        yield "Start with --match PATH to find the notes that mention your files.", None
    if session.tree.node is not ALL and (elsewhere := selection.count_in(ALL.scope)):
        yield f"{ALL.label} has {elsewhere:,}; choose it in the tree.", None
    if selection.upgrade and not session.state.show_hidden and (hidden := hidden_summary(selection.upgrade)):
        yield f"Press {key('hidden')} to look at the hidden notes too ({hidden}).", "hidden"
    if selection.upgrade:
        yield f"Press {key('range')} to change the range.", "range"
    if query:
        yield f"Try fewer or shorter words, or press {key('filter')} to pick a filter.", "filter"
        yield f"Press {key('back')} to clear the search.", "back"


def _facts(selection: Selection, node: Node) -> Iterator[Paragraph]:
    if dates := sorted(release.date for release in node.releases if release.date):
        yield fact("Date", Piece(" to ".join(dict.fromkeys((dates[0], dates[-1])))))
    if node.role == "release" and node.releases[0].since:
        yield fact("Since", Piece(node.releases[0].since))
    if node.role == "release" and node.releases[0].yanked:
        yield fact("Status", Piece("yanked", "error"))
    alerts = [
        Piece(f"{count:,} {name}  ", ALERT_LOOKS[name].style)
        for name in ALERTS
        if (count := selection.count_having("is", name))
    ]
    marks = [
        Piece(f"{count:,} {words}  ", name)
        for name, words in STATUS_NAMES.items()
        if (count := selection.count_having("status", name))
    ]
    yield from (fact(name, *pieces) for name, pieces in (("Alerts", alerts), ("Marks", marks)) if pieces)


def _chart(selection: Selection) -> Iterator[Paragraph]:
    counts = {kind: count for kind in KINDS if (count := selection.count_having("kind", kind))}
    for kind, count in counts.items():
        bar = "■" * max(1, round(_BAR_WIDTH * count / max(counts.values())))
        yield Paragraph([Piece(f"{count:>7,} ", "muted"), Piece(bar, kind)], Piece(f"{kind:<11}", kind))
