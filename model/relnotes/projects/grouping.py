"""Decide which documents are one project's. In doubt they stay apart: a wrong merge would hide notes."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import pairwise
from typing import NamedTuple

from relnotes.reading.evidence import Evidence, is_named_after
from relnotes.text.versions import parse_version

_VERSION_IN_PATH = re.compile(
    r"v?\d+(?:\.(?:\d+|x))+(?:[-.]?(?:alpha|beta|rc|pre|dev)[-.]?\d*)?"  # 1.2, v1.2.0-rc.1, 3.x
    r"|(?<![a-z\d])(?:v\d+|(?:19|20)\d\d(?:-\d\d){0,2})(?![a-z\d])"  # V18, 2031, 2031-05-02
)


class Candidate(NamedTuple):
    """A document, as far as grouping needs to know it."""

    location: str  # empty for a pipe
    evidence: Evidence
    root: int | None = None  # the same number for all documents that were found from one project's root
    repository: str | None = None  # if it was fetched from one, or lies in its checkout
    package: str | None = None  # as its folder suggests

    @property
    def folder(self) -> str | None:
        return re.split(r"[/\\](?=[^/\\]*$)", self.location)[0] or None

    @property
    def series(self) -> str | None:
        """Its path without versions, which CHANGELOG.md, CHANGELOG-1.2.md and 1.2/CHANGELOG.md have in common."""
        path = _VERSION_IN_PATH.sub("", self.location.lower())
        return "/".join(
            filter(None, (re.sub(r"[-_ ]*(?:\.\w+)*$", "", part) or "#" for part in re.split(r"[/\\]", path)))
        )


def group(candidates: Sequence[Candidate]) -> list[list[int]]:
    """The indexes of each project's documents. The rules run from the surest to the least sure."""
    groups = _Groups(candidates)
    groups.join_by(lambda one: one.root, always=True)
    groups.join_by(lambda one: one.repository)
    groups.join_by(lambda one: one.evidence.repositories[0] if one.root is None and one.evidence.repositories else None)
    groups.join_roots_to_their_links()
    groups.join_renamed()
    groups.join_by(lambda one: one.evidence.product if one.root is None else None)
    groups.join_products_to_repositories()
    groups.join_by(lambda one: one.series if one.location and one.root is None else None)
    groups.join_lookalikes()
    return groups.members()


def packages_of(documents: Sequence[Candidate]) -> list[str | None]:
    """The package of each of one project's documents."""
    packages = [one.package for one in documents]
    if any(one.root is not None for one in documents) or len(set(packages)) > 1:
        return packages
    # Changelogs of one repository that were named one by one, each with a title and a folder of its own.
    titles, folders = {one.evidence.product for one in documents}, {one.folder for one in documents}
    homes = {one.evidence.repositories[:1] for one in documents}
    are_packages = len(titles - {None}) == len(folders) == len(documents) > 1 and len(homes) == 1 and () not in homes
    return [one.evidence.product if are_packages else None for one in documents]


class _Groups:
    def __init__(self, candidates: Sequence[Candidate]) -> None:
        self._candidates = candidates
        self._leader = list(range(len(candidates)))
        self._repositories = [set(filter(None, [one.repository, *one.evidence.repositories])) for one in candidates]
        self._products = [set(filter(None, [one.evidence.product])) for one in candidates]

    def members(self) -> list[list[int]]:
        return list(self._buckets(self._find).values())

    def join_by(self, key: Callable[[Candidate], Hashable | None], always: bool = False) -> None:
        """Join the documents with the same key, unless there is evidence against it."""
        for bucket in self._buckets(lambda index: key(self._candidates[index])).values():
            named = [index for index in bucket if self._has_evidence(index)]
            for a, b in pairwise(named):
                if always or not self._conflict(a, b):
                    self._join(a, b)
            self._join_without_evidence(bucket, named, always)

    def join_roots_to_their_links(self) -> None:
        """A file that is named beside a project's root joins it if both link to one repository."""
        homes = {
            self._home(members): members[0] for members in self.members() if self._candidates[members[0]].root is None
        }
        for members in self.members():
            if self._candidates[members[0]].root is not None and (home := self._home(members)) and home in homes:
                self._join(members[0], homes[home])

    def join_renamed(self) -> None:
        """Files of one folder with the same title and one line of versions, whatever their repository was called."""
        titled = self._buckets(
            lambda index: (one := self._candidates[index]).evidence.product and (one.folder, one.evidence.product)
        )
        for bucket in titled.values():
            if _is_one_line([self._candidates[index].evidence for index in bucket]):
                for a, b in pairwise(bucket):
                    self._join(a, b)

    def join_products_to_repositories(self) -> None:
        """A file titled "Kiln" joins the one repository that is named so."""
        homes = [(home, members[0]) for members in self.members() if (home := self._home(members))]
        for leader in {self._find(index) for index in range(len(self._leader))}:
            if not self._repositories[leader] and self._candidates[leader].root is None:
                found = {
                    index for home, index in homes if any(is_named_after(home, one) for one in self._products[leader])
                }
                if len(found) == 1:
                    self._join(leader, found.pop())

    def join_lookalikes(self) -> None:
        """A file without evidence joins those of its folder that are written like it."""
        for bucket in self._buckets(self._local_folder).values():
            styles = defaultdict(list)
            for index in bucket:
                styles[self._candidates[index].evidence.style].append(index)
            for alike in styles.values():
                self._join_without_evidence(alike, [index for index in alike if self._has_evidence(index)])
            # Fragments have no headings to compare, and a file without notes has nothing at all.
            bare = [index for index in bucket if not self._has_evidence(index)]
            self._join_without_evidence([index for index in bare if not self._candidates[index].evidence.style[0]], [])
            with_notes = [index for index in bucket if self._candidates[index].evidence.has_notes]
            for index in set(bare) - set(with_notes):
                if len({self._find(other) for other in with_notes}) == 1:
                    self._join(index, with_notes[0])

    def _join_without_evidence(self, bucket: list[int], named: list[int], always: bool = False) -> None:
        """They join each other, and the rest if that is one project and so leaves no doubt."""
        is_clear = always or len({self._find(index) for index in named}) == 1
        bare = [index for index in bucket if not self._has_evidence(index)]
        for a, b in pairwise([*bare, *named[:1]] if is_clear else bare):
            self._join(a, b)

    def _local_folder(self, index: int) -> str | None:
        one = self._candidates[index]
        return one.folder if one.root is None and "://" not in one.location else None

    def _home(self, members: list[int]) -> str | None:
        candidates = [self._candidates[index] for index in members]
        certain = next((one.repository for one in candidates if one.repository), None)
        return certain or next((one.evidence.repositories[0] for one in candidates if one.evidence.repositories), None)

    def _has_evidence(self, index: int) -> bool:
        leader = self._find(index)
        return bool(self._repositories[leader] or self._products[leader])

    def _conflict(self, a: int, b: int) -> bool:
        """Repositories decide if both have one, and otherwise products."""
        a, b = self._find(a), self._find(b)
        names = self._repositories if self._repositories[a] and self._repositories[b] else self._products
        return bool(names[a] and names[b]) and names[a].isdisjoint(names[b])

    def _buckets(self, key: Callable[[int], Hashable | None]) -> dict[Hashable, list[int]]:
        buckets = defaultdict(list)
        for index in range(len(self._candidates)):
            if (found := key(index)) is not None:
                buckets[found].append(index)
        return buckets

    def _join(self, a: int, b: int) -> None:
        leader, other = sorted((self._find(a), self._find(b)))
        self._leader[other] = leader
        self._repositories[leader] |= self._repositories[other]
        self._products[leader] |= self._products[other]

    def _find(self, index: int) -> int:
        while self._leader[index] != index:
            self._leader[index] = self._leader[self._leader[index]]
            index = self._leader[index]
        return index


def _is_one_line(documents: list[Evidence]) -> bool:
    """Whether each document's releases end before those of the next begin."""
    spans = sorted(sorted(filter(None, map(parse_version, one.versions))) for one in documents)
    return all(older[-1] < newer[0] for older, newer in pairwise(filter(None, spans)))
