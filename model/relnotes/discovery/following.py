"""Which of a file's includes and links lead to more notes."""

import re
from collections.abc import Iterator, Set
from functools import cached_property

from relnotes.discovery import file_names, folder_names, references
from relnotes.discovery.contents import Contents, contents_of
from relnotes.discovery.file_names import PROSE_ENDINGS, read_name, split_ending
from relnotes.discovery.files import Files, Item
from relnotes.discovery.found import NotesFile, Pointer
from relnotes.discovery.notes_folders import NotesFolders, is_prose, named_file
from relnotes.discovery.places import is_named_a_changelog
from relnotes.discovery.pointers import NAMES_A_GUIDE, has_text
from relnotes.text.patterns import regex
from relnotes.text.versions import parse_version, version_in_name

_UNRELEASED_DRAFT = regex(r"(?i)draft|unreleased|towncrier|links|\.\w*py$")  # made when the docs are built


class Follower:
    """`blogs` are the folders of the project's posts, which a changelog links to by their address on its site."""

    def __init__(self, files: Files, top: str, product: Set[str], blogs: list[str], repository: str | None) -> None:
        self._files = files
        self._top = top
        self._product = product
        self._blogs = blogs
        self._repository = repository
        self.submodules: list[Item] = []  # that were pointed into
        self.unread: list[Pointer] = []

    def included(self, found: NotesFile, contents: Contents) -> Iterator[NotesFile]:
        """What is included under a release's heading is of that release, whatever the file is called."""
        for target, release in contents.includes:
            items = references.included_files(self._files, target, found.folder)
            if not items and not _UNRELEASED_DRAFT.search(target) and (lacking := release or _release_in(target)):
                self.unread.append(Pointer(found.path, lacking, target))
            for item in items:
                if item.kind == "file" and not file_names.may_be_text(item.name) and self._has_releases(item):
                    yield NotesFile(item.path, "archive")  # such as "two.inc"
                elif not release or item.kind != "file" or self._has_releases(item):
                    yield from self._notes_in(item)
                elif self._files.ask(item.path, has_text):  # it may hold only the targets of links
                    yield NotesFile(item.path, "archive").in_release(release)

    def pointed_to(self, changelog: NotesFile, contents: Contents) -> Iterator[NotesFile]:
        """The pages that releases point to in place of having notes. Those outside the project are `unread`."""
        for release, target in contents.pointers.items():
            item = self._target(changelog, target) or self._post_at(target)
            if item is None or file_names.is_about_the_folder(item.name):
                self.unread.append(Pointer(changelog.path, release, target))
            elif is_prose(item) and NAMES_A_GUIDE.search(item.path):
                yield NotesFile(item.path, "guide").in_release(release)

    def successors(self, changelog: NotesFile, contents: Contents) -> Iterator[NotesFile]:
        """The other changelogs that it links to above its releases."""
        for target in (target for target, release, _ in contents.links if not release):
            item = self._target(changelog, target)
            if item and item.kind == "file" and item.path != changelog.path and is_named_a_changelog(item.name):
                yield NotesFile(item.path, "changelog")

    def behind_stub(self, stub: NotesFile, contents: Contents) -> Iterator[NotesFile]:
        """A changelog without notes may point to any file or folder."""
        for target, _, _ in contents.links:
            if item := self._target(stub, target):
                yield from self._notes_in(item)

    def behind_changelog(self, changelog: NotesFile, contents: Contents) -> Iterator[NotesFile]:
        """A changelog links to many things. Only its archives are part of it, and the posts for its releases."""
        for target, release, is_short in contents.links:
            item = self._target(changelog, target)
            if item and self._is_an_archive(item):
                yield from self._notes_in(item)
            elif release and (post := item or self._post_at(target)) and _is_post_of(post, release, is_short):
                yield NotesFile(post.path, "archive").in_release(release)

    def behind_release(self, page: NotesFile, contents: Contents) -> Iterator[NotesFile]:
        """What the page of one release includes, or links to instead of having notes, is of that release too."""
        items = [
            item for one, _ in contents.includes for item in references.included_files(self._files, one, page.folder)
        ]
        for target, _, _ in contents.links if contents.is_stub else ():
            items += filter(None, [self._target(page, target) or self._post_at(target)])
        for item in filter(is_prose, items):
            if page.number and not is_named_a_changelog(item.name):
                yield NotesFile(item.path, "archive", page.number, page.number.release)

    def _has_releases(self, item: Item) -> bool:
        contents = contents_of(self._files, item.path)
        return bool(contents and contents.releases)

    def _target(self, found: NotesFile, target: str) -> Item | None:
        item = references.local_target(self._files, target, found.folder, self._repository)
        return None if item is None or item.path == self._top or _is_foreign(item.path) else item

    def _post_at(self, address: str) -> Item | None:
        return self._posts.get(references.slug_in(address))

    @cached_property
    def _posts(self) -> dict[str, Item]:
        return references.posts_by_slug(self._files, self._blogs)

    def _is_an_archive(self, item: Item) -> bool:
        if item.kind != "file":
            return bool(folder_names.NOTES.fullmatch(item.name)) and not item.name.startswith(".")
        meaning = read_name(item.name, self._product)
        return bool(meaning and meaning.role == "archive")

    def _notes_in(self, item: Item) -> Iterator[NotesFile]:
        if item.kind == "submodule":
            self.submodules.append(item)
        elif item.kind == "folder":
            yield from (one for one in NotesFolders(self._files, self._product).notes(item) if one.role != "fragment")
        elif meaning := read_name(item.name, self._product) or file_names.version_file(item.name, self._product):
            yield named_file(item, meaning)
        elif is_prose(item):
            number = file_names.number_in(file_names.slug_of(item.name)) if version_in_name(item.name) else None
            yield NotesFile(item.path, "archive" if number else "changelog", number, is_sure=bool(number))


def _release_in(target: str) -> str | None:
    """The release that an included file is named for, whatever its ending."""
    number = file_names.number_in(re.sub(r"\.[a-z]+$", "", target.rpartition("/")[2].lower()))
    return number.release if number and number.is_certain else None


def _is_post_of(post: Item, release: str, is_short: bool) -> bool:
    """The post is named for the release, or the release is little more than a link to a blog."""
    stem, ending = split_ending(post.name)
    if post.kind != "file" or ending not in PROSE_ENDINGS:
        return False
    if number := file_names.number_in(file_names.slug_of(post.folder_name if stem == "index" else post.name)):
        return parse_version(number.text) == parse_version(release) and (number.is_certain or is_short)
    return is_short and any(map(folder_names.POSTS.fullmatch, post.path.split("/")))


def _is_foreign(path: str) -> bool:
    """A hidden folder is not searched, but a changelog may well point into one."""
    return any(folder_names.is_foreign(part) and part[0] not in "._" for part in path.split("/")[:-1])
