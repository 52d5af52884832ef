"""The help screen and the list of warnings."""

from collections.abc import Iterator
from itertools import groupby

from relnotes.text.cleaning import one_line
from relnotes.values import STATUS_NAMES
from relnotes_tui.render import signs
from relnotes_tui.render.pieces import BLANK, Paragraph, Piece, Sheet
from relnotes_tui.settings.keymap import ACTIONS, Keymap

_QUERIES = {
    "word": "The word, its continuations, or a near miss",
    '"a phrase"': "Exactly that text",
    "!term": "Entries that do not match",
    "kind:fix,api": "Either kind. Also group:, author:, ref:, cve:, package:, project:, source:",
    "a OR b": "Either term",
    "@name  #123": "An author, a pull request or issue",
    "version:1.28": "A series, or one release",
    "is:alert": "Also action, security, removal, deprecation, change, known-issue, bookmarked, mentioned",
    "status:none": "Also todo, done, skip",
    "name:Foo-Bar": "A name, whatever its case and separators",
}
_SIGNS = {
    **{look.sign: f"Alert {name}: {look.meaning}" for name, look in signs.ALERT_LOOKS.items()},
    signs.MENTION_SIGN: "Mentions a name in your files (--match)",
    signs.GAP_SIGN: "A gap: notes may be missing",
    signs.BOOKMARK_SIGN: "Bookmarked",
    signs.COMMENT_SIGN: "Has a comment",
    **{sign: STATUS_NAMES[status].capitalize() for status, sign in signs.STATUS_SIGNS.items()},
}


def help_text(keymap: Keymap) -> Sheet:
    """Moving comes late, because those keys are the ones that people guess."""
    tables = {
        group: [(" ".join(keymap.labels(action.id)) or "no key", action.description) for action in actions]
        for group, actions in groupby(ACTIONS, lambda action: action.group)
    }
    tables |= {"Queries": list(_QUERIES.items()), "Signs in the list": list(_SIGNS.items())}
    first, second = (
        [paragraph for title in titles for paragraph in _table(title, tables[title])]
        for titles in (("Find", "Mark", "Use", "General", "Signs in the list"), ("Queries", "Move"))
    )
    return Sheet(first, rest=second[:-1], has_columns=True)


def warnings_text(warnings: list[str]) -> Sheet:
    paragraphs = []
    for warning in warnings:
        first, *details = warning.split("\n")
        paragraphs.append(Paragraph([Piece(one_line(first), "strong")], Piece("! ", "warning")))
        paragraphs += [
            Paragraph([Piece(one_line(line.removeprefix("- ")))], Piece("  • ", "muted")) for line in details
        ]
        paragraphs.append(BLANK)
    return Sheet(paragraphs or [Paragraph([Piece("There are no warnings.")])])


def _table(title: str, lines: list[tuple[str, str]]) -> Iterator[Paragraph]:
    yield Paragraph([Piece(title, "primary strong")])
    yield from (Paragraph([Piece(meaning)], Piece(f"  {keys:<13} ", "key")) for keys, meaning in lines)
    yield BLANK
