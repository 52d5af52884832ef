"""The floor: an empty Textual app with one label and one input."""

from textual.app import App
from textual.widgets import Input, Label


class Floor(App):
    def compose(self):
        yield Label("floor is ready")
        field = Input()
        field.cursor_blink = False  # a blink would be taken for a key's painting
        yield field


if __name__ == "__main__":
    Floor().run()
