"""The detail pane for one entry: its whole text, then where it comes from."""

from collections.abc import Iterator
from pathlib import Path

from relnotes.export.phrases import HIDDEN_NAMES
from relnotes.marks.records import Mark
from relnotes.text import note_body
from relnotes.text.cleaning import one_line
from relnotes.values import STATUS_NAMES, Entry, Mention, Note
from relnotes.views.selection import Selection
from relnotes.workspace.rows import NoteRow, OrphanRow, Row
from relnotes_tui.render.pieces import BLANK, Paragraph, Piece, Sheet, StyledLine, highlighted
from relnotes_tui.render.signs import ALERT_LOOKS, ALERT_SIGN, BOOKMARK_SIGN, COMMENT_SIGN, MENTION_SIGN, STATUS_SIGNS

_LONGEST_BODY = 100_000
_MOST_LINKS = 12


def of_row(row: Row, with_project: bool) -> Sheet:
    selection = row.selection
    whose = [fact("Project", Piece(selection.project.name, "strong"))] if with_project else []
    if isinstance(row, OrphanRow):
        orphan = row.orphan
        cause = "is no longer in these notes" if orphan.expected else "is not in the files that are open"
        explanation = Piece(f"The note that this mark was on, in {orphan.version or 'no version'}, {cause}.", "muted")
        return Sheet(
            [Paragraph([Piece(orphan.text)]), BLANK], list(mark_lines(row.mark)), [Paragraph([explanation]), *whose]
        )
    entry = row.entry
    signals = [*mark_lines(row.mark), *_history(row), *_signals(entry)]
    if hidden := selection.hidden_because(row.position):
        signals.append(Paragraph([Piece(f"The range hides this as {HIDDEN_NAMES[hidden]}.", "warning")]))
    return Sheet(
        [*_body(row.note, selection.spellings), BLANK], signals, [*whose, *_facts(selection, row.position, entry)]
    )


def fact(name: str, *pieces: Piece) -> Paragraph:
    return Paragraph(list(pieces), Piece(f"{name:<9}", "muted"))


def place_of(mention: Mention) -> str:
    """A long path keeps its end, which tells the most."""
    parts = Path(mention.file).parts
    return f"{'/'.join(parts[-2:]) if len(mention.file) > 32 else mention.file}:{mention.line}"


def _body(note: Note, spellings: tuple[str, ...]) -> Iterator[Paragraph]:
    for line in note_body.render(note.body[:_LONGEST_BODY], note.literal):
        pieces: StyledLine = []
        for span in line.spans:
            style = " ".join((*span.styles, "link") if span.url else span.styles)
            pieces += highlighted(Piece(span.text.expandtabs(4), style, span.url), spellings)
        yield Paragraph(pieces, Piece(line.lead + "│ " * (line.role == "code"), "muted"))
    if len(note.body) > _LONGEST_BODY:
        yield Paragraph([Piece("The note goes on. Open its source to read the rest.", "warning", "edit")])


def mark_lines(mark: Mark) -> Iterator[Paragraph]:
    def by(person: str | None) -> Piece:
        return Piece(f"  {person}" if person else "", "muted")

    if mark.status:
        sign = Piece(f"{STATUS_SIGNS[mark.status]} ", mark.status)
        status = Piece(STATUS_NAMES[mark.status].capitalize(), f"{mark.status} strong")
        yield Paragraph([status, by(mark.people.get("status"))], sign)
    if mark.bookmarked:
        yield Paragraph([Piece("Bookmarked"), by(mark.people.get("bookmarked"))], Piece(f"{BOOKMARK_SIGN} ", "warning"))
    for person, text in mark.comments.items():
        yield Paragraph([Piece(text, "em", "comment"), by(person)], Piece(f"{COMMENT_SIGN} ", "accent"))


def _history(row: NoteRow) -> Iterator[Paragraph]:
    """The mark that the note had before its meaning changed."""
    history = row.selection.viewer.marks.history
    if history and (old := history.get(row.selection.catalog.leaders[row.position])):
        yield Paragraph([Piece(f"Was {old.mark}, when it read: ", "warning"), Piece(one_line(old.text, 300), "em")])


def _signals(entry: Entry) -> Iterator[Paragraph]:
    for alert in entry.alerts:
        name = Piece(alert.name.replace("-", " ").capitalize(), f"{ALERT_LOOKS[alert.name].style} strong")
        reason = [name, Piece(f"  {one_line(alert.reason)}", "muted")]
        yield Paragraph(reason, Piece(f"{ALERT_SIGN} ", "error strong"))
    for mention in entry.mentions:
        place = [Piece(" in ", "muted"), Piece(place_of(mention), "link", "edit")]
        pieces = [Piece(mention.name, "code"), *(place if mention.file else [Piece("  a word you watch", "muted")])]
        yield Paragraph(pieces, Piece(f"{MENTION_SIGN} ", "accent"))


def _others_of_its_pulls(selection: Selection, row: int) -> list[str]:
    """The releases, with any status, of other changes that name one of this note's pull requests."""
    catalog, viewer = selection.catalog, selection.viewer
    serials = {serial for pull in catalog.note(row).pulls[:20] for serial in catalog.postings("ref", str(pull))[:20]}
    changes = {viewer.change_of(catalog.position_of_serial[serial]) for serial in serials} - {viewer.change_of(row)}
    labels = [
        f"{catalog.release_at(other).label} ({STATUS_NAMES[status]})" if status else catalog.release_at(other).label
        for other in sorted(changes)[:6]
        if not set(catalog.note(other).pulls).isdisjoint(catalog.note(row).pulls)
        for status in [viewer.mark(other).status]
    ]
    return list(dict.fromkeys(labels))


def _facts(selection: Selection, row: int, entry: Entry) -> Iterator[Paragraph]:
    release = selection.catalog.release_at(row)
    remarks = "".join(f"  {remark}" for remark in (release.date, "yanked" * release.yanked) if remark)
    yield fact("Release", Piece(release.label, "strong"), Piece(remarks, "muted"), Piece(f"  {entry.kind}", entry.kind))
    texts = {
        "Also in": ", ".join(entry.also_in),
        "Same PR": ", ".join(_others_of_its_pulls(selection, row)),
        "Section": " › ".join(entry.section),
        "Groups": ", ".join(entry.groups),
        "By": ", ".join(author if " " in author else f"@{author}" for author in entry.authors),
        "CVEs": ", ".join(entry.cves),
    }
    yield from (fact(name, Piece(text)) for name, text in texts.items() if text)
    yield from _links(entry)
    yield fact("Source", Piece(f"{entry.source}:{entry.lines[0]}", "", "edit"))


def _links(entry: Entry) -> Iterator[Paragraph]:
    """References such as #123 carry their own links, and the other links follow."""
    urls = {ref: url for ref in entry.refs for url in entry.links if url.rstrip("/").endswith(f"/{ref}")}
    if entry.refs:
        refs = [Piece(f"#{ref}", "link" if ref in urls else "", urls.get(ref)) for ref in entry.refs]
        yield fact("Refs", *(piece for ref in refs for piece in (ref, Piece(" "))))
    others = [url for url in entry.links if url not in urls.values()][:_MOST_LINKS]
    yield from (fact("" if number else "Links", Piece(one_line(url), "link", url)) for number, url in enumerate(others))
