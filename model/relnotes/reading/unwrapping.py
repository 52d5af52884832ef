"""A note's Markdown at the margin, without its bullet and with each paragraph on one line."""

from relnotes.reading.blocks import BULLET, FENCE, indent_of
from relnotes.text.patterns import regex

_OWN_LINE = regex(r" *(?:[-*+] |\d{1,3}[.)] |[#>|]|.*\S \| |-+ *\|)")  # a bullet, heading, quote or table row
_ENDS_WITH_REFERENCE = regex(r"(?:#\d+|/\d+\)|SIG [\w, ]+)[)\]]*\.?$")
_NESTED_BULLET = regex(r"(\n +)(?:[•·‣▪◦–]|\*\)|o) ")


def without_bullet(markdown: str) -> str:
    """The item's content at the margin."""
    if markdown.startswith(("- ", "* ")) and "\n" not in markdown:  # most notes
        return markdown[2:].strip()
    markdown = markdown.strip("\n")
    bullet = BULLET.match(markdown)
    margin = bullet.end() if bullet else indent_of(markdown)
    if "\n" not in markdown:
        return markdown[margin:].strip()
    first, newline, others = markdown.partition("\n")
    rest = _NESTED_BULLET.sub(r"\1- ", newline + others).split("\n")[1:]
    hanging = next((indent_of(line) for line in rest if line.strip()), 0)
    depth = max(margin, min(hanging, margin + 3)) if bullet else margin
    return "\n".join([first[margin:].strip(), *(line[min(depth, indent_of(line)) :].rstrip() for line in rest)]).strip()


def unwrapped(body: str) -> str:
    """Each paragraph on one line, so that a trailer is whole wherever it was wrapped."""
    if "\n" not in body:
        return body
    paragraphs: list[list[str]] = []
    in_fence = joinable = False
    for line in body.split("\n"):
        text = line.strip()
        if FENCE.match(line):
            in_fence, joinable = not in_fence, False
            paragraphs.append([line])
            continue
        starts_anew = not joinable or not text or _OWN_LINE.match(line[:200])
        if not starts_anew and text[0].isupper() and _ENDS_WITH_REFERENCE.search(paragraphs[-1][-1][-80:]):
            starts_anew = True
        if starts_anew:
            is_code = in_fence or (not joinable and indent_of(line) >= 4 and not BULLET.match(line))
            joinable = bool(text) and not is_code and text[0] not in "#|"
            paragraphs.append([line])
        else:
            paragraphs[-1].append(text)
    return "\n".join(map(" ".join, paragraphs))
