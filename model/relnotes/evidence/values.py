"""Find the values that the user sets and a chart no longer knows. Helm ignores such keys without a word."""

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from relnotes.ecosystems import helm
from relnotes.ecosystems.pins import UnreadableError
from relnotes.ecosystems.table import record_of
from relnotes.errors import SourceError
from relnotes.evidence.review import Case, Finding, Outcome, Review
from relnotes.text.cleaning import one_line
from relnotes.values import Gap, Mention

if TYPE_CHECKING:
    from relnotes.ecosystems.helm.known_values import KnownValues
    from relnotes.ecosystems.helm.user_values import SetKey

_NUMBER = re.compile(r"\d+")
_DISTINCTIVE = re.compile(r"[a-z][A-Z]|[_-]")  # a key that a note would not use as an ordinary word


def find(review: Review) -> Mapping[str, Outcome]:
    charts = [case for case in review.cases if _is_chart(case) and case.start and case.start != case.target]
    if not charts:
        return {}
    from relnotes.ecosystems.helm.user_values import UserValues
    from relnotes.ecosystems.scanning import YAML_FILE

    files = review.files
    names = [name for name in files.names if re.fullmatch(YAML_FILE, name.rpartition("/")[2])]
    values = UserValues({name: data.decode(errors="replace") for name in names if (data := files.read(name))})
    named = [path for path, found in files.by_path.items() if found == [path]] if len(charts) == 1 else []
    keys = {case.key: values.keys_for(_name(case), case.target) or values.keys_in(named) for case in charts}
    return {case.key: _outcome(case, keys[case.key]) for case in charts if keys[case.key]}


def _is_chart(case: Case) -> bool:
    record = record_of(case.project.identity.ecosystem)
    return bool(record and record.release_file == helm.RECORD.release_file)


def _name(case: Case) -> str:
    """Without the version that sets two moves of one chart apart."""
    return case.project.identity.name.partition("@")[0]


def _outcome(case: Case, keys: "list[SetKey]") -> Outcome:
    from relnotes.ecosystems.helm.known_values import KnownValues

    leaves = {key.path for key in keys if key.is_leaf}
    if not case.trees:
        return Outcome(unchecked=len(leaves))
    try:
        old, new = map(KnownValues, case.trees())
    except UnreadableError:
        return Outcome(unchecked=len(leaves))
    except SourceError as error:
        gap = Gap("unchecked values", f"Your values were not checked against the chart. {error}", is_acceptable=False)
        return Outcome(unchecked=len(leaves), gaps=(gap,))
    lost = {key.path for key in keys if new.has_lost(key.path, old)}
    outermost = sorted(path for path in lost if not _is_below(path[:-1], lost))
    doubtful = (path for path in leaves if path[0] in new.subcharts or (new.is_open and not new.knows(path)))
    unchecked = sum(not _is_below(path, lost) for path in doubtful)
    findings = [_finding(path, _name(case), keys) for path in outermost]
    return Outcome(findings, len(leaves) - unchecked, unchecked, tuple(_subchart_gaps(old, new, leaves)))


def _subchart_gaps(old: "KnownValues", new: "KnownValues", leaves: set[tuple[str, ...]]) -> Iterator[Gap]:
    """A subchart's source is not read, so its new major version is a gap if it may take the user's values."""
    if new.is_open or any(path[0] in new.subcharts for path in leaves):
        for name, target in sorted(new.subchart_versions.items()):
            start = old.subchart_versions.get(name, target)
            if _NUMBER.findall(start)[:1] != _NUMBER.findall(target)[:1]:
                step = one_line(f"{name} moves from {start} to {target}", 200)
                yield Gap(f"subchart {step}", f"Its subchart {step}. Check your values for that, and accept the gap.")


def _is_below(path: tuple[str, ...], others: set[tuple[str, ...]]) -> bool:
    return any(path[: depth + 1] in others for depth in range(len(path)))


def _finding(path: tuple[str, ...], chart: str, keys: "list[SetKey]") -> Finding:
    name = one_line(".".join(path), 200).replace("`", "'")
    places = sorted({(key.file, key.line) for key in keys if key.path == path})
    subjects = [name] * (len(path) > 1) + [path[-1]] * bool(_DISTINCTIVE.search(path[-1]))
    return Finding(
        "removal",
        f"The value `{name}` is no longer known to the chart `{chart}`, so Helm will ignore it.",
        tuple(Mention(name, file, line) for file, line in places),
        tuple(subjects),
        f"you set {name}",
    )
