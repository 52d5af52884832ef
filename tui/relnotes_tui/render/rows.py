"""One line for an entry."""

import re
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from itertools import islice

from relnotes.catalog.catalog import ReleaseSpan
from relnotes.text.cleaning import one_line
from relnotes.values import ALERTS, UNRELEASED
from relnotes.workspace.overview import Overview
from relnotes.workspace.rows import NoteRow, OrphanRow, Row
from relnotes_tui.render.pieces import Piece, StyledLine, fitted, highlighted, matches_of, width_of
from relnotes_tui.render.signs import ALERT_LOOKS, BOOKMARK_SIGN, COMMENT_SIGN, MENTION_SIGN, STATUS_SIGNS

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
_END_OF_TITLE = re.compile(r"(?<=[\w)])\n(?!\s*•)")  # a line that ends with no punctuation, before no bullet
SIGNS_WIDTH = 6
_ROOMY = 70  # the least width for the longer labels


class EntryRows:
    def __init__(self, overview: Overview, rows: Sequence[Row]) -> None:
        self._overview = overview
        self._rows = rows

    def __call__(self, index: int, width: int) -> StyledLine:
        row = self._rows[index]
        selection, mark = row.selection, row.mark
        project = self._project_label(selection.project.name, width)
        if isinstance(row, OrphanRow):
            version = Piece(f"{row.orphan.version or 'No version':<10} ", "muted")
            return [*_signs(mark.status, mark.bookmarked, None, False), *project, version, Piece(row.orphan.text[:400])]
        position, note = row.position, row.note
        release = selection.catalog.release_at(position)
        head = [
            *signs_of(row),
            *project,
            *_labels(release.version, note.kind, self._version_width, width >= _ROOMY + width_of(project)),
        ]
        if mark.comments:
            head.append(Piece(f"{COMMENT_SIGN} ", "accent"))
        if selection.hidden_because(position):
            head.append(Piece("(hidden) ", "warning"))
        if release.package and len(selection.catalog.packages) > 1:
            head.append(Piece(f"{release.package} ", "muted"))
        text = around_first_match(note.text[:5000], selection.spellings, width - width_of(head))
        style = "muted" if mark.status in ("done", "skip") else ""
        return [*head, *highlighted(Piece(text, style), selection.spellings)]

    def _project_label(self, name: str, width: int) -> StyledLine:
        if not self._name_width:
            return []
        room = min(self._name_width, width // 6)
        return [*fitted([Piece(short_name(name, room), "primary")], room), Piece(" ")]

    @cached_property
    def _name_width(self) -> int:
        """Nothing, if the list is one project's."""
        names = [selection.project.name for selection in self._overview.listed]
        parts = [name.rpartition("/")[2] for name in names]
        return max(map(len, parts if len(set(parts)) == len(parts) else names)) if len(names) > 1 else 0

    @cached_property
    def _version_width(self) -> int:
        releases = (release for selection in self._overview.listed for release in selection.releases[:300])
        return _widest_version(tuple(islice(releases, 600)))


def short_name(name: str, room: int) -> str:
    """A project's name or, if that is too long, its last part."""
    return name if len(name) <= room else name.rpartition("/")[2]


def signs_of(row: NoteRow) -> StyledLine:
    mark, is_mentioned = row.mark, row.selection.viewer.matches_is(row.position, "mentioned")
    return _signs(mark.status, mark.bookmarked, _alert(row), is_mentioned)


def _alert(row: NoteRow) -> str | None:
    """The most pressing one."""
    matches_is, position = row.selection.viewer.matches_is, row.position
    return next(name for name in ALERTS if matches_is(position, name)) if matches_is(position, "alert") else None


@cache
def _signs(status: str | None, is_bookmarked: bool, alert: str | None, is_mentioned: bool) -> StyledLine:
    if not (status or is_bookmarked or alert or is_mentioned):
        return [Piece(" " * SIGNS_WIDTH)]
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
        version = short_version(version)
    return [*fitted([Piece(version, "muted")], version_width), Piece(f" {label:<{8 if is_roomy else 5}} ", kind)]


@lru_cache(maxsize=1)
def _widest_version(releases: tuple[ReleaseSpan, ...]) -> int:
    return max([6, *(len(short_version(release.version)) for release in releases if release.version != UNRELEASED)])


def short_version(version: str) -> str:
    return version.replace("-alpha.", "a").replace("-beta.", "b").replace("-rc.", "rc")


def around_first_match(text: str, spellings: tuple[str, ...], width: int) -> str:
    """The start of the text, unless that would cut off the reason why it matched."""
    text = _END_OF_TITLE.sub(" · ", text) if "\n" in text else text
    match = matches_of(spellings).search(text) if spellings else None
    if match and match.end() >= width and match.start() > width // 3:
        start = text.rfind(" ", 0, match.start() - width // 4) + 1
        if start:
            return "…" + one_line(text[start if match.end() - start < width else match.start() :], width + 2)
    return one_line(text, max(2, width + 2))
