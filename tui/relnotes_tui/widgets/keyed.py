"""Screens that take their keys straight from the app, in order."""

from textual.screen import Screen


class KeyedScreen(Screen[None]):
    ALLOW_SELECT = False

    async def press(self, key: str | None) -> None:
        """Handle one key: a character, or a name such as "enter" or "ctrl+p"."""
        raise NotImplementedError
