"""Distinct names in configuration files, such as flags, feature gates and metrics, and the notes that name them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from relnotes.catalog.catalog import Catalog
from relnotes.evidence.mentions.config_rules import Naming, families_in, is_mention
from relnotes.evidence.mentions.spelling import package_name, without_urls, word_count
from relnotes.projects.project import Identity, Project
from relnotes.text.cleaning import one_line
from relnotes.text.names import strong_names
from relnotes.text.terms import squashed
from relnotes.values import Mention

PLACES_PER_NAME = 5
_LONGEST_LINE = 10_000
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|<!--|/\*).*|^\s*(?:;|-- |\* ).*")
# `kind: CronJob` says what an object is, which half of all notes about it would mention.
_OBJECT_KIND = re.compile(r"\bkind\"?: *\"?\w+")
_SHORT_FLAG = r"--[a-z][a-z0-9]*-[a-z0-9]+(?![\w-])"  # --fuel-source
_KEY = r"[a-z][a-z0-9]*+(?:[-_A-Z][a-z0-9]*+)++(?=[\"']?\s?[:=])"  # "deckBalance:" and "deck-balance ="
_WEAK_NAME = re.compile(rf"(?<![\w./-])(?:{_SHORT_FLAG}|{_KEY})")
_WORD = re.compile(r"[a-z0-9]+")
_FAMILY_SIGNS = ("_*", "-*", "prefix", "starting with", "beginning with")

# Files that set up what runs. The rest is about the repository itself: its CI, its build, its tools, its pages.
_SETTINGS = re.compile(r"\.(?:ya?ml|json|toml|ini|conf|cfg|env|properties|tf|tfvars|hcl|service|sh)$|(?:^|/)\.env\b")
_HIDDEN = r"\.(?!env|\.?/)"  # ".github/" and ".eslintrc", but not ".env" or "../"
_ASIDE = r"(?:docs?|tests?|testdata|fixtures|locales?)/"
_MANIFEST = r"(?:(?:package|composer|tsconfig[\w.]*)\.json|(?:pyproject|Cargo)\.toml|setup\.cfg|tox\.ini)$"
_OF_THE_REPOSITORY = re.compile(rf"(?:^|/)(?:{_HIDDEN}|{_ASIDE}|{_MANIFEST})")


class _ConfigFile(NamedTuple):
    path: str
    is_settings: bool
    project_words: frozenset[str]  # those of its words that are in a project's name


class ConfigNames:
    """Collects the names in files, and then finds them in each project's notes."""

    def __init__(self, projects: Iterable[Project]) -> None:
        self._project_words = frozenset(word for project in projects for word in _words_of(project.identity))
        self._places: dict[str, list[tuple[_ConfigFile, int]]] = defaultdict(list)
        self._spellings: dict[str, list[str]] = defaultdict(list)  # by the index's term for them
        self._names_of_line: dict[str, tuple[str, ...]] = {}  # configuration repeats itself

    @property
    def has_distinct_names(self) -> bool:
        return any(name.startswith("--") or strong_names(name) for name in self._places)

    def read(self, path: str, text: str) -> None:
        is_settings = bool(_SETTINGS.search(path)) and not _OF_THE_REPOSITORY.search(path)
        words = self._project_words.intersection(_WORD.findall(f"{path} {text}".lower()))
        file = _ConfigFile(one_line(path), is_settings, words)
        for number, line in enumerate(text.split("\n"), 1):
            if (names := self._names_of_line.get(line)) is None:
                names = self._names_of_line[line] = _names_in(line[:_LONGEST_LINE])
            for name in names:
                if name not in self._places:
                    self._spellings[squashed(name)].append(name)
                places = self._places[name]
                if len(places) < PLACES_PER_NAME or places[-PLACES_PER_NAME][0] is not file:
                    places.append((file, number))
        if len(self._names_of_line) > 50_000:
            self._names_of_line.clear()

    def mentions(self, project: Project, is_imported: bool) -> Iterator[tuple[int, Mention]]:
        catalog, identity = project.catalog, project.identity
        words = _words_of(identity)

        def counts(file: _ConfigFile, name: str, verdicts: dict[bool, bool]) -> bool:
            """A library is one of many in a repository, so a word that it shares with some file is seldom about it."""
            is_wary = bool(identity.ecosystem) or (is_imported and not file.is_settings)
            return verdicts[is_wary] and (not is_wary or _may_configure(file, name, words))

        for position, name, is_family in self._candidates(catalog):
            naming = Naming(name, catalog.note(position), identity.ecosystem, is_family)
            verdicts = {is_wary: is_mention(naming, is_wary) for is_wary in (False, True)}
            places = self._places[name] if any(verdicts.values()) else ()
            found = (Mention(name, file.path, line) for file, line in places if counts(file, name, verdicts))
            yield from ((position, mention) for mention in islice(found, PLACES_PER_NAME))

    def _candidates(self, catalog: Catalog) -> Iterator[tuple[int, str, bool]]:
        """Notes that hold a name in some spelling, and then those that name its family."""
        if not self._places or not catalog.size:
            return
        terms: Iterable[str] = self._spellings
        if len(self._spellings) > catalog.size:  # one question is then quicker than one for each name
            terms = [term for term in catalog.terms_starting("") if term in self._spellings]
        for term in terms:
            for serial in catalog.postings("", term):
                yield from ((catalog.position_of_serial[serial], name, False) for name in self._spellings[term])
        for serial in sorted({serial for sign in _FAMILY_SIGNS for serial in catalog.containing(sign, None)}):
            position = catalog.position_of_serial[serial]
            if prefixes := families_in(catalog.note(position).text):
                yield from ((position, name, True) for name in self._places if name.startswith(prefixes))


def _names_in(line: str) -> tuple[str, ...]:
    line = without_urls(_OBJECT_KIND.sub("", _COMMENT.sub("", line)))
    return tuple(dict.fromkeys([*strong_names(line), *_WEAK_NAME.findall(line)]))


def _may_configure(file: _ConfigFile, name: str, project_words: set[str]) -> bool:
    return project_words <= file.project_words or (file.is_settings and word_count(name) > 2)


def _words_of(identity: Identity) -> set[str]:
    """What a file that configures the project would call it: "kiln" for "example.test/potters/kiln/v2"."""
    name = re.sub(r"/v\d+$", "", package_name(identity).lower())
    return set(_WORD.findall(name if name.startswith("@") else name.rpartition("/")[2]))
