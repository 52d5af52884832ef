"""The reader: a page in place of the browser's panes."""

from collections.abc import Callable

from relnotes_tui.render import reader
from relnotes_tui.render.page import Page
from relnotes_tui.state.session import Session
from relnotes_tui.widgets.page_view import PageView


class Reader(PageView):
    def __init__(self, on_move: Callable[[int], None]) -> None:
        super().__init__("page", on_move)
        self._shown = Page(())
        self._made_from: object = None
        self._subject: object = None  # a page starts at its top when this changes

    def follow(self, session: Session) -> None:
        assert session.reading
        if (made_from := (session.overview, session.reading.search)) != self._made_from:
            self._made_from, self._shown = made_from, reader.page_of(session)
        subject, selected = (session.reading, session.tree.node.path), session.selected
        self.set_title(*reader.titles(session))
        self.show(
            self._shown,
            session.cursor.index,
            selected if session.cursor.is_selecting else range(0),
            from_top=subject != self._subject,
        )
        self._subject = subject
