"""The detail pane for one entry: its whole text, then where it comes from."""

from collections.abc import Iterator

from relnotes.export.phrases import HIDDEN_NAMES, range_name, why_listed
from relnotes.marks.records import Mark
from relnotes.text.cleaning import one_line
from relnotes.values import STATUS_NAMES, Entry
from relnotes.views.selection import Selection
from relnotes.workspace.rows import NoteRow, OrphanRow, Row
from relnotes_tui.render.body import blocks_of
from relnotes_tui.render.pieces import BLANK, PLACE, Block, OneLine, Paragraph, Piece, Sheet
from relnotes_tui.render.places import FIRST_FEW, MOST_PLACES, own_lines, places_of
from relnotes_tui.render.rows import around_first_match
from relnotes_tui.render.signs import (
    ALERT_LOOKS,
    BOOKMARK_SIGN,
    COMMENT_SIGN,
    CONCERN_STYLES,
    CONCERN_TITLES,
    STATUS_SIGNS,
    kind_label,
)
from relnotes_tui.state.session import Session

_MOST_LINKS, _MOST_RELATED = 12, 5
_ORIGINS = {
    "api": "comparing the source of both versions",
    "values": "comparing both versions of the chart",
    "manifest": "comparing the manifests of both versions",
    "advisory": "asking for published vulnerabilities",
}


def title(row: Row, session: Session) -> str:
    if isinstance(row, OrphanRow):
        return "Detail"
    whose = f"{row.selection.project.name} " * session.workspace.has_several
    release = row.selection.catalog.release_at(row.position)
    what = "Note" if row.note.origin == "note" else "Finding"
    return f"{what} · {whose}{release.label}" if release.version else f"{what} · {whose}".rstrip(" ·")


def of_row(row: Row, session: Session) -> Sheet:
    selection = row.selection
    if isinstance(row, OrphanRow):
        orphan = row.orphan
        cause = "is no longer in these notes" if orphan.expected else "is not in the files that are open"
        explanation = Piece(f"The note that this mark was on, in {orphan.version or 'no version'}, {cause}.", "muted")
        rest = [Paragraph([explanation]), *_project(row, session)]
        return Sheet([Paragraph([Piece(orphan.text)]), BLANK], list(mark_lines(row.mark)), rest)
    entry, alerts = row.entry, list(_alerts(row.entry))
    if session.layout.active == "detail":
        places = list(own_lines(entry, MOST_PLACES, has_cursor=True))
    else:
        places = list(own_lines(entry, FIRST_FEW, f"{session.keymap.label('enter')} lists them.", has_cursor=True))
    verdict = list(_verdict(entry)) if selection.viewer.is_assessed else []
    signals = [*(verdict or alerts), *places, *mark_lines(row.mark), *_history(row), *_hiding(row)]
    facts = [
        *_origin(row, entry),
        *(alerts if verdict else ()),
        *_project(row, session),
        *_facts(selection, row.position, entry),
    ]
    return Sheet(
        [*blocks_of(row.note, selection.spellings), BLANK],
        signals,
        facts,
        keeps_signals_in_sight=bool(verdict or places),
    )


def remarks(row: NoteRow) -> Iterator[Block]:
    """What the reader's margin cannot say."""
    yield from _comments(row.mark)
    yield from _history(row)
    if row.selection.viewer.matches_is(row.position, "mentioned"):
        yield from own_lines(row.entry, FIRST_FEW)
    yield from _hiding(row)


def fact(name: str, *pieces: Piece) -> Paragraph:
    return Paragraph(list(pieces), Piece(f"{name:<9}", "muted"))


def handle(author: str) -> str:
    return author if " " in author else f"@{author}"


def links_of_refs(refs: tuple[int, ...], links: tuple[str, ...]) -> dict[int, str]:
    return {ref: url for ref in refs for url in links if url.rstrip("/").endswith(f"/{ref}")}


def mark_lines(mark: Mark) -> Iterator[Paragraph]:
    if mark.status:
        sign = Piece(f"{STATUS_SIGNS[mark.status]} ", mark.status)
        status = Piece(STATUS_NAMES[mark.status].capitalize(), f"{mark.status} strong")
        yield Paragraph([status, _by(mark.people.get("status"))], sign)
    if mark.lapsed:
        yield Paragraph([Piece(f"Open again: it {one_line(mark.lapsed)}.", "warning")])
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


def _verdict(entry: Entry) -> Iterator[Paragraph]:
    """Why an entry is on the short list, or why its alert is not."""
    if entry.concern or entry.why:
        verdict = CONCERN_TITLES[entry.concern] if entry.concern else "Not on the short list"
        why = Piece(f": {one_line(entry.why)}" if entry.why else "")
        yield Paragraph([Piece(verdict, f"{CONCERN_STYLES[entry.concern]} strong"), why])


def _alerts(entry: Entry) -> Iterator[Paragraph]:
    for number, alert in enumerate(entry.alerts if entry.origin == "note" else ()):
        look = ALERT_LOOKS[alert.name]
        reason = Piece(f" ({one_line(alert.reason)})", "muted")
        yield fact("" if number else "Alert", Piece(look.meaning, look.style), reason)


def _origin(row: NoteRow, entry: Entry) -> Iterator[Block]:
    """How a finding was made, and the notes and findings that tell of the same."""
    catalog, is_note = row.selection.catalog, entry.origin == "note"
    if not is_note:
        alone = ". No note tells of it." * (not entry.related and entry.origin != "advisory")
        yield fact("Found by", Piece(_ORIGINS[entry.origin] + alone))
    positions = (catalog.find_id(one) for one in entry.related[:_MOST_RELATED])
    for position in (one for one in positions if one is not None):
        lead = Piece(f"{'Finding' if is_note else 'Note':<9}", "muted")
        version = Piece("" if is_note else f"{catalog.release_at(position).label}  ", "muted")
        yield OneLine([lead, version, Piece(around_first_match(catalog.note(position).text[:1000], (), 400))])


def _project(row: Row, session: Session) -> Iterator[Paragraph]:
    standing = session.overview.standings[row.selection.viewer.key]
    remarks = "".join(f"  {one_line(text)}" for text in (range_name(standing), why_listed(standing)) if text)
    if session.workspace.has_several and (remarks or isinstance(row, OrphanRow)):
        name = Piece(standing.project.name, "strong")
        yield fact("Package" if session.workspace.is_bump else "Project", name, Piece(remarks, "muted"))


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
    if entry.origin == "note":
        kind = Piece(f"  {kind_label(entry.kind)}", entry.kind)
        yield fact("Release", Piece(release.label, "strong"), Piece(aside, "muted"), kind)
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
    if entry.origin == "note":  # where there is a cursor, the note itself is its last place
        target = f"{PLACE}note" if places_of(entry) else "edit"
        yield Paragraph(
            [Piece(f"{entry.source}:{entry.lines[0]}", "", target)], Piece(f"{'Source':<9}", "muted", target)
        )


def _links(entry: Entry) -> Iterator[Paragraph]:
    """References such as #123 carry their own links, and the other links follow."""
    urls = links_of_refs(entry.refs, entry.links)
    if entry.refs:
        refs = [Piece(f"#{ref}", "link" if ref in urls else "", urls.get(ref)) for ref in entry.refs]
        yield fact("Refs", *(piece for ref in refs for piece in (ref, Piece(" "))))
    others = [url for url in entry.links if url not in urls.values()][:_MOST_LINKS]
    yield from (fact("" if number else "Links", Piece(one_line(url), "link", url)) for number, url in enumerate(others))
