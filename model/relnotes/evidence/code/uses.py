"""What tracing a source file finds."""

from collections.abc import Mapping, Set
from typing import Literal, NamedTuple

Role = Literal[
    "export",  # imported, or reached from an import: `Kiln` in `kw.Kiln`
    "member",  # of a value that came from the library: `hold` in `kw.Schedule().hold()`
    "option",  # passed by name: `litres` in `kw.Kiln(litres=60)`
    "untraced",  # a member of a value of unknown origin, in a file that imports the library
    "handler",  # a member of a web handler's parameter: `query` in `req.query`
]


class Origin(NamedTuple):
    """Where an expression's value comes from."""

    library: str  # empty for the language itself and for packages that are not under review
    path: tuple[str, ...] = ()  # the names that led here, as in ("kilnwork", "Schedule", "hold")
    is_value: bool = False  # an instance or a result, as opposed to a module, class or function

    def as_value(self) -> "Origin":
        return self if self.is_value else Origin(self.library, self.path, True)


FOREIGN = Origin("", is_value=True)
DEFAULT_EXPORT = "default"  # the name of what a JavaScript module exports as a whole


class Use(NamedTuple):
    library: str  # empty if the role is "untraced" or "handler"
    role: Role
    name: str
    owners: tuple[str, ...]  # the path to the name
    receiver: str  # what the code calls the value before the dot


class Traced(NamedTuple):
    """The findings in one file."""

    uses: dict[Use, int]  # of the wanted names, each with its first line
    taken: dict[str, set[str]]  # by library: all the names that it takes from it, wanted or not
    libraries: set[str]  # those that it imports
    frameworks: set[str]  # those that it gives web handlers to, or installs as middleware
    defined: set[str]  # the names of its own functions, methods and fields
    handed_on: dict[str, Origin]  # what other files can import from it that comes from a library
    unresolved: set[tuple[str, str]]  # the (module, name) pairs that it imports, and that no file has handed on yet


class Brief(NamedTuple):
    """What a tracer is told beside its file."""

    libraries: Set[str]  # those under review
    own_modules: Mapping[str, Mapping[str, Origin]]  # what each hands on, by the last part of its name
    wanted: Set[str]  # the names that the notes still look for
