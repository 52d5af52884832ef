"""The files in a folder that is named for notes: those by version, guides, and news fragments."""

import re
from collections.abc import Iterator, Set

from relnotes.sources.finding import file_names, folder_names
from relnotes.sources.finding.file_names import PROSE_ENDINGS, YAML_ENDINGS, FileName, Number, split_ending
from relnotes.sources.finding.files import Files, Item
from relnotes.sources.finding.found import Found
from relnotes.text.versions import version_in_name
from relnotes.values import UNRELEASED

_DEEPEST = 3
_FEW = 12  # so many files of unknown names are worth a look
_SURE_FOLDER = re.compile(r"^[^.]*(?:change.?log|notes|whats.?new)", re.IGNORECASE)
_FRAGMENT_TYPE = (
    r"feat(?:ure)?|(?:bug)?fix(?:ed)?|bug|docs?|removal|removed|misc|added|changed?|deprecat\w+|breaking|security"
    r"|improvement|enhancement|performance|trivial|internal|vendor|packaging|contrib|significant|other"
)
_TYPED_FRAGMENT = re.compile(rf".+\.(?:{_FRAGMENT_TYPE})(?:\.\d+)?|\d+\.[a-z_]{{2,}}(?:\.\d+)?|\+.+")  # "412.feature"
_CODE_ENDING = re.compile(r"\.(?:py|sh|[cm]?js|ts|go|rb|pl|toml|ini|cfg|lock|j2|jinja2?|in|png|jpe?g|gif|svg|xml)$")
_SETTINGS = ("config", "index", "changelog", "_category_")
_INDEX = ("index", "_index", "readme", "notes")
_NEXT_RELEASE = ("unreleased", "next", "current", "upcoming", "pending", "development")


def named_file(item: Item, name: FileName) -> Found:
    """A guide is about the version in its name. So are notes, but the readers see only a plain one like "1.2"."""
    number = name.number
    is_one_release = number and (name.role == "guide" or not (number.is_series or version_in_name(item.path)))
    version = number.release if number and number.is_certain and is_one_release else None
    return Found(item.path, name.role, number, version, is_sure=name.is_sure)


class NotesFolders:
    """`has_changelog` says that there is a changelog into which a release tool has copied its fragments."""

    def __init__(self, files: Files, product: Set[str], has_changelog: bool = False) -> None:
        self._files = files
        self._product = product
        self._has_changelog = has_changelog

    def notes(self, folder: Item, is_at_top: bool = False) -> list[Found]:
        if folder_names.FRAGMENTS.fullmatch(folder.name):
            return list(self._fragments(folder.path))
        takes_any = is_at_top and bool(folder_names.CHANGES.fullmatch(folder.name))
        found = list(self._walk(folder, takes_any, _DEEPEST))
        if self._has_changelog and folder.name.startswith("."):  # a tool's own copy of each release
            return [one for one in found if one.role == "fragment"]
        return found

    def guides(self, folder: Item) -> Iterator[Found]:
        """The pages of a folder like "docs/upgrading" that are for one version each, and its index."""
        for item in self._items(folder.path):
            name = file_names.read_name(f"upgrade-{split_ending(item.name)[0]}.md", self._product)
            if name or split_ending(item.name)[0] == "index":
                # "v7.md" may lead to 7 or from it, so its title decides.
                number = name.number if name else None
                pages = [item] if item.kind == "file" else self._index_of(item)
                yield from (Found(page.path, "guide", number) for page in pages if is_prose(page))

    def _walk(self, folder: Item, takes_any: bool, depth: int) -> Iterator[Found]:
        """`takes_any`: a file that is named for no version is a fragment, whatever its name."""
        items = self._items(folder.path)
        files = [item for item in items if item.kind == "file" and _may_be_text(item.name)]
        numbered = {item for item in files if version_in_name(item.name) and not _is_typed_fragment(item.name)}
        is_by_version = 2 * len(numbered) > len(files)
        is_worth_a_look = not numbered and len(files) <= _FEW and _SURE_FOLDER.search(folder.name)
        for item in files:
            if found := self._file(item, folder, takes_any, is_by_version and item in numbered):
                yield found
            elif is_worth_a_look and is_prose(item) and ("." in item.name or item.name.isupper()):
                yield Found(item.path, "archive", is_sure=False)  # it may be named for a code name
        for item in items:
            if item.kind == "folder" and depth:
                yield from self._subfolder(item, folder, takes_any, depth - 1)

    def _file(self, item: Item, folder: Item, takes_any: bool, has_version: bool) -> Found | None:
        stem, ending = split_ending(item.name)
        if _is_typed_fragment(item.name):
            return _fragment(item)
        if name := file_names.read_name(item.name, self._product):
            return named_file(item, name)._replace(is_sure=True)
        if has_version or file_names.is_only_a_version(item.name, self._product):
            is_manifest = ending in YAML_ENDINGS and "release" in folder.name.lower() and "note" not in folder.name
            number = file_names.number_in(file_names.slug_of(item.name))
            return None if is_manifest else named_file(item, FileName("archive", number))
        if stem in _NEXT_RELEASE:
            return _fragment(item)
        if stem == "readme" and any(map(version_in_name, self._files.names(folder.path))):
            return None
        if stem in _INDEX or folder_names.PAST.fullmatch(stem):
            return Found(item.path, "archive", is_sure=False) if ending in PROSE_ENDINGS else None
        is_script = not ending and not re.search(r"\d", stem)
        if takes_any and _may_be_a_fragment(item.name) and not is_script:
            # A hidden folder also has a tool's headers, and text files that stay after they went into the changelog.
            is_the_tools = ending == "txt" or stem.startswith(("header", "footer", "previous"))
            return None if is_the_tools and folder.name.startswith(".") and self._has_changelog else _fragment(item)
        return None

    def _subfolder(self, item: Item, parent: Item, takes_any: bool, depth: int) -> Iterator[Found]:
        if folder_names.FRAGMENTS_WITHIN_NOTES.fullmatch(item.name) or folder_names.FRAGMENTS.fullmatch(item.name):
            yield from self._fragments(item.path)
        elif item.name == "notes" and any(name.endswith(".yaml") for name in self._files.names(item.path)):
            yield from (one._replace(version=None, is_kept=True) for one in self._fragments(item.path))  # reno, Istio
        elif (number := file_names.number_in(item.name.lower())) and number.is_certain:
            yield from self._version_folder(item, parent, number, depth)
        elif not (folder_names.is_foreign(item.name) or folder_names.is_aside_in_docs(item.name)):
            is_copy = parent.name.lower() == "releasenotes" and item.name == "source"  # reno's pages, made of "notes"
            if not (is_copy and "notes" in self._files.names(parent.path)):
                yield from self._walk(item, takes_any and not folder_names.PAST.fullmatch(item.name), depth)

    def _version_folder(self, folder: Item, parent: Item, number: Number, depth: int) -> Iterator[Found]:
        """A folder like "1.2" has the pages of that version, or the fragments that went into it."""
        version = None if number.is_series else number.release
        if parent.name == ".changes":  # changie deletes what it has released
            yield from (one for one in self._fragments(folder.path) if one.name.endswith(YAML_ENDINGS))
        elif pages := self._pages_of(folder, depth):
            for page in pages:
                role = "archive" if page.role == "changelog" else page.role
                yield page if page.number else Found(page.path, role, number, version)
        elif not self._has_changelog and version:
            for one in self._fragments(folder.path):
                if split_ending(one.name)[1] in PROSE_ENDINGS:
                    yield one._replace(role="archive", number=number, version=version)

    def _pages_of(self, folder: Item, depth: int) -> list[Found]:
        """Beside an index, every page counts, whatever its name."""
        pages = [one for one in self._walk(folder, False, depth) if one.role != "fragment"]
        if any(split_ending(one.name)[0] == "index" for one in pages):
            pages += [Found(item.path, "archive") for item in self._items(folder.path) if is_prose(item)]
        return pages

    def _fragments(self, folder: str, depth: int = 2) -> Iterator[Found]:
        for item in self._items(folder):
            if item.kind == "file" and _may_be_a_fragment(item.name):
                yield _fragment(item)
            elif item.kind == "folder" and depth and not folder_names.holds_dependencies(item.name):
                yield from self._fragments(item.path, depth - 1)

    def _index_of(self, folder: Item) -> list[Item]:
        items = self._items(folder.path) if folder.kind == "folder" else []
        return [item for item in items if item.kind == "file" and split_ending(item.name)[0] in _INDEX]

    def _items(self, folder: str) -> list[Item]:
        """A fragment that is a link only repeats another, under a second number."""
        return [
            self._files.followed(item)
            for item in self._files.items(folder)
            if item.name.startswith("_index") or not file_names.is_template(item.name)
            if not (item.kind == "link" and _is_typed_fragment(item.name))
        ]


def _fragment(item: Item) -> Found:
    return Found(item.path, "fragment", version=UNRELEASED)


def _is_typed_fragment(name: str) -> bool:
    stem, ending = split_ending(name)
    return ending in PROSE_ENDINGS and bool(_TYPED_FRAGMENT.fullmatch(stem)) and not _CODE_ENDING.search(stem)


def is_prose(item: Item) -> bool:
    is_text = item.kind == "file" and _may_be_text(item.name) and split_ending(item.name)[1] in PROSE_ENDINGS
    return is_text and not file_names.is_about_the_folder(item.name)


def _may_be_text(name: str) -> bool:
    """Notes have a known ending, or none, or one that is part of their version or type."""
    stem, ending = split_ending(name)
    return bool(ending or "." not in stem or _is_typed_fragment(name) or re.search(r"\.(?:\d\w*|x|old)$", stem))


def _may_be_a_fragment(name: str) -> bool:
    stem, ending = split_ending(name)
    is_text = _may_be_text(name) and ending in (*PROSE_ENDINGS, *YAML_ENDINGS)
    return is_text and stem not in _SETTINGS and not file_names.is_about_the_folder(name)
