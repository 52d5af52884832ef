"""Resolve a use at both ends of a range, and say what breaks.

A break is reported only if the use, as it is written, fits the start and does not fit the target. So code that has
been adapted raises none.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from relnotes.evidence.api.calls import displaced, misfit
from relnotes.evidence.api.definitions import ABSENT, COMPUTED, EXTERNAL, Definition, Resolver
from relnotes.evidence.api.difference import SourceDifference, at_both
from relnotes.evidence.api.syntax_trees import BeyondLimitError
from relnotes.evidence.code.uses import (
    CALL,
    DEFAULT_EXPORT,
    REQUIRE,
    SUBCLASS,
    UNKNOWN,
    Call,
    Role,
    Route,
    Signature,
    is_name,
)
from relnotes.text.cleaning import plural

_TWO_WORDS = re.compile(r"_?[A-Za-z]*[a-z](?:_[a-z]|[A-Z])\w{2,}")  # such a name is unlikely to be another package's
_SHORTEST_WORD = 6  # letters in a name of one word, such as "getsize", on a value that came from the package
_GENERICS = ("lifetime", "type argument")
_CONSTRUCTORS = ("__init__", "__new__", "constructor")


class UseQuestion(NamedTuple):
    """A use without its place. Uses that are alike are resolved once."""

    role: Role | Literal["implementer"]  # the latter asks what a Go interface newly requires
    name: str
    route: Route
    call: Call | None = None
    signature: Signature | None = None
    members: tuple[str, ...] = ()
    is_own_name: bool = False  # the user's code defines this name too
    receiver: str = ""  # the variable that holds a value of unknown type
    generics: tuple[int, ...] = ()


class Break(NamedTuple):
    alert: str
    thing: str  # by the path that the user imports, or after its type: "quill.smudge", "Nib.dip"
    trouble: str  # what the finding says of it, in Markdown
    subject: str  # the word that a note about it would use
    advice: str = ""  # the authors' own words


class Answer(NamedTuple):
    is_checked: bool | None  # None if the name is not the package's at either end
    breaks: tuple[Break, ...] = ()
    methods: tuple[frozenset[str], frozenset[str]] = (frozenset(), frozenset())  # of a Go interface, at each end
    fits_neither_end: bool = False  # so it may fit a version in between


class _Reached(NamedTuple):
    """Where a route leads at both ends."""

    old: Definition
    new: Definition
    label: str
    name: str


class Comparison:
    def __init__(self, start: Resolver, target: Resolver) -> None:
        self._start, self._target = start, target
        self._difference = SourceDifference(start, target)
        self._reached: dict[Route, _Reached] = {}

    def answer(self, question: UseQuestion) -> Answer:
        """Raises `NotFetchedError` if more files are needed."""
        try:
            return self._answer(question)
        except (BeyondLimitError, RecursionError):
            return Answer(False)

    def _answer(self, question: UseQuestion) -> Answer:
        route = question.route
        if not route or UNKNOWN in route:
            return self._by_name_alone(question)
        if question.role == "implementer":
            return self._interface(route)
        for end in range(1, len(route) + 1):
            if answer := self._ending_at(end, question):
                return answer
        old, new, label, name = reached = self._reach(route)
        breaks = [*self._of_subclass(question, reached), *self._of_call(question.call, reached)]
        for sort, given, before, after in zip(_GENERICS, question.generics, old.generics, new.generics, strict=False):
            if after < given <= before:
                breaks.append(Break("change", label, f"now takes {plural(after, sort)}", name))
        if new.deprecation is not None and old.deprecation is None and question.role != "base":
            breaks.append(Break("deprecation", label, "is now deprecated", name, new.deprecation))
        return Answer(True, tuple(breaks), fits_neither_end=self._fits_no_signature(question.call, reached))

    def _fits_no_signature(self, call: Call | None, reached: _Reached) -> bool:
        if not call:
            return False
        ends = zip(at_both(reached.old.signatures, reached.new.signatures), (self._start, self._target), strict=True)
        return all(signatures and all(misfit(call, one, end.refuses) for one in signatures) for signatures, end in ends)

    def _ending_at(self, end: int, question: UseQuestion) -> Answer | None:
        """The answer, unless the route's first `end` steps lead somewhere at both ends."""
        old, new, label, _ = reached = self._reach(question.route[:end])
        step, is_override = question.route[end - 1], question.role == "override"
        if new is COMPUTED and old.exists and self._difference.target_lacks(step):
            new = ABSENT
        if old is ABSENT:
            return Answer(True if new.exists and not is_override else None, fits_neither_end=new is ABSENT)
        if new is EXTERNAL:
            return Answer(False if old.exists and not is_override else None)
        if new is ABSENT and (old.exists or (question.role == "export" and self._difference.has_left(step))):
            if all(is_name(later) or later == REQUIRE for later in question.route[end:]):
                return Answer(True, (self._gone(question, reached, end),))
            return Answer(None)  # it only supplied the value that is used here, and is reported where it is named
        if not (old.exists and new.exists):
            return self._by_name_alone(question)
        if new.is_unrequirable and not old.is_unrequirable:
            trouble = "is now only an ES module, which `require` cannot load before Node 20.19 or 22.12"
            return Answer(True, (Break("change", label, trouble, "ESM"),) if question.role == "module" else ())
        return None

    def _reach(self, route: Route) -> _Reached:
        if route not in self._reached:
            step = route[-1]
            if len(route) == 1:
                old, new = at_both(lambda: self._start.module(step), lambda: self._target.module(step))
                reached = _Reached(old, new, step, step.rpartition("/")[2])
            else:
                old, new, label, name = self._reach(route[:-1])
                if is_name(step) and step != DEFAULT_EXPORT:
                    owner = old.type_name or (self._start.qualifier(label) if len(route) == 2 else label)
                    name = owner if step in _CONSTRUCTORS else step
                    label = owner if step in _CONSTRUCTORS else self._start.JOINT.join((owner, step))
                reached = _Reached(*at_both(lambda: old.follow(step), lambda: new.follow(step)), label, name)
            self._reached[route] = reached
        return self._reached[route]

    def _gone(self, question: UseQuestion, reached: _Reached, end: int) -> Break:
        step, is_last = question.route[end - 1], end == len(question.route)
        if step == DEFAULT_EXPORT and end == 2:
            return Break("removal", reached.label, "no longer has a default export", "default export")
        if question.route[end - 2] == CALL and (made := self._reach(question.route[: end - 1])).new.wrapper:
            return Break("change", made.label, f"now returns its value in `{made.new.wrapper}`", made.name)
        if is_last and question.role == "override":
            return Break("removal", reached.label, "no longer exists, so your override has no effect", step)
        return Break("removal", reached.label, "no longer exists", reached.name)

    def _of_subclass(self, question: UseQuestion, reached: _Reached) -> Iterator[Break]:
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
            if self._difference.is_no_longer_called(name):
                yield Break("change", label, "is no longer called by the package, so your override has no effect", name)

    def _unaccepted(self, own: Signature, inherited: Signature, name: str) -> str:
        """Why an override cannot stand in for the inherited method."""
        if not any(one.by_name for one in (*own.parameters, *inherited.parameters)):
            fits = own.takes_more or len(own.parameters) == len(inherited.parameters)
            return "" if fits else f"now takes {plural(len(inherited.parameters), 'argument')}, unlike your override"
        needed = [one for one in inherited.parameters if one.is_required]
        keywords = [one.name for one in needed if not one.by_position] + [
            one.name
            for one in inherited.parameters
            if not one.is_required and self._difference.is_passed(one.name, name)
        ]
        lenient = own._replace(parameters=tuple(one._replace(is_required=False) for one in own.parameters))
        if not (found := misfit(Call(tuple("" for one in needed if one.by_position), tuple(keywords)), lenient)):
            return ""
        given = f"`{found.keyword}`" if found.keyword else "more arguments"
        return f"is now given {given}, which your override does not take"

    def _of_call(self, call: Call | None, reached: _Reached) -> Iterator[Break]:
        old, new, label, name = reached
        if not call:
            return
        if old.kind != new.kind == "module":
            yield Break("removal", label, "is no longer a function, so it cannot be called", "default export")
        elif old.kind == "function" and new.kind == "property":
            yield Break("change", label, "is now a property, so it cannot be called", name)
        if call.is_result_used and not call.is_awaited and new.is_async and old.is_async is False:
            yield Break("change", label, "is now async, and you do not await it", name)
        befores, afters = at_both(old.signatures, new.signatures)
        fitting = [one for one in befores if not misfit(call, one, self._start.refuses)]
        misfits = [
            misfit(call, one, self._target.refuses) or (displaced(call, fitting[0], one) if fitting else None)
            for one in afters
        ]
        if misfits and all(misfits) and (found := misfits[-1]):
            # Where the start's parameters are not known, its source must at least have had the keyword.
            was_taken = not befores and found.keyword in call.keywords and self._difference.start_has(found.keyword)
            yield from [Break("change", label, found.trouble, found.keyword or name)] if fitting or was_taken else ()
        if new.call_deprecation is not None and old.call_deprecation is old.deprecation is new.deprecation is None:
            yield Break("deprecation", label, "is now deprecated", name, new.call_deprecation)
        for keyword, advice in new.deprecated_keywords.items():
            if keyword in call.keywords and keyword not in old.deprecated_keywords:
                yield Break("deprecation", label, f"now deprecates `{keyword}`", keyword, advice)

    def _interface(self, route: Route) -> Answer:
        """A break for each new method, in the order of their names. A method is written as "Name/parameters"."""
        old, new, label, _ = self._reach(route)
        before, after = (frozenset(methods or ()) for methods in at_both(old.required, new.required))
        names, breaks = {method.partition("/")[0] for method in before}, []
        for name, _, count in (method.partition("/") for method in sorted(after - before)):
            shape = f" with {plural(int(count), 'parameter')}" * (name in names)
            breaks.append(Break("change", label, f"now requires `{name}`{shape}, which your type lacks", name))
        return Answer(None, tuple(breaks), (before, after))

    def _by_name_alone(self, question: UseQuestion) -> Answer:
        """Judge a name that cannot be resolved by whether the package's source still has the word."""
        name, is_traced = question.name, bool(question.route)
        is_distinct = _TWO_WORDS.fullmatch(name) or (is_traced and len(name) >= _SHORTEST_WORD)
        if question.role == "option":
            if is_distinct and self._difference.has_lost_option(name):
                return Answer(True, (Break("removal", name, "is no longer an option that the package reads", name),))
            return Answer(None if UNKNOWN in question.route else False)
        may_be_anothers = question.is_own_name or SUBCLASS in question.route  # a subclass may have other bases
        if question.role in ("member", "untraced", "export") and not may_be_anothers:
            if is_distinct and self._difference.has_vanished(name):
                return Answer(True, (Break("removal", name, "is no longer anywhere in the package's source", name),))
            route = question.receiver and self._difference.owner_that_lost(name, question.receiver)
            if route and (answer := self._answer(UseQuestion("member", name, (*route, name)))).breaks:
                return answer
        return Answer(False if is_traced and question.role != "override" else None)
