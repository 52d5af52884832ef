"""The slow second step of a repository: list its tags, and find notes for the releases that its files lack."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from relnotes.documents.document import Document
from relnotes.documents.file_tree import FileTree
from relnotes.errors import SourceError, TooLargeError
from relnotes.fetching.request import Package, Request
from relnotes.sources.ends import End, Ends
from relnotes.sources.gathered import Gathered, Releases
from relnotes.sources.tags.ancestry import up_to_ref, without_old_numbering
from relnotes.sources.tags.history import Forge, History, Published, VersionTag
from relnotes.sources.tags.lines import Line, folder_of, package_lines, repository_lines
from relnotes.sources.tags.needs import Needs, TagSpan, is_nightly, lines_in, needs_of, span_of
from relnotes.sources.tags.wording import notes_of, says_something
from relnotes.text.cleaning import one_line, plural
from relnotes.values import Gap, Tag, version_label

_Origin = Literal["releases", "commits"]


@dataclass(frozen=True, slots=True)
class Repository:
    name: str  # for messages
    address: str  # what the locations of its documents start with
    tree: FileTree
    history: History
    forge: Callable[[], Forge] | None = None  # made on use: HTTP is slow to import
    ref: str = ""
    is_checkout: bool = False
    url: str = ""


@dataclass(slots=True)
class Filling:
    repository: Repository
    request: Request
    gathered: Gathered
    package: Package | None = None
    _records: dict[_Origin, list[dict[str, object]]] = field(default_factory=lambda: {"releases": [], "commits": []})
    _filled: dict[str, _Origin] = field(default_factory=dict)  # by the tag's name

    def fill(self, releases: Releases) -> None:
        """This is `Gathered.fill`."""
        span = span_of(self.request)
        lines: list[Line] = []
        with self._or_gap("tags"):
            lines = self._lines(releases, span)
        all_needs = [needs_of(line, span) for line in lines_in(span, lines)]
        self._find_ends(lines_in(span, lines), span)
        published = self._published(all_needs) if self._may_ask_forge(all_needs, span) else {}
        for needs in all_needs:
            self._fill_line(needs, published)
        if not lines and not self.gathered.documents:
            self._take_every_release()
        self._add_documents()
        self._close_stubs(_required(all_needs))
        self._list_tags(lines, {tag for needs in all_needs for tag in needs.required}, span)
        if not self.gathered.documents:
            self._report_nothing_found(bool(lines))

    def _find_ends(self, lines: Sequence[Line], span: TagSpan) -> None:
        for line in lines if self.repository.url else ():
            low = next((tag for tag in line.tags if tag.version == span.low), None)
            within = [tag for tag in line.tags if span.holds(tag.version)]
            high = [tag for tag in within if tag.version == span.high or not tag.version.is_prerelease][-1:]
            if low and high and (not span.high or span.high_depth or high[0].version == span.high):
                ends = (End(tag.object_id, tag.name, self._folder(line)) for tag in (low, *high))
                self.gathered.ends = Ends(self.repository.url, self.repository.address, *ends)

    def _lines(self, releases: Releases, span: TagSpan) -> list[Line]:
        history, name = self.repository.history, self.repository.name
        if self.package:
            package = self.package._replace(folder=self._package_folder())
            lines = package_lines(history.tags(), releases, name, package, span.ends)
        else:
            lines = repository_lines(history.tags(), releases, name)
        lines = [without_old_numbering(line, span, history) for line in lines]
        return [up_to_ref(line, span, history) for line in lines] if self.repository.ref else lines

    def _may_ask_forge(self, all_needs: Sequence[Needs], span: TagSpan) -> bool:
        """A checkout whose changelog is current opens without the network."""
        if not self.repository.is_checkout:
            return True
        return any(_required(all_needs)) if span.is_range else any(needs.is_behind for needs in all_needs)

    def _published(self, all_needs: Sequence[Needs]) -> Mapping[str, Published]:
        """The forge's Releases, as far as they are needed."""
        required = _required(all_needs)
        wanted = required | {tag.name for needs in all_needs for tag in needs.lacking if not is_nightly(tag)}
        if not self.repository.forge or not wanted:
            return {}
        listing = self.repository.forge().releases(wanted, {tag.name for needs in all_needs for tag in needs.older})
        if listing.error and not listing.is_absent and required - listing.of_tag.keys():
            self._add_gap("Releases", listing.error)
        elif listing.error:
            self.gathered.warnings.append(f"The Releases of {self.repository.name} were not all read. {listing.error}")
        return listing.of_tag

    def _fill_line(self, needs: Needs, published: Mapping[str, Published]) -> None:
        line, start = needs.line, needs.start
        lacks_start = start is not None and start.version not in line.noted
        for tag in [start, *needs.lacking] if start and lacks_start else needs.lacking:
            release = published.get(tag.name)
            if release and says_something(release.body, f"{self.repository.name} {tag.name}"):
                self._add("releases", line, tag, release)
        with self._or_gap("commits"):
            self._fill_from_commits(needs, published)
        if start and lacks_start and start.name not in self._filled and (needs.required or not self.gathered.documents):
            self._add("commits", line, start, Published("", "", "", False))  # only to show where the range starts
            self.gathered.range_only = True
        if ancient := [tag for tag in needs.ancient if tag.name not in self._filled and not line.package]:
            self.gathered.warnings.append(
                f"The notes of {self.repository.name} lack {plural(len(ancient), 'early release')}, up to "
                f"{ancient[-1].text}. Pass a range to read their commits."
            )

    def _fill_from_commits(self, needs: Needs, published: Mapping[str, Published]) -> None:
        line = needs.line
        wanted = [tag for tag in needs.required if tag.name not in self._filled]
        folder = self._folder(line) if wanted else ""
        if not wanted or (line.is_doubtful and not folder):
            return
        self.gathered.report(f"Reading the commits of {self.repository.name}")
        additions = self.repository.history.additions(needs.steps(wanted, self._filled), wanted, folder)
        for tag in wanted:
            if addition := additions.of_tag.get(tag.name):
                is_prerelease = tag.name in published and published[tag.name].is_prerelease
                self._add("commits", line, tag, Published("", notes_of(addition), addition.date, is_prerelease))
        if additions.shortfall:
            self._add_gap("commits", SourceError(additions.shortfall))

    def _folder(self, line: Line) -> str:
        if self.package:
            return self._package_folder()
        return folder_of(line.package, self.repository.tree) if line.package else ""

    def _package_folder(self) -> str:
        folder = ((self.package and self.package.folder) or self.gathered.folder).removeprefix("./").strip("/")
        return folder if folder and self.repository.tree.listing(folder) else ""

    def _take_every_release(self) -> None:
        """Tags such as build-a7 name no version, but their Releases are still the project's notes."""
        if not self.repository.forge or self.package or self.repository.is_checkout or self.gathered.gaps:
            return
        listing = self.repository.forge().releases(None)
        self._records["releases"] += [_record(name, release) for name, release in reversed(listing.of_tag.items())]
        if listing.error and not listing.is_absent:
            self._add_gap("Releases", listing.error)

    def _add(self, origin: _Origin, line: Line, tag: VersionTag, release: Published) -> None:
        self._records[origin].append(_record(version_label(tag.text, line.package), release))
        self._filled[tag.name] = origin

    def _add_documents(self) -> None:
        for origin, records in self._records.items():
            if records:
                self.gathered.documents.append(_as_document(origin, self.repository.address, records[::-1]))

    def _close_stubs(self, required: set[str]) -> None:
        """A changelog that only points to a site leaves no gap if Releases have the notes of every release."""
        if required and all(self._filled.get(name) == "releases" for name in required):
            gathered = self.gathered
            gathered.warnings += [gap.text for gap in gathered.stub_gaps]
            gathered.gaps[:] = [gap for gap in gathered.gaps if gap not in gathered.stub_gaps]
            gathered.range_only |= bool(gathered.stub_gaps) and span_of(self.request).is_range

    def _list_tags(self, lines: Sequence[Line], required: set[VersionTag], span: TagSpan) -> None:
        """Pre-releases and doubtful packages are listed only if they have notes, so that none looks like a gap."""
        for line in lines:
            for tag in line.tags:
                has_notes = tag.version in line.noted or tag.name in self._filled
                if has_notes or (not line.is_doubtful and (tag in required or not tag.version.is_prerelease)):
                    self.gathered.tags.append(Tag(tag.name, tag.text, line.package, self._filled.get(tag.name)))
                    self.gathered.range_only |= span.is_range and not has_notes

    def _report_nothing_found(self, has_tags: bool) -> None:
        """A source that the user named has failed then. A package only has a gap."""
        gaps, name = self.gathered.gaps, self.repository.name
        if not gaps:
            tags = "no tag in the range" if has_tags else "no version tags"
            text = f"Found no changelog in {name}, and {tags}. Pass the file, folder or URL of its notes."
            gaps.append(Gap("nothing was found", text))
        gaps[:] = [gap._replace(is_failure=gap.is_failure or not self.package) for gap in gaps]

    @contextmanager
    def _or_gap(self, what: str) -> Iterator[None]:
        try:
            yield
        except TooLargeError:
            raise
        except SourceError as error:
            self._add_gap(what, error)

    def _add_gap(self, what: str, error: SourceError) -> None:
        cause = f"unread {what} of {self.repository.name}"
        if all(gap.cause != cause for gap in self.gathered.gaps):
            text = f"The {what} of {self.repository.name} could not all be read. {error}"
            self.gathered.gaps.append(Gap(cause, text, is_acceptable=False))


def _record(tag: str, release: Published) -> dict[str, object]:
    """A release as GitHub's JSON has it, which the readers know."""
    title, body, date, is_prerelease = release
    return {"tag_name": one_line(tag), "name": title, "prerelease": is_prerelease, "published_at": date, "body": body}


def _as_document(name: str, address: str, records: list[dict[str, object]]) -> Document:
    return Document.from_bytes(name, f"{address}/{name}", json.dumps(records, indent=1).encode())


def _required(all_needs: Sequence[Needs]) -> set[str]:
    """The names of the tags whose notes must be found."""
    return {tag.name for needs in all_needs if not needs.line.is_doubtful for tag in needs.required}
