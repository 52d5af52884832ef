"""The second step of reading a repository: what its tags add to the notes of its default branch."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby

from relnotes.discovery.files import join
from relnotes.documents.document import Document
from relnotes.documents.file_tree import FileTree
from relnotes.ecosystems.table import record_of
from relnotes.fetching.git.remote import UnknownRefError
from relnotes.fetching.request import Package, Request
from relnotes.sources.collecting import gather_tree
from relnotes.sources.ends import Completion, End, Ends, Placement
from relnotes.sources.gathered import Gathered, OpenedRepository
from relnotes.sources.git.package_folders import folder_of_package, folder_of_tags, front_files, scope_of
from relnotes.sources.git.tree import CommitTree
from relnotes.sources.tags.ancestry import tagged_after, up_to_ref, without_old_numbering
from relnotes.sources.tags.files import NoteFiles
from relnotes.sources.tags.filling import Filling
from relnotes.sources.tags.history import CommitScope, VersionTag
from relnotes.sources.tags.lines import (
    Line,
    is_numbered_apart,
    is_same_package,
    package_lines,
    product_tags,
    repository_lines,
)
from relnotes.sources.tags.needs import ends_in, line_of, needs_of, span_of
from relnotes.sources.tags.numbering import Numbering, numbering_of
from relnotes.sources.tags.outline import Outliner
from relnotes.sources.tags.pins import pinned_ends
from relnotes.sources.tags.unexplained import silent_releases, unexplained_code
from relnotes.text.cleaning import one_line
from relnotes.values import UNRELEASED, Gap

_MOST_SERIES = 12  # each costs a fetch


def complete(
    opened: OpenedRepository, request: Request, gathered: Gathered, outline: Outliner, others: Sequence[Document] = ()
) -> Completion:
    """Add documents and gaps to `gathered`: from the files at the range's tags, then Releases, then commits.

    `others` are the project's documents from other sources, whose releases need no filling.
    """
    return _Completing(opened, request, gathered, outline).run(others)


class _Completing:
    def __init__(self, opened: OpenedRepository, request: Request, gathered: Gathered, outline: Outliner) -> None:
        self._opened = opened
        self._repository, self._package = opened.repository, opened.package
        self._request = request
        self._gathered = gathered
        self._outline = outline
        self._span = span_of(request)
        self._files = NoteFiles(opened, request, gathered, outline)
        self._filling = Filling(opened, self._span, request, gathered)
        self._scope: CommitScope | None = None  # known once the target's tree is
        # Set where the repository's tags are not the package's.
        self._own_releases: list[VersionTag] | None = [] if gathered.has_only_notes else None
        self._result = Completion()

    def run(self, others: Sequence[Document]) -> Completion:
        if self._request.from_commit or self._request.to_commit:
            return self._between_pins()
        lines: list[Line] = []
        self._files.read_default_branch(others)
        with self._filling.or_gap("tags"):
            self._check_whose_notes(others)
            lines = self._lines()
        if self._opened.reads_files and self._span.is_range and (line := line_of(self._span, lines)):
            with self._filling.or_gap("files at the tags"):
                self._read_at_tags(line)
                lines = self._lines()
        late = self._result.placement.late if self._result.placement else ()
        lines = [one._replace(late=frozenset(tag for tag in one.tags if tag.text in late)) for one in lines]
        tags = self._filling.fill(lines, self._scope_of)
        if self._result.ends and (line := line_of(self._span, self._filling.lines)):
            with self._filling.or_gap("files at the tags"):
                told = {version for _, version in self._files.described if version} | self._filling.described
                self._gathered.gaps += silent_releases(self._repository, line, self._span, told, self._scope_of(line))
        return self._result._replace(tags=tags, window=None if self._repository.is_checkout else self._span.window)

    def _lines(self) -> list[Line]:
        repository, noted = self._repository, self._files.noted
        if self._own_releases is not None:
            return [Line(None, self._own_releases, frozenset()).with_notes(noted)] if self._own_releases else []
        if package := self._package:
            placed = package._replace(folder=package.folder or self._gathered.folder)
            lines = package_lines(repository.tags(), noted, repository.name, placed, self._span.ends)
        else:
            lines = repository_lines(repository.tags(), noted, repository.name, self._span.ends)
        lines = [without_old_numbering(line, self._span, repository) for line in lines]
        return [up_to_ref(line, self._span, repository) for line in lines] if repository.ref else lines

    def _check_whose_notes(self, others: Sequence[Document]) -> None:
        """The root's notes and tags serve a package in a folder only if its 1.2.0 is the repository's 1.2.0."""
        package, tree, name, gathered = self._package, self._opened.tree, self._repository.name, self._gathered
        if not (package and tree) or is_same_package(package.name, name):
            return
        folder = folder_of_package(tree, package, gathered.folder)
        if folder == "" or not (line := line_of(self._span, self._lines())):
            return
        if not is_numbered_apart(line, self._repository.tags(), name):
            numbering = numbering_of(self._repository, tree, folder, line, self._span) if folder else Numbering(True)
            self._own_releases = list(numbering.releases) or None
            if not (numbering.is_in_step or numbering.releases):
                self._doubt_the_tags(one_line(folder or ""))
            if not numbering.releases:
                return
        # The root's changelog may name the package in its headings, or give its version beside the product's.
        products = {tag.version for tag in product_tags(self._repository.tags(), name)}
        is_listed = any(version == self._span.high and version not in products for version in line.noted)
        if not (gathered.folder or line.package or is_listed):
            self._files.needs_own_folder, gathered.folder = True, folder or ""
            gathered.documents.clear()
            gathered.gaps[:] = [gap for gap in gathered.gaps if not gap.is_acceptable]
            self._files.read_default_branch(others)

    def _doubt_the_tags(self, folder: str) -> None:
        if self._gathered.folder:
            self._own_releases = []  # its own notes hold, but the repository's tags would give the wrong ends
        else:
            fact = f"{folder} has no notes or tags of its own, and is not numbered like {self._repository.name}, "
            doubt = "so these notes may be of other releases. Check its commits."
            self._gathered.gaps.append(Gap("numbered apart", fact + doubt))

    def _read_at_tags(self, line: Line) -> None:
        low, high = ends_in(line, self._span)
        if not high:
            return
        files, within = self._files, [tag for tag in line.tags if self._span.holds(tag.version) and tag <= high]
        late = tagged_after(high, within, self._repository, also=low or high)
        line = line._replace(late=frozenset(late))
        start, target = self._open_ends(line, low or high, high, is_range=bool(low))
        package = self._package and self._package._replace(folder=self._folder_in(target, line) or None)
        record = record_of(package and package.ecosystem)
        if low and package and record and record.release_file:
            files.add_release_files([low, *within], join(package.folder or "", record.release_file))
        found = files.search(target, package, reuses_changelogs=not self._lacking(line))
        has_given = files.add_from(target, found)
        ends = files.at_end(start, self._package), files.at_end(target, package)
        if low and high in self._lacking(line):
            files.add_unreleased(*ends, high.text)
        has_given |= self._read_other_series(line, high, package, has_changelog=bool(found.documents))
        if has_given and not self._lacking(line):
            self._filling.close_stubs()
        if low:
            added, versions = files.added_without_version(*ends), tuple(tag.text for tag in late)
            self._result = self._result._replace(
                placement=Placement(low.text, high.exact, line.package, added, versions)
            )

    def _read_other_series(self, line: Line, high: VersionTag, package: Package | None, has_changelog: bool) -> bool:
        """Many projects keep a series' notes only on its branch, so those that lack are read at its last tag."""
        files, has_given = self._files, False
        for branch in self._gathered.branches[:_MOST_SERIES]:
            if lacking := {tag.version for tag in self._lacking(line)}:
                with suppress(UnknownRefError):
                    tree = self._repository.tree_at(branch)
                    has_given |= files.add_from(tree, files.search(tree, package), lacking)
        older = [tag for tag in reversed(self._lacking(line)) if tag.version.series < high.version.series]
        all_series = [list(series) for _, series in groupby(older, lambda tag: tag.version.series)]
        for series in all_series[:_MOST_SERIES] if has_changelog else ():
            if series[0] in self._lacking(line):
                (tree,) = self._repository.trees_of([(series[0].object_id, series[0].name)])
                if not files.add_from(tree, files.search(tree, package), {tag.version for tag in self._lacking(line)}):
                    break  # the project does not work that way
                has_given = True
        return has_given

    def _lacking(self, line: Line) -> list[VersionTag]:
        return needs_of(line.with_notes(self._files.noted), self._span).required

    def _open_ends(self, line: Line, low: VersionTag, high: VersionTag, is_range: bool = True) -> list[CommitTree]:
        """The two trees, which also say where the package is."""
        start, target = self._repository.trees_of([(tag.object_id, tag.name) for tag in (low, high)])
        for tree in (start, target):
            tree.expect(front_files(tree, self._package, self._gathered.folder) if self._package else ())
            tree.expect(one.name for one in self._gathered.documents if one.is_guide)
        folder = self._folder_in(target, line)
        earlier = folder if folder is None or (start.listing(folder) and folder) else self._folder_in(start, line)
        self._scope = scope_of(target, self._package, earlier, folder)
        ends = (
            End(tag.object_id, tag.name if tag.is_tag else None, own or "")
            for tag, own in ((low, earlier), (high, folder))
        )
        if is_range:
            self._result = self._result._replace(ends=Ends(self._repository.address, self._repository.site, *ends))
        return [start, target]

    def _folder_in(self, tree: FileTree, line: Line) -> str | None:
        if not self._package:
            return folder_of_tags(tree, line.package) if line.package else None
        folder = folder_of_package(tree, self._package, self._gathered.folder)
        return folder_of_tags(tree, self._package.name) if folder is None and self._files.needs_own_folder else folder

    def _scope_of(self, line: Line) -> CommitScope:
        placement, tree = self._result.placement, self._opened.tree
        if self._scope and (self._package or (placement and placement.package == line.package)):
            return self._scope
        return scope_of(tree, self._package, self._folder_in(tree, line)) if tree else CommitScope()

    def _between_pins(self) -> Completion:
        """Commits that are releases make an ordinary range. If they cannot be found, the lockfile's versions count."""
        request = self._request._replace(from_commit=None, to_commit=None)
        placement = None
        with self._filling.or_gap("locked commits"):
            line = line_of(self._span, self._lines()) or Line(None, [], frozenset())
            low, high = pinned_ends(self._repository, line, self._request, self._package)
            if not (low.is_tag and high.is_tag):
                return self._between_commits(line, low, high)
            request = request._replace(from_version=low.text, to_version=high.exact)
            placement = Placement(low.text, high.exact)
        tree = self._repository.tree_at(self._repository.ref)
        gather_tree(tree, request, self._gathered, is_root=True, package=self._package)
        result = complete(self._opened._replace(tree=tree), request, self._gathered, self._outline)
        return (
            result._replace(placement=(result.placement or placement)._replace(is_pinned=True)) if placement else result
        )

    def _between_commits(self, line: Line, low: VersionTag, high: VersionTag) -> Completion:
        """The notes that the range adds to the files, else its Releases and commits."""
        gathered, request = self._gathered, self._request._replace(to_version=UNRELEASED)
        start, target = self._open_ends(line, low, high)
        package = self._package and self._package._replace(folder=self._folder_in(target, line) or None)
        opened = self._opened._replace(tree=target, package=package)
        files = NoteFiles(opened, request._replace(from_version=None), gathered, self._outline)
        files.add_differences(files.at_end(start, self._package), files.at_end(target, package))
        gathered.gaps += [gap for gap in files.search(target, package).gaps if not gap.is_acceptable]
        gathered.range_only = True
        if not gathered.documents and not self._filling.fill_between(line, low, high, self._scope_of(line)):
            gathered.gaps += unexplained_code(self._repository, start, target, self._scope_of(line), None)
        return self._result._replace(placement=Placement(low.text, high.text, is_pinned=True, is_by_commits=True))
