"""Turn the uses that break into findings, for each package of a review."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

from relnotes.documents.file_tree import PackageTree
from relnotes.errors import SourceError, TooLargeError
from relnotes.evidence.api.comparison import Answer, Break, Comparison, Question
from relnotes.evidence.api.definitions import Resolver
from relnotes.evidence.api.source import NotFetchedError, PackageSource
from relnotes.evidence.code.program import Usage, trace_program
from relnotes.evidence.code.uses import SUBCLASS, UNKNOWN, Use, is_name
from relnotes.evidence.review import Case, Finding, Outcome, Review
from relnotes.storage import cache
from relnotes.text.cleaning import one_line
from relnotes.values import Gap, Mention

if TYPE_CHECKING:
    from tree_sitter import Node

_MOST_ROUNDS = 12  # of fetching, for one package
_THREADS = 4  # they mostly wait for git
_LONGEST_ADVICE = 200
_MARKDOWN = re.compile(r"(?<!`)(`[^`]+`)(?!`)|[\\`*_\[\]<>&|~@#]")  # code stays code, and all else is text
_VERBS = {"module": "import", "option": "set", "base": "implement", "override": "override"}


def find(review: Review) -> Mapping[str, Outcome]:
    """The API findings of each case whose package the user's code imports, and how many uses were checked."""
    program = trace_program(review)
    cases = [case for case in review.cases if case.start and case.target and program.by_case.get(case.key)]

    def outcome(case: Case) -> Outcome:
        parts = [_outcome(case, usage, program.defined) for usage in program.by_case[case.key]]
        return Outcome(
            [finding for part in parts for finding in part.findings],
            sum(part.checked for part in parts),
            sum(part.unchecked for part in parts),
            tuple(dict.fromkeys(gap for part in parts for gap in part.gaps)),
        )

    with ThreadPoolExecutor(_THREADS) as threads:
        return dict(zip((case.key for case in cases), threads.map(outcome, cases), strict=True))


def _outcome(case: Case, usage: Usage, defined: frozenset[str]) -> Outcome:
    uses = [(use, question) for use in usage.uses if (question := _question(use, defined))] + _implementers(usage)
    questions = sorted({(use.library or min(usage.libraries), question) for use, question in uses}, key=repr)
    answers: Mapping[Question, Answer] = {}
    gaps: tuple[Gap, ...] = ()
    try:
        answers = _cached_answers(case, usage, questions)
    except TooLargeError:
        pass
    except SourceError as error:
        gaps = (Gap("source not read", f"Could not compare the package's source. {error}", is_acceptable=False),)
    broken: dict[Break, list[Use]] = defaultdict(list)
    counts = {True: 0, False: 0, None: 0}
    for use, question in uses:
        answer = answers.get(question) or Answer(
            False if use.library and question.role not in ("override", "implementer") else None
        )
        is_of_the_language = not answer.is_checked and use.name in usage.language.tracer.METHODS
        counts[None if is_of_the_language else answer.is_checked] += 1
        for one in answer.breaks:
            broken[one].append(use)
    return Outcome(_findings(broken), counts[True], counts[False], gaps)


def _question(use: Use, defined: frozenset[str]) -> Question | None:
    """None for a use that tells nothing about the package's API."""
    names = [step for step in use.route[use.route.index(SUBCLASS) :] if is_name(step)] if SUBCLASS in use.route else []
    if use.role == "handler" or (use.role == "option" and UNKNOWN in use.route):
        return None
    if names and names[0] in defined and use.role != "override":  # the subclass has its own
        return None
    call = use.call and use.call._replace(arguments=("",) * len(use.call.arguments))
    if UNKNOWN in use.route or not use.route:
        return Question(use.role, use.name, use.route[-1:], is_own_name=use.name in defined)
    return Question(use.role, use.name, use.route, call, use.signature, use.members, use.name in defined)


def _implementers(usage: Usage) -> list[tuple[Use, Question]]:
    """Each of the user's Go types, beside each of the package's names that the code uses: it may be an interface."""
    named = {use.route: use for use in usage.uses if use.role == "export" and len(use.route) == 2 and not use.call}
    return [
        (
            use._replace(role="base", file=own.file, line=own.line, spelling=own.name),
            Question("implementer", "", route, members=own.methods),
        )
        for own in usage.own_types
        for route, use in named.items()
    ]


def _cached_answers(case: Case, usage: Usage, questions: Sequence[tuple[str, Question]]) -> Mapping[Question, Answer]:
    """The key holds no place, so moving the user's lines opens no tree."""
    trees, ends = case.trees, case.project.loaded.ends
    if not trees or usage.package:
        return {}
    if not ends:
        return _answers(trees(), usage.language.name, questions)
    slot = cache.slot("api", ends.low, ends.high, case.start, case.target, usage.language.name, questions)
    return cache.cached(slot, lambda: _answers(trees(), usage.language.name, questions))


def _answers(
    trees: tuple[PackageTree, PackageTree], language: str, questions: Sequence[tuple[str, Question]]
) -> dict[Question, Answer]:
    resolver: type[Resolver] = import_module(f"relnotes.evidence.api.{language.lower()}").RESOLVER
    parsed: dict[tuple[bytes, str], Node] = {}
    sources = [PackageSource(tree, resolver.SOURCES, parsed) for tree in trees]
    roots = sorted({question.route[0] for _, question in questions if question.route[:1] not in ((), (UNKNOWN,))})
    library = next((library for library, question in questions if question.route), "")
    comparison = Comparison(*(resolver(source, library, roots) for source in sources))
    answers: dict[Question, Answer] = {}
    for _ in range(_MOST_ROUNDS):
        for _, question in questions:
            with suppress(NotFetchedError):
                answers[question] = answers.get(question) or comparison.answer(question)
        if all(question in answers for _, question in questions):
            break
        for source in sources:
            source.fetch()
    return answers


def _findings(broken: Mapping[Break, Sequence[Use]]) -> list[Finding]:
    """A name that was found by itself alone joins the finding that names it with its type."""
    merged: dict[Break, list[Use]] = defaultdict(list)
    removals = {one.subject: one for one in sorted(broken, key=lambda one: len(one.thing)) if one.alert == "removal"}
    for one, uses in broken.items():
        merged[
            removals[one.subject]
            if one.alert == "removal" and one.thing == one.subject and not uses[0].is_import
            else one
        ] += uses
    return [_finding(one, uses) for one, uses in sorted(merged.items())]


def _finding(found: Break, uses: Sequence[Use]) -> Finding:
    thing = one_line(_spelled(found, uses)).replace("`", "'")
    advice = _MARKDOWN.sub(lambda part: part[1] or f"\\{part[0]}", one_line(found.advice, _LONGEST_ADVICE))
    places = {(use.file, use.line): Mention(one_line(use.spelling), one_line(use.file), use.line) for use in uses}
    telling = min(uses, key=lambda use: (use.is_import, not use.call))
    verb = "import" if telling.is_import else "call" if telling.call else _VERBS.get(telling.role, "use")
    is_guarded = all(use.is_guarded for use in uses)
    return Finding(
        found.alert,
        f"`{thing}` {found.trouble}" + (f": {advice}" if advice else "."),
        tuple(places[place] for place in sorted(places)),
        (found.subject,),
        f"you {verb} {thing}" + " (guarded)" * is_guarded,
        is_guarded,
    )


def _spelled(found: Break, uses: Sequence[Use]) -> str:
    """The thing as the user's code has it, if that differs from the path that it imports: `np.float_`, `wick.Trim`."""
    name = re.split(r"[.:]", found.thing)[-1]
    spellings = {use.spelling for use in uses if use.role == "export" and use.name == name != use.spelling}
    return found.thing if not spellings or any(map(found.thing.endswith, spellings)) else min(spellings)
