"""AsciiDoc and RDoc, which both head their sections with equals signs."""

import re
from collections.abc import Collection, Mapping

from relnotes.reading.blocks import LABEL_LEVEL, Block, Reading, Shape
from relnotes.reading.syntax.plaintext import Dialect, Scanner
from relnotes.text.patterns import regex

_HEADING = regex(r"(={1,6}) +(\S.*?)[ =]*$")
_ATTRIBUTE = regex(r":([\w-]+)!?:(?: +(.*))?$")
_SETTING = regex(r"//|(?:ifn?def|ifeval|endif|include|toc|image)::|\[\[.*\]\] *$|\[(?:source|#|\.|discrete|[A-Z]+\])")
_TERM = regex(r"(\w.{0,60}):: *$")
_NESTED = regex(r"^ *(\*{2,5}) ", re.MULTILINE)
_INLINE_FORMS = (
    r"`\+(?P<quoted>[^`\n]{1,500}?)\+`",  # `+name+`
    r"(?P<code>`[^`\n]{1,500}`)",
    r"<(?:tt|code)>(?P<tagged>[^\n]{1,500}?)</(?:tt|code)>",
    r"(?<![\w+])\+{1,3}(?P<plus>[^\s+](?:[^+\n]{0,200}[^\s+])?)\+{1,3}(?![\w+])",  # +name+
    r"pass:\w*\[(?P<passed>[^\]]{0,500})\]",  # pass:[text]
    r"(?:link:|xref:|(?=https?://))(?P<url>[^\s\[]{1,999})\[(?P<label>[^\[\]]{0,300})\]",  # link:page.html[label]
    r"\{(?P<words>[^{}]{1,300})\}\[(?P<target>[^\s\[\]]{1,999})\]",  # RDoc's {label}[address]
    r"<<(?:[^<>,]{1,99}, *)?(?P<cross>[^<>]{1,200})>>",  # <<anchor, label>>
)
_INLINE = regex("|".join(_INLINE_FORMS))


def _special(scanner: Scanner, number: int) -> Block | int | None:
    line = scanner.lines[number].rstrip()
    if len(line) < 999 and (heading := _HEADING.match(line)):
        return Block(Shape.HEADING, number, number + 1, len(heading[1]), to_markdown(heading[2], scanner.definitions))
    if term := _TERM.match(line):
        return Block(Shape.HEADING, number, number + 1, LABEL_LEVEL, term[1])
    if attribute := _ATTRIBUTE.match(line):
        scanner.definitions[attribute[1]] = _substituted(attribute[2] or "", scanner.definitions)[:999]
        return number + 1
    if line in ("----", "....", "////", "|===") and (block := scanner.delimited(number, line)):
        return block.end if line == "////" else block
    return number + 1 if _SETTING.match(line) else None


def _continues_item(line: str) -> bool:
    return line.strip() == "+" or bool(_NESTED.match(line))


def read(lines: list[str], forced: Collection[int]) -> Reading:
    return Scanner(lines, forced, Dialect(_special, continues_item=_continues_item)).read()


def to_markdown(markup: str, definitions: Mapping[str, str]) -> str:
    markup = _NESTED.sub(lambda match: "    " * (len(match[1]) - 1) + "* ", markup)
    markup = re.sub(r"(?m)^ *(?:\+|\[source[^\]\n]*\]) *$", "", markup)
    markup = re.sub(r"(?m)^(?:----|\.\.\.\.|\|===) *$", "```", markup)
    return _INLINE.sub(_inline, _substituted(markup, definitions))


def _substituted(text: str, attributes: Mapping[str, str]) -> str:
    return re.sub(r"\{([\w-]+)\}", lambda match: attributes.get(match[1], match[0]), text)


def _inline(match: re.Match[str]) -> str:
    if code := match["quoted"] or match["tagged"] or match["plus"]:
        return f"`{code}`"
    if url := match["url"] or match["target"]:
        return f"[{(match['label'] or match['words'] or url).rstrip('^')}]({url.replace(chr(92), '')})"
    return match["code"] or match["passed"] or match["cross"] or ""
