"""What a manifest or a version file declares: the runtimes that are needed, and a licence."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from relnotes.ecosystems import disk


class Need(NamedTuple):
    """A constraint on the version of a runtime."""

    runtime: str  # as people spell it: "Python", "Node.js", "Go", "Rust", "Ruby", "PHP" or "Kubernetes"
    key: str  # that declares it, as in "requires-python"; empty in a file that holds only a version
    written: str  # as in ">=3.10" or "^18 || >=20"; empty if the file does not say


class Declaration(NamedTuple):
    needs: tuple[Need, ...] = ()
    licence: str = ""
    name: str = ""  # of the package
    inherits: bool = False  # what is missing stands in a file of the same name further up


Declarers = Mapping[str, Callable[[str], Declaration]]  # by a file's name or its `*.ending`; the first counts most


def version_file(runtime: str) -> Callable[[str], Declaration]:
    """The reader of a file that holds only versions, one a line, such as .nvmrc."""

    def read(text: str) -> Declaration:
        lines = (line.partition("#")[0].strip() for line in text.splitlines())
        return Declaration(tuple(Need(runtime, "", line.removeprefix(f"{runtime.lower()}-")) for line in lines if line))

    return read


def first_text(data: object, *paths: str) -> str:
    """The first of the texts that is there. A path is written `project.license`."""
    return next(iter(disk.texts_at(data, *paths)), "")
