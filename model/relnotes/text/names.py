"""Names in text: flags, feature gates, API versions, metrics and the like."""

import re

from relnotes.text.patterns import regex

# Only names that rarely mean anything else. Short flags and camelCase keys match unrelated notes most of the time.
_STRONG = regex(
    r"(?<![\w./-])(?:"
    r"--[a-z][a-z0-9]*(?:-[a-z0-9]+){2,}"  # a flag of three words or more
    r"|(?:[a-z0-9-]+\.)*[a-z0-9-]+/v\d+(?:alpha|beta)\d+"  # an API version that can go away
    r"|(?:[a-z0-9-]+\.){2,}[a-z]+/(?!v\d+\b)[A-Za-z][\w-]*"  # an annotation or label
    r"|[A-Z][A-Z0-9]+(?:_[A-Z0-9]+)+"  # UPPER_SNAKE
    r"|[a-z][a-z0-9]*(?:_[a-z0-9]+){2,}"  # a metric or setting
    r"|(?:[A-Z]{2,}[a-z]{3,}|[A-Z]+[a-z0-9]+[A-Z])[A-Za-z0-9]*"  # a feature gate or other CamelCase value
    r")(?![\w-]|/\w)"
)
_ANY = regex(r"(?<![\w./-])(?:--[a-z][\w-]+|[A-Za-z]\w*(?:_\w+|[a-z0-9][A-Z]\w*)|[a-z]+(?:-[a-z]+){1,})(?![\w-])")
_METRIC_SUFFIX = regex(r"_(?:bucket|sum|count)$")
_URL = regex(r"\b[a-z]{2,9}://\S+")


def strong_names(text: str) -> list[str]:
    """A histogram's series count as the metric itself too."""
    found = _STRONG.findall(_URL.sub(" ", text) if "://" in text else text)
    return [*found, *(_METRIC_SUFFIX.sub("", name) for name in found if _METRIC_SUFFIX.search(name))]


def traceable_names(text: str, code: list[str]) -> list[str]:
    """The names in a note whose history may be of interest, the most telling first."""
    text = _URL.sub(" ", text[:20_000])
    quoted = [name for one in code if re.fullmatch(r"(?!v?\d)[\w./-]{3,80}", name := one.partition("=")[0].strip())]
    return list(dict.fromkeys([*_STRONG.findall(text), *quoted, *_ANY.findall(text)]))
