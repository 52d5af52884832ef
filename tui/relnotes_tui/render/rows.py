"""One line for an entry, and one for a node of the tree."""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache

from relnotes.catalog.catalog import ReleaseSpan
from relnotes.marks.store import Orphan
from relnotes.text.cleaning import one_line
from relnotes.values import ALERTS, UNRELEASED
from relnotes.views.selection import Selection
from relnotes.workspace.tree import ATTENTION, ORPHANS, Node
from relnotes_tui.render.pieces import Piece, StyledLine, fitted, highlighted, matches_of, width_of
from relnotes_tui.render.signs import ALERT_LOOKS, BOOKMARK_SIGN, COMMENT_SIGN, MENTION_SIGN, STATUS_SIGNS
from relnotes_tui.state.tree import TreeRow

_KIND_LABELS = {
    "breaking": "break",
    "security": "secur",
    "removal": "remov",
    "deprecation": "depr",
    "known-issue": "known",
    "feature": "feat",
    "change": "chg",
    "performance": "perf",
    "dependency": "deps",
}
_ROOMY_KIND_LABELS = {"deprecation": "deprec.", "known-issue": "known", "performance": "perf", "dependency": "deps"}
_ROOMY = 70  # the least width for the longer labels
_SHORT_LABELS = {ATTENTION.path: "Attention", ORPHANS.path: "Orphans"}


class EntryRows:
    def __init__(self, selection: Selection, rows: Sequence[int | Orphan]) -> None:
        self._selection = selection
        self._rows = rows

    def __call__(self, index: int, width: int) -> StyledLine:
        row, selection = self._rows[index], self._selection
        if isinstance(row, Orphan):
            return [
                *_signs(row.mark.status, row.mark.bookmarked, None, False),
                Piece(f"{row.version or 'No version':<10} ", "muted"),
                Piece(row.text[:400]),
            ]
        note, release, mark = selection.catalog.note(row), selection.catalog.release_at(row), selection.viewer.mark(row)
        head = [
            *_signs(mark.status, mark.bookmarked, self._alert(row), selection.viewer.matches_is(row, "mentioned")),
            *_labels(release.version, note.kind, self._version_width, width >= _ROOMY),
        ]
        if mark.comments:
            head.append(Piece(f"{COMMENT_SIGN} ", "accent"))
        if selection.hidden_because(row):
            head.append(Piece("(hidden) ", "warning"))
        if release.package and self._has_packages:
            head.append(Piece(f"{release.package} ", "muted"))
        text = _around_first_match(note.text[:5000], selection.spellings, width - width_of(head))
        style = "muted" if mark.status in ("done", "skip") else ""
        return [*head, *highlighted(Piece(text, style), selection.spellings)]

    def _alert(self, row: int) -> str | None:
        """The most pressing one."""
        matches_is = self._selection.viewer.matches_is
        return next(name for name in ALERTS if matches_is(row, name)) if matches_is(row, "alert") else None

    @cached_property
    def _version_width(self) -> int:
        upgrade = self._selection.upgrade
        releases = upgrade.releases if upgrade else self._selection.catalog.releases
        return _widest_version(tuple(releases[:300]))

    @cached_property
    def _has_packages(self) -> bool:
        return len({release.package for release in self._selection.catalog.releases if release.version}) > 1


class TreeRows:
    def __init__(self, selection: Selection, rows: list[TreeRow]) -> None:
        self._selection = selection
        self._rows = rows

    def __call__(self, index: int, width: int) -> StyledLine:
        row = self._rows[index]
        node, orphans = row.node, self._selection.viewer.marks.orphans
        count = len(orphans) if node is ORPHANS else self._selection.count_in(node.scope)
        label = Piece(node.label, _node_style(node, count))
        if node is ORPHANS and not any(orphan.expected for orphan in orphans):
            label = Piece("Other marks", "muted")  # on notes in files that are not open
        arrow, number = Piece(" " * row.depth + _arrow(row), "muted"), Piece(f"{count:,}".rjust(4), "muted")
        room = width - width_of([arrow, label, number]) - 1
        label = label._replace(text=_label_for_room(node, label.text, room))
        right = [*_remark(node, room), number]
        return [*fitted([arrow, label], width - width_of(right)), *right]


def _arrow(row: TreeRow) -> str:
    if row.node.has_children:
        return "▾ " if row.is_open else "▸ "
    return " " if row.node.role == "fixed" else "  "


def _node_style(node: Node, count: int) -> str:
    if not count:
        return "muted"
    return "warning" if node in (ATTENTION, ORPHANS) else ""


def _label_for_room(node: Node, label: str, room: int) -> str:
    """A shorter label if `room`, the cells to spare, is negative. Words may touch the count, but a version may not."""
    if node.role == "release":
        return _short_version(label) if room < 0 else label
    return _SHORT_LABELS.get(node.path, label) if room < -1 else label


def _remark(node: Node, room: int) -> StyledLine:
    """What fits beside a release: "yanked", or else its date or its month."""
    if node.role != "release":
        return []
    release = node.releases[0]
    date = release.date or ""
    remarks = [Piece("yanked", "error")] if release.yanked else [Piece(date, "muted"), Piece(date[:7], "muted")]
    return [remark for remark in remarks if 0 < len(remark.text) <= room][:1]


@cache
def _signs(status: str | None, is_bookmarked: bool, alert: str | None, is_mentioned: bool) -> StyledLine:
    if not (status or is_bookmarked or alert or is_mentioned):
        return [Piece(" " * 6)]
    return [
        Piece(STATUS_SIGNS.get(status or "", " "), f"{status} strong"),
        Piece(BOOKMARK_SIGN if is_bookmarked else " ", "warning"),
        Piece(ALERT_LOOKS[alert].sign, f"{ALERT_LOOKS[alert].style} strong") if alert else Piece("  ", "strong"),
        Piece(f"{MENTION_SIGN if is_mentioned else ' '} ", "accent"),
    ]


@lru_cache(maxsize=256)
def _labels(version: str, kind: str, version_width: int, is_roomy: bool) -> StyledLine:
    label = (_ROOMY_KIND_LABELS if is_roomy else _KIND_LABELS).get(kind, kind)
    version = "unrel." if version == UNRELEASED else version or "–"
    version_width = min(version_width, 14 if is_roomy else 10)
    if len(version) > version_width:
        version = _short_version(version)
    return [*fitted([Piece(version, "muted")], version_width), Piece(f" {label:<{8 if is_roomy else 5}} ", kind)]


@lru_cache(maxsize=1)
def _widest_version(releases: tuple[ReleaseSpan, ...]) -> int:
    return max([6, *(len(_short_version(release.version)) for release in releases if release.version != UNRELEASED)])


def _short_version(version: str) -> str:
    return version.replace("-alpha.", "a").replace("-beta.", "b").replace("-rc.", "rc")


def _around_first_match(text: str, spellings: tuple[str, ...], width: int) -> str:
    """The start of the text, unless that would cut off the reason why it matched."""
    match = matches_of(spellings).search(text) if spellings else None
    if match and match.end() >= width and match.start() > width // 3:
        start = text.rfind(" ", 0, match.start() - width // 4) + 1
        if start:
            return "…" + one_line(text[start if match.end() - start < width else match.start() :], width + 2)
    return one_line(text, max(2, width + 2))
