"""The library's rows, and the description of the one at the cursor."""

from functools import cached_property
from pathlib import Path

from relnotes.text.cleaning import one_line
from relnotes.values import version_label
from relnotes_tui.render.bars import meter
from relnotes_tui.render.details import fact
from relnotes_tui.render.pieces import Paragraph, Piece, StyledLine, fitted, highlighted, width_of
from relnotes_tui.render.rows import around_first_match, short_name, short_version
from relnotes_tui.render.signs import BOOKMARK_SIGN, COMMENT_SIGN, GAP_SIGN, STATUS_SIGNS
from relnotes_tui.settings.options import DEMOS
from relnotes_tui.state.library import Kept, KnownProject
from relnotes_tui.state.library_search import CheckoutReview, LibraryHeading, Line, NewSource
from relnotes_tui.state.memory import strings

PLACEHOLDER = "Search, or type a path, an address or a package's name"
_ROOMY = 100  # the least width for a project's meter and date


class LibraryRows:
    def __init__(self, lines: list[Line], typed: str) -> None:
        self._lines = lines
        self._words = tuple(typed.split())

    def __call__(self, index: int, width: int) -> StyledLine:
        line = self._lines[index]
        if isinstance(line, LibraryHeading):
            count = "" if line.size is None else f"  {line.size:,}"
            return [Piece(line.title, "primary strong"), Piece(count, "muted")]
        if isinstance(line, CheckoutReview):
            return [Piece(f"   {line.name:<26}", "strong"), Piece(f"  {one_line(line.flag)}", "muted")]
        if isinstance(line, NewSource):
            name = DEMOS.get(line.source) or one_line(line.source)
            return [Piece(f"   {name}", "strong"), Piece(f"  {line.meaning}", "muted")]
        return self._note(line, width) if isinstance(line, Kept) else self._project(line, width)

    def _project(self, project: KnownProject, width: int) -> StyledLine:
        trouble = "piped" if not project.places else "gone" if project.missing else ""
        name = self._column(project.name, min(self._widths["project"], width // 3), "muted" if trouble else "strong")
        span = self._column(project.range, min(self._widths["range"], width // 3), "accent")
        line = [Piece(f"{GAP_SIGN if project.gaps else ' '}  ", "error strong"), *name, *span]
        if project.progress:
            bar = meter(project.progress[0] / max(1, project.progress[1]), "success") if width >= _ROOMY else []
            line += [Piece(f"{_fraction(project):>{self._widths['progress']}} ", "muted"), *bar, Piece("  ")]
        if trouble:
            return [*line, Piece(trouble, "warning")]
        when = f"{one_line(project.visit.text('date')):<10}  " * (width >= _ROOMY)
        place, room = _place(project.places[0]), width - width_of(line) - len(when)
        return [*line, Piece(when + (place if len(place) <= room else "…" + place[1 - max(2, room) :]), "muted")]

    def _note(self, kept: Kept, width: int) -> StyledLine:
        note, room = kept.note, min(self._widths["owner"], width // 5)
        head = [
            Piece(STATUS_SIGNS.get(note.status or "", " "), f"{note.status} strong"),
            Piece(f"{BOOKMARK_SIGN if note.bookmarked else ' '} ", "warning"),
            *self._column(short_name(kept.project.name, room), room, "primary"),
            *self._column(short_version(note.version or "–"), min(self._widths["version"], 12), "muted"),
            Piece(f"{COMMENT_SIGN} " * bool(note.comment), "accent"),
        ]
        text = around_first_match(_text(kept), self._words, width - width_of(head))
        return [*head, *highlighted(Piece(text), self._words)]

    def _column(self, text: str, width: int, style: str) -> StyledLine:
        return [*fitted(highlighted(Piece(text, style), self._words), width), Piece("  ")] if width else []

    @cached_property
    def _widths(self) -> dict[str, int]:
        projects = [line for line in self._lines if isinstance(line, KnownProject)]
        kept = [line for line in self._lines if isinstance(line, Kept)]
        columns = {
            "project": {one.name for one in projects},
            "range": {one.range for one in projects},
            "progress": set(map(_fraction, projects)),
            "owner": {one.project.name for one in kept},
            "version": {short_version(one.note.version or "–") for one in kept},
        }
        return {name: max((width_of([Piece(one)]) for one in texts), default=0) for name, texts in columns.items()}


def description(line: Line | None) -> list[Paragraph]:
    if isinstance(line, Kept):
        note = line.note
        comment = (
            [Paragraph([Piece(one_line(note.comment), "em")], Piece(f"{COMMENT_SIGN} ", "accent"))]
            if note.comment
            else []
        )
        where = Piece(one_line(f"{line.project.name} {version_label(note.version, note.package)}"), "muted")
        return [*_troubles(line.project), *comment, Paragraph([Piece(_text(line))]), Paragraph([where])]
    if isinstance(line, KnownProject):
        return [*_troubles(line), *_facts(line)]
    if isinstance(line, CheckoutReview):
        method = "Their release notes are fetched, and checked against your files on this machine."
        return [Paragraph([Piece(one_line(line.meaning))]), Paragraph([Piece(method, "muted")])]
    examples = "CHANGELOG.md, a folder, a URL, github:OWNER/REPO, pypi:NAME or npm:NAME"
    return [
        Paragraph([Piece("Enter opens the line at the cursor. A source is "), Piece(examples, "code"), Piece(".")]),
        Paragraph([Piece("Projects that you open stay listed here, with their bookmarks and to-dos.", "muted")]),
    ]


def _troubles(project: KnownProject) -> list[Paragraph]:
    texts = [f"{_place(place)} is gone." for place in project.missing[:1]]
    return [Paragraph([Piece(text, "warning")]) for text in (texts if project.places else ["It was piped in."])]


def _facts(project: KnownProject) -> list[Paragraph]:
    stored = project.visit.stored
    texts = {
        "Source": ", ".join(map(_place, project.places)),
        "Beside": ", ".join(map(_place, project.beside)),
        "Gaps": f"{project.gaps:,}, so notes may be missing" * bool(project.gaps),
        "Matches": ", ".join(map(_place, strings(stored.get("match")))) * DEMOS.keys().isdisjoint(project.places),
        "Marks in": _place(project.visit.text("state")),
        "Search": one_line(project.visit.text("query")),
    }
    return [fact(name, Piece(text)) for name, text in texts.items() if text]


def _text(kept: Kept) -> str:
    return one_line(kept.note.text, 2000) or "The upgrade"


def _fraction(project: KnownProject) -> str:
    return "{:,}/{:,}".format(*project.progress) if project.progress else ""


def _place(place: str) -> str:
    if place in DEMOS:
        return "invented"
    home = Path("~").expanduser()
    is_at_home = len(home.parts) > 1 and Path(place).is_relative_to(home)
    return one_line(str("~" / Path(place).relative_to(home)) if is_at_home else place)
