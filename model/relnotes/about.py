"""The program's name and version."""

NAME = "relnotes-tui"
__version__ = "0.2.0"
