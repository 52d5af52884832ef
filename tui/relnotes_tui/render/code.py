"""Colour code by its language. Pygments is slow to import, so that waits for the first block that names one."""

from functools import cache, lru_cache
from typing import Any

from relnotes.text import note_body
from relnotes_tui.render.pieces import Piece, StyledLine

# Beyond these, colouring would hold up a key.
_LONGEST_BLOCK, _LONGEST_LINE = 10_000, 400
# The first of Pygments' token names that a token starts with gives its style.
_STYLES = {
    "Comment": "muted em",
    "Keyword": "primary strong",
    "Operator.Word": "primary strong",
    "Literal.String": "success",
    "Literal.Number": "warning",
    "Name.Builtin": "primary",
    "Name.Tag": "primary",
    "Name.Attribute": "primary",
    "Name.Function": "accent",
    "Name.Class": "accent",
    "Name.Decorator": "accent",
    "Name.Variable": "accent",
    "Generic.Inserted": "success",
    "Generic.Deleted": "error",
    "Generic.Subheading": "primary",
    "Generic.Prompt": "muted",
}
_OTHER_NAMES = {"yml": "yaml", "jsonc": "json", "mjs": "js", "cjs": "js", "shell-script": "sh"}


@lru_cache(maxsize=1)
def _languages_in(body: str) -> dict[str, str]:
    """The language that each fence of a note names, by each line of its code."""
    if "```" not in body and "~~~" not in body:
        return {}
    fences = (token for token in note_body.parser().parse(body) if token.type == "fence" and token.info.strip())
    return {
        line: fence.info.replace(",", " ").replace("{", " ").lower().strip().partition(" ")[0]
        for fence in fences
        for line in fence.content.split("\n")
        if line.strip()
    }


def coloured(body: str, lines: list[str]) -> list[StyledLine]:
    """Lines of code from a note with this body. As many come back, with the same text."""
    is_short = sum(map(len, lines)) <= _LONGEST_BLOCK and max(map(len, lines)) <= _LONGEST_LINE
    languages = _languages_in(body) if is_short else {}
    language = next((languages[line] for line in lines if line in languages), "")
    lines = [line.expandtabs(4) for line in lines]
    styled = _tokens(lines, _lexer(language)) if language else []
    is_whole = ["".join(piece.text for piece in line) for line in styled] == lines  # some lexers drop text
    return styled if is_whole else [[Piece(line, "code")] for line in lines]


def _tokens(lines: list[str], lexer: Any) -> list[StyledLine]:
    styled: list[StyledLine] = [[]]
    for kind, text in lexer.get_tokens("\n".join(lines) + "\n") if lexer else ():
        first, *others = (Piece(part, _style(str(kind))) for part in text.split("\n"))
        styled[-1].append(first)
        styled += ([piece] for piece in others)
    return styled[:-1]


@lru_cache(maxsize=32)
def _lexer(language: str) -> Any:
    from pygments import lexers  # type: ignore[import-untyped]

    name = _OTHER_NAMES.get(language, language)
    is_known = any(name in aliases for _, aliases, *_ in lexers.get_all_lexers(plugins=False))
    return lexers.get_lexer_by_name(name, stripnl=False) if is_known else None


@cache
def _style(token: str) -> str:
    return next((style for start, style in _STYLES.items() if token.startswith(f"Token.{start}")), "")
