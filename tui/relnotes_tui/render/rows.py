"""One line for an entry, and one for a node of the tree."""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache

from relnotes.catalog.catalog import ReleaseSpan
from relnotes.marks.store import Orphan
from relnotes.text.cleaning import one_line
from relnotes.values import ALERTS, UNRELEASED
from relnotes.views.selection import Selection
from relnotes.workspace.tree import ATTENTION, ORPHANS
from relnotes_tui.render.pieces import Line, Piece, fitted, highlighted, matches_of, width_of
from relnotes_tui.state.tree import TreeRow

STATUS_SIGNS = {"todo": "○", "done": "✓", "skip": "–"}
BOOKMARK_SIGN, ALERT_SIGN, MENTION_SIGN, COMMENT_SIGN = "★", "!", "◆", "¶"
ALERT_SIGNS = {name: ALERT_SIGN + name[0].upper() for name in ALERTS}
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
_ROOMY = 70


class EntryRows:
    def __init__(self, selection: Selection, rows: Sequence[int | Orphan]) -> None:
        self._selection = selection
        self._rows = rows

    def __call__(self, index: int, width: int) -> Line:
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
    def __init__(self, selection: Selection, twigs: list[TreeRow]) -> None:
        self._selection = selection
        self._twigs = twigs

    def __call__(self, index: int, width: int) -> Line:
        node, depth, is_open = self._twigs[index]
        count = len(self._selection.viewer.marks.orphans) if node is ORPHANS else self._selection.count_in(node.scope)
        release = node.releases[0] if node.role == "release" else None
        sign = ("▾ " if is_open else "▸ ") if node.has_children else " " if node.role == "fixed" else "  "
        style = "muted" if not count else "warning" if node in (ATTENTION, ORPHANS) else ""
        left = [Piece(" " * depth + sign, "muted"), Piece(node.label, style)]
        if node is ORPHANS and not any(orphan.expected for orphan in self._selection.viewer.marks.orphans):
            left[1] = Piece("Other marks", "muted")  # on notes in files that are not open
        right = [Piece(f"{count:,}".rjust(4), "muted")]
        room = width - width_of(left) - width_of(right) - 1
        if room < 0 and release:
            left[1] = Piece(_short_version(node.label), style)
        elif room < -1 and node is ATTENTION:
            left[1] = Piece("Attention", style)
        elif room < -1 and node is ORPHANS:
            left[1] = Piece("Orphans", left[1].style)
        remarks = (
            ["yanked"]
            if release and release.yanked
            else [release.date, release.date[:7]]
            if release and release.date
            else []
        )
        if remark := next((remark for remark in remarks if len(remark) <= room), None):
            right.insert(0, Piece(remark, "error" if remark == "yanked" else "muted"))
        return [*fitted(left, width - width_of(right)), *right]


@cache
def _signs(status: str | None, is_bookmarked: bool, alert: str | None, is_mentioned: bool) -> Line:
    if not (status or is_bookmarked or alert or is_mentioned):
        return [Piece(" " * 6)]
    return [
        Piece(STATUS_SIGNS.get(status or "", " "), f"{status} strong"),
        Piece(BOOKMARK_SIGN if is_bookmarked else " ", "warning"),
        Piece(ALERT_SIGNS.get(alert or "", "  "), f"{alert} strong"),
        Piece(f"{MENTION_SIGN if is_mentioned else ' '} ", "accent"),
    ]


@lru_cache(maxsize=256)
def _labels(version: str, kind: str, version_width: int, is_roomy: bool) -> Line:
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
