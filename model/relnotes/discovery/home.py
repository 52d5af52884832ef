"""The notes of one project or package: the files named like notes that prove to be, and what they lead to."""

import math
from collections.abc import Iterator, Set

from relnotes.discovery import file_names, references
from relnotes.discovery.contents import Contents, contents_of
from relnotes.discovery.files import Files
from relnotes.discovery.following import Follower
from relnotes.discovery.found import Findings, NotesFile, Pointer, each_once
from relnotes.discovery.places import Places, is_named_a_changelog
from relnotes.discovery.survey import Survey
from relnotes.discovery.wanted import Wanted, most_needed_first
from relnotes.documents.document import Document
from relnotes.errors import SourceError
from relnotes.text.versions import parse_version
from relnotes.values import UNRELEASED

_MOST_ROUNDS = 6  # of files that point to files
_SHORT_PAGE = 400  # the page of a release that has at most this many bytes may only point to its notes


class Home:
    """The folder of a project or package. Only files that are `wanted` are looked into."""

    def __init__(
        self, files: Files, top: str, product: Set[str], survey: Survey, repository: str | None, wanted: Wanted
    ) -> None:
        self._files = files
        self._top = top
        self._wanted = wanted
        self._places = Places(files, top, product, survey)
        self._follower = Follower(files, top, product, survey.posts, repository)
        self._findings = Findings()
        self._seen: set[str] = set()

    def search(self) -> Findings:
        self._follow(self._places.candidates())
        if not self._findings.has_releases:
            self._follow(self._places.last_resorts())
        self._follow(list(self._behind_short_pages()))
        self._drop_placeholders()
        self._drop_copies()
        self._findings.pointers = [one for one in self._findings.pointers if self._lacks_notes(one.release)]
        self._findings.out_of_reach = list(dict.fromkeys([*self._places.out_of_reach, *self._follower.submodules]))
        return self._findings

    def _follow(self, waiting: list[NotesFile]) -> None:
        """Each round reads its files in one batch, and finds those of the next."""
        for _ in range(_MOST_ROUNDS):
            found = each_once(one for one in waiting if one.path not in self._seen)
            self._seen.update(one.path for one in found)
            to_look_at = [one for one in found if _needs_a_look(one) and self._wanted.is_needed(one)]
            self._files.fetch(one.path for one in to_look_at)
            contents = {one.path: contents_of(self._files, one.path) for one in to_look_at}
            waiting = [further for one in found for further in self._take(one, contents.get(one.path))]

    def _take(self, found: NotesFile, contents: Contents | None) -> list[NotesFile]:
        """Keep the file if it has notes, and return what it leads to."""
        if contents is None:
            self._take_by_name(found)
            return []
        if found.role == "guide":
            self._findings.notes += filter(None, [_as_a_guide(found, contents, found.folder == self._top)])
            return []
        included = list(self._follower.included(found, contents))
        return included + (self._take_stub if contents.is_stub else self._take_changelog)(found, contents)

    def _take_by_name(self, found: NotesFile) -> None:
        """It was not looked into, or it cannot be read, and then the loader will say why."""
        is_likely = found.is_sure or found.number or is_named_a_changelog(found.name)
        if is_likely or isinstance(self._files.known(found.path), SourceError):
            self._findings.notes.append(found)

    def _take_stub(self, found: NotesFile, contents: Contents) -> list[NotesFile]:
        if found.role != "changelog" or not (found.is_sure or is_named_a_changelog(found.name)):
            return []
        self._findings.stubs[found.path] = references.likeliest_address([link for link, _, _ in contents.links])
        return list(self._follower.behind_stub(found, contents))

    def _take_changelog(self, found: NotesFile, contents: Contents) -> list[NotesFile]:
        if not found.is_sure and len(contents.releases) < self._least_releases(found):
            return []
        self._findings.notes.append(found._replace(version=UNRELEASED) if _starts_anew(found, contents) else found)
        self._findings.versions[found.path] = frozenset(contents.releases)
        self._findings.pointers += [
            Pointer(found.path, release, target)
            for release, target in contents.pointers.items()
            if references.is_address(target) and not self._follower.is_in_project(found, target)
        ]
        return list(self._follower.behind_changelog(found, contents))

    def _least_releases(self, found: NotesFile) -> float:
        """How many releases a file must have to be believed, when its name and place leave a doubt."""
        if not any(one.role == "changelog" for one in self._findings.notes):
            return 0 if is_named_a_changelog(found.name) else 1
        if found.name.lower().startswith("history."):  # beside a changelog, it tells the project's story
            return math.inf
        meaning = file_names.read_name(found.name)
        return 2 if meaning and not meaning.is_sure else 1

    def _behind_short_pages(self) -> Iterator[NotesFile]:
        pages = [one for one in self._findings.notes if one.role == "archive" and one.number]
        pages = [one for one in most_needed_first(pages) if self._wanted.is_needed(one)]
        self._files.fetch(one.path for one in pages)
        for page in pages:
            if self._size(page) <= _SHORT_PAGE and (contents := contents_of(self._files, page.path)):
                yield from self._follower.behind_release(page, contents)

    def _drop_placeholders(self) -> None:
        """Some build tools insist on a ChangeLog and a NEWS, so projects keep an empty one beside the real one."""
        changelogs = [one for one in self._findings.notes if one.role == "changelog"]
        empty = [one for one in changelogs if self._size(one) <= 1]
        if len(empty) < len(changelogs):
            self._findings.notes = [one for one in self._findings.notes if one not in empty]

    def _drop_copies(self) -> None:
        """Of "CHANGELOG.md" and "CHANGELOG.rst" with the same releases, keep the one with less markup."""
        kept: dict[object, NotesFile] = {}
        for one in sorted(self._findings.notes, key=self._size):
            versions = self._findings.versions.get(one.path)
            kept.setdefault((one.folder, file_names.split_ending(one.name)[0], versions) if versions else one, one)
        originals = set(kept.values())
        self._findings.notes = [one for one in self._findings.notes if one in originals]

    def _lacks_notes(self, release: str) -> bool:
        """Whether a release that only points outside leaves a gap: it is no patch, and has no page of its own."""
        version = parse_version(release)
        if not version or version.is_prerelease or any(version.numbers[2:]):
            return False
        pages = (one.number.text for one in self._findings.notes if one.number and one.role == "archive")
        return version not in map(parse_version, pages)

    def _size(self, found: NotesFile) -> float:
        document = self._files.known(found.path)
        return document.size if isinstance(document, Document) else math.inf


def _needs_a_look(found: NotesFile) -> bool:
    """A name that holds a version says enough."""
    if found.role in ("fragment", "guide"):
        return not (found.version or found.is_kept)
    is_data = file_names.split_ending(found.name)[1] in (*file_names.YAML_ENDINGS, "json")
    return not found.is_sure or not (found.number or found.version or is_data)


def _starts_anew(found: NotesFile, contents: Contents) -> bool:
    """A changelog that names no release, and links to itself on another branch for past ones, is for the next."""
    return not contents.releases and any(references.is_on_a_branch(link, found.path) for link, _, _ in contents.links)


def _as_a_guide(found: NotesFile, contents: Contents, is_at_top: bool) -> NotesFile | None:
    """A guide counts if its title or its headings name versions. Otherwise it tells how to upgrade in general."""
    titled = file_names.number_led_to(contents.title)
    if contents.is_stub and not contents.releases and not titled:
        return None
    if number := titled or found.number:
        return found._replace(number=None if contents.steps > 1 else number, version=number.release)
    return found if contents.steps or (is_at_top and not contents.is_stub) else None
