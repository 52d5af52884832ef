"""Turn the uses that break into findings, for each package of a review."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from importlib import import_module

from relnotes.bump.changes import gap_of_change, some_named
from relnotes.documents.file_tree import PackageTree
from relnotes.errors import SourceError, TooLargeError
from relnotes.evidence.api.comparison import Answer, Break, Comparison, UseQuestion
from relnotes.evidence.api.definitions import Resolver
from relnotes.evidence.api.source import NotFetchedError, PackageSource
from relnotes.evidence.api.syntax_trees import SyntaxTrees
from relnotes.evidence.code.program import Usage, trace_program
from relnotes.evidence.code.uses import SUBCLASS, UNKNOWN, OwnType, Use, is_name
from relnotes.evidence.review import Case, Finding, Outcome, Review
from relnotes.evidence.user_files import UserFiles
from relnotes.storage import cache
from relnotes.text.cleaning import one_line
from relnotes.values import Gap, Mention

_MOST_ROUNDS = 12  # of fetching, for one package
_THREADS = 12  # they mostly wait for git
_LONGEST_ADVICE = 200
_MARKDOWN = re.compile(r"(?<!`)(`[^`]+`)(?!`)|[\\`*_\[\]<>&|~@#]")  # code stays code, and all else is text
_VERBS = {"module": "import", "option": "set", "base": "implement", "override": "override"}


def find(review: Review) -> Mapping[str, Outcome]:
    """The API findings of each case whose package the user's code imports, and how many uses were checked."""
    program = trace_program(review)
    cases = [case for case in review.cases if case.start and case.target and program.by_case.get(case.key)]

    def outcome(case: Case) -> Outcome:
        parts = [_outcome(case, usage, program.defined, review.files) for usage in program.by_case[case.key]]
        return Outcome(
            [finding for part in parts for finding in part.findings],
            sum(part.checked for part in parts),
            sum(part.unchecked for part in parts),
            tuple(dict.fromkeys(gap for part in parts for gap in part.gaps)),
        )

    with ThreadPoolExecutor(_THREADS) as threads:
        return dict(zip((case.key for case in cases), threads.map(outcome, cases), strict=True))


def _outcome(case: Case, usage: Usage, defined: frozenset[str], files: UserFiles) -> Outcome:
    uses = [(use, question) for use in usage.uses if (question := _question(use, defined))]
    interfaces = {  # any of the package's names may be one
        UseQuestion("implementer", "", use.route): use
        for use in (usage.uses if usage.own_types else ())
        if use.role == "export" and len(use.route) == 2 and not use.call
    }
    questions = sorted({question for _, question in uses} | interfaces.keys(), key=repr)
    answers: Mapping[UseQuestion, Answer] = {}
    gaps: tuple[Gap, ...] = ()
    try:
        answers = _cached_answers(case, usage, questions)
    except TooLargeError:
        pass
    except SourceError as error:
        gaps = (Gap("source not read", f"Could not compare the package's source. {error}", is_acceptable=False),)
    broken: dict[Break, list[Use]] = defaultdict(list)
    locked, in_between = case.project.loaded.locked, set[str]()
    starts = locked.more_starts if locked else frozenset()
    counts = {True: 0, False: 0, None: 0}
    for use, question in uses:
        is_sure = use.library and use.role != "override" and not (use.role == "option" and UNKNOWN in use.route)
        answer = answers.get(question) or Answer(False if is_sure else None)
        if starts and is_sure and answer.fits_neither_end:
            answer = answer._replace(is_checked=False)
            in_between.add(use.spelling)
        is_of_the_language = (
            not answer.is_checked and use.role == "member" and use.name in usage.language.tracer.METHODS
        )
        counts[None if is_of_the_language else answer.is_checked] += 1
        for one in answer.breaks:
            broken[one].append(use)
    for question, use in interfaces.items():
        for one, own in _unimplemented(answers.get(question), usage, files):
            broken[one].append(use._replace(role="base", file=own.file, line=own.line, spelling=own.name))
    if in_between:
        gaps += (_gap_between(case, sorted(starts), sorted(in_between)),)
    return Outcome(_findings(broken), counts[True], counts[False], gaps)


def _gap_between(case: Case, starts: Sequence[str], names: Sequence[str]) -> Gap:
    """Only the ends are compared, and a project that starts in between may use what neither has."""
    text = (
        f"Some uses fit neither {case.start} nor {case.target}: {some_named(names)}. They may fit "
        f"{some_named(starts)}, where another of your projects starts. Adapt them, or check them and accept the gap."
    )
    return gap_of_change(text, case.start, case.target, names)


def _question(use: Use, defined: frozenset[str]) -> UseQuestion | None:
    """None for a use that tells nothing about the package's API."""
    names = [step for step in use.route[use.route.index(SUBCLASS) :] if is_name(step)] if SUBCLASS in use.route else []
    if use.role == "handler":
        return None
    if names and names[0] in defined and use.role != "override":  # the subclass has its own
        return None
    is_own_name, receiver = use.name in defined, use.receiver.lower()
    if UNKNOWN in use.route or not use.route:
        route = (SUBCLASS, UNKNOWN) if names else use.route[-1:]
        return UseQuestion(use.role, use.name, route, is_own_name=is_own_name, receiver=receiver)
    call = use.call and use.call._replace(arguments=("",) * len(use.call.arguments))
    return UseQuestion(use.role, use.name, use.route, call, use.signature, use.members, is_own_name, "", use.generics)


def _unimplemented(interface: Answer | None, usage: Usage, files: UserFiles) -> Iterator[tuple[Break, OwnType]]:
    """A Go type implements an interface by having its methods. Common ones alone, such as `Close`, prove nothing."""
    if not interface or not interface.breaks:
        return
    before, after = interface.methods
    is_distinct = {method.partition("/")[0] for method in before} - usage.language.tracer.METHODS
    for own in (own for own in usage.own_types if is_distinct and before <= set(own.methods)):
        folder = posixpath.dirname(own.file)
        beside = [file for file in files.names if posixpath.dirname(file) == folder and file != own.file]
        for method, found in zip(sorted(after - before), interface.breaks, strict=True):
            declaration = re.compile(rf"func \([^()]*\b{own.name}\b[^()]*\) {found.subject}\(".encode())
            if method not in own.methods and not any(declaration.search(files.read(file) or b"") for file in beside):
                yield found, own


def _cached_answers(case: Case, usage: Usage, questions: Sequence[UseQuestion]) -> Mapping[UseQuestion, Answer]:
    """The key holds no place, so moving the user's lines opens no tree."""
    trees, ends = case.trees, case.project.loaded.ends
    library = next((use.library for use in usage.uses if use.library), "")
    if not trees or usage.package:
        return {}

    def resolve() -> Mapping[UseQuestion, Answer]:
        with closing(SyntaxTrees()) as parsed:
            return _answers(trees(), parsed, usage.language.name, library, questions)

    if not ends:
        return resolve()
    key = (ends.low, ends.high, case.start, case.target, usage.language.name, library, questions)
    return cache.cached(cache.slot("api", *key), resolve)


def _answers(
    trees: Sequence[PackageTree], parsed: SyntaxTrees, language: str, library: str, questions: Sequence[UseQuestion]
) -> dict[UseQuestion, Answer]:
    resolver: type[Resolver] = import_module(f"relnotes.evidence.api.{language.lower()}").RESOLVER
    sources = [PackageSource(tree, resolver.SOURCES, parsed) for tree in trees]
    roots = sorted({question.route[0] for question in questions if question.route and is_name(question.route[0])})
    comparison = Comparison(*(resolver(source, library, roots) for source in sources))
    answers: dict[UseQuestion, Answer] = {}
    for _ in range(_MOST_ROUNDS):
        for question in questions:
            with suppress(NotFetchedError):
                answers[question] = answers.get(question) or comparison.answer(question)
        if all(question in answers for question in questions):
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
    tried = {use.file for use in uses if use.is_import and use.is_guarded and found.alert == "removal"}
    is_guarded = all(use.is_guarded or (use.file in tried and not use.is_import) for use in uses)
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
    if "default export" in found.trouble:
        return found.thing
    name = re.split(r"[.:]", found.thing)[-1]
    spellings = {use.spelling for use in uses if use.role == "export" and use.name == name != use.spelling}
    if name != found.thing:  # an alias would hide the name
        spellings = {one for one in spellings if one.endswith((f".{name}", f"::{name}"))}
    is_as_imported = any(re.search(rf"(?<![\w-]){re.escape(one)}$", found.thing) for one in spellings)
    return found.thing if is_as_imported or not spellings else min(spellings)
