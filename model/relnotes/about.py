"""The program's name and version."""

NAME = "relnotes-tui"
__version__ = "0.1.0"
