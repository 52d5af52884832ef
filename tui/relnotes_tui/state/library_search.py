"""The library's lines for what has been typed: the things that match it, and the sources that it could name."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from relnotes.loading.opening import Diff
from relnotes.sources.spelling import is_remote
from relnotes.storage.locations import typed_path
from relnotes.text.terms import folded
from relnotes_tui.settings.options import DEMO_BUMP, DEMO_NOTES, DEMOS
from relnotes_tui.state.checkout import Checkout
from relnotes_tui.state.library import Kept, KnownProject, Library

_PACKAGE_NAME = re.compile(r"\w[\w.-]*")  # httpx
_SCOPED_NAME = re.compile(r"@[\w.-]+/[\w.-]+")  # @babel/core
_REPOSITORY = re.compile(r"\w[\w-]*/[\w.-]+")  # encode/httpx
_GO_MODULE = re.compile(r"[\w-]+(?:\.[\w-]+)+/[\w./-]+")  # golang.org/x/net
_FILE_NAME = re.compile(r".*\.(?:md|rst|txt|adoc|html?|ya?ml|json|gz)", re.IGNORECASE)
_READINGS = (
    (_PACKAGE_NAME, "pypi:", "a Python package"),
    (_PACKAGE_NAME, "npm:", "an npm package"),
    (_PACKAGE_NAME, "crate:", "a Rust crate"),
    (_PACKAGE_NAME, "gem:", "a Ruby gem"),
    (_SCOPED_NAME, "npm:", "an npm package"),
    (_REPOSITORY, "github:", "a repository on GitHub"),
    (_GO_MODULE, "go:", "a Go module"),
)


class NewSource(NamedTuple):
    source: str
    meaning: str


class CheckoutReview(NamedTuple):
    """A review of the dependencies of the current checkout."""

    name: str
    flag: str  # the same on the command line
    diff: Diff
    meaning: str


class LibraryHeading(NamedTuple):
    title: str
    size: int | None = None


_DEMOS = (
    NewSource(DEMO_NOTES, "the notes of an invented product"),
    NewSource(DEMO_BUMP, "the review of an invented dependency bump"),
)
Item = KnownProject | Kept | NewSource | CheckoutReview
Line = Item | LibraryHeading


class LibrarySearch:
    def __init__(self, library: Library, checkout: Checkout | None = None) -> None:
        self._reviews = [(one, folded(f"{one.name} {one.flag}")) for one in _reviews_of(checkout)]
        self._projects = [(one, folded(" ".join((one.name, one.range, *one.places)))) for one in library.projects]
        self._kept = [(one, folded(_words_of(one))) for one in library.kept]
        self._demos = [demo for demo in _DEMOS if not any(demo.source in one.places for one in library.projects)]

    def lines(self, typed: str) -> list[Line]:
        """Every word must occur. What is surely a source comes first, and what only may be one comes last."""
        text, words = typed.strip(), folded(typed).split()
        known = [*_group("Projects", self._projects, words), *_group("Bookmarks and to-dos", self._kept, words)]
        if reviews := [one for one, own in self._reviews if all(word in own for word in words)]:
            known = [LibraryHeading("In this checkout"), *reviews, *known]
        demos = [one for one in self._demos if all(word in DEMOS[one.source].lower() for word in words)]
        if not (text and (is_remote(text) or os.path.lexists(typed_path(text)))):
            new = [*demos, *_guesses(text)]
            return [*known, LibraryHeading("Open"), *new] if new else known
        sure: list[Line] = [LibraryHeading("Open"), NewSource(text, ""), *demos]
        may_be_search = _PACKAGE_NAME.fullmatch(text) and not _FILE_NAME.fullmatch(text)  # "docs", if that is a folder
        return [*known, *sure] if may_be_search else [*sure, *known]


def _reviews_of(checkout: Checkout | None) -> list[CheckoutReview]:
    if not checkout:
        return []
    base = checkout.base_branch
    bump = CheckoutReview(
        "Review this branch's bump" if base else "Review uncommitted changes",
        f"--diff {base}" if base else "--diff",
        Diff(base or "HEAD"),
        f"The packages whose locked versions have changed since {base or 'the last commit'}.",
    )
    meaning = "Each direct package, from its locked version to its newest release."
    return [bump, CheckoutReview("Review outdated packages", "--outdated", Diff(is_outdated=True), meaning)]


def _group(title: str, items: Sequence[tuple[Item, str]], words: list[str]) -> list[Line]:
    found = [item for item, own in items if all(word in own for word in words)]
    return [LibraryHeading(title, len(found)), *found] if found else []


def _guesses(text: str) -> list[NewSource]:
    """Each names its index, so that nothing is looked up where the user did not choose."""
    readings = () if _FILE_NAME.fullmatch(text) else _READINGS
    guesses = [NewSource(prefix + text, meaning) for pattern, prefix, meaning in readings if pattern.fullmatch(text)]
    return guesses or ([NewSource(text, "")] if text else [])


def _words_of(kept: Kept) -> str:
    note = kept.note
    marks = ("is:bookmarked" * note.bookmarked, "status:todo" * (note.status == "todo"))
    return " ".join(filter(None, (kept.project.name, note.package, note.version, note.text, note.comment, *marks)))
