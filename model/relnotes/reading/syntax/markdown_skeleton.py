"""A Markdown text reduced to what decides its blocks.

Lines are clipped, nesting is capped, and comments and code are blanked. That makes the parser fast, and keeps one
careless fence or deep list from swallowing the releases below it.
"""

import re
from collections.abc import Collection

from relnotes.reading.blocks import FENCE, LABEL_LEVEL, RULE, front_matter_end, indent_of
from relnotes.reading.headings.titles import plain_title, read_title
from relnotes.text.patterns import regex

PLAIN_ITEM = "- item"
_PLAIN_BULLET = regex(r"[-*] (?:[^\W\d_]|`\w)")
_CLIP = 24
_DEEPEST_INDENT = 14
# [1.2.0]: https://example.org/compare "Title"
_DEFINITION = regex(r" {0,3}\[([^\[\]^][^\[\]]{0,200})\]: *(?:<?([^\s<>]+)>?(?: +[\"'(].*)?)? *$")
_HTML_HEADING = regex(r" *(?:<details[^<>]*> *)?<(?:h([1-6])|summary)\b[^<>]*>(.*?)</(?:h[1-6]|summary)>", re.I)
_LAYOUT_TAGS = "a|br|hr|p|div|span|details|summary|ul|ol|li|center|img|picture|source|blockquote|section|script"
_ONLY_TAGS = regex(rf"(?: *</?(?:{_LAYOUT_TAGS})\b[^<>]*>)+ *$", re.IGNORECASE)
# "## Fixed", and "##1.2.0" without the space.
_ATX = regex(r" {0,3}(?:#{1,6}(?: |$)|#{2,6}(?=[\[\dvV]))")
_TABLE_RULE = regex(r" *\|? *:?-+:? *(?:\| *:?-+:? *)+\|? *$| *\| *:?-+:? *\| *$")
_NEW_BLOCK = regex(r"#{1,6} |[-*+] ")
_OTHER_BULLET = regex(r"[•·‣▪◦] |・|<li>")


class Skeleton:
    """`lines` stands for `source`, line for line. Headings and tables that the parser would miss are listed apart."""

    def __init__(self, source: list[str], forced: Collection[int]) -> None:
        self.source = source
        self.lines = [""] * len(source)
        self.definitions: dict[str, str] = {}
        self.headings: dict[int, tuple[int, str]] = {}
        self.tables: dict[int, int] = {}
        self._fences_pair_up = _fences_pair_up(source)
        self._missing_closers: set[str] = set()
        resume = front_matter_end(source)
        for number, line in enumerate(source):
            if not line or number < resume:
                continue
            if number in forced:
                self._heading(number, 1, line)
            elif _PLAIN_BULLET.match(line) and "|" not in line:  # most lines
                self.lines[number] = PLAIN_ITEM
            else:
                resume = self._take(number)

    def _take(self, number: int) -> int:
        """Reduce the line, with any lines that belong to it, and return the next one to look at."""
        line = self.source[number]
        text = line.lstrip(" ")
        if not text:
            return number + 1
        if ("```" in line or "~~~" in line) and (fence := FENCE.match(line)):
            return self._fence(number, fence)
        if text[0] == "<" and (following := self._html(number, text)):
            return following
        if text[0] == "[" and (following := self._definition(number)):
            return following
        if text[0] == "#" and (marks := _ATX.match(line)):
            self.lines[number] = marks[0].rstrip() + " heading"
            return number + 1
        if "|" in line and number + 1 < len(self.source) and _TABLE_RULE.match(self.source[number + 1][:999]):
            return self._table(number)
        self.lines[number] = " " * min(len(line) - len(text), _DEEPEST_INDENT) + _clipped(text)
        return number + 1

    def _heading(self, number: int, level: int, title: str) -> int:
        self.lines[number] = "# heading"
        self.headings[number] = (level, title)
        return number + 1

    def _enclose(self, start: int, end: int, lead: str) -> int:
        """Stand an empty fence in for these lines."""
        lead = lead[-_DEEPEST_INDENT:]
        self.lines[start] = lead + ("```" if end - start > 1 else "code")
        if end - start > 1:
            self.lines[end - 1] = " " * len(lead) + "```"
        return end

    def _fence(self, start: int, opener: re.Match[str]) -> int:
        end, first_heading = len(self.source), None
        for number in range(start + 1, len(self.source)):
            line = self.source[number]
            if _closes(opener[2], line):
                return self._enclose(start, number + 1, opener[1])
            if not self._fences_pair_up and _NEW_BLOCK.match(line):
                is_heading = line.startswith("#") and not self.source[number - 1].strip()
                if opener[1] or (is_heading and _is_release_heading(line)):
                    end = number
                    break
                first_heading = first_heading or (number if is_heading else None)
        else:
            end = first_heading or end
        while not self.source[end - 1].strip():
            end -= 1
        return self._enclose(start, end, opener[1])

    def _table(self, start: int) -> int:
        end = start + 2
        while end < len(self.source) and "|" in self.source[end] and not _NEW_BLOCK.match(self.source[end]):
            end += 1
        self.tables[start] = end
        return self._enclose(start, end, " " * indent_of(self.source[start]))

    def _definition(self, number: int) -> int | None:
        match = _DEFINITION.match(self.source[number][:2500])
        if not match:
            return None
        target, following = match[2], number + 1
        if not target and following < len(self.source):
            target, following = self.source[following].strip(), following + 1
        if not target or " " in target or not re.search(r"[/#.:]\w|^#$", target):
            return None
        self.definitions.setdefault(" ".join(match[1].lower().split()), target)
        return following

    def _html(self, number: int, text: str) -> int | None:
        if text.startswith("<!--"):
            end = self._line_after("-->", number)
            if end is None or not self.source[end - 1].rpartition("-->")[2].strip():
                return end or number + 1
            return end - 1 if end - 1 > number else None
        if text.lower().startswith("<table") and (end := self._line_after("</table>", number)):
            self.tables[number] = end
            return self._enclose(number, end, " " * indent_of(self.source[number]))
        if (heading := _HTML_HEADING.match(text[:2000])) and not self._is_inside_item(number):
            return self._heading(number, int(heading[1] or LABEL_LEVEL - 1), heading[2])
        return number + 1 if len(text) < 2000 and _ONLY_TAGS.match(text) else None

    def _is_inside_item(self, number: int) -> bool:
        above = (line for line in reversed(self.lines[max(0, number - 50) : number]) if line and line[0] != " ")
        return indent_of(self.source[number]) > 1 and next(above, "").startswith(("- ", "* ", "+ "))

    def _line_after(self, closer: str, start: int) -> int | None:
        """The line below the one that closes a comment or table; None if the author forgot to close it."""
        opener = self.source[start].lstrip()[:4]
        if closer not in self._missing_closers:
            for number in range(start, len(self.source)):
                line = self.source[number]
                if number > start and line.startswith(opener):
                    return None
                if closer in line:
                    return number + 1
        self._missing_closers.add(closer)
        return None


def _clipped(text: str) -> str:
    """The start of a line, which must not look like a fence or a rule unless the whole line is one."""
    if _OTHER_BULLET.match(text):
        return PLAIN_ITEM
    start = text[:_CLIP].replace("```", "code")
    if RULE.match(text):
        return start
    return start.replace("~~~", "text") + "…" * bool(text[_CLIP:].strip())


def _closes(opener: str, line: str) -> bool:
    """Generated notes put their trailer right behind the closing fence."""
    text = line.strip()
    return f"{opener} ([#" in text or (text.startswith(opener) and not text.strip(opener[0]))


def _fences_pair_up(lines: list[str]) -> bool:
    opener = ""
    for line in [line for line in lines if ("`" in line and "```" in line) or ("~" in line and "~~~" in line)]:
        fence = FENCE.match(line)
        if opener and _closes(opener, line):
            opener = ""
        elif fence and opener == fence[2]:
            return False
        elif fence and not opener:
            opener = fence[2]
    return not opener


def _is_release_heading(line: str) -> bool:
    title = read_title(plain_title(line))
    return title is not None and not title.weak and (bool(title.date) or not (title.after or len(title.before) > 1))
