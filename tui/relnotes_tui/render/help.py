"""The help screen and the list of warnings."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from relnotes.text.cleaning import one_line
from relnotes.values import STATUS_NAMES
from relnotes_tui.render import signs
from relnotes_tui.render.pieces import BLANK, Paragraph, Piece, Sheet
from relnotes_tui.settings.keymap import ACTIONS, Keymap

_COLUMNS = (
    ("Five keys to start", "Labels", "Signs", "Mark", "Use", "In the reader"),
    ("Words", "Find", "Queries", "Move", "General"),
)
# By the actions whose keys are shown.
_FIRST_KEYS = {
    "down up": "Move through the notes",
    "search": "Search them",
    "read": "Read the release as a page",
    "done": "Mark a note as done",
    "quit": "Quit. Marks and your place are saved.",
}
_READER_KEYS = {
    "down up": "Next or previous note. Marking keys work as in the list.",
    "detail_down detail_up": "Scroll by a line",
    "next_release previous_release": "Next or previous release",
    "search next_untriaged previous_untriaged": "Search; next or previous hit",
    "read back": "Back to the list, on this note",
}
_QUERIES = {
    "word": "The word, its continuations, or a near miss",
    '"a phrase"': "Exactly that text",
    "!term": "Entries that do not match",
    "kind:fix,api": "Either kind. Also group:, author:, ref:, cve:, package:, project:, source:",
    "a OR b": "Either term",
    "@name  #123": "An author, a pull request or issue",
    "version:1.28": "A series, or one release",
    "is:attention": "Also used, possible, alert, mentioned, chore, direct, dev, bookmarked",
    "origin:api": "Findings of one sort. Also values, manifest, advisory, note",
    "status:open": "Untriaged or to do. Also none, todo, done, skip",
    "name:Foo-Bar": "A name, whatever its case and separators",
    "↑": "In an empty field, the searches before",
}
_LABELS = {
    **{look.label: f"{look.meaning} (is:{name})" for name, look in signs.ALERT_LOOKS.items()},
    "fix, feature…": "With no alert, the kind of change",
}
_SIGNS = {
    **{sign: STATUS_NAMES[status].capitalize() for status, sign in signs.STATUS_SIGNS.items()},
    signs.BOOKMARK_SIGN: "Bookmarked",
    signs.COMMENT_SIGN: "Has a comment",
    signs.GAP_SIGN: "A gap: notes may be missing",
}
_WORDS = {
    "Attention": "The short list of a bump or a range: what touches your files, then what may reach you",
    "Finding": "An entry that no author wrote. It comes from comparing the package before and after.",
    "Chore": "A note on builds, tests, docs or a dependency update",
    "Triaged": "Marked as done, to do, or does not apply",
}


def help_text(keymap: Keymap) -> Sheet:
    """Moving comes late, because those keys are the ones that people guess."""

    def keyed(meanings: dict[str, str]) -> list[tuple[str, str]]:
        return [(" ".join(map(keymap.label, actions.split())), meaning) for actions, meaning in meanings.items()]

    tables = {
        group: [(" ".join(keymap.labels(action.id)) or "no key", action.description) for action in actions]
        for group, actions in groupby(ACTIONS, lambda action: action.group)
    }
    tables |= {"Five keys to start": keyed(_FIRST_KEYS), "In the reader": keyed(_READER_KEYS)}
    tables |= {"Queries": list(_QUERIES.items()), "Words": list(_WORDS.items())}
    tables |= {"Labels": list(_LABELS.items()), "Signs": list(_SIGNS.items())}
    first, second = ([line for title in titles for line in _table(title, tables[title])] for titles in _COLUMNS)
    return Sheet(first, rest=second[:-1], has_columns=True)


def warnings_text(warnings: list[str]) -> Sheet:
    """Warnings with one cause stand together, after the others, which they would bury."""
    paragraphs = []
    for warning, *alike in sorted(_by_cause(warnings), key=len):
        first, *details = warning.split("\n")
        details += [f"Likewise: {', '.join(one.partition(': ')[0] for one in alike)}"] * bool(alike)
        paragraphs.append(Paragraph([Piece(one_line(first), "strong")], Piece("• ", "warning")))
        paragraphs += [
            Paragraph([Piece(one_line(line.removeprefix("- ")))], Piece("  • ", "muted")) for line in details
        ]
        paragraphs.append(BLANK)
    return Sheet(paragraphs or [Paragraph([Piece("There are no warnings.")])])


def _by_cause(warnings: list[str]) -> Iterable[list[str]]:
    """Group the warnings that differ only in the name of their project, which stands before the colon."""
    groups: dict[str, list[str]] = {}
    for warning in warnings:
        name, _, text = warning.partition(": ")
        groups.setdefault(text.replace(name, "") or warning, []).append(warning)
    return groups.values()


def _table(title: str, lines: list[tuple[str, str]]) -> Iterator[Paragraph]:
    yield Paragraph([Piece(title, "primary strong")])
    width = max(13, *(len(keys) for keys, _ in lines))
    yield from (Paragraph([Piece(meaning)], Piece(f"  {keys:<{width}} ", "key")) for keys, meaning in lines)
    yield BLANK
