"""Make a note from its source lines."""

import re
from collections.abc import Mapping

from relnotes.facts.alerts import find_alerts
from relnotes.facts.author_names import take_signed_trailer
from relnotes.facts.kinds import find_kind, read_label, sig_of_section
from relnotes.facts.trailers import Credits, is_caption, take_label_credits, take_trailer
from relnotes.reading import boilerplate
from relnotes.reading.blocks import BULLET, FENCE, Syntax
from relnotes.reading.unwrapping import unwrapped, without_bullet
from relnotes.text import note_body
from relnotes.values import Note

_CVE = re.compile(r"\bCVE[-‑](\d{4})[-‑](\d{4,})", re.IGNORECASE)
_BULLET_AND_LINK = re.compile(r" *[-*+] +(?=\[#)")


def make_note(
    markup: str,
    lines: tuple[int, int],
    section: tuple[str, ...],
    syntax: Syntax,
    definitions: Mapping[str, str],
    lead_in: str = "",
    signed: bool = False,
) -> Note | None:
    """The note in this markup, or None if it is a placeholder or only navigation."""
    is_item = BULLET.match(markup.expandtabs(4)) is not None
    whole = unwrapped(without_bullet(syntax.to_markdown(markup.expandtabs(4), definitions)))
    if not is_item and boilerplate.is_navigation(whole):
        return None
    credits = Credits()
    body = _without_credits(whole, credits, signed)
    rendered = note_body.render(body, syntax.literal)
    text = note_body.plain_text(rendered)
    if not any(map(str.isalnum, text)):  # a stray trailer is all that there is to show
        body, rendered = whole, note_body.render(whole, syntax.literal)
        text = note_body.plain_text(rendered)
    if boilerplate.is_placeholder(text) and not credits.refs:
        return None

    label = read_label(body)
    kind = find_kind(section, label, text)
    may_name_cve = "-" in text and "cve" in whole.lower()
    cves = _unique([f"CVE-{year}-{number}" for year, number in _CVE.findall(whole)]) if may_name_cve else ()
    links = [*credits.links, *(span.url for line in rendered for span in line.spans if span.url)]
    return Note(
        text=text,
        body=body,
        literal=syntax.literal,
        markup=markup,
        lines=lines,
        section=section,
        kind=kind,
        alerts=find_alerts(text, section, kind, label, lead_in),
        refs=tuple(dict.fromkeys(credits.refs)),
        pulls=tuple(dict.fromkeys(credits.pulls)),
        authors=_unique(credits.authors),
        groups=_unique(credits.groups or label.scopes or sig_of_section(section)),
        cves=cves,
        links=_unique(links),
    )


def _unique(values: list[str] | tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(values))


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
        if not in_fence and (bullet := _BULLET_AND_LINK.match(rest)):
            rest = bullet[0] + take_label_credits(rest[bullet.end() :], credits)
        if rest.strip(" -*+") or not line.strip() or in_fence:
            kept.append(rest)
    return "\n".join(kept).strip()
