"""Tell which parts of the user's configuration are for one project."""

import re
from functools import lru_cache

from relnotes.catalog.ids import digest
from relnotes.ecosystems.table import record_of
from relnotes.evidence.code.libraries import package_name
from relnotes.evidence.mentions.outlines import SettingsOutline, Spot
from relnotes.evidence.mentions.spelling import word_count
from relnotes.projects.project import ProjectNotes
from relnotes.text.terms import squashed

_WORD = re.compile(r"[a-z0-9]+")
_NEAREST_STEPS = 3  # of a file's path, as in "ferry/app/values.yaml"
_FEWEST_NOTES_OF_A_PLATFORM = 1000  # a folder with its name holds all that runs on it, and not just its own settings
_FEWEST_NOTES_OF_A_TOPIC = 12
_SHARE_OF_A_TOPIC = 0.004  # Kubernetes names each of its programs and common kinds more often than this
FEWEST_NOTES_TO_NAME_ALL_KINDS = 200  # fewer notes may leave out a kind of resource that is the project's own
_NO_PART_OF_A_NAME = frozenset({"helm", "chart", "charts", "operator"})

# Files that set up what runs. The rest is about the repository itself: its CI, its build, its tools, its pages.
_DEPLOYED = re.compile(r"\.(?:ya?ml|json|toml|ini|conf|cfg|env|properties|tf|tfvars|hcl|service|sh)$|(?:^|/)\.env\b")
_HIDDEN = r"\.(?!env|\.?/)"  # ".github/" and ".eslintrc", but not ".env" or "../"
_ASIDE = r"(?:docs?|tests?|testdata|fixtures|locales?)/"
_MANIFEST = r"(?:(?:package|composer|tsconfig[\w.]*)\.json|(?:pyproject|Cargo)\.toml|setup\.cfg|tox\.ini)$"
_OF_THE_REPOSITORY = re.compile(rf"(?:^|/)(?:{_HIDDEN}|{_ASIDE}|{_MANIFEST})")


class ProjectScope:
    def __init__(self, project: ProjectNotes, is_imported: bool) -> None:
        record = record_of(project.identity.ecosystem)
        name = package_name(project.identity).lower()
        name = record.without_major(name) if record else name
        words = _WORD.findall(name if name.startswith("@") else name.rpartition("/")[2])
        self._words = [word for word in words if word not in _NO_PART_OF_A_NAME] or words
        self._catalog, self._is_imported = project.catalog, is_imported
        self.is_package = record is not None
        self._is_platform = not self.is_package and project.catalog.size >= _FEWEST_NOTES_OF_A_PLATFORM
        self.has_only_inputs = bool(record and record.is_configured_by_keys)
        self.is_named_in = lru_cache(maxsize=4096)(self._is_named_in)
        self._notes_with = lru_cache(maxsize=4096)(lambda name: len(project.catalog.postings("", squashed(name))))

    @property
    def state(self) -> tuple[object, ...]:
        """All that its answers depend on, but for the user's files."""
        catalog = self._catalog
        notes = 0 if self.is_package else digest("".join(map(catalog.id, range(catalog.size))))
        return self._words, self._is_imported, self.is_package, self.has_only_inputs, notes

    def is_its_name(self, text: str) -> bool:
        """Or the name of its family, as "ferry-dock" is for "ferry-dock-cluster"."""
        words = _WORD.findall(text.lower())
        return words == self._words or (len(words) > 1 and words == self._words[: len(words)])

    def is_in(self, outline: SettingsOutline) -> bool:
        """Whether the file names the project anywhere."""
        return all(word in outline.lower for word in self._words) and self._are_among(outline.words)

    def owns(self, spot: Spot, by_any_folder: bool = False) -> bool:
        """Whether the file's path, the keys above the line, or the resource around it names the project."""
        outline = spot.outline
        if not self.is_in(outline) or ("/workflows/" in outline.file and not self.has_only_inputs):
            return False  # a workflow's keys are its own, whatever its steps run
        part = spot.part
        nearest = 1 if self._is_platform and not by_any_folder else _NEAREST_STEPS
        steps = (*outline.file.split("/")[-nearest:], *(part.path[:-1] if part.key else part.path))
        return self.is_named_in(" ".join((*steps, part.about, part.program, part.chart)))

    def is_open(self, spot: Spot) -> bool:
        """Whether a part that does not name the project may be for it, since it is for nothing else."""
        if self.is_wary(spot.outline):
            return False
        part = spot.part
        is_custom = bool(part.kind) and "." in part.group and not part.group.endswith(".k8s.io")
        is_foreign = (
            is_custom and self._catalog.size >= FEWEST_NOTES_TO_NAME_ALL_KINDS and not self._notes_with(part.kind)
        )
        return not is_foreign and (not part.chart or self.is_named_in(part.chart))

    def may_own(self, spot: Spot) -> bool:
        """Whether a distinct name counts at this place. Annotations and metrics are written anywhere."""
        outline, name = spot.outline, spot.name
        if self.is_named_in(name) or self.is_open(spot) or self.owns(spot):
            return True
        is_written_anywhere = "/" in name or (name.islower() and name.count("_") > 1)
        is_distinct = _is_deployed(outline.file) and word_count(name) > 2
        if not (is_written_anywhere or is_distinct or self.is_in(outline)):
            return False  # without parsing the file
        if spot.part.program or spot.part.chart:
            return is_written_anywhere
        return is_distinct or (self.is_in(outline) and not spot.part.kind)

    def is_wary(self, outline: SettingsOutline) -> bool:
        """A package is one of many in a repository, so a word that it shares with some file is seldom about it."""
        return self.is_package or (self._is_imported and not _is_deployed(outline.file))

    def has_program(self, program: str) -> bool:
        """A project that is no package may have many programs. They are those that its notes speak of."""
        names = (re.split("[:@]", word.rpartition("/")[2])[0] for word in program.split()[:2] if word[0] != "-")
        return not self.is_package and any(map(self._notes_with, names))

    def is_a_topic(self, name: str) -> bool:
        """Whether so many notes have the name that it must be a part of the project, and no setting."""
        limit = max(_FEWEST_NOTES_OF_A_TOPIC, _SHARE_OF_A_TOPIC * self._catalog.size)
        return not self.is_package and self._notes_with(name) > limit

    def _is_named_in(self, text: str) -> bool:
        return self._are_among(set(_WORD.findall(text.lower())))

    def _are_among(self, words: set[str]) -> bool:
        """A key may run the project's words together, and a file's name may add "rc"."""
        joined = "".join(self._words)
        return bool(joined) and (words.issuperset(self._words) or joined in words or f"{joined}rc" in words)


def _is_deployed(file: str) -> bool:
    return bool(_DEPLOYED.search(file)) and not _OF_THE_REPOSITORY.search(file)
