"""What tracing a source file finds."""

from collections.abc import Mapping, Set
from typing import Literal, NamedTuple

Role = Literal[
    "module",  # imported, or imported from: `glaze` in `from kilnwork.glaze import Recipe`
    "export",  # imported, or reached from an import: `Kiln` in `kw.Kiln`
    "member",  # of a value that came from the library: `hold` in `kw.Schedule().hold()`
    "option",  # passed by name: `litres` in `kw.Kiln(litres=60)`
    "base",  # a class that the user's code extends, or a trait that it implements
    "override",  # a member that such a subclass defines, whether or not the base has it
    "untraced",  # a member of a value of unknown origin, in a file that imports the library
    "handler",  # a member of a web handler's parameter: `query` in `req.query`
]

# A route leads from an import to a use. Its steps are names, and these markers.
Route = tuple[str, ...]
CALL = "()"
INSTANCE = "(instance)"  # a value that is declared to have this type
SUBCLASS = "(subclass)"  # the user's own type that extends this one
AWAIT = "(await)"
UNWRAP = "(unwrap)"  # what a `Result` or an `Option` holds
ENTER = "(with)"  # what a context manager gives
ITEM = "(item)"  # an element of a collection
REQUIRE = "(require)"  # a JavaScript module as `require` gives it
FIRST_ARGUMENT = "(first argument)"  # the object whose keys are a call's options
RETURNED = "(returned)"  # the user's own function that returns this; a call undoes it
LISTED = "(listed)"  # a collection of this; taking an item undoes it
UNKNOWN = "(unknown)"  # something that came from this in a way that is not followed; it ends the route
_UNDOING = {RETURNED: CALL, LISTED: ITEM}
LONGEST_ROUTE = 60


def is_name(step: str) -> bool:
    return not step.startswith("(")


class Origin(NamedTuple):
    """Where an expression's value comes from."""

    library: str  # empty for the language itself and for packages that are not under review
    path: tuple[str, ...] = ()  # the last names that led here, as in ("kilnwork", "Schedule", "hold")
    is_value: bool = False  # an instance or a result, as opposed to a module, class or function
    route: Route = ()
    guarded_steps: int = 0  # how much of the route the guard around its import covers

    def after(self, *steps: str) -> "Origin":
        """The same origin, with a longer route."""
        if not self.library:
            return self
        route = self.route
        for step in steps:
            if route[-1] == UNKNOWN or (step == INSTANCE and route[-1] in (INSTANCE, LISTED)):
                continue
            if route[-1] in _UNDOING:
                route = route[:-1] if _UNDOING[route[-1]] == step else (*route, step if step in _UNDOING else UNKNOWN)
            else:
                route = (*route, step if len(route) < LONGEST_ROUTE else UNKNOWN)
        return Origin(self.library, self.path, self.is_value, route, self.guarded_steps)

    def as_value(self, *steps: str) -> "Origin":
        return self._replace(is_value=True).after(*steps) if self.library else self


FOREIGN = Origin("", is_value=True)
DEFAULT_EXPORT = "default"  # the name of what a JavaScript module exports as a whole


class Call(NamedTuple):
    """The shape of a call, or of a struct literal."""

    arguments: tuple[str, ...] = ()  # for each positional argument its literal value, or "" if it is none
    keywords: tuple[str, ...] = ()
    has_spread: bool = False  # there may be more positional arguments
    has_keyword_spread: bool = False
    is_awaited: bool = False
    is_result_used: bool = False  # its result is read at once, or kept in a variable
    results: int = 0  # in Go, how many variables take its results, if any do
    types: tuple[str, ...] = ()  # in Go and Rust, each argument's type where the code shows it
    variables: tuple[str, ...] = ()  # in Python, the name of each positional argument that is a variable or attribute


class Parameter(NamedTuple):
    name: str
    is_required: bool = True
    by_position: bool = True
    by_name: bool = False
    type: str = ""


class Signature(NamedTuple):
    """What a function takes. A method's `self` is left out."""

    parameters: tuple[Parameter, ...] = ()
    takes_more: bool = False  # any number of positional arguments
    takes_any_keyword: bool = False
    results: int | None = None  # in Go, how many it returns


class Use(NamedTuple):
    """One place where the user's code uses a name."""

    library: str  # empty if the role is "untraced" or "handler"
    role: Role
    name: str
    owners: tuple[str, ...]  # the path to the name
    receiver: str  # what the code calls the value before the dot
    file: str
    line: int
    spelling: str  # as the code has it: `kw.Kiln`, `oven.fire`
    route: Route = ()  # it starts with the module as the import spells it
    is_guarded: bool = False  # under a `try`, a test for the name, or a test of a version
    is_import: bool = False  # the place is the import statement
    call: Call | None = None
    value: str = ""  # an option's literal value, without quotes
    signature: Signature | None = None  # of an override
    members: tuple[str, ...] = ()  # for a base, all that the subclass defines
    generics: tuple[int, ...] = ()  # in Rust, how many lifetimes and types it is given


class OwnType(NamedTuple):
    """A type of the user's Go code, which implements an interface merely by having its methods."""

    name: str
    file: str
    line: int
    methods: tuple[str, ...]  # those in the same file, each as "Name/number of parameters"


class Traced(NamedTuple):
    """What one file holds."""

    uses: list[Use]
    own_types: list[OwnType]
    libraries: set[str]  # those that it imports
    frameworks: set[str]  # those that it gives web handlers to, or installs as middleware
    defined: set[str]  # the names of its own functions, methods and fields
    handed_on: dict[str, Origin]  # what other files can import from it that comes from a library
    unresolved: set[tuple[str, str]]  # the (module, name) pairs that it imports, and that no file has handed on yet


class Brief(NamedTuple):
    """What a tracer is told beside its file."""

    libraries: Set[str]  # those under review
    own_modules: Mapping[str, Mapping[str, Origin]]  # what each hands on, by the last part of its name
