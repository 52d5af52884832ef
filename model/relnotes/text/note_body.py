"""A note's Markdown body as styled lines: the one reading behind both its plain text and the detail pane."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from relnotes.text.cleaning import clean
from relnotes.text.patterns import regex

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

# markdown-it-py slows down sharply beyond these, so such text keeps its emphasis marks instead.
_LONGEST_INLINE = 20_000
_MOST_BRACKETS = 300
_TOO_DEEP = regex(r"\n(?: {80}|(?: {0,9}(?:[-*+>]|\d{1,9}[.)])){12})")

_URL = r"https?://[^\s<>`\"\[\]\\]*[^\s<>`\"\[\]\\.,;:!?)'*_]"
# Every branch of these starts with a plain character, which lets the engine skip ahead to it.
_CODE = regex(r"`(?<!``)(?P<code>[^`\s](?:[^`\n]{0,500}[^`\s])?)`(?!`)")
_CODE_OR_URL = f"{_CODE.pattern}|{_URL}"
_PLAIN_PARTS = regex(_CODE_OR_URL)
_SIMPLE_LINK = r"\[(?P<label>[^\[\]`*_\\&<]{1,500})\]\((?P<url>https?://[^\s()\\&<]{1,999})\)"
_SIMPLE_BOLD = r"\*\*(?<!\*\*\*)(?P<bold>[^\W_][^\[\]`*_\\&<:~\n]{0,200}[^\W_])\*\*(?!\*)"
_SIMPLE_PARTS = regex(f"{_SIMPLE_LINK}|{_SIMPLE_BOLD}|{_CODE_OR_URL}")
_NEEDS_PARSER = regex(r"`|\*|\\|\]\(|~~|&#?\w{1,32};|<\w{2,9}[:@]|_(?<![^\W_]_)|!$|<$")
_BLOCK_START = regex(r"[-*+>#`~]|\d{1,9}[.)] ")
# A paragraph or a bullet, whose text opens no block of its own and is no row of a table.
_SIMPLE_LINE = regex(r"(?P<indent> *)(?P<bullet>[-*] {1,4})?(?P<text>(?:[^\W\d_]|[\[(\"']|`[^`]|\*\*\w)[^|]*)")
_SIMPLE_HEADING = regex(r"### ([^\s|](?:[^\n|]*[^\s#|])?)\n\n+")
_BARE_URL = regex(f"({_URL})")
_ITEM_START = regex(r"[ >]*(?:[-*+]|\d+[.)]) {0,4}")


class Span(NamedTuple):
    text: str
    styles: tuple[str, ...] = ()  # of "code", "strong", "em" and "s"
    url: str | None = None


class BodyLine(NamedTuple):
    """A paragraph, a line of code or a table row. Wrapped text continues under the end of `lead`."""

    spans: tuple[Span, ...]
    lead: str = ""
    role: str = "text"  # or "code", "row"


def render(body: str, literal: bool = False) -> list[BodyLine]:
    """Lay out a body. An empty line stands for the space between two blocks."""
    if "\n" not in body and not _BLOCK_START.match(body):
        return [BodyLine(spans(body, literal))]
    if _TOO_DEEP.search(f"\n{body}") or len(body) > 10 * _LONGEST_INLINE:
        return [BodyLine(spans(line.strip(), literal=True)) for line in body.split("\n")]
    return _simple_lines(body, literal) or _simple_topic(body, literal) or parsed_lines(body, literal)


def parsed_lines(body: str, literal: bool = False) -> list[BodyLine]:
    return _BodyLayout(body, literal).lines


def _simple_lines(body: str, literal: bool) -> list[BodyLine] | None:
    """Most long notes are one-line paragraphs and bullets, which need no parser. None for any other."""
    matches = [line and _SIMPLE_LINE.fullmatch(line) for line in body.split("\n")]
    if None in matches:
        return None
    lines: list[BodyLine] = []
    margins: list[int] = []  # where the text of each open item starts
    is_after_gap = True
    for match in matches:
        if match:
            indent = len(match["indent"])
            margins = [margin for margin in margins if margin <= indent]
            if indent > max(margins, default=0) + 3 or not (match["bullet"] or is_after_gap):
                return None  # code, or more of the paragraph above
            if is_after_gap and lines:
                lines.append(BodyLine(()))
            lead = "  " * len(margins) + "• " * bool(match["bullet"])
            lines.append(BodyLine(spans(match["text"].strip(), literal), lead))
            margins += [match.end("bullet")] if match["bullet"] else []
        is_after_gap = not match
    return lines


def _simple_topic(body: str, literal: bool) -> list[BodyLine] | None:
    """The same, below a heading."""
    heading = _SIMPLE_HEADING.match(body)
    lines = heading and _simple_lines(body[heading.end() :], literal)
    return [BodyLine(_strong(spans(heading[1], literal))), BodyLine(()), *lines] if heading and lines else None


def text_and_links(body: str, literal: bool = False) -> tuple[str, list[str]]:
    """The body as plain text, and the addresses that it links to."""
    if "\n" not in body and "://" not in body and not _BLOCK_START.match(body):  # most notes need no spans
        if not _NEEDS_PARSER.search(body):
            return body.strip(), []
        pieces = _CODE.split(body)
        if literal or not any(map(_NEEDS_PARSER.search, pieces[::2])):
            return "".join(pieces).strip(), []
    lines = render(body, literal)
    return plain_text(lines), [span.url for line in lines for span in line.spans if span.url]


def plain_text(lines: list[BodyLine]) -> str:
    return "\n".join(line.lead + "".join([span.text for span in line.spans]) for line in lines if line.spans).strip()


def spans(source: str, literal: bool = False) -> tuple[Span, ...]:
    """Read inline Markdown. Most notes hold only code, bold words and simple links, which need no parser."""
    simple, between = _split(source, _PLAIN_PARTS if literal else _SIMPLE_PARTS)
    if literal or not any(map(_NEEDS_PARSER.search, between)):
        return simple
    if len(source) > _LONGEST_INLINE or source.count("[") > _MOST_BRACKETS:
        return simple
    return parsed_spans(source)


def parsed_spans(source: str) -> tuple[Span, ...]:
    found: list[Span] = []
    styles: list[str] = []
    url: str | None = None
    tokens = [child for token in parser().parseInline(source) for child in token.children or ()]
    for index, token in enumerate(tokens):
        if token.tag == "a":
            target = str(token.attrs.get("href", ""))
            url = target if target.lower().startswith(("http://", "https://")) else None
        elif token.nesting and _wraps_dunder(tokens, index):
            found.append(Span("__", tuple(styles), url))
        elif token.nesting > 0:
            styles.append(token.tag)
        elif token.nesting < 0:
            del styles[-1:]
        elif token.type == "code_inline":
            found.append(Span(token.content, (*styles, "code"), url))
        else:
            found += _text_spans(token, tuple(styles), url)
    return tuple(found)


def _text_spans(token: "Token", styles: tuple[str, ...], url: str | None) -> list[Span]:
    """Outside a link, each bare address becomes one."""
    # An entity can spell a control character that the source's cleaning never saw.
    text = " " if token.type.endswith("break") else clean(token.content)
    pieces = [text] if url else _BARE_URL.split(text)
    return [Span(piece, styles, piece if odd % 2 else url) for odd, piece in enumerate(pieces) if piece]


@cache
def parser() -> "MarkdownIt":
    from relnotes.text.commonmark import lenient_parser  # slow to import

    return lenient_parser().enable(["table", "strikethrough"]).disable("lheading")


def _split(source: str, pattern: re.Pattern[str]) -> tuple[tuple[Span, ...], list[str]]:
    """The spans that the pattern alone gives, and the stretches of text between its matches."""
    if "`" not in source and "*" not in source and "://" not in source:
        return (Span(source),), [source]
    found, between, position = [], [], 0
    for match in pattern.finditer(source):
        if before := source[position : match.start()]:
            between.append(before)
            found.append(Span(before))
        if match.lastgroup == "code":
            found.append(Span(match["code"], ("code",)))
        elif match.lastgroup == "bold":
            found.append(Span(match["bold"], ("strong",)))
        else:
            found.append(Span(match["label"], (), match["url"]) if match.lastgroup else Span(match[0], (), match[0]))
        position = match.end()
    if after := source[position:]:
        between.append(after)
        found.append(Span(after))
    return tuple(found), between


def _wraps_dunder(tokens: "list[Token]", index: int) -> bool:
    """`__init__` is a name, although Markdown reads it as a bold "init"."""
    token = tokens[index]
    if token.markup != "__":
        return False
    other = index + 2 * token.nesting
    inner = tokens[index + token.nesting].content
    return 0 <= other < len(tokens) and tokens[other].markup == "__" and inner.isidentifier() and inner.islower()


class _BodyLayout:
    """Walks markdown-it-py's block tokens, keeping the bullets and indents that are open."""

    def __init__(self, body: str, literal: bool) -> None:
        self.lines: list[BodyLine] = []
        self._source = body.split("\n")
        self._literal = literal
        self._leads: list[str] = []
        self._margins = [0]
        markdown = parser()
        tokens: list[Token] = []
        markdown.block.parse(body, markdown, {}, tokens)
        stream = iter(tokens)
        for token in stream:
            self._take(token, stream)

    def _take(self, token: "Token", stream: "Iterator[Token]") -> None:
        first, end = token.map or (0, 0)
        if token.type in ("list_item_open", "blockquote_open"):
            marker = _ITEM_START.match(self._source[first])
            self._margins.append(marker.end() if marker else self._margins[-1] + 2)
            if token.tag == "li" and self._leads[-1:] == ["• "]:  # "* - text": one bullet is enough
                self._leads[-1] = ""
            self._leads.append("│ " if token.tag == "blockquote" else f"{token.info}. " if token.info else "• ")
        elif token.type in ("list_item_close", "blockquote_close"):
            self._margins.pop()
            self._leads.pop()
        elif token.type == "fence":
            self._add_code(token.content.rstrip("\n").split("\n"), first)
        elif token.type == "table_open":
            self._add_table(stream, first)
        elif token.type in ("paragraph_open", "heading_open"):
            content = next(stream).content
            if self._source[first].startswith(" " * (self._margins[-1] + 4)):
                self._add_code([line[self._margins[-1] + 4 :] for line in self._source[first:end]], first)
            else:
                parts = spans(content.replace("\n", " "), self._literal)
                self._add([parts if token.tag == "p" else _strong(parts)], "text", first)

    def _add(self, rows: list[tuple[Span, ...]], role: str, source_line: int) -> None:
        if self.lines and not self._source[source_line - 1].strip():
            self.lines.append(BodyLine(()))
        for row in rows:
            self.lines.append(BodyLine(row, "".join(self._leads), role))
            self._leads = [lead if lead == "│ " else " " * len(lead) for lead in self._leads]

    def _add_code(self, code: list[str], source_line: int) -> None:
        self._add([(Span(line, ("code",)),) for line in code], "code", source_line)

    def _add_table(self, stream: "Iterator[Token]", source_line: int) -> None:
        rows: list[list[tuple[Span, ...]]] = []
        for token in stream:
            if token.type == "table_close":
                break
            if token.type == "tr_open":
                rows.append([])
            elif token.type == "inline":
                cell = spans(token.content, self._literal)
                rows[-1].append(_strong(cell) if len(rows) == 1 else cell)
        widths = [min(40, max(map(_width, column))) for column in zip(*rows, strict=True)]
        self._add([_joined(row, widths) for row in rows], "row", source_line)


def _strong(parts: tuple[Span, ...]) -> tuple[Span, ...]:
    return tuple(span._replace(styles=(*span.styles, "strong")) for span in parts)


def _width(cell: tuple[Span, ...]) -> int:
    return sum(len(span.text) for span in cell)


def _joined(row: list[tuple[Span, ...]], widths: list[int]) -> tuple[Span, ...]:
    parts: list[Span] = []
    for cell, width in zip(row, widths, strict=True):
        parts += [*cell, Span(" " * (width - _width(cell)) + " │ ")]
    return tuple(parts[:-1])
