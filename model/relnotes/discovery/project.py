"""All the notes of a project's root, with those of its packages; or those of one package."""

from dataclasses import replace

from relnotes.discovery import packages
from relnotes.discovery.file_names import words_of
from relnotes.discovery.files import Files, join
from relnotes.discovery.found import Findings, NotesFile, each_once
from relnotes.discovery.home import Home
from relnotes.discovery.places import Places
from relnotes.discovery.survey import Survey, survey, without_vendored
from relnotes.discovery.wanted import Wanted
from relnotes.errors import SourceError
from relnotes.fetching.request import Package

_MOST_LOOKED_INTO = 40  # of more packages than this, the names of their files decide


class ProjectSearch:
    """`name` is the project's, as its repository or folder has it; it may be empty."""

    def __init__(self, files: Files, root: str, name: str, repository: str | None, wanted: Wanted) -> None:
        self._files = files
        self._root = root
        self._name = name
        self._repository = repository
        self._wanted = wanted
        self._survey = survey(files, root)
        with_notes = [folder for folder in self._survey.others if packages.has_notes(files, root, folder)]
        self._packages = sorted(without_vendored(files, root, with_notes))

    def whole(self) -> Findings:
        findings = self._of_root()
        has_own = findings.has_releases
        charts = [] if has_own else self._charts(sorted(set(self._survey.others) - set(self._packages)))
        names = packages.package_names([*self._packages, *(chart.folder for chart in charts)])
        if not names:
            return findings
        changesets = self._changesets(findings.notes)
        notes = [one._replace(package=self._owner(one, changesets, names, has_own)) for one in findings.notes]
        for folder, found in self._of_packages(names, has_own).items():
            notes += [one._replace(package=names[folder]) for one in found]
        notes += [chart._replace(package=names[chart.folder]) for chart in charts]
        # A file that the root points to may be a package's. That comes later, and so counts.
        return replace(findings, notes=list({one.path: one for one in notes}.values()))

    def of_package(self, package: Package) -> Findings:
        """Its own notes if it has any, else those of the root."""
        folder = self._folder_of(package)
        if not folder or folder == self._root:
            return self._of_root()
        own = self._search(folder, survey(self._files, folder))
        has_own = any(one.role != "guide" and one.path.startswith(f"{folder}/") for one in own.notes)
        if not (has_own or own.out_of_reach) or self._was_given_up(own, folder):
            return self._of_root()
        at_root = Places(self._files, self._root).candidates()
        changesets = self._changesets(at_root)
        own.notes += [one for one in at_root if changesets.get(one.path) == package.name]
        if words_of(package.name) == words_of(self._name):  # the root's guides are for the main package
            own.notes += [one for one in self._of_root().notes if one.role == "guide"]
        return replace(own, notes=each_once(own.notes), folder=folder)

    def _folder_of(self, package: Package) -> str | None:
        given = self._files.resolve(package.folder) if package.folder else None
        if given and given.kind == "folder":
            return given.path
        folders = [one for one in self._packages if packages.may_be_of(self._files, one, package.ecosystem)]
        return packages.folder_of(self._files, package.name, folders)

    def _was_given_up(self, own: Findings, folder: str) -> bool:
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

    def _of_root(self) -> Findings:
        inside = tuple(f"{folder}/" for folder in self._packages)
        fragments = [item for item in self._survey.fragments if not item.path.startswith(inside)]
        findings = self._search(self._root, replace(self._survey, fragments=fragments))
        return replace(findings, is_cut=self._survey.is_cut)

    def _search(self, folder: str, surveyed: Survey) -> Findings:
        findings = Home(self._files, folder, self._product(folder), surveyed, self._repository, self._wanted).search()
        if not findings.has_releases:
            findings.notes += self._charts([folder])
        return findings

    def _product(self, folder: str) -> frozenset[str]:
        """The words that may stand in the names of its files, as "ferry" does in "upgrading-to-ferry-3.md"."""
        return frozenset(words_of(f"{self._name} {folder.rpartition('/')[2]}"))

    def _charts(self, folders: list[str]) -> list[NotesFile]:
        """A Helm chart may list the changes of its current version in its manifest."""
        paths = [join(one, packages.CHART) for one in folders if self._files.names(one).get(packages.CHART) == "file"]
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
            return names.get(packages.folder_of(self._files, name, list(names)) or "")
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
        packages.CHART in files.names(one) or packages.has_notes(files, "", one) for one in ["", *surveyed.others]
    )
