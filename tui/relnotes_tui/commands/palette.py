"""The command palette, and the choice of a theme."""

from collections.abc import Iterable

from relnotes_tui.commands.effects import Perform, Question, SetTheme
from relnotes_tui.render.choices import Choice
from relnotes_tui.render.pieces import Piece, highlighted
from relnotes_tui.settings.keymap import ACTIONS, Keymap

_WIDEST_DESCRIPTION = max(len(action.description) for action in ACTIONS)


def choose_action(keymap: Keymap) -> Question:
    """Moving comes last, because those keys are the ones that people guess."""
    actions = sorted((one for one in ACTIONS if one.id != "palette"), key=lambda action: action.group == "Move")

    def choices(text: str) -> list[Choice]:
        words = tuple(text.lower().split())
        return [
            Choice(
                action.id,
                [
                    *highlighted(Piece(f"{action.description:<{_WIDEST_DESCRIPTION}}  "), words),
                    Piece(" ".join(keymap.labels(action.id)), "key"),
                ],
            )
            for action in actions
            if all(word in f"{action.description} {action.id}".lower() for word in words)
        ]

    return Question("Commands", "Type to narrow. Enter runs the command.", Perform, choices=choices)


def choose_theme(themes: Iterable[str]) -> Question:
    names = sorted(themes, key=lambda name: (not name.startswith("textual-"), name))

    def choices(text: str) -> list[Choice]:
        return [Choice(name, [Piece(name.removeprefix("textual-"))]) for name in names if text.strip().lower() in name]

    return Question("Theme", "Type to narrow. Your choice is remembered.", SetTheme, choices=choices)
