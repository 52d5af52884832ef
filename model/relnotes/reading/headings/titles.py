"""What one heading or line says about a release. Whether it heads one is for `choosing` to decide."""

import html
import re
from functools import lru_cache
from typing import NamedTuple

from relnotes.reading.headings.dates import WrittenDate, find_date
from relnotes.text.cleaning import one_line
from relnotes.text.patterns import regex
from relnotes.text.versions import parse_version
from relnotes.values import UNRELEASED

LONGEST_TITLE = 300

_STAGE = r"(?: |-)(?:alpha|beta|rc|preview|release candidate)(?:[ .-]?\d{1,3})?(?![\w.]*\w)"  # " RC 1", "-rc-2"
_SUFFIX = r"[a-z0-9]*(?:[-+~._][a-z0-9]+)*"  # "b2", "-next.3+build"
_NUMBERS = rf"\d+(?:(?:\.\d+)+(?:{_STAGE}|{_SUFFIX})|\.(?:alpha|beta|rc)(?:\.?\d+)?)"  # 1.2.3, 3.beta1
_START = r"(?:(?<![a-z0-9.#])|(?<=ver\.)|(?<=\bv\.))v?"  # not inside a word or a longer number
_VERSION = regex(rf"{_START}((?:\d+[:!])?{_NUMBERS})", re.IGNORECASE)
_WHOLE_NUMBER = regex(r"(?<![\w.#-])[vr]?((?:19|20)\d\d[a-z]|\d{1,8})(?![\w-]|\.\w)", re.IGNORECASE)  # v12, 2031a
_TAG_NAME = regex(r"(?:v|rel|release|version)[-_ ]?(\d{1,3}(?:[-_]\d{1,3}){1,3})", re.IGNORECASE)  # REL_1_2_0
_UP_TO = r"(?:\.(?= ))? *(?:to|and|-+>?|–|→|\.\.\.?) *"
_PRODUCT = r"(?:[a-z][a-z+-]{0,30}[ -])?"
_RANGE_TAIL = regex(rf"{_UP_TO}{_PRODUCT}v?({_NUMBERS})", re.IGNORECASE)  # " to Ferry 1.3"
_OTHER_NAMES = regex(rf"(?:\]? ?(?:[/,&]|and) ?\[?v?\d+\.\d+\.\d{_SUFFIX}){{1,9}}", re.IGNORECASE)  # "/v0.105.0"
_WHOLE_RANGE = regex(r"\bversions (\d{1,8}) and (\d{1,8})\W*$", re.IGNORECASE)
_PACKAGE = regex(r"(@?[a-z][\w./-]*)@$", re.IGNORECASE)  # "@ferry/cli@", before a version
_SINCE = regex(rf"\bchang(?:es?|elog)\b(?: \w+){{0,2}} since (?:[a-z]+ )?v?({_NUMBERS})", re.IGNORECASE)
_DIGIT = regex(r"\d")
_WORD = regex(r"[^\W\d_][\w'’.+/@-]*\w|[^\W\d_]")

_TRANSLATED_NOT_OUT = r"unveröffentlicht|non publiée?|sin publicar|n(?:ão|o) publicado"
_NOT_RELEASED = r"unreleased|not (?:yet )?(?:been )?released(?: yet)?|(?:yet )?to be released|in development"
_NOT_OUT = f"{_NOT_RELEASED}|{_TRANSLATED_NOT_OUT}"
_NEXT_RELEASE = r"vnext|(?:next|future) release|(?:next|development) version|upcoming(?: release| version)?"
_BRANCH = r"latest changes|next|main|master|trunk|head|dev"
_UNRELEASED = regex(
    rf"\b(?:{_NOT_OUT}|{_NEXT_RELEASE}|{_BRANCH})\b|^tb[ad]$|\?\.\?|未发布|未發布|未リリース",
    re.IGNORECASE,
)
# What stands in place of a date: "1.3.0 (in progress)", "2031-??-??", "YYYY-MM-DD".
_UNDER_WAY = r"(?:work )?in progress|under development|in preparation|wip|upcoming|forthcoming|coming soon"
_NO_DATE_YET = r"tb[acd]|todo|to be (?:announced|decided|determined)|not (?:yet )?(?:out|published)(?: yet)?|yyyy.mm.dd"
_STATUS = r"(?:^|(?<=[(\[])|(?<=[-–:] ))(?:pending|planned|draft)(?= *(?:[)\].]|$))"  # alone, not in a sentence
_PENDING = regex(rf"\b(?:{_NOT_OUT}|{_UNDER_WAY}|{_NO_DATE_YET})\b|{_STATUS}|\?\?|xx|未发布|未リリース", re.I)
_PENDING_LINE_WORDS = frozenset({"this", "is", "has", "been", "still", "currently", "yet", "status"})
_RELEASED_ON = regex(r"\W*(?:(?:this \w+ was )?released(?: on)?|release[- ]date)?\W*", re.IGNORECASE)
_YANKED = regex(r"\b(?:yanked|withdrawn|retracted)\b", re.IGNORECASE)

_LINK_TARGET = r"\]\([^()\s]*(?:\([^()]*\)[^()\s]*)?(?: \"[^\"]*\")?\)|\]\[[^\]]*\]"  # ](url "title") or ][key]
_INLINE_TAG = r"</?(?:a|b|i|em|strong|small|span|code|sup|sub|img|br)\b[^<>]*>"
_RST_TARGET = r"<https?://[^<>]*>`_+"
_ANCHOR = r"\{#[^{}]*\}"  # {#v1-2}
_EMOJI_CODE = r"(?<!\S):[a-z_+]{2,40}:(?!\S)"  # :tada:
_EMPHASIS_OR_ESCAPE = r"\*+|`+|(?<!\w)_+|_+(?!\w)|\\(?=\W)"
_MARKUP = regex(
    f"(?=[]<{{:*`_\\\\])(?:{_LINK_TARGET}|{_INLINE_TAG}|{_RST_TARGET}|{_ANCHOR}|{_EMOJI_CODE}|{_EMPHASIS_OR_ESCAPE})"
)
# Words that may stand beside a version without naming a product or making a sentence.
STOCK_WORDS = frozenset(
    "v ver version versions release releases released notes note changes change changelog changed log list in for "  # noqa: SIM905
    "with of on the from between what's what’s new noteworthy major minor patch news overview tag build date stable "
    "lts current latest ga final yanked tbd tbc tba unreleased hotfix bugfix maintenance and versión версия "
    "版本 バージョン リリース 버전".split()
)
_DATE_LINE_WORDS = frozenset(
    "published at this was release-date full history diff compare commits a.m p.m "  # noqa: SIM905
    "发布日期 发布于 发布时间 リリース日".split()
)


class Title(NamedTuple):
    version: str
    package: str | None = None
    date: WrittenDate | None = None
    since: str | None = None
    yanked: bool = False
    pending: bool = False
    before: tuple[str, ...] = ()  # words around the version, less the stock ones, in lower case
    after: tuple[str, ...] = ()
    lead: str = ""  # all words before the version
    weak: bool = False  # a whole number or a date, which is a version only if the file keeps to that style
    debian: bool = False
    aliases: tuple[str, ...] = ()  # what other modules call the release: "v1.12.0/v0.105.0"


@lru_cache(maxsize=2048)  # most headings recur in every release
def plain_title(markup: str) -> str:
    """A heading as people read it."""
    text = markup[: 4 * LONGEST_TITLE]
    if "](" in text:
        text = re.sub(r"!\[[^\[\]]*\]\([^()]*\)", "", text)
        text = re.sub(r"\[([^\[\]]*)(?=\]\()", r"\1", text)
    return one_line(html.unescape(_MARKUP.sub("", text))).strip("#: ")


def section_title(markup: str) -> str:
    """As `plain_title`, but an emoji's short code stays if it is all that the heading has."""
    return plain_title(markup) or " ".join(re.findall(_EMOJI_CODE, markup[:LONGEST_TITLE]))


@lru_cache(maxsize=2048)
def named_predecessor(text: str) -> str | None:
    """The version in "Changelog since 1.2.3"."""
    match = _SINCE.search(text)
    return match[1] if match else None


def after_version(text: str) -> str:
    match = _VERSION.search(text) or _WHOLE_NUMBER.search(text)
    return text[match.end() :] if match else ""


@lru_cache(maxsize=2048)
def read_title(text: str) -> Title | None:
    """What plain text says of a release, by the first of `TITLE_RULES` that finds a version in it."""
    text = text[:LONGEST_TITLE]
    if not _DIGIT.search(text) and not _UNRELEASED.search(text):
        return None
    date = find_date(text) or _date_beside_version(text)
    rest = text.replace(date.text, " ; ", 1) if date else text
    for rule in TITLE_RULES:
        if title := rule(rest, date):
            is_unreleased = title.version == UNRELEASED
            if is_unreleased or parse_version(title.version):
                pending = not (date or is_unreleased) and bool(_PENDING.search(rest))
                return title._replace(yanked=bool(_YANKED.search(rest)), pending=pending)
    return None


def _date_beside_version(text: str) -> WrittenDate | None:
    """`2031.06.01` is a date beside a version. Alone, it is the version."""
    date = find_date(text, version_like=True)
    return date if date and _VERSION.search(text.replace(date.text, " ", 1)) else None


def version_range(text: str, date: WrittenDate | None) -> Title | None:
    """`A to B` and `Changes between A and B` head release B."""
    first = _VERSION.search(text)
    second = first and _RANGE_TAIL.match(text, first.end())
    if not first or not second:
        return None
    between = "between" in text[: first.start()].lower()
    older, newer = parse_version(_spelling(first[1])), parse_version(_spelling(second[1]))
    if not between and ("and" in second[0].lower() or not (older and newer and older < newer)):
        return None
    return _titled(second[1], text[: first.start()], text[second.end() :], date)._replace(since=_spelling(first[1]))


def dotted_version(text: str, date: WrittenDate | None) -> Title | None:
    match = _VERSION.search(text)
    if not match or re.search(r"\bsince\b", text[: match.start()], re.IGNORECASE):
        return None
    before, after = text[: match.start()], text[match.end() :]
    if match[1].lower().endswith(".next") and not _own_words(before + after):  # 4.8.next follows every 4.8
        return Title(UNRELEASED)
    if package := _PACKAGE.search(before):
        return _titled(match[1], before[: package.start()], "", date)._replace(package=package[1])
    aliases = tuple(map(_spelling, _VERSION.findall(others[0]))) if (others := _OTHER_NAMES.match(after)) else ()
    title = _titled(match[1], before, _VERSION.sub("", after), date)
    return title._replace(since=named_predecessor(after), aliases=aliases)


def unreleased(text: str, date: WrittenDate | None) -> Title | None:
    """The heading above changes that have not shipped."""
    if not _UNRELEASED.search(text):
        return None
    others = set(_own_words(_UNRELEASED.sub(" ", text))) - {"releasedate", "yyyy-mm-dd", "xxxx-xx-xx", "branch"}
    return None if others else Title(UNRELEASED)


def tag_name(text: str, date: WrittenDate | None) -> Title | None:
    """CVS allowed no dots in a tag, hence `REL_1_2_0` and `v1-2-0`."""
    match = _TAG_NAME.fullmatch(text.strip(" ;()-"))
    return _titled(re.sub("[-_]", ".", match[1]), "", "", date) if match else None


def whole_number(text: str, date: WrittenDate | None) -> Title | None:
    if between := _WHOLE_RANGE.search(text):
        return _titled(between[2], text[: between.start()], "", date)._replace(weak=True, since=between[1])
    match = _WHOLE_NUMBER.search(text)
    if not match or _VERSION.search(text):
        return None
    title = _titled(match[1], text[: match.start()], text[match.end() :], date)
    return title._replace(weak=True, lead=title.lead or match[0].removesuffix(match[1]).lower())


def date_alone(text: str, date: WrittenDate | None) -> Title | None:
    """Projects without version numbers head their changes with the day."""
    day = date and (date.day_first or date.month_first)
    if not day or _VERSION.search(text):
        return None
    before, _, after = text.partition(" ; ")
    return _titled(day, before, after, date)._replace(weak=True, lead="date")


TITLE_RULES = (version_range, dotted_version, unreleased, tag_name, whole_number, date_alone)


def date_line(text: str) -> WrittenDate | None:
    """The date of a line that says no more than "Released on 3 May 2024"."""
    date = find_date(text, version_like=True) if len(text) < 80 else None
    if not date:
        return None
    rest = re.sub(r"\b(?:by|codename) .*|\b(?:GMT|UTC)\S*", "", text.replace(date.text, " "))
    return None if set(_own_words(rest)) - _DATE_LINE_WORDS else date


def opening_date(text: str) -> WrittenDate | None:
    """The date of a line that starts as a date line, and goes on to say more."""
    date = find_date(text[:60])
    return date if date and _RELEASED_ON.fullmatch(text.partition(date.text)[0]) else None


def is_pending_line(text: str) -> bool:
    """Whether a line says no more than "(not released yet)"."""
    is_pending = len(text) < 60 and _PENDING.search(text)
    return bool(is_pending) and _PENDING_LINE_WORDS.issuperset(_own_words(_PENDING.sub("", text)))


def _titled(version: str, before: str, after: str, date: WrittenDate | None) -> Title:
    lead = " ".join(_WORD.findall(before.lower()))
    return Title(_spelling(version), None, date, before=_own_words(before), after=_own_words(after), lead=lead)


def _spelling(version: str) -> str:
    """`7.0 RC1` becomes `7.0-rc1`."""
    if " " not in version:
        return version
    numbers, _, stage = version.lower().replace("release candidate", "rc").partition(" ")
    return f"{numbers}-{stage.replace(' ', '.')}"


def _own_words(text: str) -> tuple[str, ...]:
    return tuple(word for word in _WORD.findall(text.lower()) if word not in STOCK_WORDS)
