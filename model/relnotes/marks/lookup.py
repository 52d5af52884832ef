"""Look up in one project's catalog what records speak of: ids, packages, releases and words."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache

from relnotes.catalog.catalog import ReleaseSpan, Source
from relnotes.marks.records import Record, raw_text_of, records_of, strings_of
from relnotes.marks.release_notes import ReleaseNotes
from relnotes.projects.project import ProjectNotes
from relnotes.text.patterns import regex
from relnotes.text.versions import Version, parse_version
from relnotes.values import UNRELEASED

Releases = dict[Version | str, ReleaseSpan]

_SCANS_WORTH_AN_INDEX = 300
_NOTES_SEARCHED_FOR_LINKS = 100
_CHANGELOG = r"change ?logs?|changes|history|news|rel(?:ease)?[-_ ]?notes?|releases?|notes|what'?s[-_]?new"
_GUIDE = r"upgrad\w*|migrat\w*"  # UPGRADING, migration
_STOCK_NAME = regex(rf"{_CHANGELOG}|{_GUIDE}|index|readme|unreleased|stdin|standard input|alpha|beta")


def file_name(source: Source) -> str:
    return source.name.rpartition("/")[2]


def is_telling_name(name: str) -> bool:
    """Whether a file's name says whose it is, as `ferry-news.md` does and `CHANGELOG-1.2.md` does not."""
    return re.search(r"[^\W\d_]{4}", _STOCK_NAME.sub(" ", name.lower().rsplit(".", 1)[0])) is not None


def directory_name(source: Source) -> str:
    """The folder that a document lies in, which tells the packages of a monorepo apart."""
    return source.location.replace("\\", "/").rpartition("/")[0].rpartition("/")[2]


class NoteLookup:
    def __init__(self, project: ProjectNotes) -> None:
        self.catalog = catalog = project.catalog
        self._project = project
        self.notes_of = lru_cache(maxsize=32)(lambda release: ReleaseNotes(catalog, release))
        self._serials_with = lru_cache(maxsize=4096)(lambda word: catalog.postings("", word))
        self._scans = 0

    @cached_property
    def file_names(self) -> set[str]:
        return set(map(file_name, self.catalog.sources))

    @cached_property
    def packages(self) -> dict[str | None, Releases]:
        packages: dict[str | None, Releases] = defaultdict(dict)
        for release in self.catalog.releases:
            packages[release.package][self.version(release.version) or release.version] = release
        return dict(packages)

    @cached_property
    def alerted(self) -> set[int]:
        """The positions of the notes that have an alert."""
        return set(map(self.catalog.position_of_serial.__getitem__, self.catalog.postings("alert", "", prefix=True)))

    def version(self, name: str) -> Version | None:
        return parse_version(name, self.catalog.scheme)

    def position_of(self, entry_id: str) -> int | None:
        """A search scans all ids, so after many an index is cheaper."""
        self._scans += 1
        return self.catalog.find_id(entry_id) if self._scans < _SCANS_WORTH_AN_INDEX else self._positions.get(entry_id)

    def positions_of(self, ids: Iterable[str]) -> list[int]:
        return [position for position in map(self.position_of, ids) if position is not None]

    def with_words(self, words: Iterable[str]) -> list[int]:
        """The notes, of any release, that have all of these words."""
        rarest_first = sorted(map(self._serials_with, words), key=len)
        serials = set(rarest_first[0]) if rarest_first else set()
        for more in rarest_first[1:]:
            if serials:
                serials.intersection_update(more)
        return sorted(self.catalog.position_of_serial[serial] for serial in serials if serial < self.catalog.note_count)

    def links_to(self, repository: str) -> bool:
        """Whether notes link to "owner/repo". Those that a project's name came from are common, so a sample does."""
        catalog = self.catalog
        positions = range(0, catalog.size, max(1, catalog.size // _NOTES_SEARCHED_FOR_LINKS))
        return any(f"/{repository}/" in link.lower() for position in positions for link in catalog.note(position).links)

    def package_of(self, record: Record) -> Releases | None:
        """The releases of the record's package. None if it is from a monorepo, and another package is open alone."""
        package, directory = raw_text_of(record, "package") or None, raw_text_of(record, "directory")
        if package and package in self.packages:
            return self.packages[package]
        if not package and not record.get("among_packages") and len(self.packages) == 1:
            return next(iter(self.packages.values()))
        # A changelog has a package's name only beside others, so the folder must tell.
        for name in (directory, package):
            if name and name in self._packages_by_directory:
                return self.packages[self._packages_by_directory[name]]
        if len(self.packages) > 1:
            by_file = self._packages_by_file.get(raw_text_of(record, "source"))
            return self.packages[by_file] if by_file else {} if package else self.packages.get(None, {})
        return self._only_package_for(record)

    def _only_package_for(self, record: Record) -> Releases | None:
        only = next(iter(self.packages.values()), {})
        if self._is_from_our_file(record) or self._has_notes_of(record, only):
            return only
        return None if None in self.packages or record.get("among_packages") else {}

    def _is_from_our_file(self, record: Record) -> bool:
        return is_telling_name(source := raw_text_of(record, "source")) and source in self.file_names

    def _has_notes_of(self, record: Record, releases: Releases) -> bool:
        """Whether the record's note and its neighbours are here, as when a package's changelog was moved and renamed.

        A note that several packages shared has the package in its id, so it proves nothing by accident.
        """
        name = raw_text_of(record, "version")
        if not (release := releases.get(self.version(name) or name)):
            return False
        own = [raw_text_of(note, "id") for note in records_of(record, "notes") or [record]]  # a sample has several
        if any(self.catalog.find_id(one, release.span) is None for one in own):
            return False
        around = strings_of(record, "neighbours")
        return 2 * len(self.positions_of(around)) >= len(around)

    def has_read(self, record: Record) -> bool:
        """Whether all releases that may hold the record's note were read. A range leaves distant ones out."""
        versions = (raw_text_of(record, "version"), *(release.version for release in self.releases_of(record)))
        return all(map(self._project.has_read, versions))

    def releases_of(self, record: Record) -> list[ReleaseSpan]:
        """The record's own release; or, if its number was not final, those that it may have become."""
        releases, name = self.package_of(record) or {}, raw_text_of(record, "version")
        version = self.version(name)
        if name != UNRELEASED and (own := releases.get(version or name)):
            return [own]
        if "after" in record:
            after = self.version(raw_text_of(record, "after"))
            return [
                release
                for other, release in releases.items()
                if other == UNRELEASED or (isinstance(other, Version) and (not after or other > after))
            ]
        return [releases[version.final]] if version and version.final in releases else []

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {self.catalog.id(position): position for position in range(self.catalog.size)}

    @cached_property
    def _packages_by_file(self) -> dict[str, str | None]:
        """Only files such as ferry-cli.md, whose name says which package they are about."""
        holders = self._packages_by(file_name)
        return {name: package for name, package in holders.items() if is_telling_name(name)}

    @cached_property
    def _packages_by_directory(self) -> dict[str, str | None]:
        if len(self.packages) == 1:
            return dict.fromkeys(map(directory_name, self.catalog.sources), next(iter(self.packages)))
        return self._packages_by(directory_name)

    def _packages_by(self, name_of: Callable[[Source], str]) -> dict[str, str | None]:
        holders = defaultdict(list)
        for package, releases in self.packages.items():
            if release := next((one for one in releases.values() if one.span), None):
                holders[name_of(self.catalog.located(release.start)[1])].append(package)
        return {name: packages[0] for name, packages in holders.items() if len(packages) == 1}
