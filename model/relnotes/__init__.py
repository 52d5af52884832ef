"""Changelogs as data. The names in `__all__` are the public API; the modules are internal."""

from importlib import import_module
from typing import TYPE_CHECKING

from relnotes.about import __version__
from relnotes.errors import RelnotesError, SourceError, UsageError

if TYPE_CHECKING:
    from relnotes.api import Project, View, load, view
    from relnotes.values import Alert, Entry, Hidden, Mention, ProjectSummary, Release

__all__ = [
    "Alert",
    "Entry",
    "Hidden",
    "Mention",
    "Project",
    "ProjectSummary",
    "Release",
    "RelnotesError",
    "SourceError",
    "UsageError",
    "View",
    "__version__",
    "load",
    "view",
]


def __getattr__(name: str) -> object:
    """Import the rest on first use, so that the command can start its loader before anything else."""
    if name in __all__:
        values = import_module("relnotes.values")
        return getattr(values if hasattr(values, name) else import_module("relnotes.api"), name)
    raise AttributeError(f"module 'relnotes' has no attribute {name!r}")
