"""Resolve a use at both ends of a range, and say what breaks.

A break is reported only if the use, as it is written, fits the start and does not fit the target. So code that has
been adapted raises none.
"""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple, TypeVar

from relnotes.evidence.api.definitions import ABSENT, UNRESOLVED, Definition, Resolver
from relnotes.evidence.api.source import BeyondLimitError, NotFetchedError
from relnotes.evidence.code.uses import (
    DEFAULT_EXPORT,
    UNKNOWN,
    Call,
    Role,
    Route,
    Signature,
    is_name,
)
from relnotes.text.cleaning import plural

T = TypeVar("T")
_ONLY_NAMES = bytes(byte if re.match(rb"[\w$]", bytes([byte])) else 32 for byte in range(256))
_NAME_OF_ITS_OWN = re.compile(r"_?[A-Za-z]*[a-z](?:_[a-z]|[A-Z])\w{2,}")  # of two words, so unlikely to be another's
_CONSTRUCTORS = ("__init__", "__new__", "constructor")


class Question(NamedTuple):
    """A use without its place. Uses that are alike are resolved once."""

    role: Role | Literal["implementer"]  # the latter asks whether a type with `members` still implements an interface
    name: str
    route: Route
    call: Call | None = None
    signature: Signature | None = None
    members: tuple[str, ...] = ()
    is_own_name: bool = False  # the user's code defines this name too


class Break(NamedTuple):
    alert: str
    thing: str  # by the path that the user imports, or after its type: "quill.smudge", "Nib.dip"
    trouble: str  # what the finding says of it, in Markdown
    subject: str  # the word that a note about it would use
    advice: str = ""  # the authors' own words


class Answer(NamedTuple):
    is_checked: bool | None  # None if the name is not the package's at either end
    breaks: tuple[Break, ...] = ()


class _Reached(NamedTuple):
    """Where a route leads at both ends."""

    old: Definition
    new: Definition
    label: str
    name: str


class Comparison:
    def __init__(self, start: Resolver, target: Resolver) -> None:
        self._start, self._target = start, target
        self._reached: dict[Route, _Reached] = {}

    def answer(self, question: Question) -> Answer:
        """Raises `NotFetchedError` if more files are needed."""
        try:
            return self._answer(question)
        except (BeyondLimitError, RecursionError):
            return Answer(False)

    def _answer(self, question: Question) -> Answer:
        route = question.route
        if not route or UNKNOWN in route:
            return self._by_name_alone(question)
        if question.role == "implementer":
            return Answer(None, tuple(self._unimplemented(question)))
        for end in range(1, len(route) + 1):
            old, new, label, name = reached = self._reach(route[:end])
            if old is ABSENT and (end == len(route) or new is ABSENT):
                return Answer(None if new is ABSENT or question.role == "override" else new.exists)
            if not old.exists or new is UNRESOLVED:
                return self._by_name_alone(question)
            if new is ABSENT:
                is_named_here = all(map(is_name, route[end:]))  # or else it only supplied the value that is used here
                return Answer(True, (self._gone(question, reached, end),) if is_named_here else ())
            if new.is_unrequirable and not old.is_unrequirable:
                trouble = "is now only an ES module, which `require` cannot load before Node 20.19 or 22.12"
                return Answer(True, (Break("change", label, trouble, "ESM"),) if question.role == "module" else ())
        breaks = [*self._of_subclass(question, reached), *_of_call(question.call, reached)]
        if new.deprecation is not None and old.deprecation is None and question.role != "base":
            breaks.append(Break("deprecation", label, "is now deprecated", name, new.deprecation))
        return Answer(True, tuple(breaks))

    def _reach(self, route: Route) -> _Reached:
        if route not in self._reached:
            step = route[-1]
            if len(route) == 1:
                reached = _Reached(
                    *_at_both(lambda: self._start.module(step), lambda: self._target.module(step)), step, ""
                )
                reached = reached._replace(name=step.rpartition("/")[2])
            else:
                old, new, label, name = self._reach(route[:-1])
                if is_name(step) and step != DEFAULT_EXPORT:
                    owner = old.type_name or (self._start.qualifier(label) if len(route) == 2 else label)
                    label, name = (
                        (owner, owner) if step in _CONSTRUCTORS else (self._start.JOINT.join((owner, step)), step)
                    )
                reached = _Reached(*_at_both(lambda: old.follow(step), lambda: new.follow(step)), label, name)
            self._reached[route] = reached
        return self._reached[route]

    def _gone(self, question: Question, reached: _Reached, end: int) -> Break:
        step, is_last = question.route[end - 1], end == len(question.route)
        if step == DEFAULT_EXPORT and end == 2:
            return Break("removal", reached.label, "no longer has a default export", "default export")
        if is_last and question.role == "override":
            return Break("removal", reached.label, "no longer exists, so your override has no effect", step)
        return Break("removal", reached.label, "no longer exists", reached.name)

    def _of_subclass(self, question: Question, reached: _Reached) -> Iterator[Break]:
        old, new, label, name = reached
        if question.role == "base":
            before, after = old.required(), new.required()
            for member in sorted(after - before - set(question.members)) if after and before is not None else ():
                yield Break("change", label, f"now requires `{member}`, which your type lacks", member)
        elif question.role == "override" and old.kind == new.kind == "function" and question.name not in _CONSTRUCTORS:
            own, befores, afters = question.signature, old.signatures(), new.signatures()
            is_comparable = own and len(befores) == len(afters) == 1 and befores != afters
            if own and is_comparable and (trouble := self._unaccepted(own, afters[0], name)):
                yield from () if self._unaccepted(own, befores[0], name) else [Break("change", label, trouble, name)]
            if self._is_no_longer_called(name):
                yield Break("change", label, "is no longer called by the package, so your override has no effect", name)

    def _unaccepted(self, own: Signature, inherited: Signature, name: str) -> str:
        """Why an override cannot stand in for the inherited method."""
        if not any(one.by_name for one in (*own.parameters, *inherited.parameters)):
            fits = own.takes_more or len(own.parameters) == len(inherited.parameters)
            return "" if fits else f"now takes {plural(len(inherited.parameters), 'argument')}, unlike your override"
        needed = [one for one in inherited.parameters if one.is_required]
        keywords = [one.name for one in inherited.parameters if not one.is_required and self._is_passed(one.name, name)]
        keywords += [one.name for one in needed if not one.by_position]
        call = Call(tuple("" for one in needed if one.by_position), tuple(keywords))
        misfit = _misfit(
            call, own._replace(parameters=tuple(one._replace(is_required=False) for one in own.parameters))
        )
        return (
            f"is now given {f'`{misfit[1]}`' if misfit[1] else 'more arguments'}, which your override does not take"
            if misfit
            else ""
        )

    def _is_passed(self, keyword: str, method: str) -> bool:
        pattern = re.compile(rb"\.%s\((?:[^()]|\([^()]*\)){0,600}?\b%s=" % (method.encode(), keyword.encode()))
        return any(map(pattern.search, self._target.whole_source()))

    def _is_no_longer_called(self, name: str) -> bool:
        called, named = (
            re.compile(rb"(?:self|this)\.%s\(" % re.escape(name.encode())),
            re.compile(rb"[.'\"]%s\b" % re.escape(name.encode())),
        )
        before, after = _at_both(self._start.whole_source, self._target.whole_source)
        return bool(after) and any(map(called.search, before)) and not any(map(named.search, after))

    def _unimplemented(self, question: Question) -> Iterator[Break]:
        """A Go type implements an interface by having its methods."""
        old, new, label, _ = self._reach(question.route)
        before, after = old.required(), new.required()
        if before and after and before <= set(question.members):
            for member in sorted(after - set(question.members)):
                yield Break("change", label, f"now requires `{member}`, which your type lacks", member)

    def _by_name_alone(self, question: Question) -> Answer:
        """A member of a value of unknown type is gone if the start defines it and the target nowhere has the word."""
        name, is_traced = question.name, bool(question.route)
        if (
            question.role in ("member", "untraced", "export")
            and not question.is_own_name
            and _NAME_OF_ITS_OWN.fullmatch(name)
        ):
            before, after = _at_both(self._start.whole_source, self._target.whole_source)
            if before and after and name.encode() in self._vanished_members:
                return Answer(True, (Break("removal", name, "is no longer anywhere in the package's source", name),))
        return Answer(False if is_traced and question.role != "override" else None)

    @cached_property
    def _vanished_members(self) -> set[bytes]:
        before, after = set(self._start.whole_source()), set(self._target.whole_source())
        members = {
            found[found.lastindex or 0] for data in before - after for found in self._start.MEMBERS.finditer(data)
        }
        for data in after:
            members.difference_update(data.translate(_ONLY_NAMES).split())
        return members


def _at_both(at_start: Callable[[], T], at_target: Callable[[], T]) -> tuple[T, T]:
    """The target is asked even if the start lacks files, so that one round fetches for both."""
    try:
        first = at_start()
    except NotFetchedError:
        at_target()
        raise
    return first, at_target()


def _of_call(call: Call | None, reached: _Reached) -> Iterator[Break]:
    old, new, label, name = reached
    if not call:
        return
    if old.kind in ("function", "type") and new.kind == "module":
        yield Break("removal", label, "is no longer a function, so it cannot be called", "default export")
    if call.is_result_used and not call.is_awaited and new.is_async and old.is_async is False:
        yield Break("change", label, "is now async, and you do not await it", name)
    befores, afters = _at_both(old.signatures, new.signatures)
    misfits = [_misfit(call, signature) for signature in afters]
    if any(not _misfit(call, signature) for signature in befores) and all(misfits):
        for trouble, keyword in filter(None, misfits[-1:]):
            yield Break("change", label, trouble, keyword or name)
    for keyword, advice in new.deprecated_keywords.items():
        if keyword in call.keywords and keyword not in old.deprecated_keywords:
            yield Break("deprecation", label, f"now deprecates `{keyword}`", keyword, advice)


def _misfit(call: Call, signature: Signature) -> tuple[str, str] | None:
    """Why a call does not fit, and the keyword concerned."""
    positional = [one for one in signature.parameters if one.by_position]
    named = {one.name for one in signature.parameters if one.by_name}
    for keyword in call.keywords:
        if keyword not in named and not signature.takes_any_keyword:
            return f"no longer takes `{keyword}`", keyword
    if (
        len(call.arguments) - call.has_spread * (signature.results is not None) > len(positional)
        and not signature.takes_more
    ):
        most = "" if all(one.is_required for one in positional) else "at most "
        return f"now takes {most}{plural(len(positional), 'positional argument' if named else 'argument')}", ""
    given = positional[: None if call.has_spread else len(call.arguments)]
    for one in signature.parameters:
        is_named = one.by_name and (one.name in call.keywords or call.has_keyword_spread)
        if one.is_required and not is_named and not any(one is other for other in given):
            if one.by_name:
                return f"now requires `{one.name}`", one.name
            return f"now needs {plural(sum(one.is_required for one in positional), 'argument')}", ""
    if call.results and signature.results is not None and call.results != signature.results:
        return f"now returns {plural(signature.results, 'value')}", ""
    return None
