"""A web page as Markdown, through lxml's parser: its content without menus and scripts, each line with its source."""

import re
from collections.abc import Callable, Mapping
from enum import Enum
from typing import NamedTuple

from relnotes.errors import SourceError
from relnotes.reading.blocks import front_matter_end
from relnotes.reading.syntax.endings import HTML_ENDINGS, ending_of
from relnotes.reading.syntax.markdown_writer import MarkdownWriter, Translation
from relnotes.text.decoding import NotNotesError
from relnotes.text.patterns import regex

_DEEPEST = 2048
_PROLOGUE = r"\s*(?:<\?xml[^<>]*>\s*)?(?:<!--(?s:.*?)-->\s*)*+"
_OPENS_AS_PAGE = regex(rf"{_PROLOGUE}<(?:!doctype html|html|head|body)[\s>]", re.IGNORECASE)
_HAS_LAYOUT = r"(?i)<(?:h[1-6]|ul|ol|li|p|div|pre|table|body)[\s>]"

_NEVER_SHOWN = {"title", "script", "style", "template", "noscript", "svg", "iframe", "select", "textarea"}
_NAVIGATION_TAGS = {"nav", "dialog"}
_AROUND_CONTENT = {"header", "footer", "aside"}  # of the page; an article's own hold its title or a call-out
_NAVIGATION_ROLES = {"navigation", "banner", "contentinfo", "search", "menu", "menubar", "dialog", "tablist"}
# The classes and ids that themes give to what is not content.
_NAVIGATION_NAMES = frozenset(
    "nav navbar navigation navheader navfooter menu sidebar sphinxsidebar related breadcrumb breadcrumbs toc "  # noqa: SIM905
    "table-of-contents footer site-footer pagination headerlink hash-link header-anchor sr-only visually-hidden "
    "search-results linenos skip-link edit-link md-source-file pager prev-next page-nav topbar cookie-banner "
    "theme-doc-footer theme-doc-toc-mobile theme-doc-version-badge".split()
)
_BLOCKS = frozenset(
    "p div section article main header footer aside blockquote details figure figcaption center address hr dl dd "  # noqa: SIM905
    "caption form body".split()
)
_MARKS = {"b": "**", "strong": "**", "i": "*", "em": "*", "del": "~~", "s": "~~", "strike": "~~"}
_BADGE_NAMES = {"badge", "label", "tag", "pill"}
_CODE_TAGS = {"code", "tt", "kbd", "samp"}
_HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
_CALL_OUT_TITLE = regex(r"admonition-title|admonitionHeading|markdown-alert-title|custom-block-title|aside__title")
_HIGHLIGHTED = r"(?i)highlight|language-|code|literal-block|programlisting"


class _Zone(Enum):
    PAGE = "page"
    MAIN = "main"  # where a page marks its content, only that is read
    NAVIGATION = "navigation"
    HIDDEN = "hidden"


class _Element(NamedTuple):
    zone: _Zone
    is_in_article: bool = False
    is_highlighted: bool = False
    close: Callable[[], None] | None = None


def read(text: str, name: str) -> Translation | None:
    """The page's content, or None if the text is no HTML."""
    if not (re.search(_HAS_LAYOUT, text) if ending_of(name) in HTML_ENDINGS else _OPENS_AS_PAGE.match(text[:8000])):
        return None
    from lxml import etree

    lines = text.split("\n")
    page = _HtmlPage(name)
    parser = etree.HTMLParser(target=page, huge_tree=True)  # type: ignore[arg-type]  # its stubs ask for bytes too
    # Fed line by line, because the parser's own count of lines ends at 65,535.
    for number in range(front_matter_end(lines), len(lines)):
        page.line = number + 1
        parser.feed(lines[number] + "\n")
    parser.feed("\n")
    parser.close()
    for zone in (_Zone.MAIN, _Zone.PAGE):
        if (translation := page.writers[zone].finish()).text.strip():
            return translation
    raise NotNotesError(f"{name} is an HTML page with no text; its scripts may fetch that. Pass the notes' own file.")


class _HtmlPage:
    """Takes the parser's events, and passes those of the content to a writer."""

    def __init__(self, name: str) -> None:
        self.line = 1
        self.writers = {_Zone.MAIN: MarkdownWriter(), _Zone.PAGE: MarkdownWriter()}
        self._name = name
        self._open = [_Element(_Zone.PAGE)]

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._open) > _DEEPEST:
            raise SourceError(f"{self._name} nests more than {_DEEPEST:,} HTML elements. Close its open tags.")
        parent, classes = self._open[-1], attributes.get("class", "")
        zone = _zone_of(tag, attributes, parent)
        is_highlighted = parent.is_highlighted or (tag in ("div", "pre") and bool(re.search(_HIGHLIGHTED, classes)))
        writer = self.writers.get(zone)
        close = _open(writer, tag, attributes, is_highlighted) if writer else None
        is_in_article = parent.is_in_article or tag in ("article", "section") or zone is _Zone.MAIN
        self._open.append(_Element(zone, is_in_article, is_highlighted, close))

    def end(self, tag: str) -> None:
        if len(self._open) > 1 and (close := self._open.pop().close):
            close()

    def data(self, text: str) -> None:
        if writer := self.writers.get(self._open[-1].zone):
            writer.write(text, self.line)

    def close(self) -> None:
        """The parser asks for this method."""


def _zone_of(tag: str, attributes: Mapping[str, str], parent: _Element) -> _Zone:
    if parent.zone is _Zone.HIDDEN or tag in _NEVER_SHOWN:
        return _Zone.HIDDEN
    if tag == "main" or attributes.get("role") == "main":
        return _Zone.MAIN
    if tag in _NAVIGATION_TAGS or (tag in _AROUND_CONTENT and not parent.is_in_article):
        return _Zone.NAVIGATION
    if tag == "button" and "aria-expanded" not in attributes:  # one that unfolds a release holds its heading
        return _Zone.NAVIGATION
    return _Zone.NAVIGATION if attributes and _is_named_navigation(tag, attributes) else parent.zone


def _is_named_navigation(tag: str, attributes: Mapping[str, str]) -> bool:
    """The id of a section or a heading comes from its title, and "Navigation" may be what changed."""
    classes = attributes.get("class", "").lower().split()
    if tag in ("html", "body", "section", *_HEADING_LEVELS) or "section" in classes:
        return False
    names = [*classes, attributes.get("id", "").lower()]
    return attributes.get("role") in _NAVIGATION_ROLES or not _NAVIGATION_NAMES.isdisjoint(names)


def _open(
    writer: MarkdownWriter, tag: str, attributes: Mapping[str, str], is_highlighted: bool
) -> Callable[[], None] | None:
    """Tell the writer that an element starts. Returns what to call at its end."""
    classes = attributes.get("class", "")
    if tag == "pre" or "literallayout" in classes:
        return writer.preformatted(is_highlighted)
    if writer.is_preformatted:
        return writer.inside_preformatted(is_code=tag == "code", is_break=tag == "br")
    if classes and _CALL_OUT_TITLE.search(classes):
        return writer.call_out_title()
    if tag in _HEADING_LEVELS:
        return writer.heading(_HEADING_LEVELS[tag])
    if tag in _MARKS or tag in _CODE_TAGS:
        return writer.emphasis(_MARKS[tag]) if tag in _MARKS else writer.code()
    if tag == "span":
        return _span(writer, classes)
    if tag == "a":
        return writer.link(attributes.get("href", ""))
    if tag in ("ul", "ol"):
        return writer.listing(is_numbered=tag == "ol")
    simple = MarkdownWriter.paragraph if tag in _BLOCKS else _SIMPLE_TAGS.get(tag)
    return simple(writer) if simple else None


def _span(writer: MarkdownWriter, classes: str) -> Callable[[], None] | None:
    """A badge becomes bold, so that "Breaking" reads as the label that it is."""
    return writer.span() or (None if _BADGE_NAMES.isdisjoint(classes.split()) else writer.emphasis("**"))


_SIMPLE_TAGS: dict[str, Callable[[MarkdownWriter], Callable[[], None] | None]] = {
    "li": MarkdownWriter.item,
    "dt": MarkdownWriter.term,
    "summary": MarkdownWriter.term,
    "br": MarkdownWriter.line_break,
    "table": MarkdownWriter.table,
    "tr": MarkdownWriter.row,
    "td": MarkdownWriter.cell,
    "th": MarkdownWriter.cell,
    "small": MarkdownWriter.span,
    "time": MarkdownWriter.span,
}
