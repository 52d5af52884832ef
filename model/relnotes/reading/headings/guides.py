"""The steps of an upgrade guide. What stands under "From 2.x to 3.0" belongs to the release that it leads to."""

import re
from collections import Counter
from typing import NamedTuple

from relnotes.reading.blocks import Block, Shape
from relnotes.reading.headings.titles import STOCK_WORDS, Title, plain_title
from relnotes.text.patterns import regex
from relnotes.text.versions import parse_version, version_in_name

_SAYS_GUIDE = regex(r"upgrad|migrat|\bporting|breaking.?changes", re.IGNORECASE)
_SAYS_CHANGELOG = regex(r"change.?log|release.?notes|history", re.IGNORECASE)
_STAGE = r"[-.]?(?:alpha|beta|rc)[-.]?\d{0,3}"
_NUMBER = regex(rf"(?<![\w.#])v?(\d{{1,4}}(?:\.\d{{1,4}}){{0,2}}(?:{_STAGE})?)((?:\.[x*]){{0,2}})(?![\w]|\.\d)")
_LEADS_TO = regex(r"\bto\b|[-=]>|→|➡")
_STARTS_FROM = regex(r"\bfrom\b|\bsince\b")
_ONLY_COUNTS = regex(r"\d+(?:\.\d+)*[.)] |(?:step|part|phase|option|example) \d")  # "2. Move the log"
_STEP_WORDS = STOCK_WORDS | frozenset(
    "upgrade upgrades upgrading migrate migrating migration updating update guide instructions breaking how to "  # noqa: SIM905
    "or later newer earlier older above below higher lower before any x".split()
)


class _GuideStep(NamedTuple):
    line: int
    level: int
    version: str
    product: frozenset[str]  # the words that are left, as in "Upgrading to Ferry 3"
    is_plain: bool  # like "## 3.0", which heads a release in any changelog


def find_steps(blocks: list[Block], name: str, version: str | None) -> dict[int, Title]:
    """The steps by line, if the file's name or title calls it a guide and it is not headed like a changelog."""
    title = _title_of_guide(blocks, name)
    if title is None:
        return {}
    headings = (block for block in blocks if block.shape is Shape.HEADING)
    steps = _outermost(_of_this_product([step for block in headings if (step := _step(block))], title))
    known = parse_version(version or version_in_name(name) or "")
    if known and (len(steps) < 2 or known not in [parse_version(step.version) for step in steps]):
        return {}  # the whole guide leads to that version
    return {} if all(step.is_plain for step in steps) else {step.line: Title(step.version) for step in steps}


def _title_of_guide(blocks: list[Block], name: str) -> str | None:
    """The first heading in lower case, or None if the document is no guide."""
    first = next((block for block in blocks if block.shape is Shape.HEADING), None)
    title = plain_title(first.title).lower() if first else ""
    called = f"{name.rpartition('/')[2]} {title if first and (first.level <= 2 or 'readme' in name.lower()) else ''}"
    return title if _SAYS_GUIDE.search(called) and not _SAYS_CHANGELOG.search(called) else None


def _of_this_product(steps: list[_GuideStep], title: str) -> list[_GuideStep]:
    """A step names no product, or the one in the title. Failing those, it names the same one as another step."""
    own, repeats = set(re.findall(r"\w+", title)), Counter(step.product for step in steps)
    sure = [step for step in steps if step.product <= own]
    return sure or [step for step in steps if len(step.product) == 1 and repeats[step.product] > 1]


def _outermost(steps: list[_GuideStep]) -> list[_GuideStep]:
    """Deeper headings are topics of a step, unless they go on from it, as "3.1" does under "Upgrading to 3.0"."""
    level = min((step.level for step in steps), default=0)
    kept: list[_GuideStep] = []
    outer = None
    for step in steps:
        version = parse_version(step.version)
        if step.level == level:
            outer = version
        if step.level == level or (outer and version and outer < version and outer.numbers[0] == version.numbers[0]):
            kept.append(step)
    return kept


def _step(heading: Block) -> _GuideStep | None:
    text = re.sub(r"\([^()]*\)", "", plain_title(heading.title).lower())  # less a date or a remark
    numbers = list(_NUMBER.finditer(text)) if len(text) < 100 else []
    if not numbers or _ONLY_COUNTS.match(text):
        return None
    product = frozenset(re.findall(r"[^\W\d]+", _NUMBER.sub(" ", text))) - _STEP_WORDS
    target = _target(text, numbers)
    if not target and len(numbers) > 1:
        return None
    is_start = not target and _STARTS_FROM.search(text, 0, numbers[0].start())
    version = _after(numbers[0][1]) if is_start else (target or numbers[0])[1]
    is_plain = "." in version and not (target or is_start or numbers[0][2] or _SAYS_GUIDE.search(text))
    return _GuideStep(heading.start, heading.level, version if "." in version else f"{version}.0", product, is_plain)


def _target(text: str, numbers: list[re.Match[str]]) -> re.Match[str] | None:
    """The number after "to" or an arrow."""
    arrow = _LEADS_TO.search(text, numbers[0].end()) or _LEADS_TO.search(text)
    return next((number for number in numbers if arrow and number.start() >= arrow.end()), None)


def _after(start: str) -> str:
    """Where a step that names only its start leads: "from 2.x" to 3, "from 0.5" to 0.6, and "from 0.5.2" to 0.5.3."""
    if re.search(_STAGE, start):
        return re.sub(_STAGE, "", start)
    numbers = [*map(int, start.split("."))]
    while len(numbers) > 1 and numbers[-1] == 0:
        numbers.pop()
    return ".".join(map(str, [*numbers[:-1], numbers[-1] + 1]))
