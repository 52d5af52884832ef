"""Foreign text as Markdown. Whatever a note says, it stays text inside its own item."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from urllib.parse import quote

from relnotes.export.phrases import coverage, first_few, hidden_summary, places_by_name, short_path
from relnotes.text import note_body
from relnotes.text.cleaning import one_line
from relnotes.values import STATUS_NAMES, Entry, Note, version_label
from relnotes.views.standing import Standing
from relnotes.workspace.overview import Overview

_SPECIAL = re.compile(r"[\\`*\[\]<>|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_HANDLE = r"(?<![\w/])@[\w/-]+"
_ISSUE = r"(?<![\w&])#\d+|\bGH-\d+|(?<![\w/.-])[\w.-]+/[\w.-]+#\d+"  # #12, GH-12, ada/ferry#12
_NOTIFIES = re.compile(f"({_HANDLE}|{_ISSUE})")
_MARKER = re.compile(r"(?:•|(\d+\.)) (?:│ )*$")
_BLOCK_SIGN = re.compile(r"^(?=[-+#=])|^\d+(?=[.)])")  # at the start of an item, these would be markup
_ESCAPED_SIGN = r"\g<0>\\"
_CODE_SPAN = re.compile(r"`+([^`\n]+)`+")
_QUOTE_BARS = re.compile(r"^ *(?:│ ?)+", re.MULTILINE)
_BRIEF_LENGTH = 200
_MARKUP_SEARCHED = 1000
_LINKS_SHOWN = 4
_MENTIONS_SHOWN = 10
_LINE_BREAK = re.compile(r"[^\S ]")  # an entity such as &#10; can spell one


def item(entry: Entry, note: Note, box: str, with_project: bool) -> str:
    """The whole note, with its alerts, places and marks under it."""
    text, points = _points(note)
    alerts = "; ".join(f"{alert.name}, {alert.reason}" for alert in entry.alerts)
    mentions = list(places_by_name(entry.mentions).items())
    details = [
        *([f"Alerts: {escaped(alerts)}"] if alerts else []),
        *(_mention(name, places) for name, places in mentions[:_MENTIONS_SHOWN]),
        *([f"And {more} more mentions"] if (more := len(mentions[_MENTIONS_SHOWN:])) else []),
        *([f"Comment: {escaped(entry.comment)}"] if entry.comment else []),
        *([f"Marked by {escaped(entry.marked_by)}"] if entry.marked_by else []),
    ]
    top = f"{box} **{_version(entry, with_project)}** {text}{_references(entry, _LINKS_SHOWN)}\n"
    return top + "".join(points + [f"  - {detail}\n" for detail in details])


def brief_item(entry: Entry, box: str) -> str:
    """The start of the note, and one line on why it is listed and where it is used."""
    places = list(dict.fromkeys(code(f"{short_path(one.file)}:{one.line}") for one in entry.mentions if one.file))
    said = [
        escaped(f"{entry.why[:1].upper()}{entry.why[1:]}" if entry.why else "")
        + f": {first_few(places)}" * bool(places),
        *([STATUS_NAMES[entry.status].capitalize()] if entry.status else []),
        *([f"“{escaped(entry.comment)}”"] if entry.comment else []),
        *([f"Marked by {escaped(entry.marked_by)}"] if entry.marked_by else []),
    ]
    detail = " · ".join(part.removeprefix(": ") for part in said if part)
    name = _version(entry, True) if entry.version else escaped(entry.project or "")
    top = f"{box} **{name}** {_start_of(entry)}{_references(entry, 1)}\n"
    return top + f"  - {_BLOCK_SIGN.sub(_ESCAPED_SIGN, detail)}\n" * bool(detail)


def conditions(overview: Overview, only_open: bool) -> Iterator[str]:
    """What narrows the view, so that a reader does not take it for the whole."""
    if overview.focus.scope_name:
        yield f"Only: {escaped(overview.focus.scope_name)}"
    if overview.focus.query.strip():
        yield f"Query: {code(overview.focus.query[:500])}"
    if not overview.workspace.is_bump and (hidden := hidden_summary(overview.hidden)):
        yield f"Hidden: {hidden}"
    if only_open:
        yield "Only what is open is listed"


def coverage_lines(standings: Iterable[Standing]) -> str:
    checked, unchecked = (escaped("; ".join(phrases)) for phrases in coverage(standings))
    return f"\n**Checked:** {checked}.\n\n**Not checked:** {unchecked}.\n"


def link(label: str, url: str) -> str:
    return f"[{label}]({quote(url, safe=':/?#=&%@+,;~')})"


def _version(entry: Entry, with_project: bool) -> str:
    return escaped(f"{entry.project} " * with_project + version_label(entry.version, entry.package))


def _references(entry: Entry, most_links: int) -> str:
    links = [link(_link_label(url), url) for url in entry.links[:most_links]]
    unlinked = (ref for ref in entry.refs if not any(url.rstrip("/").endswith(f"/{ref}") for url in entry.links))
    links += [code(f"#{ref}") for ref in unlinked]
    return f" ({', '.join(links)})" if links else ""


def _mention(name: str, places: list[str]) -> str:
    return f"Mentions {code(name)}{' at ' * bool(places)}{first_few(list(map(code, places)))}"


def _points(note: Note) -> tuple[str, list[str]]:
    """The note's own words, and an indented line for each of its bullets. A paragraph after a list is one too."""
    items: list[tuple[int, list[str]]] = [(0, [])]
    indents: list[int] = []
    margin = 0
    for line in note_body.render(note.body, note.literal):
        marker = _MARKER.search(line.lead)
        if marker or (line.spans and len(line.lead) < margin):
            start, margin = marker.start() if marker else len(line.lead) - 1, len(line.lead)
            indents = [*(indent for indent in indents if indent < start), start]
            items.append((len(indents), [escaped(marker[1] or "")] if marker else []))
        items[-1][1].append(_inline(line))
    texts = [(depth, _run_together(parts)) for depth, parts in items]
    return texts[0][1], ["  " * depth + "- " + _BLOCK_SIGN.sub(_ESCAPED_SIGN, text) + "\n" for depth, text in texts[1:]]


def _start_of(entry: Entry) -> str:
    """The first words of the plain text. What the note writes as code is code again."""
    first, _, rest = _QUOTE_BARS.sub("", entry.text).partition("\n")
    text = one_line(_run_together([first, "", rest]), _BRIEF_LENGTH)
    names = sorted(set(_CODE_SPAN.findall(entry.markup[:_MARKUP_SEARCHED])), key=len, reverse=True)
    parts = re.split(rf"(?<!\w)({'|'.join(map(re.escape, names))})(?!\w)", text) if names else [text]
    return _joined([(part, number % 2 == 1) for number, part in enumerate(parts)])


def _run_together(parts: list[str]) -> str:
    """One line of several. A dash keeps a heading from running into the paragraph under it."""
    first, *rest = [part for part in parts if part.strip()] or [""]
    has_heading = rest and parts[1:2] == [""] and not first.rstrip().endswith(tuple(".:!?"))
    return " ".join([first, *["—"] * bool(has_heading), *rest]).strip()


def _inline(line: note_body.BodyLine) -> str:
    """Code stays code, and all else becomes plain words."""
    runs = groupby(line.spans, lambda span: "code" in span.styles)
    texts = (("".join(span.text for span in spans), is_code) for is_code, spans in runs)
    return _joined([(_LINE_BREAK.sub(" ", text), is_code) for text, is_code in texts])


def escaped(text: str) -> str:
    return _joined([(one_line(text), False)])


def _joined(runs: list[tuple[str, bool]]) -> str:
    """Handles and issue numbers become code too, so that pasting the report notifies nobody."""
    pieces = [
        (piece, is_code or odd % 2 == 1)
        for text, is_code in runs
        for odd, piece in enumerate([text] if is_code else _NOTIFIES.split(text))
        if piece
    ]
    merged = (("".join(piece for piece, _ in run), is_code) for is_code, run in groupby(pieces, lambda pair: pair[1]))
    return "".join(code(text) if is_code else _SPECIAL.sub(r"\\\g<0>", text) for text, is_code in merged)


def code(text: str) -> str:
    text = one_line(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " * ("`" in text)
    return f"{fence}{padding}{text}{padding}{fence}" if text else ""


def _link_label(url: str) -> str:
    number = re.search(r"/(?:pull|issues|merge_requests)/(\d+)/?$", url)
    return f"#{number[1]}" if number else "link"
