"""The detail pane for one entry: its whole text, then where it comes from."""

from collections.abc import Iterator
from pathlib import Path

from relnotes.export.phrases import HIDDEN_NAMES
from relnotes.marks.records import Mark
from relnotes.text.cleaning import one_line
from relnotes.values import STATUS_NAMES, Entry, Mention
from relnotes.views.selection import Selection
from relnotes.workspace.rows import NoteRow, OrphanRow, Row
from relnotes_tui.render.body import blocks_of
from relnotes_tui.render.pieces import BLANK, Paragraph, Piece, Sheet
from relnotes_tui.render.signs import ALERT_LOOKS, ALERT_SIGN, BOOKMARK_SIGN, COMMENT_SIGN, MENTION_SIGN, STATUS_SIGNS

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
    signals = [*mark_lines(row.mark), *_history(row), *_alerts(entry), *_mentions(entry), *_hiding(row)]
    facts = [*whose, *_facts(selection, row.position, entry)]
    return Sheet([*blocks_of(row.note, selection.spellings), BLANK], signals, facts)


def remarks(row: NoteRow) -> Iterator[Paragraph]:
    """What the signs in the reader's margin cannot say."""
    yield from _comments(row.mark)
    yield from _history(row)
    if row.selection.viewer.matches_is(row.position, "mentioned"):
        yield from _mentions(row.entry)
    yield from _hiding(row)


def fact(name: str, *pieces: Piece) -> Paragraph:
    return Paragraph(list(pieces), Piece(f"{name:<9}", "muted"))


def place_of(mention: Mention) -> str:
    """A long path keeps its end, which tells the most."""
    parts = Path(mention.file).parts
    return f"{'/'.join(parts[-2:]) if len(mention.file) > 32 else mention.file}:{mention.line}"


def handle(author: str) -> str:
    return author if " " in author else f"@{author}"


def links_of_refs(refs: tuple[int, ...], links: tuple[str, ...]) -> dict[int, str]:
    return {ref: url for ref in refs for url in links if url.rstrip("/").endswith(f"/{ref}")}


def mark_lines(mark: Mark) -> Iterator[Paragraph]:
    if mark.status:
        sign = Piece(f"{STATUS_SIGNS[mark.status]} ", mark.status)
        status = Piece(STATUS_NAMES[mark.status].capitalize(), f"{mark.status} strong")
        yield Paragraph([status, _by(mark.people.get("status"))], sign)
    if mark.bookmarked:
        sign = Piece(f"{BOOKMARK_SIGN} ", "warning")
        yield Paragraph([Piece("Bookmarked"), _by(mark.people.get("bookmarked"))], sign)
    yield from _comments(mark)


def _comments(mark: Mark) -> Iterator[Paragraph]:
    for person, text in mark.comments.items():
        yield Paragraph([Piece(text, "em", "comment"), _by(person)], Piece(f"{COMMENT_SIGN} ", "accent"))


def _by(person: str | None) -> Piece:
    return Piece(f"  {person}" if person else "", "muted")


def _hiding(row: NoteRow) -> Iterator[Paragraph]:
    if hidden := row.selection.hidden_because(row.position):
        yield Paragraph([Piece(f"The range hides this as {HIDDEN_NAMES[hidden]}.", "warning")])


def _history(row: NoteRow) -> Iterator[Paragraph]:
    """The mark that the note had before its meaning changed."""
    history = row.selection.viewer.marks.history
    if history and (old := history.get(row.selection.catalog.leaders[row.position])):
        yield Paragraph([Piece(f"Was {old.mark}, when it read: ", "warning"), Piece(one_line(old.text, 300), "em")])


def _alerts(entry: Entry) -> Iterator[Paragraph]:
    for alert in entry.alerts:
        name = Piece(alert.name.replace("-", " ").capitalize(), f"{ALERT_LOOKS[alert.name].style} strong")
        reason = [name, Piece(f"  {one_line(alert.reason)}", "muted")]
        yield Paragraph(reason, Piece(f"{ALERT_SIGN} ", "error strong"))


def _mentions(entry: Entry) -> Iterator[Paragraph]:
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
    aside = "".join(f"  {remark}" for remark in (release.date, "yanked" * release.yanked) if remark)
    yield fact("Release", Piece(release.label, "strong"), Piece(aside, "muted"), Piece(f"  {entry.kind}", entry.kind))
    texts = {
        "Also in": ", ".join(entry.also_in),
        "Same PR": ", ".join(_others_of_its_pulls(selection, row)),
        "Section": " › ".join(entry.section),
        "Groups": ", ".join(entry.groups),
        "By": ", ".join(map(handle, entry.authors)),
        "CVEs": ", ".join(entry.cves),
    }
    yield from (fact(name, Piece(text)) for name, text in texts.items() if text)
    yield from _links(entry)
    yield fact("Source", Piece(f"{entry.source}:{entry.lines[0]}", "", "edit"))


def _links(entry: Entry) -> Iterator[Paragraph]:
    """References such as #123 carry their own links, and the other links follow."""
    urls = links_of_refs(entry.refs, entry.links)
    if entry.refs:
        refs = [Piece(f"#{ref}", "link" if ref in urls else "", urls.get(ref)) for ref in entry.refs]
        yield fact("Refs", *(piece for ref in refs for piece in (ref, Piece(" "))))
    others = [url for url in entry.links if url not in urls.values()][:_MOST_LINKS]
    yield from (fact("" if number else "Links", Piece(one_line(url), "link", url)) for number, url in enumerate(others))
