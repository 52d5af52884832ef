"""The one table of actions. Key handling, the footer, the help screen and the palette all follow it."""

import re
from collections.abc import Mapping
from typing import NamedTuple


class Action(NamedTuple):
    id: str
    keys: tuple[str, ...]
    description: str
    group: str


def _group(name: str, *rows: tuple[str, str, str]) -> list[Action]:
    return [Action(action, tuple(keys.split()), description, name) for action, keys, description in rows]


ACTIONS = (
    *_group(
        "Move",
        ("down", "j down", "Move down"),
        ("up", "k up", "Move up"),
        ("top", "g home", "Go to the top"),
        ("bottom", "G end", "Go to the bottom"),
        ("page_down", "pagedown ctrl+d space", "Page down"),
        ("page_up", "pageup ctrl+u", "Page up"),
        ("left", "h left", "Collapse, or go to the pane before"),
        ("right", "l right", "Expand, or go to the next pane"),
        ("enter", "enter", "Go to the notes, or to the detail"),
        ("next_pane", "tab", "Next pane"),
        ("previous_pane", "shift+tab", "Previous pane"),
        ("next_release", "]", "Next release"),
        ("previous_release", "[", "Previous release"),
        ("next_untriaged", "n", "Next untriaged entry"),
        ("previous_untriaged", "N", "Previous untriaged entry"),
        ("zoom", "z", "Zoom the pane"),
        ("detail_down", "J", "Scroll the detail down"),
        ("detail_up", "K", "Scroll the detail up"),
        ("go_to", ":", "Go to a release"),
        ("read", "p", "Read the release as a page"),
    ),
    *_group(
        "Find",
        ("search", "/", "Search"),
        ("filter", "f", "Choose a filter"),
        ("range", "r", "Set the upgrade range"),
        ("trace", "*", "Trace a name through all releases"),
        ("hidden", ".", "Show or hide what the range hides"),
        ("chores", "C", "Show or fold the chores"),
        ("sort", "s", "Change the sort order"),
        ("attention", "a", "Show what needs attention, or all notes"),
        ("back", "escape", "Go back, or clear the search"),
        ("library", "L", "Library of projects, bookmarks, to-dos"),
    ),
    *_group(
        "Mark",
        ("bookmark", "b", "Bookmark"),
        ("bookmarks", "B", "Show only bookmarks"),
        ("todo", "t", "Mark as to do"),
        ("done", "d", "Mark as done"),
        ("skip", "x", "Mark as does not apply"),
        ("clear", "X delete", "Clear the status, or an orphaned mark"),
        ("comment", "c", "Comment"),
        ("select", "v", "Select several entries"),
        ("undo", "u", "Undo the last mark"),
    ),
    *_group(
        "Use",
        ("open", "o", "Open a link, or the upstream comparison"),
        ("copy", "y", "Copy the entry"),
        ("copy_link", "Y", "Copy the entry's link"),
        ("edit", "e", "Edit the place at the cursor, or the note"),
        ("export", "E", "Export this view"),
    ),
    *_group(
        "General",
        ("help", "?", "Help"),
        ("warnings", "w", "Read the warnings"),
        ("palette", "ctrl+p", "Command palette"),
        ("theme", "T", "Choose a theme"),
        ("reload", "ctrl+r", "Read the sources again"),
        ("suspend", "ctrl+z", "Suspend"),
        ("quit", "q ctrl+c", "Quit"),
    ),
)
_KEY_LABELS = {"up": "↑", "down": "↓", "left": "←", "right": "→", "escape": "Esc", "pagedown": "PgDn", "pageup": "PgUp"}

_KEY_ALIASES = {"esc": "escape", "return": "enter", "pgup": "pageup", "pgdn": "pagedown", " ": "space"}
_MODIFIER = r"(?:ctrl|shift|alt|meta|super)\+"
_FUNCTION_KEY = r"f(?:[1-9]|1\d|2[0-4])"
_MOVING_KEY = r"up|down|left|right|home|end|pageup|pagedown"
_OTHER_KEY = r"escape|enter|tab|space|backspace|delete|insert"
_KEY = re.compile(rf"(?:{_MODIFIER})*(?:\w|{_FUNCTION_KEY}|{_MOVING_KEY}|{_OTHER_KEY})")  # "ctrl+shift+f2"


def key_named(name: str) -> str | None:
    """The key that a user means, as Textual spells it: "Esc" is "escape", and "shift+m" is "M"."""
    name = name.strip() or name
    name = _KEY_ALIASES.get(name.lower(), name if len(name) == 1 else name.lower())
    if len(name) == 1:
        return name if name.isprintable() else None
    if re.fullmatch(r"shift\+[a-z]", name):
        return name[-1].upper()
    return name if _KEY.fullmatch(name) else None


class Keymap:
    """The default keys with the user's choices laid over them. A chosen key always wins over a default one."""

    def __init__(self, chosen: Mapping[str, tuple[str, ...]]) -> None:
        self._actions = {key: action.id for action in ACTIONS if action.id not in chosen for key in action.keys}
        self._actions |= {key: action for action, keys in chosen.items() for key in keys}

    def action(self, key: str) -> str | None:
        return self._actions.get(key)

    def labels(self, action: str) -> list[str]:
        keys = (key for key, bound in self._actions.items() if bound == action)
        return [key if len(key) == 1 else _KEY_LABELS.get(key, key.title()) for key in keys]

    def label(self, action: str) -> str:
        return next(iter(self.labels(action)), "")
