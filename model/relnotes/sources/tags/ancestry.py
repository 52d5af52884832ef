"""Leave out the tags that, by their ancestry, are no releases of what is being read."""

from relnotes.sources.tags.history import History
from relnotes.sources.tags.lines import Line
from relnotes.sources.tags.needs import Span, start_of
from relnotes.text.versions import Version

_FIRST_YEAR = 1990


def without_old_years(line: Line, span: Span, history: History) -> Line:
    """Where 2015.1 was followed by 8.0, the years are no newer releases, though they would end every range."""
    years = [tag for tag in line.tags if _is_year(tag.version)]
    others = line.tags[: -len(years)]
    is_in_doubt = others and any(span.holds(tag.version) for tag in years) and years[-1].version not in line.noted
    if not is_in_doubt or any(map(_is_year, span.ends)):
        return line
    return line._replace(tags=others) if history.leads_to(years[0], others[-1]) else line


def up_to_ref(line: Line, span: Span, history: History) -> Line:
    """With @REF, only the tags that lead to it count. Those that its files describe need no asking."""
    start = start_of(line, span)
    unsure = [tag for tag in line.tags if tag.version not in line.noted and not (start and tag < start)]
    left_out = set(unsure).difference(history.leading_to_ref(unsure) if unsure else ())
    return line._replace(tags=[tag for tag in line.tags if tag not in left_out])


def _is_year(version: Version) -> bool:
    return version.numbers[0] >= _FIRST_YEAR
