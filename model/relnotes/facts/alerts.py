"""What in a note needs a look before an upgrade, and why."""

import re
from functools import lru_cache
from typing import NamedTuple

from relnotes.cleaning import one_line
from relnotes.facts.kinds import Label, section_kind
from relnotes.values import ALERTS

_ALERT_OF_KIND = {"breaking": "action", "security": "security", "deprecation": "deprecation", "removal": "removal"}
_URGENT_SECTION = re.compile(
    r"urgent|actions? (?:required|needed)|required actions?|before (?:you )?upgrad|upgrad(?:e|ing) (?:notes|notices?)|"
    r"must read|^warning\b|^upgrading$|migration (?:notes|guide|required)",
    re.IGNORECASE,
)
_DENIAL = re.compile(r"(?:\b(?:no|not|non|without|never|any|avoids?|prevents?|un)|n't)(?:[ -]+\w+){0,2}[ -]*$")
_REPAIR = re.compile(
    r"\b(?:fix\w*|when(?:ever)?|if|after|while|once|until|unless|where|being|bug|prevent\w*|ensur\w+)\b[^.;\n]*$"
)

# Things that users rely on, by their noun or their spelling.
_THING = (
    r"(?:\b(?:flags?|options?|(?:feature[- ]?)?gates?|apis?|metrics?|fields?|support|(?:sub)?commands?|plugins?|"
    r"endpoints?|param(?:eter)?s?|arguments?|settings?|annotations?|labels?|methods?|functions?|class(?:es)?|modules?|"
    r"propert(?:y|ies)|attributes?|alias(?:es)?|variables?|config(?:uration)?s?|providers?|drivers?|add-?ons?|features?|"
    r"directives?|packages?|deprecated|legacy|v\d+(?:alpha|beta)\d+|[a-z]+_[a-z_]+)\b|(?<![\w-])--[a-z])"
)
_CLAUSE = r"(?:[^.;\n]|\.(?=\S))"
_START = r"(?:^|(?<=[.:;!\]•] )|(?<=\n)|(?<=\band )|(?<=\bwe )|(?<=\bwe've )|(?<=\bwe have ))"
_GONE = r"(?:removed|renamed|dropped|replaced (?:by|with)|superseded|retired|discontinued)"


class Rule(NamedTuple):
    """`cues` are cheap to look for, and spare most notes the pattern. Its `says` group is the reason."""

    alert: str
    cues: tuple[str, ...]
    pattern: re.Pattern[str]
    unless_after: re.Pattern[str] = _DENIAL


def _rule(alert: str, cues: str, pattern: str, unless_after: re.Pattern[str] = _DENIAL) -> Rule:
    return Rule(alert, tuple(cues.split(",")), re.compile(pattern), unless_after)


WORDING_RULES = (
    _rule(
        "action",
        "action",
        r"(?P<says>action[- _](?:is )?(?:required|needed)|required actions?)(?!\W{0,3}(?:none|no)\b)",
    ),
    _rule(
        "action", "break", r"(?P<says>breaking[- ]change|^\W*breaking\b|\[breaking\]|(?:may|might|will|could) break\b)"
    ),
    _rule("action", "incompatible", r"(?P<says>backwards?[- ]incompatible|incompatible change)"),
    _rule(
        "action",
        "before ,prior to",
        r"(?P<says>(?:before|prior to) (?:you )?(?:upgrad(?:e|ing)|updating (?:a|the|your) cluster))",
    ),
    _rule(
        "action",
        "must ",
        r"(?P<says>\b(?:you|users?|operators|admin(?:istrator)?s) must\b|must (?:now )?be (?:updated|migrated|upgraded|moved|changed)|must (?:migrate|upgrade|switch))",
    ),
    _rule("action", "破坏性,不兼容,非兼容,破壊的", r"(?P<says>破坏性|不兼容|非兼容|破壊的)"),
    _rule(
        "security",
        "cve-,ghsa-,rustsec-",
        r"(?P<says>cve-\d{4}-\d+|ghsa(?:-\w{4}){3}|rustsec-\d+-\d+)",
        re.compile(r"(?!)"),
    ),
    _rule("security", "vulnerab", r"(?P<says>vulnerab(?:ility|ilities|le to))"),
    _rule(
        "security",
        "security",
        r"(?P<says>security (?:issue|fix|flaw|hole|bug|advisor|patch|release|update|problem|risk)\w*)",
    ),
    _rule(
        "security",
        "escalation,execution,injection,traversal,xss,cross-site,denial,attacker,漏洞,脆弱性",
        r"(?P<says>privilege escalation|(?:remote|arbitrary) code execution|(?:sql|command|header|shell) injection|"
        r"(?:path|directory) traversal|\bxss\b|cross-site scripting|denial[- ]of[- ]service|\battackers?\b|漏洞|脆弱性)",
    ),
    _rule(
        "removal",
        "remov,drop,renam,delete,retire",
        rf"{_START}(?P<says>remov(?:e[sd]?|ing|al of)|drop(?:s|ped)?|renam(?:e[sd]?|ing)|deleted?(?= (?:the )?deprecated))\b"
        rf"(?! (?:an? |the |some )?(?:unused|unnecessary|redundant|duplicated?|dead|stale|spurious|extra|need|warning|use of))"
        rf"{_CLAUSE}{{0,90}}?{_THING}",
    ),
    _rule(
        "removal",
        "removed,renamed,dropped,replaced,superseded,retired,discontinued",
        rf"{_THING}{_CLAUSE}{{0,140}}? (?P<says>(?:is|are|was|were|been|got) (?:now |also |finally |\w+ly )?{_GONE})",
        _REPAIR,
    ),
    _rule(
        "removal",
        "been ,now ",
        r"(?P<says>(?:(?:has|have) (?:\w+ )?been|(?:is|are) now) (?:removed|renamed))",
        _REPAIR,
    ),
    _rule(
        "removal",
        "support",
        r"(?P<says>(?:remov(?:e[sd]?|ing)|drop(?:s|ped|ping)?|end(?:s|ed)) (?:\w+ )?support (?:for|of))",
    ),
    _rule(
        "removal",
        "no longer",
        r"(?P<says>no longer (?:be )?(?:served|supported|supports?|available|accepted|recogni[sz]ed|exists?|shipped|published|provided))",
        _REPAIR,
    ),
    _rule("removal", "not supported", r"(?P<says>(?:is|are) not supported) (?:any ?more|.{0,60}as of)"),
    _rule("removal", "移除,削除しま,廃止", r"(?P<says>移除|削除しま|廃止)"),
    _rule("deprecation", "deprecat", r"(?P<says>\bdeprecat(?:e[sd]?|ing|ion(?! warning)))\b"),
    _rule(
        "deprecation",
        "be removed",
        r"(?P<says>(?:will|would|to|may) be removed (?:in|after|from) (?:an? |the )?(?:future|next|later|upcoming|v?\d|release|version))",
    ),
    _rule("deprecation", "弃用,废弃,非推奨", r"(?P<says>弃用|废弃|非推奨)"),
)
_ANY_CUE = re.compile("|".join(sorted({re.escape(cue) for rule in WORDING_RULES for cue in rule.cues})))
# "Removed `Thing`" needs no noun: a name in capitals or with brackets is one.
_NAMED_REMOVAL = re.compile(
    r"(?:^|[.:] )(Remov(?:e[sd]?)|Renamed?|Replaced?|Drop(?:ped)?) (?:the )?(?:--\w|\w+[._][a-z]\w+|\w+\(\)|[A-Za-z][a-z]+[A-Z]\w+)"
)


def find_alerts(
    text: str, section: tuple[str, ...], kind: str, label: Label, lead_in: str
) -> tuple[tuple[str, str], ...]:
    """Each alert with its reason, the most pressing first."""
    found = dict(_section_alerts(section))
    if label.kind in _ALERT_OF_KIND:
        found.setdefault(_ALERT_OF_KIND[label.kind], f"labelled {label.kind}")
    for alert, words in _wording_alerts(text):
        if kind != "dependency" or alert in ("action", "security") or len(text.split()) > 8:
            found.setdefault(alert, f'says "{words}"')
    for alert, words in _wording_alerts(lead_in) if lead_in else ():
        found.setdefault(alert, f'its list is introduced with "{words}"')
    return tuple((alert, found[alert]) for alert in ALERTS if alert in found) if found else ()


@lru_cache(maxsize=4096)
def _section_alerts(section: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    found: dict[str, str] = {}
    for title in section:
        kind = section_kind(title)
        if kind == "dependency":  # a module under "Removed" is nothing that users rely on
            break
        reason = f'under "{one_line(title, 60)}"'
        if _URGENT_SECTION.search(title):
            found.setdefault("action", reason)
        if kind in _ALERT_OF_KIND:
            found.setdefault(_ALERT_OF_KIND[kind], reason)
    return tuple(found.items())


def _wording_alerts(text: str) -> list[tuple[str, str]]:
    text = text[:20_000]
    lowered = text.lower()
    if not _ANY_CUE.search(lowered):
        return []
    shown = text if len(text) == len(lowered) else lowered
    found = []
    for rule in WORDING_RULES:
        if any(cue in lowered for cue in rule.cues):
            for match in rule.pattern.finditer(lowered):
                start, end = match.span("says")
                if not rule.unless_after.search(lowered[max(0, start - 120) : start]):
                    found.append((rule.alert, shown[start:end].strip("*[] ")))
                    break
    if named := _NAMED_REMOVAL.search(text):
        found.append(("removal", named[1]))
    return found
