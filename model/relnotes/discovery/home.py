"""The notes of one project or package: the files named like notes that prove to be, and what they lead to."""

import math
from collections.abc import Iterator, Set

from relnotes.discovery import file_names, pointers, references
from relnotes.discovery.contents import Contents, contents_of
from relnotes.discovery.files import Files
from relnotes.discovery.following import Follower
from relnotes.discovery.found import FoundNotes, NotesFile, Pointer, each_once
from relnotes.discovery.places import Places, is_named_a_changelog
from relnotes.discovery.survey import Survey
from relnotes.discovery.wanted import Wanted, most_needed_first
from relnotes.documents.document import Document
from relnotes.errors import SourceError
from relnotes.text.versions import parse_version
from relnotes.values import UNRELEASED

_MOST_ROUNDS = 6  # of files that point to files
_MANY_RELEASES = 5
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
        self._result = FoundNotes()
        self._seen: set[str] = set()
        self._commit_logs: list[NotesFile] = []

    def search(self, start: list[NotesFile] | None = None) -> FoundNotes:
        """From the files that are named like notes, or from `start` alone."""
        self._follow(self._places.candidates() if start is None else start)
        if start is None and not self._result.has_releases:
            self._follow(self._places.last_resorts())
        self._follow(list(self._behind_short_pages()))
        self._drop_placeholders()
        self._drop_copies()
        self._drop_commit_logs()
        self._result.pointers = list(filter(self._leaves_a_gap, self._follower.unread))
        self._result.out_of_reach = list(dict.fromkeys([*self._places.out_of_reach, *self._follower.submodules]))
        return self._result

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
            is_placed = found.folder == self._top or not self._wanted.reaches_head
            self._result.notes += filter(None, [_as_a_guide(found, contents, is_placed)])
            return []
        included = list(self._follower.included(found, contents))
        return included + (self._take_stub if contents.is_stub else self._take_changelog)(found, contents)

    def _take_by_name(self, found: NotesFile) -> None:
        """It was not looked into, or it cannot be read, and then the loader will say why."""
        is_likely = found.is_sure or found.number or is_named_a_changelog(found.name)
        if is_likely or isinstance(self._files.known(found.path), SourceError):
            self._result.notes.append(found)

    def _take_stub(self, found: NotesFile, contents: Contents) -> list[NotesFile]:
        if found.role != "changelog" or not (found.is_sure or is_named_a_changelog(found.name)):
            return []
        self._result.stubs[found.path] = references.likeliest_address([link for link, _, _ in contents.links])
        return list(self._follower.behind_stub(found, contents))

    def _take_changelog(self, found: NotesFile, contents: Contents) -> list[NotesFile]:
        if not found.is_sure and len(contents.releases) < self._least_releases(found, contents):
            return []
        branches = [branch for link, _, _ in contents.links if (branch := references.branch_of(link, found.path))]
        if branches and not contents.releases:  # it starts anew on each branch, so it is for the next release
            found = found._replace(version=UNRELEASED)
        if contents.days > 2 * len(contents.releases):
            self._commit_logs.append(found)
        self._result.notes.append(found)
        self._result.versions[found.path] = frozenset(contents.releases)
        self._result.branches += branches
        self._result.successors += self._follower.successors(found, contents)
        return [*self._follower.behind_changelog(found, contents), *self._follower.pointed_to(found, contents)]

    def _least_releases(self, found: NotesFile, contents: Contents) -> float:
        """How many releases a file must have to be believed, when its name and place leave a doubt."""
        if file_names.is_vaguely_named(found.name):  # a table of supported versions is no changelog
            return 1 if pointers.ABOUT_NOTES.search(contents.title) else _MANY_RELEASES
        if not any(one.role == "changelog" for one in self._result.notes):
            return 0 if is_named_a_changelog(found.name) else 1
        if found.name.lower().startswith("history."):  # beside a changelog, it tells the project's story
            return math.inf
        meaning = file_names.read_name(found.name)
        return 2 if meaning and not meaning.is_sure else 1

    def _behind_short_pages(self) -> Iterator[NotesFile]:
        pages = [one for one in self._result.notes if one.role == "archive" and one.number]
        pages = [one for one in most_needed_first(pages) if self._wanted.is_needed(one)]
        self._files.fetch(one.path for one in pages)
        for page in pages:
            if self._size(page) <= _SHORT_PAGE and (contents := contents_of(self._files, page.path)):
                yield from self._follower.behind_release(page, contents)

    def _drop_placeholders(self) -> None:
        """Some build tools insist on a ChangeLog and a NEWS, so projects keep an empty one beside the real one."""
        changelogs = [one for one in self._result.notes if one.role == "changelog"]
        empty = [one for one in changelogs if self._size(one) <= 1]
        if len(empty) < len(changelogs):
            self._result.notes = [one for one in self._result.notes if one not in empty]

    def _drop_copies(self) -> None:
        """Of "CHANGELOG.md" and "CHANGELOG.rst" with the same releases, keep the one with less markup."""
        kept: dict[object, NotesFile] = {}
        for one in sorted(self._result.notes, key=self._size):
            versions = self._result.versions.get(one.path)
            kept.setdefault((one.folder, file_names.split_ending(one.name)[0], versions) if versions else one, one)
        originals = set(kept.values())
        self._result.notes = [one for one in self._result.notes if one in originals]

    def _drop_commit_logs(self) -> None:
        """A ChangeLog that lists commits by day adds nothing to a file that has the releases."""
        others = [one for one in self._result.notes if one not in self._commit_logs]
        if any(self._result.versions.get(one.path) for one in others):
            self._result.notes = others

    def _leaves_a_gap(self, pointer: Pointer) -> bool:
        """Not if the release has a page of its own, nor if it is a patch that links to its announcement."""
        version = parse_version(pointer.release)
        is_guide = pointers.NAMES_A_GUIDE.search(pointer.address)
        is_minor = version and (version.is_prerelease or any(version.numbers[2:]))
        if not version or (is_minor and references.is_address(pointer.address) and not is_guide):
            return False
        roles = ("archive", "guide") if is_guide else ("archive",)
        pages = (one.number.release for one in self._result.notes if one.number and one.role in roles)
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


def _as_a_guide(found: NotesFile, contents: Contents, needs_no_version: bool) -> NotesFile | None:
    """A guide counts if it names versions. One that names none counts at the top, or if two tags can place it."""
    titled = file_names.number_led_to(contents.title)
    if contents.is_stub and not contents.releases and not titled:
        return None
    if contents.starts_with_a_step and not found.number:
        return found
    if number := titled or found.number:
        return found._replace(number=None if contents.steps > 1 else number, version=number.release)
    return found if contents.steps or (needs_no_version and not contents.is_stub) else None
