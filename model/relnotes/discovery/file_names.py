"""What a file's name says: whether it holds notes, of what kind, and for which version."""

import re
from collections.abc import Set
from typing import Literal, NamedTuple

from relnotes.text.patterns import regex


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


Role = Literal[
    "changelog",  # CHANGELOG.md: the current notes
    "archive",  # CHANGELOG-1.2.md, NEWS.OLD, 1.2.0.md: those of one version, or of past ones
    "guide",  # UPGRADING.md, migrating-to-v3.md
    "fragment",  # newsfragments/412.feature.rst: a note that waits for its release
]

# Where one text comes in several formats, the first is read.
PROSE_ENDINGS = ("md", "markdown", "mdx", "rst", "adoc", "asciidoc", "rdoc", "org", "txt", "text", "")
YAML_ENDINGS = ("yaml", "yml")
ENDINGS = (*PROSE_ENDINGS, *YAML_ENDINGS, "json", "html", "htm")

_ENDING = regex(rf"(?:\.html)?\.({'|'.join(filter(None, ENDINGS))})$")
_DATE_PREFIX = regex(r"^\d{4}-\d\d-\d\d[-_]")  # "2031-06-01-ferry-3.0.0.md"
_ORDER_PREFIX = regex(r"^\d{1,3}[-_](?=[a-z])")  # "00-RELEASENOTES"
_JOINED_WORDS = regex(r"(?<=[a-z])(?=[A-Z])|(?<=[a-z]{3})(?=\d)")  # "UpgradingToFerry3"
_NUMBERS = r"\d{1,4}(?:(?P<dot>[._-])\d{1,9}(?:(?P=dot)\d{1,9}){0,2})?"  # "3", "1.2.0", "8_2"
_PRERELEASE = r"[-._]?(?:alpha|beta|rc|pre|dev)(?:[-.]?\d+)?|[ab]\d+"
_NUMBER = regex(
    rf"(?<![a-z\d])(?P<v>v)?(?P<numbers>{_NUMBERS})(?P<x>(?:[._-]?x){{1,2}})?(?P<early>{_PRERELEASE})?(?![a-z\d])"
)
_YEAR = regex(r"(?:19|20)\d\d(?:[-_]\d+)*")

_SURE = r"change.?logs?|release.?notes?|rel.?notes|what.?.?s.?new|changes|(?<=\d[-_])(?:announcement|notes)"
_UNSURE = r"history|o?news|releases?"  # these also name a project's story, its blog, and how to make a release
_GUIDE = r"upgrad(?:e|ing)|migrat(?:e|ing|ion)|breaking(?:.?changes)?|incompatible.?changes|porting"
_TOPIC = regex(rf"(?<![a-z])(?:(?P<guide>{_GUIDE})|(?P<sure>{_SURE})|(?P<unsure>{_UNSURE}))(?=guide|[^a-z]|$)")
_PART_OF_A_TOPIC = regex(r"change|rel|new|notes|announce|history|upgrad|migrat|breaking|porting")
# The other words that a name like notes may have.
_OLD = _words("archive archived archives old older past prev previous legacy historic historical")
_UP_TO = _words("pre before prior up until through earlier")  # "CHANGES_UP_TO_1.7.md" is not just for 1.7
_PAST = _OLD | _UP_TO | _words("prerelease prereleases")
_FILLER = _PAST | _words("en us debian notes note version versions series current latest in for to and")
_GUIDE_FILLER = _FILLER | _words("guide guides from or major api instructions how the backwards")

_ABOUT_THE_FOLDER = regex(
    r"(?:\d*[-_]?readme|licen[sc]e|copying|contributing|owners|code_of_conduct|authors|makefile)(?:\.|$|(?-i:-[A-Z]))",
    re.IGNORECASE,
)
_TEMPLATE = regex(
    r"^[._]"
    r"|^(?:(?i:towncrier|change\w*|news|release|notes?)[-_])?(?i:template|example)\."  # "towncrier_template.md"
    r"|TEMPLATE|\.tm?pl\b"  # "BLOG_POST_TEMPLATE.md", "header.tpl.md"
)


class Number(NamedTuple):
    """A version as a name or title gives it."""

    text: str  # "3", "1.2" or "1.2.0-rc1"
    is_series: bool = False  # "1.x" has many releases
    is_certain: bool = True  # the "21" of "changelog_21" may mean 2.1, and the "1" of "NEWS.1" only counts files

    @property
    def release(self) -> str:
        """The first release that it names: "3.0.0" for "3"."""
        return self.text + ".0" * (2 - self.text.count(".")) if self.text[-1].isdigit() else self.text


class FileName(NamedTuple):
    role: Role
    number: Number | None = None
    is_sure: bool = True  # false if files of this name often hold something else


def split_ending(name: str) -> tuple[str, str]:
    """The stem and the ending, in lower case. An ending that no notes have stays in the stem."""
    name = name.lower().removesuffix(".gz")
    match = _ENDING.search(name)
    return (name[: match.start()], match[1]) if match else (name, "")


def has_prose_ending(name: str) -> bool:
    return split_ending(name)[1] in PROSE_ENDINGS


def slug_of(name: str) -> str:
    """A post's name as its address has it: without the date and the ending."""
    return _DATE_PREFIX.sub("", split_ending(name)[0])


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def may_have_a_topic(name: str) -> bool:
    """A quick test that nearly all of a checkout's names fail."""
    return _PART_OF_A_TOPIC.search(name.lower()) is not None


def read_name(name: str, product: Set[str] = frozenset()) -> FileName | None:
    """What a name like notes means. `product` has the words of the project's own name.

    Any other word rules it out: "CHANGELOG.zh.md" is a translation, "changelog.py" a script, "Pro-Changes.md" is
    another product's, and "release-process.md" no notes at all.
    """
    if not may_have_a_topic(name):
        return None
    stem, ending = split_ending(_JOINED_WORDS.sub("-", name))
    stem = _ORDER_PREFIX.sub("", _DATE_PREFIX.sub("", stem))
    topics = {match.lastgroup for match in _TOPIC.finditer(stem)}
    words = set(words_of(_NUMBER.sub(" ", _TOPIC.sub(" ", stem))))
    own = product if ending else frozenset()
    if "guide" in topics:
        is_about_product = stem.startswith("upgrad") and words & own  # "upgrading_ferry_server.md"
        is_guide = ending in PROSE_ENDINGS and (is_about_product or words <= _GUIDE_FILLER | own)
        return FileName("guide", number_led_to(stem)) if is_guide else None
    if not topics or not words <= _FILLER | own:
        return None
    is_past = bool(words & _PAST) or stem == "onews"
    role: Role = "archive" if is_past or _NUMBER.search(stem) else "changelog"
    return FileName(role, None if is_past else number_in(stem), "sure" in topics)


def is_vaguely_named(name: str) -> bool:
    """Whether it is like "versions.rst", which only some projects use for their changelog."""
    stem, ending = split_ending(name)
    return stem in ("versions", "revisions", "updates") and ending in PROSE_ENDINGS


def is_dated(name: str) -> bool:
    """Whether it is named like a blog's post."""
    return bool(_DATE_PREFIX.match(name))


def names_the_past(name: str) -> bool:
    """Whether it is like "older_versions.md"."""
    words = set(words_of(split_ending(name)[0]))
    return bool(words & _PAST) and words <= _FILLER


def is_only_a_version(name: str, product: Set[str] = frozenset()) -> bool:
    """Whether a file or folder is named like "v2", "1.4-NOTES.md", "ferry-1.2.rst" or "2031.md"."""
    stem = slug_of(name)
    match = _NUMBER.search(stem)
    is_version = match and (_number(match).is_certain or _YEAR.fullmatch(match[0]))
    return bool(is_version) and set(words_of(_NUMBER.sub(" ", stem))) <= _FILLER | product


def version_file(name: str, product: Set[str] = frozenset()) -> FileName | None:
    """The meaning of a name like "v1.2.0.md"."""
    stem, ending = split_ending(name)
    if ending and ending in PROSE_ENDINGS and is_only_a_version(name, product):
        return FileName("archive", number_in(stem))
    return None


def number_in(text: str) -> Number | None:
    """The one version in a name. "CHANGELOG-1.0-to-1.4" has none, nor has a year."""
    numbers = [_number(match) for match in _NUMBER.finditer(text) if not _YEAR.fullmatch(match[0])]
    return numbers[0] if len(numbers) == 1 else None


def number_led_to(text: str) -> Number | None:
    """The version that a guide leads to: 3 for "Ferry 3", for "from 2 to 3", and for "from v2"."""
    text = text.lower()
    matches = [match for match in _NUMBER.finditer(text) if not _YEAR.fullmatch(match[0])]
    if not matches:
        return None
    targets = [match for match in matches if not _follows_from(text[: match.start()])]
    if targets:
        return _number(targets[-1])
    start = _number(matches[-1])
    major, minor, *_ = map(int, [*re.findall(r"\d+", start.text), "0"])
    return start._replace(text=f"{major}.{minor + 1}" if minor else str(major + 1), is_series=False)


def may_be_text(name: str) -> bool:
    """Notes have a known ending, or none, or one that is part of their version."""
    stem, ending = split_ending(name)
    return bool(ending or "." not in stem or re.search(r"\.(?:\d\w*|x|old)$", stem))


def is_about_the_folder(name: str) -> bool:
    """A README, a licence and the like."""
    return bool(_ABOUT_THE_FOLDER.match(name)) and not re.search(r"\d\.\d", name)


def is_template(name: str) -> bool:
    return bool(_TEMPLATE.search(name))


def _follows_from(before: str) -> bool:
    return [word for word in words_of(before) if word in ("from", "to")][-1:] == ["from"]


def _number(match: re.Match[str]) -> Number:
    numbers = re.sub(r"[_-]", ".", match["numbers"])
    is_series = bool(match["x"]) or "." not in numbers
    return Number(numbers + (match["early"] or ""), is_series, bool(match["v"] or match["x"] or match["dot"]))
