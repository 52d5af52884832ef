"""What a project is called, and what that name rests on."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from relnotes.projects.project import Identity
from relnotes.text.cleaning import one_line
from relnotes.text.patterns import regex
from relnotes.text.versions import parse_version, version_in_name

if TYPE_CHECKING:  # it brings the readers, which a cached start does not need
    from relnotes.projects.candidate import Candidate

# Files and folders that are named for what they hold, and not for whose it is.
_NOTES = r"change[-_ ]?logs?|changes|history|news|releases?|(?:release[-_ ]?)?notes|docs?"
_PART_OF_AN_ADDRESS = r"raw|blob|head|main|master"
_ORDER = r"\.?(?:\d+-)?"  # "02-changelog"
_VERSION = r"[-_ ]*(?:v?\d[\w.-]*)?"  # "changelog-1.2"
_GUIDE = r"breaking(?:[-_ ]?changes)?|(?:upgrad|migrat)(?:e|ing|ion)(?:[-_ ]?guide)?"
_GENERIC = regex(rf"{_ORDER}(?:{_NOTES}|{_GUIDE}|{_PART_OF_AN_ADDRESS})?{_VERSION}", re.IGNORECASE)
_NOTES_AT_AN_END = regex(rf"^(?:{_NOTES})[-_. ]+(?=[a-z]{{3}})|[-_. ]+(?:{_NOTES})$", re.IGNORECASE)  # "ferry-NEWS"
_ARCHIVE = regex(r"old(?:er)?|archived?|legacy|previous|earlier|past|current|latest|index", re.IGNORECASE)
_ENDINGS = regex(r"(?:\.[a-z]{2}(?:-[a-z]{2})?(?<!js|io)(?=\.))?\.[a-z]\w*(?:\.gz)?$", re.IGNORECASE)  # ".de.md"


def identify(documents: Sequence["Candidate"], root: str | None, shares_folder: bool) -> Identity:
    """`root` is the folder that the user named, if the project was found from it."""
    products = Counter(one.evidence.product for one in documents if one.evidence.product)
    product = max(products, key=products.__getitem__, default=None)
    if repository := next((one.repository for one in documents if one.repository), None):
        return Identity(repository, "the repository that its notes come from", repository, True, product=product)
    if repository := _linked_repository(documents):
        return Identity(repository, "the links of its own pull requests and releases", repository, product=product)
    if product and (len(products) == 1 or not root):
        return Identity(product, "its title or its release headings", product=product)
    location = root or documents[0].location
    name = _place_name(location, bool(root), shares_folder)
    if shares_folder and not root and name in _parts(location)[:-1]:
        name = one_line(_parts(location)[-1])  # the folder's name would stand for the other projects in it too
    return Identity(name, "the name of its folder or file")


def name_of_source(origin: str) -> str:
    return _place_name(origin, is_folder=False, shares_folder=True)


def own_name(location: str) -> str | None:
    """What a path calls a file's product: "ferry" for ferry-1.2.md or ferry/NEWS, nothing for NEWS or older.md."""
    name = name_of_source(location)
    stem = name.partition(".")[0]
    return None if _GENERIC.fullmatch(stem) or _ARCHIVE.fullmatch(stem) else name


def made_unique(identities: Sequence[Identity]) -> list[str]:
    """Equal names gain the part of their paths that differs or, failing that, a number."""
    names = [identity.name for identity in identities]
    counts = Counter(name.lower() for name in names)
    for repeated in (name for name, count in counts.items() if count > 1):
        twins = [index for index, name in enumerate(names) if name.lower() == repeated]
        paths = [_parts(next(iter(identities[index].sources), "")) for index in twins]
        differing = next(
            (parts for parts in zip(*(path[::-1] for path in paths), strict=False) if len(set(parts)) == len(twins)),
            None,
        )
        for number, index in enumerate(twins):
            names[index] += f"~{one_line(differing[number]).replace('@', '') if differing else number + 1}"
    return names


def _linked_repository(documents: Sequence["Candidate"]) -> str | None:
    """The one that most documents name or, if it was renamed, the newest document's name for it."""
    linked = [one.evidence for one in documents if one.evidence.repositories]
    if not linked:
        return None
    commonest = Counter(one.repositories[0] for one in linked).most_common(1)[0][0]
    newest = max(linked, key=lambda one: max(filter(None, map(parse_version, one.versions)), default=()))
    is_renamed = newest.product or newest.repositories[0].partition("/")[2] == commonest.partition("/")[2]
    return newest.repositories[0] if is_renamed else commonest


def _place_name(location: str, is_folder: bool, shares_folder: bool) -> str:
    """The folder's name or, where that is not the project's alone, the file's."""
    if location in ("", "-"):
        return "standard input"
    *folders, file = _parts(location) or [location]
    stem = file if is_folder else _ENDINGS.sub("", file)
    stem = stem.replace(version_in_name(stem) or "\n", "").strip("-_ ")
    own = [stem if is_folder else _NOTES_AT_AN_END.sub("", stem)] if is_folder or shares_folder else []
    telling = (name for name in (*own, *reversed(folders[-2:])) if not _GENERIC.fullmatch(name))
    return one_line(next(telling, folders[-1] if folders and not own else file))


def _parts(location: str) -> list[str]:
    return [part for part in re.split(r"[/\\]", location) if part]
