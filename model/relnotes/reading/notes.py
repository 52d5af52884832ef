"""Make a note from its source lines."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from relnotes.facts.alerts import find_alerts
from relnotes.facts.author_names import take_byline, take_signed_trailer
from relnotes.facts.kinds import Label, find_kind, read_label, sig_of_section
from relnotes.facts.section_names import kind_of_sections
from relnotes.facts.trailers import Credits, is_caption, take_label_credits, take_trailer
from relnotes.facts.vocabulary import emoji_by_short_code
from relnotes.reading import boilerplate
from relnotes.reading.blocks import BULLET, FENCE, Syntax
from relnotes.reading.headings.titles import plain_title
from relnotes.reading.passages import Passage, completed
from relnotes.reading.topics import states_a_change
from relnotes.reading.unwrapping import unwrapped, without_bullet
from relnotes.text import note_body
from relnotes.text.patterns import regex
from relnotes.values import Note

_CVE = regex(r"(?<![^\W_])CVE[-‑](\d{4})[-‑](\d{4,})", re.IGNORECASE)
_SHORT_NOTE = 200  # characters; a longer note may tell of a known issue only in passing
_HEADING_MARK = "### "
_ANCHOR = regex(r"\{#[^{}]*\}")  # {#horn}
_BULLET_AND_LINK = regex(r" *[-*+] +(?=\[#)")


class _NoteWording(NamedTuple):
    """What a note's own words say, wherever it stands."""

    text: str
    body: str
    label: Label
    refs: tuple[int, ...]
    pulls: tuple[int, ...]
    authors: tuple[str, ...]
    groups: tuple[str, ...]
    cves: tuple[str, ...]
    links: tuple[str, ...]


def make_note(
    passage: Passage, source: list[str], syntax: Syntax, definitions: Mapping[str, str], signed: bool = False
) -> Note | None:
    """The note in these lines, or None if it is a placeholder or only navigation."""
    start, end, section = passage.start, passage.end, passage.section
    markup = source[start] if end - start == 1 else "\n".join(source[start:end])
    meant = _as_meant(passage, source) if passage.item or passage.headings else markup
    if "\t" in meant:
        meant = meant.expandtabs(4)
    is_item = meant.startswith(("- ", "* ")) or bool(BULLET.match(meant))
    wording = _read_wording(syntax.to_markdown(meant, definitions), is_item, syntax.literal, signed)
    if not wording:
        return None
    text, body, label, refs, pulls, authors, groups, cves, links = wording
    if passage.label:
        label = completed(label, passage.label)
    kind, alerts = _kind_and_alerts(text, body, label, passage, source)
    groups = groups or label.scopes or sig_of_section(section)
    lines, literal = (start + 1, end), syntax.literal
    return Note(text, body, literal, markup, lines, section, kind, alerts, refs, pulls, authors, groups, cves, links)


@lru_cache(maxsize=2048)  # a release repeats the notes of its pre-releases
def _read_wording(markdown: str, is_item: bool, literal: bool, signed: bool) -> _NoteWording | None:
    whole = unwrapped(without_bullet(markdown))
    if whole.startswith(":") and not literal:
        whole = _with_emoji(whole)
    if not is_item and boilerplate.is_navigation(whole):
        return None
    credits = Credits()
    body = _without_credits(whole, credits, signed)
    text, links = note_body.text_and_links(body, literal)
    if not text[:1].isalnum() and not any(map(str.isalnum, text)):  # only credits: show them, or the row is empty
        body = whole
        text, links = note_body.text_and_links(body, literal)
    if not credits.refs and boilerplate.is_placeholder(text):
        return None
    if links:
        credits.links |= dict.fromkeys(links)
    return _NoteWording(
        text,
        body,
        read_label(body.removeprefix(_HEADING_MARK)),
        tuple(credits.refs),
        tuple(credits.pulls),
        tuple(credits.authors),
        tuple(credits.groups),
        _cves(whole) if "-" in text else (),
        tuple(credits.links),
    )


def _with_emoji(markdown: str) -> str:
    """Show the short codes of the first line, such as ":bug:", as the emoji that they stand for."""
    first, newline, rest = markdown.partition("\n")
    pictures = emoji_by_short_code()
    return re.sub(r"`[^`]{0,500}`|:\w{1,30}:", lambda code: pictures.get(code[0], code[0]), first) + newline + rest


def _kind_and_alerts(
    text: str, body: str, label: Label, passage: Passage, source: list[str]
) -> tuple[str, tuple[tuple[str, str], ...]]:
    """A topic's heading raises alerts as a section's does. Unless it is a sentence, it can give the kind too."""
    titles, topic = passage.section, plain_title(passage.headings[0].title) if passage.headings else ""
    if topic and not kind_of_sections(titles) and not states_a_change(topic):
        titles += (topic,)
    kind = find_kind(titles, label, text)
    lead_in = " ".join(source[passage.lead_in.start : passage.lead_in.end])[-300:] if passage.lead_in else ""
    alerts = find_alerts(text, passage.section, kind, label, lead_in, topic, has_code="`" in body)
    if alerts and not (label.kind or kind_of_sections(titles)):
        names = [name for name, _ in alerts]
        if kind in ("other", "fix") and names == ["known-issue"] and len(text) < _SHORT_NOTE:
            return "known-issue", alerts  # "This release has a bug" mends nothing
        if kind == "other" and "change" in names:
            return "change", alerts  # "fare() now returns cents"
    return kind, alerts


def _cves(markdown: str) -> tuple[str, ...]:
    if "cve" not in markdown.lower():
        return ()
    return tuple(dict.fromkeys(f"CVE-{year}-{number}" for year, number in _CVE.findall(markdown)))


def _as_meant(passage: Passage, source: list[str]) -> str:
    """The markup to convert: a table's row becomes a bullet, and a heading of any syntax becomes "### Title"."""
    lines = source[passage.start : passage.end]
    lines[0] = passage.item or lines[0]
    for heading in passage.headings:
        start, end = heading.start - passage.start, heading.end - passage.start
        title = _ANCHOR.sub("", heading.title).strip()
        lines[start:end] = [f"{_HEADING_MARK}{title}\n", *[""] * (end - start - 1)]
    return "\n".join(lines)


def _without_credits(body: str, credits: Credits, signed: bool) -> str:
    """Move references and authors into `credits`. `signed` says that this document ends its notes with a name."""
    take = take_signed_trailer if signed else take_trailer
    body = take_label_credits(body, credits)
    if "\n" not in body:
        return take(body, credits)
    kept: list[str] = []
    in_fence = False
    for line in body.split("\n"):
        in_fence ^= bool(FENCE.match(line))
        rest = line if in_fence and "([#" not in line else take(line, credits)
        if rest != line and is_caption(rest):
            continue
        if line and not rest and kept and is_caption(kept[-1]):
            kept.pop()
        if not in_fence:
            rest = _without_own_credits(rest, credits)
        if rest.strip(" -*+") or not line.strip() or in_fence:
            kept.append(rest)
    return "\n".join(kept).strip()


def _without_own_credits(line: str, credits: Credits) -> str:
    """A later line of a note, less the reference that opens a nested bullet, or less a whole "Contributed by…"."""
    if bullet := _BULLET_AND_LINK.match(line):
        return bullet[0] + take_label_credits(line[bullet.end() :], credits)
    return take_byline(line, credits)
