"""The record that describes an ecosystem. Light to import: readers and look-ups are functions that import on use."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from relnotes.ecosystems.beside import Beside
    from relnotes.ecosystems.declared import Declarers
    from relnotes.ecosystems.pins import Pin, Wish
    from relnotes.ecosystems.registry import Registry
    from relnotes.ecosystems.scanning import FindCompanion, PinScanner
    from relnotes.fetching.request import Request
    from relnotes.text.versions import Scheme


class Format(NamedTuple):
    """A kind of file that locks or declares packages, and its reader."""

    pattern: str  # how a path ends. What comes before is the folder of the project that the file belongs to.
    read: "Callable[[str, Beside], Iterable[Pin | Wish]]"  # given the file's text and the files around it
    is_part: bool = False  # a project has any number of these, and one may pin nothing
    is_manifest: bool = False  # it declares packages, which a lockfile may pin
    includes: Callable[[str], Iterable[str]] | None = None  # the relative paths of more such files that a text names
    content: bytes = b""  # if the name alone does not tell, a pattern that such a file holds


class Ecosystem(NamedTuple):
    """All that the rest of the program needs to know of one kind of package."""

    name: str  # starts a source, as in `pypi:quill`
    title: str  # for people, as in "a Python package"
    registry: "Callable[[], Registry]"  # finds a package's repository

    # The user's files.
    formats: Callable[[], tuple[Format, ...]] = tuple  # the files that lock or declare its packages
    checksums: tuple[str, ...] = ()  # patterns in lockfiles: the last group is a hash, and the others name its download
    scanner: "Callable[[], PinScanner] | None" = None  # finds its pins in files that serve other purposes
    declarers: "Callable[[], Declarers]" = dict  # read the runtimes and the licence that a manifest declares
    language: str | None = None  # of the code that imports its packages
    is_configured_by_keys: bool = False  # its packages have no API but their inputs

    # Names and versions.
    normalised: Callable[[str], str] = str.lower  # the same for all spellings of one name
    without_major: Callable[[str], str] = str  # a name less the major version that it may spell
    # A package's name and version as its lockfile spells them, given its name and version now and the new release.
    at_release: Callable[[str, str, str], tuple[str, str]] = lambda name, old, release: (name, release)
    split_source: Callable[[str], tuple[str, str | None]] = lambda typed: (typed, None)  # into name and registry
    scheme: "Scheme" = "plain"
    has_moving_tags: bool = False  # `4` or `4.2` stands for the newest release of that series
    public_registries: tuple[str, ...] = ()  # the addresses of its client's built-in registry, without the scheme
    markers_overlap: Callable[[str, str], bool] = lambda one, other: True  # whether some platform meets both
    osv_name: str | None = None  # as the OSV API spells the ecosystem

    # A package's repository.
    manifests: tuple[str, ...] = ()  # how the name of a file that declares a package ends
    tag_words: tuple[str, ...] = ()  # what a tag may add to a package's name
    release_file: str = ""  # a file of the package that holds the notes of its own release alone
    newest: "Callable[[Request, str], str | None] | None" = None  # a package's newest version, if tags do not tell
    companion: "FindCompanion | None" = None  # a second project that moves along with a package
