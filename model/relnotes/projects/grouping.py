"""Decide which documents are one project's. In doubt they stay apart: a wrong merge would hide notes."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import combinations, pairwise

from relnotes.projects.candidate import Candidate
from relnotes.projects.naming import own_name
from relnotes.projects.spans import VersionSpan, adjoin, are_copies, clash, leave_no_room, span_of
from relnotes.reading.evidence import is_named_after

__all__ = ["Candidate", "group", "packages_of"]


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
    groups.join_series()
    groups.join_lookalikes()
    groups.join_files_without_releases()
    return groups.members()


def packages_of(documents: Sequence[Candidate]) -> list[str | None]:
    """The package of each of one project's documents."""
    packages = [one.package for one in documents]
    if any(one.root is not None for one in documents) or len(set(packages)) > 1:
        return packages
    return _titles_in_own_folders(documents) or _names_of_rival_lines(documents) or [None] * len(documents)


def _titles_in_own_folders(documents: Sequence[Candidate]) -> list[str | None]:
    """Changelogs of one repository that were named one by one, each with a title and a folder of its own."""
    titles, folders = {one.evidence.product for one in documents}, {one.folder for one in documents}
    homes = {one.evidence.repositories[:1] for one in documents}
    are_packages = len(titles - {None}) == len(folders) == len(documents) > 1 and len(homes) == 1 and () not in homes
    return [one.evidence.product for one in documents] if are_packages else []


def _names_of_rival_lines(documents: Sequence[Candidate]) -> list[str | None]:
    """Changelogs such as ferry.md and ferry-cli.md, which link to one repository but count their own versions."""
    homes = {one.evidence.repositories[:1] for one in documents}
    if len(documents) < 2 or len(homes - {()}) != 1:
        return []
    titles = [one.evidence.product for one in documents]
    names = titles if len(set(titles) - {None}) == len(titles) else [own_name(one.location) for one in documents]
    spans = (span_of(one.evidence) for one in documents)
    lines = [(name, span) for name, span in zip(names, spans, strict=True) if span and not span.is_one_series]
    are_rivals = (a != b and x[:2] != y[:2] and clash(x, y) for (a, x), (b, y) in combinations(lines, 2))
    return names if any(are_rivals) else []


class _Groups:
    def __init__(self, candidates: Sequence[Candidate]) -> None:
        self._candidates = candidates
        self._spans = [span_of(one.evidence) for one in candidates]
        self._file_names = [own_name(re.split(r"[/\\]", one.location)[-1]) for one in candidates]
        self._leader = list(range(len(candidates)))
        self._repositories = [set(filter(None, [one.repository, *one.evidence.repositories])) for one in candidates]
        self._products = [set(filter(None, [one.evidence.product])) for one in candidates]

    def members(self) -> list[list[int]]:
        return list(self._buckets(self._find).values())

    def join_by(self, key: Callable[[Candidate], Hashable | None], always: bool = False) -> None:
        """Join the documents with the same key, unless there is evidence against it."""
        for bucket in self._buckets(lambda index: key(self._candidates[index])).values():
            self._join_all(bucket, always)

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
            if _is_one_line([span for index in bucket if (span := self._spans[index])]):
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

    def join_series(self) -> None:
        """CHANGELOG-1.2.md joins CHANGELOG.md. Another vendor's CHANGELOG.rst or CHANGELOG.md.1 does not."""
        series = self._buckets(
            lambda index: one.series if (one := self._candidates[index]).location and one.root is None else None
        )
        for bucket in series.values():
            namesakes = defaultdict(list)
            for index in bucket:
                namesakes[self._candidates[index].versions_in_path].append(index)
            rivals = {index for same in namesakes.values() for index in self._rivals_among(same)}
            self._join_all([index for index in bucket if index not in rivals])

    def join_lookalikes(self) -> None:
        """A file without evidence joins those of its folder that are written like it, if it continues their versions.

        Style alone proves nothing, since thousands of projects follow the same few templates.
        """
        for bucket in self._buckets(self._style_in_folder).values():
            if len(set(map(self._find, bucket))) == 1 or all(map(self._has_evidence, bucket)):
                continue
            for linked in self._linked_by_versions(bucket):
                if not self._rivals_among(linked):
                    self._join_without_evidence(linked, [index for index in linked if self._has_evidence(index)])

    def join_files_without_releases(self) -> None:
        """Fragments join each other. A file without notes joins the project of its folder, if there is just one."""
        for bucket in self._buckets(self._local_folder).values():
            bare = [index for index in bucket if not self._has_evidence(index)]
            self._join_without_evidence([index for index in bare if not self._candidates[index].evidence.versions], [])
            with_notes = [index for index in bucket if self._candidates[index].evidence.has_notes]
            for index in set(bare) - set(with_notes):
                if len({self._find(other) for other in with_notes}) == 1:
                    self._join(index, with_notes[0])

    def _linked_by_versions(self, bucket: list[int]) -> list[list[int]]:
        """The sets of files in which each is a copy or a continuation of another."""
        is_collection = bool(self._rivals_among(bucket))
        sets: list[list[int]] = []
        for index in bucket:
            near = [one for one in sets if any(self._continues(index, other, is_collection) for other in reversed(one))]
            sets = [*(one for one in sets if one not in near), [*(other for one in near for other in one), index]]
        return sets

    def _continues(self, a: int, b: int, is_collection: bool) -> bool:
        """Names such as ferry.md and kiln.md need more proof, and none is enough if they are the names of products."""
        first, second = self._spans[a], self._spans[b]
        if self._has_evidence(a) and self._has_evidence(b) and self._find(a) != self._find(b):
            return False
        if not (first and second):
            return first == second
        if len({self._file_names[a], self._file_names[b]} - {None}) == 2:
            are_products = is_collection or self._has_products_name(a) or self._has_products_name(b)
            return not are_products and adjoin(first, second) and leave_no_room(first, second)
        return adjoin(first, second) or are_copies(first, second)

    def _has_products_name(self, index: int) -> bool:
        evidence, name = self._candidates[index].evidence, (self._file_names[index] or "").lower()
        return any(is_named_after(one, name) for one in (*evidence.repositories[:1], evidence.product) if one)

    def _rivals_among(self, indexes: list[int]) -> set[int]:
        """The files whose versions clash with those of a file that is not in their project yet."""
        ordered = sorted((span, index) for index in indexes if (span := self._spans[index]))
        rivals: set[int] = set()
        unfinished: list[tuple[VersionSpan, int]] = []
        for span, index in ordered:
            unfinished = [one for one in unfinished if one[0].newest >= span.oldest]
            for earlier, other in unfinished:
                if self._find(index) != self._find(other) and clash(earlier, span):
                    rivals |= {index, other}
            unfinished.append((span, index))
        return rivals

    def _join_all(self, bucket: list[int], always: bool = False) -> None:
        named = [index for index in bucket if self._has_evidence(index)]
        for a, b in pairwise(named):
            if always or not self._conflict(a, b):
                self._join(a, b)
        self._join_without_evidence(bucket, named, always)

    def _join_without_evidence(self, bucket: list[int], named: list[int], always: bool = False) -> None:
        """The files without evidence join each other, and the `named` ones too if those are a single project."""
        is_clear = always or len({self._find(index) for index in named}) == 1
        bare = [index for index in bucket if not self._has_evidence(index)]
        for a, b in pairwise([*bare, *named[:1]] if is_clear else bare):
            self._join(a, b)

    def _style_in_folder(self, index: int) -> Hashable | None:
        return (folder := self._local_folder(index)) and (folder, self._candidates[index].evidence.style)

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


def _is_one_line(spans: list[VersionSpan]) -> bool:
    """Whether each document's releases end before those of the next begin."""
    return all(older.newest < newer.oldest for older, newer in pairwise(sorted(spans)))
