"""The files with a range's notes: those of the default branch, and what the files at its tags add to them."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import cache

from relnotes.documents.document import Document
from relnotes.documents.excerpt import Excerpt, ReleaseWindow
from relnotes.documents.file_tree import FileTree
from relnotes.errors import SourceError
from relnotes.fetching.request import Package, Request
from relnotes.sources.collecting import gather_tree
from relnotes.sources.gathered import Gathered, OpenedRepository, Releases
from relnotes.sources.git.tree import CommitTree
from relnotes.sources.tags.history import VersionTag
from relnotes.sources.tags.needs import span_of
from relnotes.sources.tags.outline import ListedRelease, NoteLines, Outliner
from relnotes.sources.tags.placing import EndFiles, added_notes
from relnotes.text.cleaning import one_line
from relnotes.text.versions import Version, parse_version
from relnotes.values import UNRELEASED

_Release = tuple[str | None, Version | None]  # a package and a version


class NoteFiles:
    """The documents of one repository, each with its releases. Adding one adds it to `gathered` too."""

    def __init__(self, opened: OpenedRepository, request: Request, gathered: Gathered, outline: Outliner) -> None:
        self.needs_own_folder = False  # the root's notes are not about the package
        self._opened = opened
        self._request = request
        self._gathered = gathered
        self._outline = outline
        self._span = span_of(request)
        self._listed: list[tuple[str, Document, list[ListedRelease]]] = []  # each with its path
        self._release_file = ""  # its path, once it has been read at each tag
        self._searches: dict[str, Gathered] = {}

    @property
    def noted(self) -> Releases:
        """The releases that have notes. A guide does not count: it tells only a part of what a release brought."""
        listed = (one for _, document, own in self._listed if not document.is_guide for one in own)
        return frozenset((one.package, one.version) for one in listed if one.version)

    @property
    def described(self) -> set[_Release]:
        """The releases of the range that have at least one note."""
        return {_key(one) for _, _, own in self._listed for one in own if one.notes}

    def read_default_branch(self, others: Sequence[Document]) -> None:
        """A checkout is read whole, since its notes are searched and its parsed files serve every range."""
        documents = self._gathered.documents
        if not self._opened.repository.is_checkout and self._span.window:
            documents[:] = map(self._windowed, documents)
            self._gathered.range_only = True
        documents = [*documents, *others]
        outlines = self._releases_of(documents)
        self._listed = [(one.name, one, own) for one, own in zip(documents, outlines, strict=True)]

    def search(self, tree: CommitTree, package: Package | None, reuses_changelogs: bool = False) -> Gathered:
        """The notes at a commit. If the default branch's changelogs have the range, their older copies are not read."""
        if tree.commit not in self._searches:
            found = Gathered(self._gathered.report, self._gathered.size_before, repository=self._gathered.repository)
            newer = {path for path, one, _ in self._listed if reuses_changelogs and not one.is_guide}
            overlaid = _Overlaid(tree, self._opened.tree, newer) if self._opened.tree else tree
            gather_tree(overlaid, self._request, found, is_root=True, package=package)
            if self.needs_own_folder and not found.folder:
                found = Gathered(found.report)
            self._searches[tree.commit] = found
        return self._searches[tree.commit]

    def add_from(self, tree: CommitTree, found: Gathered, wanted: Collection[Version] | None = None) -> bool:
        """Add what a commit's files say that the files so far do not: of the whole range, or of the wanted releases."""
        known = {name for _, one, _ in self._listed for name in (one.stamp, one.location)}
        fresh = [one for one in found.documents if known.isdisjoint((one.stamp, one.location))]
        fresh = [one for one in fresh if one.name != self._release_file]
        documents = [self._named_apart(self._windowed(one), tree.label) for one in fresh]
        before, described = list(self._listed), self.described
        for one, document, own in zip(fresh, documents, self._releases_of(documents), strict=True):
            kept = _news(one.name, document, own, before, tree)
            kept = [one for one in kept if wanted is None or _key(one)[1] in wanted]
            if any(map(self._may_be_in_range, kept)):
                self._add(one.name, document if kept == own else _only(document, kept), kept)
        taken = {version for _, version in self.described - described}
        for gap in found.gaps:
            is_ours = not gap.is_acceptable or (gap.version and parse_version(gap.version) in taken)
            self._gathered.gaps += [gap] if is_ours and gap not in self._gathered.gaps else []
        return len(self._listed) > len(before)

    def add_unreleased(self, start: EndFiles, target: EndFiles, version: str) -> None:
        """What the target's files call unreleased, and the start's lack, is the target's own."""
        fresh = [one for one in target.all_notes() if not one.is_guide]
        documents = [self._named_apart(self._windowed(one), f"{target.tree.label}/{UNRELEASED}") for one in fresh]
        for one, document, own in zip(fresh, documents, self._releases_of(documents), strict=True):
            kept = self._added(one.name, document, [one for one in own if one.version == UNRELEASED], start, target)
            if kept:
                renamed = [release._replace(version=version) for release in kept]
                self._add(one.name, _only(document, kept, unreleased_as=version), renamed)

    def add_differences(self, start: EndFiles, target: EndFiles) -> None:
        """Add only the notes that the target has and the start lacks, whatever releases they are under."""
        documents = list(map(self._windowed, target.all_notes()))
        documents = [one for one in documents if start.tree.item(one.name) != target.tree.item(one.name)]
        for document, own in zip(documents, self._outline(documents, ReleaseWindow(None, None)), strict=True):
            if kept := self._added(document.name, document, _without_preamble(document, own), start, target):
                self._add(document.name, _only(document, kept), kept)

    def add_release_files(self, tags: Sequence[VersionTag], path: str) -> None:
        """Add a file that holds only its own release's notes, as it is at each tag but the first, and only so."""
        found = self._opened.repository.file_at_each(tags, path)
        self._release_file = path
        self._listed = [one for one in self._listed if one[0] != path]
        self._gathered.documents[:] = [one for one in self._gathered.documents if one.name != path]
        documents = []
        for tag, one in found.items():
            if isinstance(one, SourceError):
                raise one
            documents.append(replace(one, name=one_line(f"{tag.name}/{path}"), version=tag.text))
        before: list[int] = []
        for tag, document, own in zip(found, documents, self._releases_of(documents), strict=True):
            texts = [note.text_hash for release in own for note in release.notes]
            if texts and texts != before and tag != tags[0]:  # authors forget to clear the last release's
                self._add(path, document, own)
            before = texts

    def added_without_version(self, start: EndFiles, target: EndFiles) -> frozenset[tuple[str, int]]:
        added: set[tuple[str, int]] = set()
        waiting = [(path, one, _notes(own, lambda release: not release.version)) for path, one, own in self._listed]
        while waiting:  # a path may be listed twice, for the default branch and for the target
            batch = {path: (document, notes) for path, document, notes in waiting}
            added |= added_notes(self._opened.repository, batch, start, target)
            waiting = [one for one in waiting if batch[one[0]][0] is not one[1]]
        return frozenset(added)

    def at_end(self, tree: CommitTree, package: Package | None) -> EndFiles:
        return EndFiles(tree, cache(lambda: self.search(tree, package).documents))

    def _added(
        self, path: str, document: Document, own: list[ListedRelease], start: EndFiles, target: EndFiles
    ) -> list[ListedRelease]:
        notes = {path: (document, _notes(own, lambda _: True))}
        lines = {line for _, line in added_notes(self._opened.repository, notes, start, target)}
        kept = (one._replace(notes=tuple(note for note in one.notes if note.first in lines)) for one in own)
        return [one for one in kept if one.notes]

    def _releases_of(self, documents: Sequence[Document]) -> list[list[ListedRelease]]:
        return list(map(_without_preamble, documents, self._outline(documents, self._span.window)))

    def _add(self, path: str, document: Document, releases: list[ListedRelease]) -> None:
        self._listed.append((path, document, releases))
        self._gathered.documents.append(document)
        self._gathered.range_only = True

    def _may_be_in_range(self, release: ListedRelease) -> bool:
        version = _key(release)[1]
        return bool(release.notes) and (not release.version or bool(version and self._span.holds(version)))

    def _windowed(self, document: Document) -> Document:
        return replace(document, excerpt=Excerpt(self._span.window))

    def _named_apart(self, document: Document, label: str) -> Document:
        is_taken = any(one.name == document.name for _, one, _ in self._listed)
        return replace(document, name=one_line(f"{label}/{document.name}")) if is_taken else document


class _Overlaid:
    """A tree in which some files are those of another."""

    def __init__(self, tree: FileTree, other: FileTree, paths: Collection[str]) -> None:
        self.listing, self.link_target, self.first_releases = tree.listing, tree.link_target, tree.first_releases
        self._tree = tree
        self._other = other
        self._paths = paths

    def content_id(self, path: str) -> str | None:
        return (self._other if path in self._paths else self._tree).content_id(path)

    def documents(self, paths: Sequence[str]) -> dict[str, Document | SourceError]:
        replaced = self._other.documents([path for path in paths if path in self._paths])
        return {**self._tree.documents([path for path in paths if path not in replaced]), **replaced}


def _news(
    path: str,
    document: Document,
    own: list[ListedRelease],
    others: Iterable[tuple[str, Document, list[ListedRelease]]],
    tree: CommitTree,
) -> list[ListedRelease]:
    """The releases and notes of an older file, less those that newer files have.

    A release in the same file, or in one that was made since, is the newer wording of the whole release.
    """
    reworded: set[_Release] = set()
    texts: set[tuple[_Release | None, int]] = set()
    for other_path, other, releases in others:
        is_successor = other_path == path or (other.is_guide == document.is_guide and not tree.item(other_path))
        reworded.update(_key(one) for one in releases if is_successor and one.notes and one.version)
        texts.update((key, note.text_hash) for one in releases for note in one.notes for key in (_key(one), None))
    news = []
    for release in own:
        key = _key(release) if release.version else None
        notes = tuple(note for note in release.notes if (key, note.text_hash) not in texts)
        if release.version != UNRELEASED and key not in reworded and (notes or not release.notes):
            news.append(release._replace(notes=notes))
    return news


def _without_preamble(document: Document, releases: list[ListedRelease]) -> list[ListedRelease]:
    """A changelog's remarks about itself are often reworded, and belong to no range."""
    if document.is_guide or not any(one.version for one in releases):
        return releases
    return [
        one if one.version else one._replace(notes=tuple(note for note in one.notes if not note.is_remark))
        for one in releases
    ]


def _key(release: ListedRelease) -> _Release:
    return release.package, parse_version(release.version or "")


def _notes(releases: Iterable[ListedRelease], is_wanted: Callable[[ListedRelease], bool]) -> list[NoteLines]:
    return [note for release in releases if is_wanted(release) for note in release.notes]


def _only(document: Document, releases: Iterable[ListedRelease], unreleased_as: str | None = None) -> Document:
    lines = tuple(sorted({note.first for release in releases for note in release.notes}))
    return replace(document, excerpt=Excerpt(document.excerpt.window, lines, unreleased_as))
