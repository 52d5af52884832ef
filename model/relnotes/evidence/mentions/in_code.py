"""Find the places in the user's source code that use a note's subject."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from relnotes.evidence.code.program import Usage
from relnotes.evidence.code.uses import SUBCLASS, Use
from relnotes.evidence.mentions.references import Reference
from relnotes.evidence.mentions.spelling import VAGUE, is_compound, plain, wildcard
from relnotes.evidence.mentions.subjects import NoteSubject
from relnotes.text.cleaning import one_line
from relnotes.values import Mention

# How well the arguments or the value at a place fit those that the note writes.
SAME, ALIKE, UNKNOWN, OTHER = range(4)

_WORD = re.compile(r"\w+")
_CLASS = re.compile(r"[A-Z]\w*[a-z]")
_LITERAL = re.compile(r"[\"'].*[\"']|-?\d[\d.]*|[Tt]rue|[Ff]alse|None|null")
_KEYWORD = re.compile(r"\{? ?(\w+) ?(?:=|:(?!:))")


class MatchedPlace(NamedTuple):
    mention: Mention
    verb: str  # what the user's file does with the name: "call", "set" or "use"
    fit: int = UNKNOWN
    is_guarded: bool = False


class CodeUses:
    """What the user's code takes from one package, in one language."""

    def __init__(self, usage: Usage) -> None:
        self.package = usage.package
        self.language = usage.language
        self.files = {use.file for use in usage.uses}
        self._standard, self._methods = usage.language.tracer.STANDARD, usage.language.tracer.METHODS
        self._roots = {plain(part) for name in usage.libraries for part in (name, *name.split("/")[-2:])}
        self._taken: dict[str, set[str]] = defaultdict(set)  # by file
        # Uses that differ only in their place are fitted once.
        self._by_name: dict[str, dict[tuple[object, ...], list[Use]]] = defaultdict(lambda: defaultdict(list))
        for use in usage.uses:
            self._by_name[use.name][use.role, use.owners, use.receiver, SUBCLASS in use.route].append(use)
            if use.role == "export":
                self._taken[use.file].add(use.name)
            elif use.role == "module":  # `from quill.ink.pots import x` also uses `quill.ink`
                for depth, name in enumerate(use.owners[1:], 1):
                    outer = use._replace(name=name, owners=use.owners[:depth])
                    self._by_name[name][use.role, outer.owners].append(outer)

    @property
    def names(self) -> Sequence[str]:
        return list(self._by_name)

    @cached_property
    def exports(self) -> list[str]:
        return sorted(set().union(*self._taken.values()))

    @cached_property
    def _telling_names(self) -> dict[str, str]:
        """By their `plain` spelling, the names that were traced to the package, less everyday ones."""
        traced = (name for name, groups in self._by_name.items() if any(uses[0].library for uses in groups.values()))
        names = {plain(name): name for name in traced if len(name) > 3 and name not in self._methods}
        return {spelled: name for spelled, name in names.items() if spelled not in VAGUE | self._roots}

    def names_in(self, text: str) -> Iterator[str]:
        """The package's names that the code uses and the text has, in any case and also as plurals."""
        words = (spelled for word in _WORD.findall(text) for spelled in (plain(word), plain(word.removesuffix("s"))))
        return filter(None, map(self._telling_names.get, words))

    def is_standard(self, reference: Reference) -> bool:
        return reference.path[0] in self._standard or reference.name in self._methods

    def is_own_name(self, reference: Reference) -> bool:
        return len(reference.path) == 1 and reference.arguments is None and plain(reference.name) in self._roots

    def may_use(self, reference: Reference) -> bool:
        """Whether the code may reach the name another way: by a second import path, a subclass or an untraced value."""
        roles = {uses[0].role for uses in self._by_name.get(reference.name, {}).values()}
        return bool(roles & {"untraced", "override", "member" if reference.qualifier[:1].isupper() else "export"})

    def has_open_call(self, reference: Reference) -> bool:
        """Whether some call of this function or class passes arguments that cannot be told apart by name."""
        calls = (use.call for uses in self._by_name.get(reference.name, {}).values() for use in uses if use.call)
        return any(call.has_spread or call.has_keyword_spread or len(call.arguments) > 1 for call in calls)

    def places(self, subject: NoteSubject, neighbours: Sequence[Reference] = ()) -> list[MatchedPlace]:
        """An import counts only in a file with no other place. The `neighbours` are the statement's other names."""
        found = list(self._uses_of(subject, neighbours))
        with_more = {(use.file, use.name) for use in found if not use.is_import}
        kept = (use for use in found if not use.is_import or (use.file, use.name) not in with_more)
        return [_place(use, subject.reference) for use in kept]

    def _uses_of(self, subject: NoteSubject, neighbours: Sequence[Reference]) -> Iterator[Use]:
        reference = subject.reference
        if self.is_own_name(reference):
            return
        is_family = "*" in reference.name
        for name in filter(wildcard(reference.name).fullmatch, self._by_name) if is_family else [reference.name]:
            named = reference._replace(path=(*reference.path[:-1], name)) if is_family else reference
            for uses in self._by_name.get(name, {}).values():
                if _is_another_sort(uses[0], subject):
                    continue
                if self._fits(uses[0], named, subject.owners, neighbours):
                    yield from uses
                elif named.qualifier[:1].isupper() and self._may_be_of_any_class(uses[0], named):
                    if _has_a_known_class(uses[0]):
                        continue
                    owner = named.qualifier  # a base class, or what a function returned
                    yield from (use for use in uses if owner in self._taken[use.file])

    def _fits(self, use: Use, reference: Reference, owners: Sequence[Reference], others: Sequence[Reference]) -> bool:
        if reference.qualifier:
            return self._fits_path(use, reference)
        if use.role in ("export", "module", "base") and not _is_of_a_class(use):
            return reference.is_code or reference.name not in self._standard
        if not reference.is_code or (use.name.startswith("__") and not owners):
            return False
        if not _owners(use).isdisjoint(plain(owner.name) for owner in owners):
            return True
        if use.role != "option" and (use.name in self._methods or use.name in self._standard):
            return False
        if is_compound(use.name) or not use.library:
            return is_compound(use.name)
        # A short name such as `style` belongs to many classes. It counts unless the note is about another one, or, for
        # an option, about another function.
        about = {part for other in (*owners, *others) for part in self._classes_and_functions(other)} - {use.name}
        if not _owners(use).isdisjoint(map(plain, about)):
            return True
        return use.name not in VAGUE and not owners and not any(use.role == "option" or n[0].isupper() for n in about)

    def _classes_and_functions(self, reference: Reference) -> Iterator[str]:
        for part in reference.path if reference.is_code else ():
            is_ours = part not in self._standard and plain(part) not in self._roots
            if is_ours and (reference.arguments is not None or _CLASS.match(part)):
                yield part

    def _fits_path(self, use: Use, reference: Reference) -> bool:
        """A name after its class, module or variable, as in `Schedule.hold`."""
        first, qualifier = reference.path[0], reference.qualifier
        if plain(qualifier) in self._roots and use.role != "export" and len(use.owners) > 1 and qualifier.islower():
            return use.role == "module" or use.receiver == qualifier  # `gangway.query` is not its request's `query`
        if plain(qualifier) in _owners(use):
            return True
        if qualifier in self._standard or first in self._standard:
            return False
        if qualifier[0].isupper() and any(owner.endswith(qualifier) for owner in use.owners):
            return True  # a `ModalScreen` is a `Screen`
        if use.role == "export":  # the code imports from the top what the note names by its inner module
            is_ours = plain(first) in self._roots or is_compound(use.name)
            return qualifier.islower() and is_ours and (len(use.owners) <= 1 or plain(qualifier) in self._roots)
        is_inherited = SUBCLASS in use.route and qualifier[0].isupper() and use.role != "option"
        return self._may_be_of_any_class(use, reference) and (is_inherited or is_compound(use.name))

    def _may_be_of_any_class(self, use: Use, reference: Reference) -> bool:
        is_standard = use.name in self._methods or reference.path[0] in self._standard or use.name.startswith("__")
        return not is_standard and use.role not in ("export", "module", "base", "handler")


def _is_another_sort(use: Use, subject: NoteSubject) -> bool:
    """Whether a plain word is plainly something else in the code: `size` the argument is not `image.size`."""
    reference = subject.reference
    if reference.qualifier or reference.arguments is not None or not reference.name.isalpha():
        return False
    if subject.noun.startswith(("param", "arg", "kwarg", "keyword")) and reference.name.islower():
        return use.role != "option"
    return use.role == "module" and not subject.is_head and not subject.noun


def _place(use: Use, reference: Reference) -> MatchedPlace:
    name = f"{use.receiver}.{use.name}" if use.receiver and use.receiver == reference.qualifier else use.name
    verb = "pass" if use.role == "option" else "override" if use.role == "override" else "call" if use.call else "use"
    fit = _fit(use, reference)
    return MatchedPlace(Mention(name, one_line(use.file), use.line), verb, fit, use.is_guarded)


def _fit(use: Use, reference: Reference) -> int:
    call, written = use.call, reference.arguments
    if reference.value and use.value:
        return SAME if reference.value.lower() == use.value.lower() else UNKNOWN
    if not call or written is None or call.has_spread or call.has_keyword_spread:
        return UNKNOWN
    if keywords := {found[1] for argument in written if (found := _KEYWORD.match(argument))}:
        return SAME if keywords.intersection(call.keywords) else OTHER
    if any("..." in argument or "…" in argument for argument in written):
        return UNKNOWN
    if len(written) != len(call.arguments) + len(call.keywords):
        return OTHER
    pairs = [
        (one.strip("\"'"), given)
        for one, given in zip(written, call.arguments, strict=False)
        if _LITERAL.fullmatch(one)
    ]
    if any(one == given.strip("\"'") for one, given in pairs):
        return SAME
    return UNKNOWN if any(given for _, given in pairs) else ALIKE


def _is_of_a_class(use: Use) -> bool:
    """As `calibrate` in `Gauge::calibrate`."""
    return _has_a_known_class(use) and not use.name.isupper()


def _has_a_known_class(use: Use) -> bool:
    return len(use.owners) > 1 and use.owners[-1][:1].isupper()


def _owners(use: Use) -> set[str]:
    return {plain(name) for name in (*use.owners, use.receiver)}
