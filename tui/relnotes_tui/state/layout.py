"""Which pane has the keys, and which panes are in sight. It exists before any note has loaded."""

from dataclasses import dataclass, field
from typing import Literal

Pane = Literal["tree", "entries", "detail"]
PANES: tuple[Pane, ...] = ("tree", "entries", "detail")

_LEAST_WIDTHS = {"wide": 180, "medium": 110, "compact": 70, "narrow": 0}


@dataclass(slots=True)
class Layout:
    """Commands change it and the widgets follow. The screen fills in the sizes."""

    active: Pane = "entries"
    is_zoomed: bool = False
    is_reading: bool = False  # the reader's page stands in for the list, and covers all panes
    is_searching: bool = False  # keys go to the search field
    early_query: str = ""  # typed before the first notes arrived
    has_projects: bool = False  # the tree is a table of projects, and needs more room
    width: int = 120
    detail_width: int = 0
    detail_top: int = 0  # the first line in sight
    place: str | None = None  # the place in a file that the detail's cursor is on
    is_review: bool = False  # the list is the short one, and the detail needs room for the user's lines
    page_sizes: dict[Pane, int] = field(default_factory=lambda: dict.fromkeys(PANES, 0))  # lines in sight

    @property
    def arrangement(self) -> str:
        return next(name for name, least in _LEAST_WIDTHS.items() if self.width >= least)

    @property
    def is_board(self) -> bool:
        """While the user moves among projects, their table takes room from the notes."""
        return self.has_projects and self.active == "tree"

    def shows(self, pane: Pane) -> bool:
        if self.is_reading:
            return pane == "entries"
        if self.arrangement == "compact" and pane != self.active:  # a small screen belongs to what is being read
            return not (self.is_zoomed or pane == "tree" or (pane == "entries" and self.is_board))
        return pane == self.active or not (self.is_zoomed or self.arrangement == "narrow")

    def activate(self, pane: Pane) -> None:
        self.active, self.is_searching = pane, False
