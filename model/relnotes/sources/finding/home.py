"""The notes of one project or package: first by their names, then by what the files say."""

import math
from collections.abc import Callable, Iterable, Iterator, Set
from functools import cached_property

from relnotes.sources.finding import file_names, folder_names, references
from relnotes.sources.finding.contents import Contents, contents_of
from relnotes.sources.finding.file_names import PROSE_ENDINGS, FileName, read_name, split_ending
from relnotes.sources.finding.files import Files, Item, join
from relnotes.sources.finding.found import Found
from relnotes.sources.finding.notes_folders import NotesFolders, named_file
from relnotes.sources.finding.survey import Survey
from relnotes.text.versions import parse_version, version_in_name

_MOST_ROUNDS = 6  # of files that point to files
_LAST_RESORTS = ("debian", ".github", "inst", "src", "lib")


class Home:
    """The folder of a project or of a package. `survey` has its docs, if those are to be searched."""

    def __init__(
        self, files: Files, folder: str, product: Set[str], survey: Survey, repository: str | None = None
    ) -> None:
        self._files = files
        self._folder = folder
        self._product = product
        self._survey = survey
        self._repository = repository
        self.stubs: dict[str, str | None] = {}  # files that only point elsewhere, each with the address if outside
        self.out_of_reach: list[Item] = []  # submodules and links named like notes

    def by_names(self) -> list[Found]:
        """What may hold notes, without reading anything."""
        at_top = list(self._files_in(self._folder))
        is_compiled = any(one.role == "changelog" for one in at_top)
        folders = NotesFolders(self._files, self._product, is_compiled)
        found = [*at_top, *self._folders_in(self._folder, folders)]
        for place in self._survey.docs:
            found += [*self._files_in(place), *self._folders_in(place, folders)]
        for item in self._survey.fragments:
            found += folders.notes(item)
        return _one_format_each(_each_once(found))

    def notes(self, is_needed: Callable[[Found], bool] = lambda _: True) -> list[Found]:
        """Those of `by_names` that do hold notes, and what they lead to. Only what `is_needed` is looked into."""
        waiting = self.by_names()
        if not any(one.is_sure and one.role in ("changelog", "archive") for one in waiting):
            waiting += self.last_resorts()
        seen: set[str] = set()
        notes: list[Found] = []
        for _ in range(_MOST_ROUNDS):
            found = _each_once(one for one in waiting if one.path not in seen)
            seen.update(one.path for one in found)
            looked_at = {one.path for one in found if _needs_a_look(one) and is_needed(one)}
            self._files.fetch(one.path for one in found if one.path in looked_at)
            waiting = []
            for one in found:
                contents = contents_of(self._files, one.path) if one.path in looked_at else None
                if kept := self._judged(one, contents, notes):
                    notes.append(kept)
                if contents and one.role != "guide":
                    waiting += self._pointed_to(one, contents, is_kept=bool(kept))
        return self._without_placeholders(notes)

    def _files_in(self, folder: str) -> Iterator[Found]:
        is_top = folder == self._folder
        for name, kind in sorted(self._files.names(folder).items()):
            meaning = read_name(name, self._product) if kind in ("file", "link") else None
            if meaning is None and is_top and name[:1] in "v0123456789" and kind == "file":
                meaning = _version_file(name)
            if meaning is None:
                continue
            item = self._files.followed(Item(name, join(folder, name), kind))
            if item.kind == "file":
                yield named_file(item, meaning)._replace(is_sure=_is_trusted(name, meaning, is_top))
            elif item.kind != "folder" and meaning.is_sure and is_top:
                self.out_of_reach.append(item)

    def _folders_in(self, folder: str, folders: NotesFolders) -> Iterator[Found]:
        is_top = folder == self._folder
        for name, kind in sorted(self._files.names(folder).items()):
            if kind == "file":
                continue
            is_notes = folder_names.NOTES.fullmatch(name) or folder_names.FRAGMENTS.fullmatch(name)
            if not is_notes and not folder_names.GUIDES.fullmatch(name):
                continue
            item = self._files.followed(Item(name, join(folder, name), kind))
            if item.kind == "folder" and is_notes:
                yield from folders.notes(item, is_top)
            elif item.kind == "folder" and (not is_top or name.lower().startswith("upgrading")):
                yield from folders.guides(item)
            elif item.kind in ("link", "submodule") and is_notes:
                self.out_of_reach.append(item)

    def last_resorts(self) -> list[Found]:
        """A packager's changelog, or one that is tucked away, counts if there is no other."""
        names = self._files.names(self._folder)
        folders = [join(self._folder, name) for name in _LAST_RESORTS if names.get(name) == "folder"]
        found = [one for folder in folders for one in self._files_in(folder) if one.role == "changelog"]
        return [one._replace(is_sure=True, is_last_resort=True) for one in found if _is_named_a_changelog(one.name)]

    def _judged(self, found: Found, contents: Contents | None, earlier: list[Found]) -> Found | None:
        """The file as it is to be read, if it is."""
        if contents is None:  # it was not looked into, or the loader will say why it cannot be read
            is_failed = isinstance(self._files.known(found.path), Exception)
            return found if found.is_sure or found.number or is_failed else None
        if found.role == "guide":
            return _judged_guide(found, contents, found.folder == self._folder)
        if contents.is_stub:
            if found.is_sure and found.role == "changelog":
                addresses = [target for target, _, _ in contents.links if references.is_address(target)]
                self.stubs[found.path] = _likeliest(addresses)
            return None
        has_other = any(one.role == "changelog" for one in earlier)
        if found.is_last_resort and any(one.role in ("changelog", "archive") for one in earlier):
            return None
        return found if found.is_sure or contents.releases >= _least_releases(found.name, has_other) else None

    def _pointed_to(self, found: Found, contents: Contents, is_kept: bool) -> Iterator[Found]:
        is_pointer = contents.is_stub and found.role == "changelog" and found.is_sure
        for target in contents.includes:
            for item in references.included_files(self._files, target, found.folder):
                yield from self._part(item)
        for target, release, is_short in contents.links if is_kept or is_pointer else ():
            linked = references.local_target(self._files, target, found.folder, self._repository)
            if linked and (linked.path == self._folder or _is_foreign(linked.path)):
                continue
            if linked and (is_pointer or _is_named_for_the_past(linked, self._product)):
                yield from self._part(linked)
            elif release and not is_pointer:
                post = linked or self._posts.get(references.slug_in(target))
                if post and _is_post_of(post, release, is_short):
                    yield Found(post.path, "archive").in_release(release)

    def _part(self, item: Item) -> Iterator[Found]:
        """A file or folder that a changelog includes or points to."""
        if item.kind == "submodule":
            self.out_of_reach.append(item)
        elif item.kind == "folder":
            yield from (one for one in NotesFolders(self._files, self._product).notes(item) if one.role != "fragment")
        elif meaning := read_name(item.name, self._product) or _version_file(item.name, self._product):
            yield named_file(item, meaning)
        elif split_ending(item.name)[1] in PROSE_ENDINGS and not file_names.is_about_the_folder(item.name):
            number = file_names.number_in(file_names.slug_of(item.name)) if version_in_name(item.name) else None
            yield Found(item.path, "archive" if number else "changelog", number, is_sure=bool(number))

    @cached_property
    def _posts(self) -> dict[str, Item]:
        return references.posts_by_slug(self._files, self._survey.posts)

    def _without_placeholders(self, notes: list[Found]) -> list[Found]:
        """Some build tools insist on a ChangeLog and a NEWS, so projects keep an empty one beside the real one."""
        changelogs = [one for one in notes if one.role == "changelog"]
        empty = [one for one in changelogs if getattr(self._files.known(one.path), "size", 2) < 2]
        return notes if len(empty) == len(changelogs) else [one for one in notes if one not in empty]


def _is_trusted(name: str, meaning: FileName, is_at_top: bool) -> bool:
    """At the top, NEWS is what it seems, though RELEASE.md may not be. In the docs, a name needs a version too."""
    if is_at_top and split_ending(name)[1] in PROSE_ENDINGS:
        return meaning.is_sure or not name.lower().startswith("release")
    return meaning.is_sure and bool(meaning.number)


def _is_named_a_changelog(name: str) -> bool:
    return read_name(name) == FileName("changelog") and split_ending(name)[1] in PROSE_ENDINGS


def _least_releases(name: str, has_other_changelog: bool) -> float:
    """How many releases a file must have to be believed."""
    if not has_other_changelog:
        return 0 if _is_named_a_changelog(name) else 1
    if name.lower().startswith("history."):  # beside a changelog, it tells the project's story
        return math.inf
    meaning = read_name(name)
    return 2 if meaning and not meaning.is_sure else 1


def _needs_a_look(found: Found) -> bool:
    """A name that holds a version says enough."""
    if found.role in ("fragment", "guide"):
        return not (found.version or found.is_kept)
    is_data = split_ending(found.name)[1] in (*file_names.YAML_ENDINGS, "json")
    return not found.is_sure or not (found.number or found.version or is_data)


def _judged_guide(found: Found, contents: Contents, is_at_top: bool) -> Found | None:
    """A guide counts if its title or its headings name versions. Otherwise it tells how to upgrade in general."""
    if contents.is_stub and not contents.releases and not file_names.number_led_to(contents.title):
        return None
    if number := file_names.number_led_to(contents.title) or found.number:
        return found._replace(number=None if contents.releases > 1 else number, version=number.release)
    return found if contents.steps or (is_at_top and not contents.is_stub) else None


def _version_file(name: str, product: Set[str] = frozenset()) -> FileName | None:
    stem, ending = split_ending(name)
    if ending and ending in PROSE_ENDINGS and file_names.is_only_a_version(name, product):
        return FileName("archive", file_names.number_in(stem))
    return None


def _is_named_for_the_past(item: Item, product: Set[str]) -> bool:
    """A real changelog links to many things. Only its archives are part of it."""
    if item.kind != "file":
        return bool(folder_names.NOTES.fullmatch(item.name)) and not item.name.startswith(".")
    meaning = read_name(item.name, product)
    return bool(meaning and meaning.role == "archive")


def _is_post_of(post: Item, release: str, is_short: bool) -> bool:
    """The post is named for the release, or the release is little more than a link to a blog."""
    if post.kind != "file" or split_ending(post.name)[1] not in PROSE_ENDINGS or _is_foreign(post.path):
        return False
    slug = file_names.slug_of(post.folder_name if split_ending(post.name)[0] == "index" else post.name)
    if number := file_names.number_in(slug):
        if parse_version(number.text) == parse_version(release):
            return number.is_certain or is_short
        return False
    return is_short and any(folder_names.POSTS.fullmatch(part) for part in post.path.split("/"))


def _is_foreign(path: str) -> bool:
    return any(folder_names.is_foreign(part) and part[0] not in "._" for part in path.split("/")[:-1])


def _likeliest(addresses: list[str]) -> str | None:
    """Of a stub's addresses, the one that is most like that of notes."""
    own = [one for one in addresses if "keepachangelog" not in one and "semver.org" not in one]
    named = (one for one in own if any(map(folder_names.NOTES.fullmatch, file_names.words_of(one.replace("-n", "n")))))
    return next(named, own[0] if own else None)


def _each_once(found: Iterable[Found]) -> list[Found]:
    first: dict[str, Found] = {}
    for one in found:
        first.setdefault(one.path, one)
    return list(first.values())


def _one_format_each(found: list[Found]) -> list[Found]:
    """Beside "CHANGELOG.md", leave out the "changelog.yaml" that it is made from and the HTML that is made from it."""
    names = {one.path: split_ending(one.name) for one in found if one.role != "fragment"}
    in_prose = {stem for stem, ending in names.values() if ending in PROSE_ENDINGS}
    copies = {path for path, (stem, ending) in names.items() if stem in in_prose and ending not in PROSE_ENDINGS}
    return [one for one in found if one.path not in copies]
