"""The keys of the search field, where letters are text."""

from relnotes.search.completion import completed
from relnotes_tui.settings.keymap import Keymap
from relnotes_tui.state.layout import Layout
from relnotes_tui.state.searches import Searches
from relnotes_tui.state.session import Session
from relnotes_tui.widgets.text_field import Field

_ACTIONS = {"up": "up", "down": "down", "pageup": "page_up", "pagedown": "page_down", "escape": "back"}
_FROM_ANYWHERE = ("quit", "palette", "previous_pane", "suspend", "reload")  # if their key is no letter


class SearchKeys:
    def __init__(self, field: Field, layout: Layout, keymap: Keymap) -> None:
        self._field = field
        self._layout = layout
        self._keymap = keymap
        self._searches = Searches()

    async def press(self, key: str, session: Session | None) -> str | None:
        """Returns the action that the key stands for, if it is not for the field."""
        field, action = self._field, self._keymap.action(key)
        if self._recalls(key, session):
            field.enter(self._searches.recall(field.value, 1 if key == "up" else -1))
        elif key in _ACTIONS:
            return _ACTIONS[key]
        elif key == "tab" and session and (query := completed(field.value, session.workspace.projects)):
            field.enter(query)
        elif key in ("enter", "tab"):
            self._searches.add(field.value)
            self._layout.activate("entries")
        elif action in _FROM_ANYWHERE and len(key) > 1 and key != "space":
            return action
        else:
            await field.press(key)
        return None

    def _recalls(self, key: str, session: Session | None) -> bool:
        """The arrows move through the hits. Above the first hit, and in an empty field, lie the earlier searches."""
        if key in ("up", "down") and self._searches.is_recalled(self._field.value):
            return True
        return key == "up" and not (session and self._field.value and session.cursor.index and not session.reading)
