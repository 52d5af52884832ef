"""Find notes in a forge's Releases, or else in the commits, for the tagged releases that the files lack."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Literal

from relnotes.documents.document import Document
from relnotes.errors import SourceError
from relnotes.fetching.request import Request
from relnotes.fetching.urls import GITHUB, github_host
from relnotes.sources.gathered import Gathered, OpenedRepository
from relnotes.sources.tags.ancestry import on_side_branches
from relnotes.sources.tags.history import CommitScope, Published, ReleaseListing, VersionTag
from relnotes.sources.tags.lines import Line
from relnotes.sources.tags.needs import Needs, TagSpan, ends_in, is_nightly, lines_in, needs_of
from relnotes.sources.tags.wording import notes_of, says_something
from relnotes.text.cleaning import one_line, plural
from relnotes.text.versions import Version
from relnotes.values import UNRELEASED, Gap, Tag, version_label

_Origin = Literal["releases", "commits"]
_ScopeOf = Callable[[Line], CommitScope]


class Filling:
    def __init__(self, opened: OpenedRepository, span: TagSpan, request: Request, gathered: Gathered) -> None:
        self.repository, self.package = opened.repository, opened.package
        self.gathered = gathered
        self.described: set[Version] = set()  # the releases for which a note was found
        self.lines: list[Line] = []  # those that were filled
        self._span = span
        self._request = request
        self._records: dict[_Origin, list[dict[str, object]]] = {"releases": [], "commits": []}
        self._filled: dict[str, _Origin] = {}  # by the tag's name

    def fill(self, lines: list[Line], scope_of: _ScopeOf) -> tuple[Tag, ...]:
        """Add documents for the releases that lack notes, and return the tags that count as releases."""
        span = self._span
        all_needs = [needs_of(line, span) for line in lines_in(span, lines)]
        published = self._published(all_needs) if self._may_ask_forge(all_needs, span) else {}
        self.lines = lines
        with self.or_gap("commits"):
            self.lines = lines = [self._without_side_branches(line, all_needs, published) for line in lines]
            all_needs = [needs_of(line, span) for line in lines_in(span, lines)]
        for needs in all_needs:
            self._fill_line(needs, published, scope_of)
        if not lines and not self.gathered.documents:
            self._take_every_release()
        self._add_documents()
        if (required := _required(all_needs)) and all(self._filled.get(name) == "releases" for name in required):
            self.gathered.warnings += [gap.text for gap in self.gathered.stub_gaps if gap in self.gathered.gaps]
            self.close_stubs()
        if not self.gathered.documents:
            self._report_nothing_found(bool(lines))
        return tuple(self._tags(lines, {tag for needs in all_needs for tag in needs.required}))

    def fill_between(self, line: Line, low: VersionTag, high: VersionTag, scope: CommitScope) -> bool:
        """Add the commits between two ends that are not both releases, and the Releases on the way. False if none."""
        additions = self.repository.commits([low, high], [high], scope)
        body = notes_of(addition) if (addition := additions.of_tag.get(high.name)) else ""
        if addition and body:
            release = Published("", body, addition.date, False)
            self._records["commits"].append(_record(high.text if high.is_tag else UNRELEASED, release))
        if additions.shortfall:
            self._add_gap("commits", SourceError(additions.shortfall))
        if line.tags:
            passed = self.repository.tags_leading_to(high.object_id) - self.repository.tags_leading_to(low.object_id)
            needs = Needs(line, None, [tag for tag in line.tags if tag.name in passed], [], [])
            self._take_published(line, needs.required, self._published([needs]))
        self._add_documents()
        return any(self._records.values())

    def close_stubs(self) -> None:
        """Drop the gaps of a changelog that only points elsewhere, once the whole range has been found."""
        gathered = self.gathered
        closed = [gap for gap in gathered.gaps if gap in gathered.stub_gaps or gap.cause == "notes on other branches"]
        gathered.gaps[:] = [gap for gap in gathered.gaps if gap not in closed]
        gathered.range_only |= bool(closed) and self._span.is_range

    @contextmanager
    def or_gap(self, what: str) -> Iterator[None]:
        try:
            yield
        except SourceError as error:
            self._add_gap(what, error)

    def _releases(self, wanted: Collection[str] | None, older: Collection[str] = ()) -> ReleaseListing:
        """Only GitHub's Releases are read."""
        origin = self.repository.origin
        hosts = (one for one in (github_host(), GITHUB) if origin and origin.host in (one, one.partition(":")[0]))
        if not origin or origin.path.count("/") != 1 or not (host := next(hosts, None)):
            return ReleaseListing({})
        from relnotes.sources.github.api import Api  # the HTTP libraries are slow to import
        from relnotes.sources.github.releases import GitHubReleases

        return GitHubReleases(Api(host, origin.path, self._request, self.gathered)).releases(wanted, older)

    def _may_ask_forge(self, all_needs: Sequence[Needs], span: TagSpan) -> bool:
        """A checkout whose changelog is current opens without the network."""
        if not self.repository.is_checkout:
            return True
        return any(_required(all_needs)) if span.is_range else any(needs.is_behind for needs in all_needs)

    def _published(self, all_needs: Sequence[Needs]) -> Mapping[str, Published]:
        """The forge's Releases, as far as they are needed."""
        required = _required(all_needs)
        wanted = required | {tag.name for needs in all_needs for tag in needs.lacking if not is_nightly(tag)}
        if not wanted or not any(tag.is_tag for needs in all_needs for tag in needs.line.tags):
            return {}
        listing = self._releases(wanted, {tag.name for needs in all_needs for tag in needs.older})
        if listing.error and not listing.is_absent and required - listing.of_tag.keys():
            self._add_gap("Releases", listing.error)
        elif listing.error:
            self.gathered.warnings.append(f"The Releases of {self.repository.name} were not all read. {listing.error}")
        return listing.of_tag

    def _take_published(self, line: Line, tags: Sequence[VersionTag], published: Mapping[str, Published]) -> None:
        for tag in tags:
            if release := self._release_of(tag, published):
                self._add("releases", line, tag, release)

    def _without_side_branches(
        self, line: Line, all_needs: Sequence[Needs], published: Mapping[str, Published]
    ) -> Line:
        """The commits of a patch that the target does not hold are not received, so they stand in for no notes."""
        required = [tag for needs in all_needs if needs.line is line and not line.is_doubtful for tag in needs.required]
        if not self._span.is_range or not (target := ends_in(line, self._span)[1]):
            return line
        unwritten = [tag for tag in required if not self._release_of(tag, published)]
        return line._replace(late=line.late | on_side_branches(line, unwritten, target, self.repository))

    def _release_of(self, tag: VersionTag, published: Mapping[str, Published]) -> Published | None:
        release = published.get(tag.name)
        return release if release and says_something(release.body, f"{self.repository.name} {tag.name}") else None

    def _fill_line(self, needs: Needs, published: Mapping[str, Published], scope_of: _ScopeOf) -> None:
        line, start = needs.line, needs.start
        lacks_start = start is not None and start.version not in line.noted
        self._take_published(line, [start, *needs.lacking] if start and lacks_start else needs.lacking, published)
        with self.or_gap("commits"):
            self._fill_from_commits(needs, published, scope_of)
        if start and lacks_start and start.name not in self._filled and (needs.required or not self.gathered.documents):
            self._add("commits", line, start, Published("", "", "", False))  # only to show where the range starts
            self.gathered.range_only = True
        if ancient := [tag for tag in needs.ancient if tag.name not in self._filled and not line.package]:
            self.gathered.warnings.append(
                f"The notes of {self.repository.name} lack {plural(len(ancient), 'early release')}, up to "
                f"{ancient[-1].text}. Pass a range to read their commits."
            )

    def _fill_from_commits(self, needs: Needs, published: Mapping[str, Published], scope_of: _ScopeOf) -> None:
        line = needs.line
        wanted = [tag for tag in needs.required if tag.name not in self._filled]
        if not wanted or (not (scope := scope_of(line)).folders and line.is_doubtful):
            return
        self.gathered.report(f"Reading the commits of {self.repository.name}")
        additions = self.repository.commits(needs.steps(wanted, self._filled), wanted, scope)
        for tag in wanted:
            if addition := additions.of_tag.get(tag.name):
                is_prerelease = tag.name in published and published[tag.name].is_prerelease
                self._add("commits", line, tag, Published("", notes_of(addition), addition.date, is_prerelease))
        if additions.shortfall:
            self._add_gap("commits", SourceError(additions.shortfall))

    def _take_every_release(self) -> None:
        """Tags such as build-a7 name no version, but their Releases are still the project's notes."""
        if self.package or self.repository.is_checkout or self.gathered.gaps:
            return
        listing = self._releases(None)
        self._records["releases"] += [_record(name, release) for name, release in reversed(listing.of_tag.items())]
        if listing.error and not listing.is_absent:
            self._add_gap("Releases", listing.error)

    def _add(self, origin: _Origin, line: Line, tag: VersionTag, release: Published) -> None:
        self._records[origin].append(_record(version_label(tag.text, line.package), release))
        self._filled[tag.name] = origin
        if release.body:
            self.described.add(tag.version)

    def _add_documents(self) -> None:
        for origin, records in self._records.items():
            if records:
                self.gathered.documents.append(_as_document(origin, self.repository.site, records[::-1]))

    def _tags(self, lines: Sequence[Line], required: set[VersionTag]) -> Iterator[Tag]:
        """Pre-releases and doubtful packages are listed only if they have notes, so that none looks like a gap."""
        for line in lines:
            for tag in line.tags:
                has_notes = tag.version in line.noted or tag.name in self._filled
                if has_notes or (
                    not line.is_doubtful and tag not in line.late and (tag in required or not tag.version.is_prerelease)
                ):
                    yield Tag(tag.name, tag.text, line.package, self._filled.get(tag.name))
                    self.gathered.range_only |= self._span.is_range and not has_notes

    def _report_nothing_found(self, has_tags: bool) -> None:
        """A source that the user named has failed then. A package only has a gap."""
        gaps, name = self.gathered.gaps, self.repository.name
        if not gaps:
            tags = "no tag in the range" if has_tags else "no version tags"
            text = f"Found no changelog in {name}, and {tags}. Pass the file, folder or URL of its notes."
            gaps.append(Gap("nothing was found", text))
        gaps[:] = [gap._replace(is_failure=gap.is_failure or not self.package) for gap in gaps]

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
