"""The rows that a question offers."""

from typing import NamedTuple

from relnotes_tui.render.pieces import StyledLine


class Choice(NamedTuple):
    """`line` is shown, and `value` is the answer if the user picks it."""

    value: str
    line: StyledLine
