"""What a name in a package stands for, described alike for every language."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal

from relnotes.evidence.api.source import PackageSource
from relnotes.evidence.code.uses import Route, Signature

_IN_A_WORD = re.compile(rb"\w")


@dataclass(frozen=True, slots=True, eq=False)
class Definition:
    """Its members are resolved only when a route asks for them."""

    kind: Literal["module", "type", "function", "property", "value", "absent", "unresolved"]
    follow: Callable[[str], "Definition"] = lambda step: UNRESOLVED  # where one step of a route leads
    type_name: str = ""  # of an instance, so that its members are named after their type
    signatures: Callable[[], Sequence[Signature]] = tuple  # the ways to call it; none if they are not known
    deprecation: str | None = None  # the authors' advice, which may be empty; None if it is not deprecated
    deprecated_keywords: Mapping[str, str] = field(default_factory=dict)
    call_deprecation: str | None = None  # of a class whose constructor alone is deprecated
    is_async: bool | None = None
    required: Callable[[], Set[str] | None] = lambda: None  # the members that a subclass or implementation must have
    is_unrequirable: bool = False  # an ES module, which `require` cannot load on every Node that it supports
    generics: tuple[int, ...] = ()  # how many lifetimes and types a Rust type takes
    wrapper: str = ""  # "Result" or "Option", if a Rust value is one

    @property
    def exists(self) -> bool:
        return self.kind not in ("absent", "unresolved")


ABSENT = Definition("absent")  # surely not there
UNRESOLVED: Definition = Definition("unresolved")  # it may or may not be there
EXTERNAL: Definition = Definition("unresolved", lambda step: EXTERNAL)  # the language's, or another package's
COMPUTED = Definition("unresolved")  # it may be made at run time, if the package's source has the word somewhere
SOMETHING = Definition("value")  # it is there, and nothing more is known


class Resolver(ABC):
    """Finds the definitions in one language's package, at one end of a range."""

    SOURCES: ClassVar[re.Pattern[str]]  # the names of the files that may define something
    MEMBERS: ClassVar[re.Pattern[bytes]]  # finds the names of methods and fields, in any group
    OPTIONS: ClassVar[re.Pattern[bytes] | None] = None  # finds the names of the options that no signature lists
    JOINT: ClassVar[str] = "."

    def __init__(self, source: PackageSource, library: str, imported: Sequence[str]) -> None:
        """`library` is the package's name in imports, and `imported` has the first step of each route."""
        self.source = source
        self.library = library
        self.imported = imported

    @abstractmethod
    def module(self, name: str) -> Definition:
        """What the first step of a route stands for."""

    def qualifier(self, module: str) -> str:
        """What code calls the module before one of its names."""
        return module

    def source_files(self) -> Sequence[str]:
        """All that the package ships. Raises `BeyondLimitError` if they are too many to read."""
        return self.source.sources_under([self.source.folder])

    def refuses(self, parameter: str, argument: str) -> bool:
        """Whether a parameter of the first type surely takes no argument of the second."""
        return False

    def instance_called(self, variable: str, path: str, text: bytes) -> Route | None:
        """The route to an instance of this file's class after which the variable is named."""
        return None


def either(choices: Iterable[Definition]) -> Definition:
    """A name with several definitions, as under `if` and `else`. What any of them allows is allowed."""
    listed = list(dict.fromkeys(choice for choice in choices if choice is not ABSENT))
    if len(listed) < 2 or not any(choice.exists for choice in listed):
        return UNRESOLVED if len(listed) > 1 else listed[0] if listed else ABSENT
    callable_ones = [choice for choice in listed if choice.kind != "module"]

    def signatures() -> list[Signature]:
        each = [choice.signatures() for choice in callable_ones]
        return [signature for own in each for signature in own] if all(each) else []

    first = next(choice for choice in (*callable_ones, *listed) if choice.exists)
    is_mixed = first.kind in ("module", "property") and any(choice.kind != first.kind for choice in listed)
    return Definition(
        "value" if is_mixed else first.kind,
        lambda step: either(choice.follow(step) for choice in listed),
        first.type_name,
        signatures,
        first.deprecation if all(choice.deprecation is not None for choice in listed) else None,
        is_async=first.is_async if all(choice.is_async == first.is_async for choice in callable_ones) else None,
        required=first.required if sum(choice.kind == "type" for choice in listed) == 1 else lambda: None,
    )


def first_of(choices: Iterable[Definition]) -> Definition:
    """The first that exists, as among a class's bases. It is absent only if it is absent from all."""
    result = ABSENT
    for choice in choices:
        if choice.exists:
            return choice
        result = result if choice is ABSENT or result is EXTERNAL else choice
    return result


def present(definition: Definition) -> Definition:
    """For a name that is bound, though what it is bound to may not resolve."""
    return definition if definition.exists else Definition("value", definition.follow)


def deprecated(definition: Definition, advice: str | None) -> Definition:
    return definition if advice is None or not definition.exists else replace(definition, deprecation=advice)


def leading_to(step: str, result: Callable[[], Definition]) -> Callable[[str], Definition]:
    """A `follow` that knows one step, such as a function's call."""
    return lambda taken: result() if taken == step else UNRESOLVED


def has_word(text: bytes | None, word: str) -> bool:
    encoded = word.encode()
    start = text.find(encoded) if text else -1
    while text and start >= 0:
        if not _IN_A_WORD.match(text, start + len(encoded)) and not (start and _IN_A_WORD.match(text, start - 1)):
            return True
        start = text.find(encoded, start + 1)
    return False
