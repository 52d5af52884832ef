"""The list: one line for an entry, under the heading of its release or its concern."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from relnotes.text.cleaning import one_line
from relnotes.values import version_label
from relnotes.workspace.overview import Overview
from relnotes.workspace.rows import NoteRow, OrphanRow, Row
from relnotes_tui.render.pieces import Piece, StyledLine, fitted, highlighted, matches_of, width_of
from relnotes_tui.render.signs import (
    ALERT_LOOKS,
    BOOKMARK_SIGN,
    COMMENT_SIGN,
    CONCERN_STYLES,
    CONCERN_TITLES,
    STATUS_SIGNS,
    kind_label,
)

Grouping = Literal["release", "concern"] | None

FINISHED = ("done", "skip")
LABEL_WIDTH = 10
# Where the lines of a text join in a row: after a title, which ends with no punctuation, and before an item.
_JOINT = re.compile(r"(?<=[\w)])\n\s*(?:[•⁻] )?|\n\s*[•⁻] ")
_QUOTE_BARS = re.compile(r"^ *(?:│ ?)+", re.MULTILINE)
_ROOMY = 120  # the least width for both a project's name and a version
_SHORT_LIST = 100  # up to here, the column of names is as wide as these rows need


class EntryRows:
    def __init__(self, overview: Overview, rows: Sequence[Row], grouping: Grouping) -> None:
        self._overview = overview
        self._rows = rows
        self._grouping = grouping

    def __call__(self, index: int, width: int) -> StyledLine:
        row = self._rows[index]
        selection, mark = row.selection, row.mark
        project = self._project_label(selection.project.name, width)
        if isinstance(row, OrphanRow):
            version = Piece(f"{version_label(row.orphan.version or None):<10} ", "muted")
            return [status_sign(mark.status), *project, version, *_signs(row), Piece(row.orphan.text[:400])]
        release = selection.catalog.release_at(row.position)
        head = [status_sign(mark.status), label_of(row), *project, *_signs(row)]
        if selection.hidden_because(row.position):
            head.append(Piece("(hidden) ", "warning"))
        if release.package and self._grouping != "release" and len(selection.catalog.packages) > 1:
            head.append(Piece(f"{release.package} ", "muted"))
        tail = []
        if self._grouping != "concern" and selection.viewer.matches_is(row.position, "used"):
            tail.append(Piece(" in your files", "error"))
        if self._grouping != "release" and release.version and (width >= _ROOMY or not project):
            tail.append(Piece(f" {one_line(version_label(release.version), width // 4)}", "muted"))
        room = width - width_of(tail)
        text = around_first_match(row.note.text[:5000], selection.spellings, room - width_of(head))
        style = "muted" if mark.status in FINISHED else ""
        return [*fitted([*head, *highlighted(Piece(text, style), selection.spellings)], room), *tail]

    def heading(self, index: int, width: int) -> StyledLine:
        row = self._rows[index]
        if not (self._grouping and isinstance(row, NoteRow)):
            return []
        if self._grouping == "concern":
            concern = row.selection.viewer.verdict(row.position).concern
            return [Piece(CONCERN_TITLES[concern], f"{CONCERN_STYLES[concern]} strong")]
        catalog = row.selection.catalog
        release = catalog.release_at(row.position)
        whose = [Piece(f"{row.selection.project.name} ", "primary")] * (len(self._overview.listed) > 1)
        if release is catalog.findings:
            return [*whose, Piece("Findings", "primary strong")]
        remarks = [
            Piece(f"  {release.date}" * bool(release.date), "muted"),
            Piece("  yanked" * release.yanked, "error"),
        ]
        return [*whose, Piece(release.label, "primary strong"), *remarks]

    def _project_label(self, name: str, width: int) -> StyledLine:
        if self._grouping == "release" or len(self._overview.listed) < 2:
            return []
        room = min(self._name_width, max(width // 6, min(12, width // 5)))
        return [*fitted([Piece(short_name(self._names[name], room), "primary")], room), Piece(" ")]

    @cached_property
    def _names(self) -> dict[str, str]:
        """The last part of each project's name, where that tells it from the others."""
        parts = {one.project.name: last_part(one.project.name) for one in self._overview.listed}
        counts = Counter(parts.values())
        return {name: part if counts[part] == 1 and name[0] != "@" else name for name, part in parts.items()}

    @cached_property
    def _name_width(self) -> int:
        names = {row.selection.project.name for row in self._rows} if len(self._rows) <= _SHORT_LIST else self._names
        return max(len(self._names[name]) for name in names)


def last_part(name: str) -> str:
    """Of `a/b/c` it is `c`, and of `a/b/v2` it is `b/v2`."""
    parts = name.split("/")
    return "/".join(parts[-2:] if re.fullmatch(r"v\d+", parts[-1]) else parts[-1:])


def short_name(name: str, room: int) -> str:
    """A project's name or, if that is too long, its last part."""
    return name if len(name) <= room else last_part(name)


def status_sign(status: str | None) -> Piece:
    return Piece(f"{STATUS_SIGNS[status]} ", f"{status} strong") if status else Piece("  ")


def label_of(row: NoteRow) -> Piece:
    """The most pressing alert, or else the kind. A use that the new source no longer allows is breaking."""
    note = row.note
    if alert := row.selection.viewer.alert(row.position):
        look = ALERT_LOOKS["action" if note.origin == "api" and alert != "deprecation" else alert]
        label = "manifest" if note.origin == "manifest" else look.label
        style = "error strong" if look.style == "error" else look.style
    else:
        label, style = kind_label(note.kind), note.kind
    return Piece(f"{label:<{LABEL_WIDTH}} ", "muted" if row.mark.status in FINISHED else style)


def _signs(row: Row) -> StyledLine:
    bookmark, comment = Piece(f"{BOOKMARK_SIGN} ", "warning"), Piece(f"{COMMENT_SIGN} ", "accent")
    return [bookmark] * row.mark.bookmarked + [comment] * bool(row.mark.comments)


def short_version(version: str) -> str:
    return version.replace("-alpha.", "a").replace("-beta.", "b").replace("-rc.", "rc")


def around_first_match(text: str, spellings: tuple[str, ...], width: int) -> str:
    """The start of the text, unless that would cut off the reason why it matched."""
    text = _JOINT.sub(" · ", _QUOTE_BARS.sub("", text).strip()) if "\n" in text or "│" in text else text
    match = matches_of(spellings).search(text) if spellings else None
    if match and match.end() >= width and match.start() > width // 3:
        start = text.rfind(" ", 0, match.start() - width // 4) + 1
        if start:
            return "…" + one_line(text[start if match.end() - start < width else match.start() :], width + 2)
    return one_line(text, max(2, width + 2))
