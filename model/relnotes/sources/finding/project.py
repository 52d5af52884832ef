"""All the notes of a project's root, with those of its packages; or those of one package."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from relnotes.sources.finding import packages
from relnotes.sources.finding.file_names import read_name, words_of
from relnotes.sources.finding.files import Files, Item, join
from relnotes.sources.finding.found import Found
from relnotes.sources.finding.home import Home
from relnotes.sources.finding.survey import Survey, survey, without_vendored
from relnotes.sources.request import Package

_CHART = "Chart.yaml"
_MAY_BE_A_CHANGELOG = re.compile(r"change|history|news|release", re.IGNORECASE)


@dataclass
class Findings:
    notes: list[Found] = field(default_factory=list)
    folder: str = ""  # of the package that was asked for, if the notes are its own
    stubs: dict[str, str | None] = field(default_factory=dict)  # files that only point elsewhere, and to which address
    out_of_reach: list[Item] = field(default_factory=list)  # submodules and links that are named like notes
    is_cut: bool = False  # there were too many folders to look at all


class ProjectSearch:
    """`name` is the project's, as its repository or folder has it. Only files that are `is_needed` are read."""

    def __init__(
        self, files: Files, root: str, name: str, repository: str | None, is_needed: Callable[[Found], bool]
    ) -> None:
        self._files = files
        self._root = root
        self._name = name
        self._repository = repository
        self._is_needed = is_needed
        self._survey = survey(files, root)

    def whole(self) -> Findings:
        folders = self._packages_with_notes()
        own = self._of_root(folders)
        has_own = any(one.role in ("changelog", "archive") for one in own.notes)
        charts = [] if has_own else self._charts([one for one in self._survey.others if one not in folders])
        names = packages.package_names([*folders, *(chart.folder for chart in charts)])
        self._files.fetch(one.path for one in own.notes if names and _is_changeset(one) and self._is_needed(one))
        notes = [self._with_package(one, names, has_own) for one in own.notes]
        for folder in folders:
            found = Home(self._files, folder, self._product(folder), Survey()).by_names()
            notes += [one._replace(package=names[folder]) for one in found if one.is_sure]
        notes += [chart._replace(package=names[chart.folder]) for chart in charts]
        # A file that the root points to may be a package's, and then the package comes last and counts.
        own.notes = list({one.path: one for one in notes}.values())
        return own

    def of_package(self, package: Package) -> Findings:
        """Its own notes if it has any, else those of the root."""
        folders = self._packages_with_notes()
        given = self._files.resolve(package.folder) if package.folder else None
        if given and given.kind == "folder":
            folder: str | None = given.path
        else:
            folder = packages.folder_of(self._files, package.name, folders)
        if folder and folder != self._root:
            own = self._search(folder, survey(self._files, folder))
            is_inside = [one.role != "guide" and one.path.startswith(f"{folder}/") for one in own.notes]
            if any(is_inside) or own.out_of_reach:
                own.folder = folder
                own.notes += self._changesets_of(package.name)
                return own
        return self._of_root(folders)

    def _of_root(self, package_folders: list[str]) -> Findings:
        inside = tuple(f"{folder}/" for folder in package_folders)
        fragments = [item for item in self._survey.fragments if not item.path.startswith(inside)]
        findings = self._search(self._root, replace(self._survey, fragments=fragments))
        findings.is_cut = self._survey.is_cut
        return findings

    def _search(self, folder: str, surveyed: Survey) -> Findings:
        home = Home(self._files, folder, self._product(folder), surveyed, self._repository)
        notes = home.notes(self._is_needed) or self._charts([folder])
        return Findings(notes, "", home.stubs, list(dict.fromkeys(home.out_of_reach)))

    def _product(self, folder: str) -> frozenset[str]:
        """The words that may stand in the names of its files, as "ferry" does in "upgrading-to-ferry-3.md"."""
        return frozenset(words_of(f"{self._name} {folder.rpartition('/')[2]}"))

    def _packages_with_notes(self) -> list[str]:
        folders = [folder for folder in self._survey.others if _is_package_with_notes(self._files, self._root, folder)]
        return sorted(without_vendored(self._files, self._root, folders))

    def _charts(self, folders: list[str]) -> list[Found]:
        """A Helm chart may list the changes of its current version in its manifest."""
        paths = [join(folder, _CHART) for folder in sorted(folders) if self._files.names(folder).get(_CHART) == "file"]
        self._files.fetch(paths)
        return [
            Found(path, "changelog")
            for path in paths
            if packages.lists_chart_changes(self._files, path) or isinstance(self._files.known(path), Exception)
        ]

    def _with_package(self, found: Found, names: dict[str, str], has_own: bool) -> Found:
        """In a monorepo a changeset names its package, and the root's guides are those of the main package."""
        if not names:
            return found
        if _is_changeset(found) and self._is_needed(found):
            name = packages.bumped_package(self._files, found.path)
            folder = packages.folder_of(self._files, name, list(names)) if name else None
            return found._replace(package=names[folder]) if folder else found
        if has_own or found.role == "fragment":
            return found
        namesakes = [name for name in names.values() if words_of(name) == words_of(self._name) or len(names) == 1]
        return found._replace(package=namesakes[0]) if namesakes else found

    def _changesets_of(self, name: str) -> list[Found]:
        found = Home(self._files, self._root, frozenset(), Survey()).by_names()
        changesets = [one for one in found if _is_changeset(one) and self._is_needed(one)]
        self._files.fetch(one.path for one in changesets)
        return [one for one in changesets if packages.bumped_package(self._files, one.path) == name]


def has_notes_by_name(files: Files, name: str) -> bool:
    """Whether a project's root seems to have notes, without reading a file."""
    if changelogs_by_name(files):
        return True
    surveyed = survey(files, "")
    return bool(Home(files, "", frozenset(words_of(name)), surveyed).by_names()) or any(
        _CHART in files.names(folder) or _is_package_with_notes(files, "", folder) for folder in ["", *surveyed.others]
    )


def changelogs_by_name(files: Files) -> list[str]:
    """The changelogs and archives at the top of a folder."""
    home = Home(files, "", frozenset(), Survey())
    found = [one for one in home.by_names() if one.is_sure] or home.last_resorts()
    return [one.path for one in found if one.role in ("changelog", "archive")]


def _is_package_with_notes(files: Files, root: str, folder: str) -> bool:
    """A bare ChangeLog among the code, without a manifest, is that of a library that was copied in."""
    names = files.names(folder)
    meanings = {name: read_name(name) for name in filter(_MAY_BE_A_CHANGELOG.search, names) if names[name] == "file"}
    changelogs = [
        name.lower()
        for name, meaning in meanings.items()
        if meaning and meaning.role == "changelog" and not name.lower().startswith("release.")
        if name.lower().endswith((".md", ".rst", ".txt", ".adoc", ".mdx")) or name[0].isupper()
    ]
    if not changelogs:
        return False
    is_part = folder.rpartition("/")[0] == root and folder.rpartition("/")[2] not in ("src", "lib", "inst")
    has_licence = any(name.lower().startswith(("licen", "copying")) for name in names)
    return packages.is_workspace_member(files, folder) or (is_part and "changelog.md" in changelogs and not has_licence)


def _is_changeset(found: Found) -> bool:
    return found.role == "fragment" and ".changeset/" in found.path
