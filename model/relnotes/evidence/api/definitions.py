"""What a name in a package stands for, described alike for every language."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal

from relnotes.evidence.api.source import BeyondLimitError, PackageSource
from relnotes.evidence.code.uses import Signature


@dataclass(frozen=True, slots=True, eq=False)
class Definition:
    """Its members are resolved only when a route asks for them."""

    kind: Literal["module", "type", "function", "value", "absent", "unresolved"]
    follow: Callable[[str], "Definition"] = lambda step: UNRESOLVED  # where one step of a route leads
    type_name: str = ""  # of an instance, so that its members are named after their type
    signatures: Callable[[], Sequence[Signature]] = tuple  # the ways to call it; none if they are not known
    deprecation: str | None = None  # the authors' advice, which may be empty; None if it is not deprecated
    deprecated_keywords: Mapping[str, str] = field(default_factory=dict)
    is_async: bool | None = None
    required: Callable[[], Set[str] | None] = lambda: None  # the members that a subclass or implementation must have
    is_unrequirable: bool = False  # an ES module, which `require` cannot load on every Node that it supports

    @property
    def exists(self) -> bool:
        return self.kind not in ("absent", "unresolved")


ABSENT = Definition("absent")  # surely not there
UNRESOLVED: Definition = Definition("unresolved")  # it may or may not be there
SOMETHING = Definition("value")  # it is there, and nothing more is known


class Resolver(ABC):
    """Finds the definitions in one language's package, at one end of a range."""

    SOURCES: ClassVar[re.Pattern[str]]  # the names of the files that may define something
    MEMBERS: ClassVar[re.Pattern[bytes]]  # finds the names of methods and fields, in any group
    JOINT: ClassVar[str] = "."

    def __init__(self, source: PackageSource, library: str, imported: Sequence[str]) -> None:
        """`library` is the package's name in imports, and `imported` has the first step of each route."""
        self.source = source
        self.library = library
        self.imported = imported
        self._whole: Sequence[bytes] | None = None

    @abstractmethod
    def module(self, name: str) -> Definition:
        """What the first step of a route stands for."""

    def qualifier(self, module: str) -> str:
        """What code calls the module before one of its names."""
        return module

    def source_folders(self) -> Sequence[str]:
        return [self.source.folder]

    def whole_source(self) -> Sequence[bytes]:
        """The text of every source file, or nothing if they are too many."""
        if self._whole is None:
            try:
                self._whole = list(self.source.read_all(self.source.sources_under(self.source_folders())).values())
            except BeyondLimitError:
                self._whole = ()
        return self._whole


def either(choices: Iterable[Definition]) -> Definition:
    """A name with several definitions, as under `if` and `else`. What any of them allows is allowed."""
    listed = list(dict.fromkeys(choice for choice in choices if choice is not ABSENT))
    if len(listed) < 2 or not any(choice.exists for choice in listed):
        return listed[0] if listed else ABSENT
    callable_ones = [choice for choice in listed if choice.kind != "module"]

    def signatures() -> list[Signature]:
        each = [choice.signatures() for choice in callable_ones]
        return [signature for own in each for signature in own] if all(each) else []

    first = next(choice for choice in (*callable_ones, *listed) if choice.exists)
    return Definition(
        first.kind,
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
        result = result if choice is ABSENT else UNRESOLVED
    return result


def present(definition: Definition) -> Definition:
    """For a name that is bound, though what it is bound to may not resolve."""
    return definition if definition.exists else SOMETHING


def deprecated(definition: Definition, advice: str | None) -> Definition:
    return definition if advice is None or not definition.exists else replace(definition, deprecation=advice)


def leading_to(step: str, result: Callable[[], Definition]) -> Callable[[str], Definition]:
    """A `follow` that knows one step, such as a function's call."""
    return lambda taken: result() if taken == step else UNRESOLVED


def has_word(text: bytes | None, word: str) -> bool:
    encoded = word.encode()
    return bool(text and encoded in text and re.search(rb"(?<!\w)%s(?!\w)" % re.escape(encoded), text))
