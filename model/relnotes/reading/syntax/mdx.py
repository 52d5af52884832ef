"""MDX as Markdown: less its imports, exports, comments and the tags of its components. Every line keeps its number."""

import re

from relnotes.reading.blocks import FENCE, indent_of
from relnotes.reading.headings.titles import read_title
from relnotes.reading.syntax.endings import ending_of
from relnotes.reading.syntax.markdown_writer import Translation

_IMPORT = r"import (?:[\w{*][^\n]{0,300} from )?[\"'][^\"'\n]{1,200}[\"'];? *$"  # import Tabs from '@theme/Tabs'
_LONG_IMPORT = r"import (?:\w+, )?\{[\w, ]*$"  # its names follow, one on each line
_EXPORT = r"export (?:const|let|var|default|function|async|[{*])"
_STATEMENT = f"{_IMPORT}|{_LONG_IMPORT}|{_EXPORT}"

_CODE_SPAN = r"``[^\n]{1,500}?``|`[^`\n]{1,500}`"
_COMMENT = r"\{ ?/\*(?s:(?!\{ ?/\*).)*?\*/ ?\}"  # {/* not shown */}
_QUOTED = r"\"[^\"]{0,999}\"|'[^'\n]{0,999}'"
_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"  # {{ colour: 'moss' }}
_ATTRIBUTE = rf"[\w:-]++(?:=(?:{_QUOTED}|{_BRACED}))?|{_BRACED}"
_TAG = rf"<(?P<closes>/?)(?P<name>[A-Z][\w.]*+)(?P<attributes>(?:\s++(?:{_ATTRIBUTE}))*+)\s*+(?P<is_empty>/?)>"
_LITERAL = r"\{(?P<quote>[\"'])(?P<literal>[^\"'\n]{0,200})(?P=quote)\}"  # {" "}
_MARKUP = rf"(?P<code>{_CODE_SPAN})|{_COMMENT}|{_TAG}|</?>|{_LITERAL}"
_WORDING = r"\b(?:label|version|title|text|date|description)=[\"']([^\"\n]{1,200}?)[\"'](?!\w)"  # label="1.2.0"
# Where a component's tag stood. No clean text holds these.
_OPENED, _CLOSED = "\1", "\2"


def read(text: str, name: str) -> Translation | None:
    """The Markdown in the text, or None if it is no MDX. Some sites keep MDX in files that end in `.md`."""
    if ending_of(name) != "mdx" and not _opens_with_import(text):
        return None
    closed = set(re.findall(r"</([A-Z][\w.]*)>", text))
    lines: list[str] = []
    for part, is_code in _split_at_fences(text.split("\n")):
        if not is_code:
            prose = "\n".join(_without_statements(part))
            part = re.sub(_MARKUP, lambda match: _replacement(match, closed), prose).split("\n")
        lines += part
    return Translation("\n".join(_dedented(lines)))


def _opens_with_import(text: str) -> bool:
    opening = text[:2000].partition("```")[0].partition("~~~")[0]
    return "import " in opening and re.search(rf"(?m)^{_IMPORT}", opening) is not None


def _split_at_fences(lines: list[str]) -> list[tuple[list[str], bool]]:
    """Runs of lines, and whether each is code."""
    parts: list[tuple[list[str], bool]] = []
    opener = ""
    for line in lines:
        fence = FENCE.match(line)
        is_code = bool(opener or fence)
        if not parts or parts[-1][1] != is_code:
            parts.append(([], is_code))
        parts[-1][0].append(line)
        if fence and (not opener or (fence[2].startswith(opener) and not fence[3].strip())):
            opener = "" if opener else fence[2]
    return parts


def _without_statements(lines: list[str]) -> list[str]:
    """An import or an export starts a paragraph, and runs until its brackets are closed and a line is empty."""
    kept: list[str] = []
    is_statement, depth = False, 0
    for line in lines:
        if line.startswith("#") or (not line.strip() and depth <= 0):
            is_statement, depth = False, 0
        elif not is_statement and re.match(_STATEMENT, line):
            is_statement = not kept or not kept[-1].strip() or kept[-1] == "---"
        if is_statement:
            depth += sum(map(line.count, "{[(")) - sum(map(line.count, "}])"))
        kept.append("" if is_statement else line)
    return kept


def _replacement(match: re.Match[str], closed: set[str]) -> str:
    """A tag with no partner, as in `List<Fare>`, is text."""
    if match["code"] or (match["name"] and not match["is_empty"] and match["name"] not in closed):
        return match[0]
    line_ends = "\n" * match[0].count("\n")
    if not match["name"]:
        return (match["literal"] or "") + line_ends
    wording = re.findall(_WORDING, match["attributes"])
    if match["is_empty"]:
        return "".join(f" ({words})" for words in wording[:1]) + line_ends if not _starts_line(match) else line_ends
    if match["closes"]:
        return _CLOSED + line_ends
    return _OPENED + (_caption(wording) if _starts_line(match) else "") + line_ends


def _starts_line(match: re.Match[str]) -> bool:
    return not match.string[max(0, match.start() - 80) : match.start()].rpartition("\n")[2].strip()


def _caption(wording: list[str]) -> str:
    """`<Update label="1.2.0" date="2031-06-01">` heads a release. Any other title is a label."""
    title = read_title(" ".join(wording))
    if title and not title.before:
        return "## " + " - ".join(wording)
    return f"**{wording[0]}** " if wording else ""


def _dedented(lines: list[str]) -> list[str]:
    """People indent what a component holds, which in Markdown would make it code or part of a list item."""
    kept = []
    outer: list[tuple[int, int]] = []  # for each open component, where its tag was put and the shift around it
    shift, is_first = 0, False
    for line in lines:
        text = line.replace(_OPENED, "").replace(_CLOSED, "")
        change = line.count(_OPENED) - line.count(_CLOSED)
        if is_first and line.strip():
            shift, is_first = max(0, indent_of(line) - outer[-1][0]), False
        margin = max(0, indent_of(line) - shift)
        kept.append(" " * margin + text.lstrip(" ") if text.strip() else "")
        if change > 0:
            outer += [(margin, shift)] * change
            is_first = True
        for _ in range(min(-change, len(outer))):
            shift = outer.pop()[1]
    return kept
