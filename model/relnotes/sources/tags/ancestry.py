"""Leave out the tags that, by their ancestry, are no releases of what is being read."""

from collections.abc import Sequence
from itertools import pairwise

from relnotes.sources.git.repository import Repository
from relnotes.sources.tags.history import VersionTag
from relnotes.sources.tags.lines import Line
from relnotes.sources.tags.needs import TagSpan, start_of

_FIRST_YEAR = 1990
_MOST_DATED = 200  # each is fetched


def without_old_numbering(line: Line, span: TagSpan, repository: Repository) -> Line:
    """Where 2015.1 or 6.6 was followed by 3.0, it is no newer release, though it would end every range."""
    leaps = [number for number, pair in enumerate(pairwise(line.tags), 1) if _is_leap(*pair, bool(line.noted))]
    if not leaps:
        return line
    lower, higher = line.tags[: leaps[-1]], line.tags[leaps[-1] :]
    is_in_doubt = any(span.holds(tag.version) for tag in higher) and higher[-1].version not in line.noted
    if not is_in_doubt or any(end >= higher[0].version for end in span.ends):
        return line
    has_old_spelling = "." in lower[-1].name and not any("." in tag.name for tag in higher)  # 6_6 from the days of CVS
    return (
        line._replace(tags=lower)
        if has_old_spelling or repository.leads_to(higher[0].object_id, lower[-1].object_id)
        else line
    )


def up_to_ref(line: Line, span: TagSpan, repository: Repository) -> Line:
    """With @REF, only the tags that lead to it count. Those that its files describe need no asking."""
    start = start_of(line, span)
    unsure = [tag for tag in line.tags if tag.version not in line.noted and not (start and tag < start)]
    leading = repository.tags_leading_to(repository.commit_at(repository.ref)) if unsure else set()
    left_out = {tag for tag in unsure if tag.name not in leading}
    return line._replace(tags=[tag for tag in line.tags if tag not in left_out])


def tagged_after(
    target: VersionTag, within: Sequence[VersionTag], repository: Repository, also: VersionTag
) -> list[VersionTag]:
    """Those of a range's tags that are younger than its target. Only a patch or an older major version can be.

    They are fetched in one round trip with the target and `also`.
    """
    older = (tag for tag in within if tag.version.series < target.version.series)
    unsure = [tag for tag in older if not tag.version.opens_series or tag.version.series[0] < target.version.series[0]]
    repository.fetch([tag.object_id for tag in (also, target, *unsure[-_MOST_DATED:])])
    return repository.made_after(target, unsure[-_MOST_DATED:])


def on_side_branches(
    line: Line, tags: Sequence[VersionTag], target: VersionTag, repository: Repository
) -> set[VersionTag]:
    """Those of the tags that patch an older series on a branch that the target does not hold.

    Some projects tag each release on a commit of its own, beside the main line. Their tags do not lead to each other.
    """
    patches = [tag for tag in tags if tag.version.series < target.version.series and not tag.version.opens_series]
    leading = repository.tags_leading_to(target.object_id) if patches else set()
    outside = [tag for tag in patches if tag.name not in leading]
    newest = {tag.version.series: tag for tag in outside}
    before = {tag: earlier for earlier, tag in pairwise(tag for tag in line.tags if not tag.version.is_prerelease)}
    branches = {
        series
        for series, tag in newest.items()
        if tag in before and repository.leads_to(before[tag].object_id, tag.object_id)
    }
    return {tag for tag in outside if tag.version.series in branches}


def _is_leap(before: VersionTag, after: VersionTag, has_notes: bool) -> bool:
    """Whether the numbers turn into years, or skip a major version in a project whose files can show that it is odd."""
    old, new = before.version.numbers[0], after.version.numbers[0]
    return old < _FIRST_YEAR and (new >= _FIRST_YEAR or (has_notes and new > old + 1))
