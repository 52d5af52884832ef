"""One note's Markdown, made to stand alone: reference links get their targets, and HTML becomes Markdown."""

import re
from collections.abc import Mapping

from relnotes.reading.syntax.sphinx_roles import interpreted
from relnotes.text.patterns import regex

# Code is matched first, so that nothing inside it is changed.
_CODE = r"(?P<code>^ *```[^`\n]*\n(?s:.*?)^ *```|``[^\n]{1,500}?``|`[^`\n]{1,500}`)"
# [text][key], or just [text].
_REFERENCE = regex(
    rf"{_CODE}|(?<!\\)\[(?P<text>(?:[^\[\]]|\[[^\[\]]{{0,80}}\]){{1,400}})\]"
    r"(?:\[(?P<key>[^\[\]]{0,200})\]|(?![(\[]))",
    re.MULTILINE,
)
_TAGS = (
    "a|b|i|u|em|strong|code|tt|kbd|samp|sub|sup|small|span|br|img|"
    "div|p|li|ul|ol|details|summary|table|tr|td|th|thead|tbody|pre|h[1-6]"
)
_ESCAPED_CODE = r"<code>(?P<escaped>[^<`\\]{0,200}\\[^<`]{1,500})</code>"  # backticks would show its backslashes
_COMMENT = r"<!--(?s:(?!<!--).)*?-->"
_TAG = rf"<(?P<close>/?)(?P<tag>{_TAGS})\b(?P<attributes>(?: [^<>]{{0,999}})?)/?>"
_HTML = regex(f"{_CODE}|{_ESCAPED_CODE}|{_COMMENT}|{_TAG}", re.IGNORECASE | re.MULTILINE)
# These two are quick, and spare most notes the two above.
_POSSIBLE_KEY = regex(r"\[([^\[\]]{1,400})\](?!\()")
_ANY_TAG = regex(rf"<(?:!--|/?(?:{_TAGS})\b)", re.IGNORECASE)
# MyST's {issue}`12`.
_ROLE = regex(r"(?<![\w`$/])\{([a-z][a-z:-]{1,30})\}`([^`\n]{1,500})`")
# The call-outs of GitHub, MkDocs and Docusaurus. The last branch is a closing line.
_CALL_OUT = regex(r"^( *> *)\[!(\w+)\]|^(?:!!!|:::+|///) *\{?(\w+)\}?|^(?::::+|///) *$", re.MULTILINE)
_TAG_MARKS = {"b": "**", "strong": "**", "i": "*", "em": "*", "code": "`", "tt": "`", "kbd": "`", "samp": "`"}


def to_markdown(markup: str, definitions: Mapping[str, str]) -> str:
    if "<" in markup and _ANY_TAG.search(markup):
        markup = _HTML.sub(_TagConverter(markup), markup)
    if "}" in markup and "}`" in markup:
        markup = _ROLE.sub(lambda role: interpreted(role[1], role[2], definitions), markup)
    if (
        ("!" in markup and "[!" in markup)
        or markup.startswith(("!!!", ":::", "///"))
        or markup.endswith((":::", "///"))
    ):
        markup = _CALL_OUT.sub(_call_out, markup)
    if not definitions or not any(_key(label) in definitions for label in _POSSIBLE_KEY.findall(markup)):
        return markup

    def inline(match: re.Match[str]) -> str:
        if match["code"]:
            return match[0]
        target = definitions.get(_key(match["key"] or match["text"]))
        return f"[{match['text']}]({target})" if target else match[0]

    return _REFERENCE.sub(inline, markup)


def _key(label: str) -> str:
    return " ".join(label.lower().split())


def _call_out(match: re.Match[str]) -> str:
    name = match[2] or match[3]
    return f"{match[1] or ''}**{name.capitalize()}:**" if name and match[0] != match.string else ""


class _TagConverter:
    """Gives the Markdown for each HTML tag of one note, in order."""

    def __init__(self, markup: str) -> None:
        self._closed = set(re.findall(r"</(\w+)>", markup.lower())) | {"br"}
        self._link_targets: list[str] = []

    def __call__(self, match: re.Match[str]) -> str:
        if match["escaped"]:
            return "`" + re.sub(r"\\([^\w\s]|_)", r"\1", match["escaped"]) + "`"
        if not match["tag"]:
            return match["code"] or ""
        tag = match["tag"].lower()
        if self._is_text(tag, match):
            return match[0]
        if tag == "a":
            return self._link_end() if match["close"] else self._link_start(match["attributes"])
        if tag == "li" and not match["close"]:
            return "- "
        return _TAG_MARKS.get(tag, " " if tag in ("br", "td", "th") else "")

    def _is_text(self, tag: str, match: re.Match[str]) -> bool:
        """A tag without its partner is a placeholder or what the note is about, as in "Allow <br> in a <table>"."""
        opens_list = tag in ("ul", "ol") and match.string[match.end() : match.end() + 3].lower() == "<li"
        return tag not in self._closed and "=" not in match["attributes"] and not opens_list

    def _link_start(self, attributes: str) -> str:
        if "a" in self._closed and (href := re.search(r"href=[\"']([^\"'\s]+)", attributes)):
            self._link_targets.append(href[1])
            return "["
        return ""

    def _link_end(self) -> str:
        return f"]({self._link_targets.pop()})" if self._link_targets else ""
