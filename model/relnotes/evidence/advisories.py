"""Findings from OSV: the published vulnerabilities that an upgrade fixes, and those that its target has."""

import re
from collections.abc import Collection, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from relnotes.ecosystems import disk
from relnotes.ecosystems.record import Ecosystem
from relnotes.ecosystems.registry import Lookup
from relnotes.ecosystems.registry_choice import private_registries
from relnotes.ecosystems.table import record_of
from relnotes.errors import SourceError
from relnotes.evidence.advisory_server import Advisory, AdvisoryServer, Matches, PackageVersion
from relnotes.evidence.manifest_wording import as_code, as_words, package_name
from relnotes.evidence.review import Case, Finding, Outcome, Review
from relnotes.fetching.connections import PARALLEL_FETCHES
from relnotes.fetching.request import Request
from relnotes.text.cleaning import one_line
from relnotes.text.versions import parse_version
from relnotes.values import Gap

_SEVERITIES = ("critical", "high", "moderate", "medium", "low")


class _Question(NamedTuple):
    record: Ecosystem
    start: PackageVersion | None  # None for a package that is new
    target: PackageVersion


def find(review: Review) -> Mapping[str, Outcome]:
    """An outcome for each package that was sent."""
    cases = review.cases if review.advisories else ()
    questions = {case.key: question for case in cases if (question := _question_for(case, review.request))}
    if not (review.advisories and questions):
        return {}
    server = AdvisoryServer(review.advisories, review.request)
    try:
        matches, _, outage = server.matches(sorted({end for one in questions.values() for end in one[1:] if end}))
    except SourceError as error:
        return dict.fromkeys(questions, Outcome(unchecked=1, gaps=(_gap(error),)))
    records = _records(server, {own_id: at for found in matches.values() for own_id, at in found.items()})
    return {key: _outcome(question, matches, records, outage) for key, question in questions.items()}


def _question_for(case: Case, request: Request) -> _Question | None:
    """None if OSV cannot answer, or must not learn the package's name."""
    record, name = record_of(case.project.identity.ecosystem), package_name(case)
    if not (record and record.osv_name and _is_exact(case.target, record)):
        return None
    if locked := case.project.loaded.locked:
        request = request._replace(
            lockfile_folder=locked.folder, locked_registry=locked.registry, locked_source=locked.source
        )
    registry, lookup = record.registry(), Lookup(name, request, disk.project_folders(request))
    if request.locked_source or not re.fullmatch(registry.name_pattern, name):
        return None
    if registry.is_private(lookup) or private_registries(record, lookup):
        return None
    target = PackageVersion(record.osv_name, name, case.target or "")
    start = target._replace(version=case.start) if case.start and _is_exact(case.start, record) else None
    return _Question(record, start, target)


def _is_exact(version: str | None, record: Ecosystem) -> bool:
    return bool(
        version and parse_version(version, record.scheme) and (version.count(".") > 1 or not record.has_moving_tags)
    )


def _records(server: AdvisoryServer, modified: Mapping[str, str]) -> dict[str, Advisory | SourceError]:
    def fetch(own_id: str) -> Advisory | SourceError:
        try:
            return server.advisory(own_id, modified[own_id])
        except SourceError as error:
            return error

    with ThreadPoolExecutor(PARALLEL_FETCHES) as threads:
        return dict(zip(modified, threads.map(fetch, modified), strict=True))


def _gap(error: SourceError) -> Gap:
    return Gap("advisories", f"Cannot look up advisories. {error}", is_acceptable=False)


def _outcome(
    question: _Question, matches: Matches, records: Mapping[str, Advisory | SourceError], outage: SourceError | None
) -> Outcome:
    """A record that could not be fetched is still listed, by its id."""
    before, after = matches[question.start] if question.start else {}, matches[question.target]
    own = {own_id: records[own_id] for own_id in sorted({*before, *after})}
    errors = [one for one in (outage, *own.values()) if isinstance(one, SourceError)]
    advisories = [Advisory((own_id,)) if isinstance(one, SourceError) else one for own_id, one in own.items()]
    groups = _by_vulnerability(one for one in advisories if not one.is_withdrawn)
    findings = [_finding(group, question, before, after) for group in groups]
    return Outcome(findings, int(not errors), int(bool(errors)), tuple(map(_gap, errors[:1])))


def _by_vulnerability(advisories: Iterable[Advisory]) -> list[list[Advisory]]:
    """Several databases may each have a record of one vulnerability. They share an alias."""
    groups: list[list[Advisory]] = []
    for advisory in advisories:
        same = [group for group in groups if any(set(one.ids) & set(advisory.ids) for one in group)]
        groups = [group for group in groups if group not in same]
        groups.append([*(one for group in same for one in group), advisory])
    return groups


def _finding(group: list[Advisory], question: _Question, before: Collection[str], after: Collection[str]) -> Finding:
    ids = sorted({one_line(one, 80) for each in group for one in each.ids}, key=lambda one: (one[:4] != "CVE-", one))
    severity = next((word for word in _SEVERITIES if any(one.severity == word for one in group)), "")
    summary = next((one.summary for one in group if one.summary), "").rstrip(".")
    about = as_words(ids[0]) + (f" ({severity})" if severity else "") + (f": {as_words(summary)}." if summary else ".")
    links = tuple(dict.fromkeys(link for one in group for link in one.links))
    finding = Finding("security", f"This upgrade fixes {about}", cves=tuple(ids), links=links)
    if not any(one.ids[0] in after for one in group):
        return finding._replace(why="this upgrade fixes it", is_resolved=True)
    still = "still " if any(one.ids[0] in before for one in group) else ""
    text = f"{as_code(question.target.name)} {as_words(question.target.version)} is {still}affected by {about}"
    if fix := _next_fix(group, question):
        text += f" Version {as_words(fix)} is not."
    return finding._replace(text=text, why=f"the new version is {still}affected")


def _next_fix(group: list[Advisory], question: _Question) -> str:
    """The lowest version above the target that a record names as fixed."""
    record, _, target = question
    own = (
        fix.version
        for one in group
        for fix in one.fixes
        if record.normalised(fix.name) == record.normalised(target.name)
    )
    floor = parse_version(target.version, record.scheme)
    later = [
        (version, fix) for fix in own if (version := parse_version(fix, record.scheme)) and floor and version > floor
    ]
    return min(later)[1] if later else ""
