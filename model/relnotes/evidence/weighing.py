"""Weigh all kinds of evidence, and join what they show into one assessment for each project."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from relnotes.evidence import manifest, values
from relnotes.evidence.api import findings as api
from relnotes.evidence.concerns import judge
from relnotes.evidence.mentions.survey import find_mentions
from relnotes.evidence.review import Case, Finder, Finding, Outcome, Review
from relnotes.text import note_body
from relnotes.text.cleaning import clean, one_line
from relnotes.values import KINDS, Assessment, Mention, Mentions, Note, Tally, Verdict

_FINDERS: Mapping[str, Finder] = {  # by origin
    "api": api.find,
    "values": values.find,
    "manifest": manifest.find,
}
_REASONS = {
    "api": "the package's source at both versions shows it",
    "values": "the chart at both versions shows it",
    "manifest": "the package's manifest shows it",
    "advisory": "a published advisory",
}
_MOST_PLAIN_NAMINGS = 3  # a name that more notes hold, such as "get", is an everyday word there


def weigh(review: Review, watch: Sequence[str], report: Callable[[int, int], None]) -> dict[str, Assessment]:
    """`report` is told how many of the user's files are done, and of how many."""
    outcomes = {origin: find(review) for origin, find in _FINDERS.items()}
    if review.advisories:
        from relnotes.evidence import advisories  # the HTTP libraries are slow to import

        outcomes["advisory"] = advisories.find(review)
    mentions = find_mentions(review, watch, report)
    return {
        case.key: _assess(
            review, case, mentions[case.key], {name: own[case.key] for name, own in outcomes.items() if case.key in own}
        )
        for case in review.cases
    }


def _assess(review: Review, case: Case, mentions: Mentions, outcomes: Mapping[str, Outcome]) -> Assessment:
    unique = {one.text: (origin, one) for origin, outcome in outcomes.items() for one in outcome.findings}
    findings = dict(enumerate(unique.values(), case.project.catalog.size))
    places, related = dict(mentions.of_note), defaultdict[int, tuple[int, ...]](tuple)
    for position, (_, finding) in findings.items():
        for note in _notes_naming(case, finding):
            related[position] += (note,)
            related[note] += (position,)
            if finding.places:
                places[note] = _joined(finding.places, places.get(note, ()))
    verdicts = judge(review, case, places) if review.files.names else {}
    for position, (origin, finding) in findings.items():
        verdicts[position] = _verdict(origin, finding)
        if finding.places:
            places[position] = finding.places
    return Assessment(
        mentions=mentions._replace(of_note=places),
        verdicts=verdicts,
        findings=tuple(_as_note(origin, finding) for origin, finding in findings.values()),
        related=dict(related),
        span=(case.start, case.target),
        tallies={origin: _tally(outcome) for origin, outcome in outcomes.items()},
        gaps=tuple(dict.fromkeys(gap for outcome in outcomes.values() for gap in outcome.gaps)),
        has_files=bool(review.files.names),
    )


def _tally(outcome: Outcome) -> Tally:
    return Tally(outcome.checked, outcome.unchecked, sum(one.is_resolved for one in outcome.findings))


def _joined(first: Sequence[Mention], others: Sequence[Mention]) -> tuple[Mention, ...]:
    taken = {(one.file, one.line) for one in first}
    return (*first, *(one for one in others if (one.file, one.line) not in taken))


def _notes_naming(case: Case, finding: Finding) -> Iterator[int]:
    """The notes of the range that name what a finding is about, even as a plain word."""
    catalog, seen = case.project.catalog, set[int]()
    for subject in (*finding.subjects, *finding.cves):
        word = re.compile(rf"(?<![\w-]){re.escape(subject)}(?![\w-])")
        serials = catalog.containing(subject.casefold(), map(catalog.serials.__getitem__, case.in_range))
        notes = {position: catalog.note(position) for position in map(catalog.position_of_serial.__getitem__, serials)}
        naming = {position: note for position, note in notes.items() if word.search(note.text)}
        is_everyday = len(naming) > _MOST_PLAIN_NAMINGS and subject.isalpha()
        for position, note in sorted(naming.items()):
            code = " ".join(note.body.split("`")[1::2])
            if position not in seen and (not is_everyday or (note.alerts and word.search(code))):
                seen.add(position)
                yield position


def _verdict(origin: str, finding: Finding) -> Verdict:
    """What surely breaks comes first, then what the package demands, then deprecations, and guarded uses last."""
    why = one_line(finding.why) or _REASONS[origin]
    if finding.is_resolved:
        return Verdict(None, why)
    if finding.is_guarded:
        return Verdict("used", why if "guarded" in why else f"{why} (guarded)", 3)
    return Verdict("used", why, 2 if finding.alert == "deprecation" else 0 if origin in ("api", "values") else 1)


def _as_note(origin: str, finding: Finding) -> Note:
    body = clean(finding.text)
    return Note(
        text=note_body.text_and_links(body)[0],
        body=body,
        literal=False,
        markup=body,
        lines=(0, 0),
        section=(),
        kind=finding.alert if finding.alert in KINDS else "breaking",
        alerts=((finding.alert, _REASONS[origin]),),
        refs=(),
        pulls=(),
        authors=(),
        groups=(),
        cves=finding.cves,
        links=finding.links,
        origin=origin,
    )
