"""All the notes of a project's root, with those of its packages; or those of one package."""

from dataclasses import replace

from relnotes.discovery import fragments, packages, references
from relnotes.discovery.file_names import is_about_the_folder, may_be_text, words_of
from relnotes.discovery.files import Files, join
from relnotes.discovery.found import FoundNotes, NotesFile, each_once
from relnotes.discovery.home import Home
from relnotes.discovery.manifests import manifests_in, package_folder
from relnotes.discovery.places import Places
from relnotes.discovery.readme import readme_guide, readme_of
from relnotes.discovery.survey import Survey, survey, without_vendored
from relnotes.discovery.wanted import Wanted
from relnotes.ecosystems.table import record_of
from relnotes.errors import SourceError
from relnotes.fetching.request import Package

_MOST_LOOKED_INTO = 40  # of more packages than this, the names of their files decide


class ProjectSearch:
    """`name` is the project's, as its repository or folder has it; it may be empty."""

    def __init__(
        self, files: Files, root: str, name: str, repository: str | None, wanted: Wanted, package: Package | None
    ) -> None:
        self._files = files
        self._root = root
        self._name = name
        self._repository = repository
        self._wanted = wanted
        self._package = package
        self._survey = survey(files, root, package.name if package else "")
        with_notes = [folder for folder in self._survey.others if packages.has_notes(files, root, folder)]
        self._packages = sorted(without_vendored(files, root, with_notes))

    def search(self) -> FoundNotes:
        return self._of_package(self._package) if self._package else self._whole()

    def _whole(self) -> FoundNotes:
        result = self._of_root()
        has_own = result.has_releases
        charts = [] if has_own else self._charts(sorted(set(self._survey.others) - set(self._packages)))
        names = packages.package_names([*self._packages, *(chart.folder for chart in charts)])
        if not names:
            return result
        changesets = self._changesets(result.notes)
        notes = [one._replace(package=self._owner(one, changesets, names, has_own)) for one in result.notes]
        for folder, found in self._of_packages(names, has_own).items():
            notes += [one._replace(package=names[folder]) for one in found]
        notes += [chart._replace(package=names[chart.folder]) for chart in charts]
        # A file that the root points to may be a package's. That comes later, and so counts.
        return replace(result, notes=list({one.path: one for one in notes}.values()))

    def _of_package(self, package: Package) -> FoundNotes:
        """The changelog that it links to or is named for, else that of its folder, else that of the root."""
        folder = self._folder_of(package)
        guessed = self._of_folder(package, folder) if folder and folder != self._root else self._of_root()
        named = self._named_for(package)
        item = references.linked_file(self._files, package.changelog, self._repository)
        if item and may_be_text(item.name) and not is_about_the_folder(item.name):
            start = [NotesFile(item.path, "changelog", is_sure=False)]
        else:
            start = [one for one in named if one.role != "guide" and not guessed.folder]
        if not start or not guessed.changelogs.isdisjoint(one.path for one in start):
            return guessed
        own = self._home(self._root, self._survey).search(start + [one for one in named if one.role == "guide"])
        if not any(own.versions.values()) or not guessed.changelogs.isdisjoint(own.changelogs):
            return guessed
        if guessed.folder:  # it adds to what the package's own folder holds
            own.notes = each_once([*own.notes, *(one for one in guessed.notes if one.role != "changelog")])
        is_edition = folder is None and guessed.has_releases and not own.changelogs.isdisjoint(x.path for x in named)
        return replace(own, folder=guessed.folder, out_of_reach=[], has_only_notes=is_edition)

    def _of_folder(self, package: Package, folder: str) -> FoundNotes:
        own = self._search(folder, survey(self._files, folder), is_asked_for=True)
        record = record_of(package.ecosystem)
        if record and record.companion:  # the root's notes are those of its companion, such as a chart's application
            return replace(own, folder=folder)
        has_own = any(one.role != "guide" and one.path.startswith(f"{folder}/") for one in own.notes)
        if not (has_own or own.out_of_reach) or self._was_given_up(own, folder):
            root = self._of_root()
            return replace(root, notes=each_once([*root.notes, *(one for one in own.notes if one.role == "guide")]))
        for successor in each_once(own.successors):
            later = self._home(successor.folder, Survey()).search([successor])
            if self._wanted.is_continued_by(own.versions_in(folder), later.versions_in("")):
                own.notes += later.notes
        at_root = Places(self._files, self._root).candidates()
        changesets = self._changesets(at_root)
        own.notes += [one for one in at_root if changesets.get(one.path) == package.name]
        if words_of(package.name) == words_of(self._name):  # the root's guides are for the main package
            own.notes += [one for one in self._of_root().notes if one.role == "guide"]
        return replace(own, notes=each_once(own.notes), folder=folder)

    def _folder_of(self, package: Package) -> str | None:
        """By its manifest. A folder with notes that is named for it goes before the root."""
        folders = [one for one in self._packages if packages.may_be_of(self._files, one, package.ecosystem)]
        declared = package_folder(self._files, package, self._root, self._survey.others)
        if declared not in (None, self._root):
            return declared
        if declared is not None:
            folders = [one for one in folders if not manifests_in(self._files, one, package.ecosystem)]
        return packages.folder_named(package.name, folders) or declared

    def _named_for(self, package: Package) -> list[NotesFile]:
        """The root's files with a word of the package in their names, as "Fleet-Changes.md" has for ferry-fleet."""
        common = self._product(self._root)
        words = common | set(words_of(package.name.rpartition("/")[2]))
        if words == common:
            return []
        shared = {one.path for one in Places(self._files, self._root, common, self._survey).candidates()}
        found = Places(self._files, self._root, words, self._survey).candidates()
        return [one for one in found if one.path not in shared and one.role != "fragment"]

    def _was_given_up(self, own: FoundNotes, folder: str) -> bool:
        """Whether a package's changelog ended before the range's series, and the root's has the range instead."""
        wanted = self._wanted
        return wanted.starts_after(own.versions_in(folder)) and wanted.has_an_end_among(self._of_root().versions_in(""))

    def _of_packages(self, names: dict[str, str], root_has_notes: bool) -> dict[str, list[NotesFile]]:
        """Each folder's notes. Those that the range may need are looked into, unless there are very many."""
        found = {one: packages.notes_by_name(self._files, one, self._product(one)) for one in self._packages}
        needed = [one for one in self._packages if self._wanted.may_be_about(names[one], root_has_notes)]
        if len(needed) <= _MOST_LOOKED_INTO:
            self._files.fetch(one.path for folder in needed for one in found[folder] if self._wanted.is_needed(one))
            for folder in needed:
                own = self._search(folder, Survey(docs=packages.docs_of(self._files, folder)))
                found[folder] = [one for one in own.notes if one.path.startswith(f"{folder}/")]
        return found

    def _of_root(self) -> FoundNotes:
        inside = tuple(f"{folder}/" for folder in self._packages)
        kept = [item for item in self._survey.fragments if not item.path.startswith(inside)]
        result = self._search(self._root, replace(self._survey, fragments=kept), is_asked_for=True)
        return replace(result, is_cut=self._survey.is_cut)

    def _search(self, folder: str, surveyed: Survey, is_asked_for: bool = False) -> FoundNotes:
        """The README and the settings are read only for the folder that was asked for, since each costs a request."""
        files, home = self._files, self._home(folder, surveyed)
        takes_fragments = is_asked_for and self._wanted.reaches_head
        extras = [readme_of(files, folder)] * is_asked_for + fragments.settings_in(files, folder) * takes_fragments
        files.fetch_with_next(filter(None, extras))
        result = home.search()
        if takes_fragments:
            result.notes = each_once([*result.notes, *fragments.configured_fragments(files, folder)])
        if is_asked_for:  # only a range can tell which of the notes without a version matter
            result.notes += readme_guide(files, folder, self._wanted.reaches_head, not result.has_releases)
        if not result.has_releases:
            result.notes += self._charts([folder])
        return result

    def _home(self, folder: str, surveyed: Survey) -> Home:
        return Home(self._files, folder, self._product(folder), surveyed, self._repository, self._wanted)

    def _product(self, folder: str) -> frozenset[str]:
        """The words that may stand in the names of its files, as "ferry" does in "upgrading-to-ferry-3.md"."""
        return frozenset(words_of(f"{self._name} {folder.rpartition('/')[2]}"))

    def _charts(self, folders: list[str]) -> list[NotesFile]:
        """A Helm chart may list the changes of its current version in its manifest."""
        paths = [
            join(one, name) for one in folders for name in packages.RELEASE_FILES if name in self._files.names(one)
        ]
        self._files.fetch(paths)
        return [
            NotesFile(path, "changelog")
            for path in paths
            if packages.lists_chart_changes(self._files, path) or isinstance(self._files.known(path), SourceError)
        ]

    def _changesets(self, found: list[NotesFile]) -> dict[str, str | None]:
        """The package that each changeset names."""
        paths = [one.path for one in found if ".changeset/" in one.path and self._wanted.is_needed(one)]
        self._files.fetch(paths)
        return {path: packages.bumped_package(self._files, path) for path in paths}

    def _owner(
        self, found: NotesFile, bumped: dict[str, str | None], names: dict[str, str], has_own: bool
    ) -> str | None:
        """The package of a file at the root: the one that a changeset names, or for a guide the main one."""
        if name := bumped.get(found.path):
            folder = packages.folder_named(name, list(names))
            return names.get(folder or package_folder(self._files, Package("", name), self._root, list(names)) or "")
        if has_own:
            return None
        return next((one for one in names.values() if len(names) == 1 or words_of(one) == words_of(self._name)), None)


def changelogs_by_name(files: Files) -> list[str]:
    """The changelogs and archives at the top of a tree, without reading a file."""
    places = Places(files, "")
    found = [one for one in places.candidates() if one.is_sure and one.role in ("changelog", "archive")]
    return [one.path for one in found or places.last_resorts()]


def has_notes_by_name(files: Files, name: str) -> bool:
    """Whether a project's root seems to have notes anywhere, without reading a file."""
    if changelogs_by_name(files):
        return True
    surveyed = survey(files, "")
    if any(one.role != "guide" for one in Places(files, "", frozenset(words_of(name)), surveyed).candidates()):
        return True
    return any(
        not packages.RELEASE_FILES.isdisjoint(files.names(one)) or packages.has_notes(files, "", one)
        for one in ["", *surveyed.others]
    )
