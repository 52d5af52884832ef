"""The words that raise an alert, wherever a note is filed."""

import re
from typing import NamedTuple


class Rule(NamedTuple):
    """Patterns on lower-case text. `cues` are cheap to look for, and spare most notes the rest."""

    alert: str
    cues: str
    says: str
    after: str = ""  # what must come just before
    unless_after: str = r"(?:\b(?:no|not|non|without|never|any|avoids?|prevents?)|n't)(?:[ -]+\w+){0,2}[ -]*$"


# "Fixed a crash when a node is removed" removes nothing.
_REPAIR = r"\b(?:fix\w*|when(?:ever)?|if|after|while|once|until|unless|where|being|bug|prevent\w*|ensur\w+)\b[^.;\n]*$"
# Things that users rely on, by their noun or their spelling.
_SETTING = r"flags?|options?|(?:feature[- ]?)?gates?|settings?|config(?:uration)?s?|variables?|directives?"
_CODE = r"methods?|functions?|class(?:es)?|modules?|param(?:eter)?s?|arguments?|propert(?:y|ies)|attributes?"
_INTERFACE = r"apis?|endpoints?|fields?|metrics?|annotations?|labels?|(?:sub)?commands?|alias(?:es)?"
_PART = r"support|features?|plugins?|providers?|drivers?|add-?ons?|controllers?|backends?|packages?"
_SPELLED_NAME = r"v\d+(?:alpha|beta)\d+|[a-z]+_[a-z_]+"  # v1beta1, wait_seconds
_FLAG = r"(?<![\w-])--[a-z]"
_THING = rf"(?:\b(?:{_SETTING}|{_CODE}|{_INTERFACE}|{_PART}|deprecated|legacy|{_SPELLED_NAME})\b|{_FLAG})"
_CLAUSE = r"(?:[^.;\n]|\.(?=\S))"
_SENTENCE_START = r"(?:^|[.:;!\]•] |\n|\band |\bwe(?:'ve| have)? )$"
_HOUSEKEEPING = (
    r"(?:an? |the |some )?(?:unused|unnecessary|redundant|duplicated?|dead|stale|spurious|extra|need|warning)"
)
_GONE = r"(?:removed|renamed|dropped|replaced (?:by|with)|superseded|retired|discontinued)"

RULES = (
    Rule("action", "action", r"action[- _](?:is )?(?:required|needed)(?!\W{0,3}(?:none|no)\b)|required actions?"),
    Rule("action", "break", r"breaking[- ]change|^\W*breaking\b|\[breaking\]|(?:may|might|will|could) break\b"),
    Rule("action", "incompatible", r"backwards?[- ]incompatible|incompatible change"),
    Rule("action", "backward", r"not (?:a )?backwards?[- ]compatible"),
    Rule("action", "before up,before you,prior to up", r"(?:before|prior to) (?:you )?upgrad(?:e|ing)"),
    Rule("action", "before up", r"before updating (?:a|the|your) cluster"),
    Rule("action", "must ", r"\b(?:you|users?|operators|admin(?:istrator)?s) must\b|must (?:migrate|upgrade|switch)"),
    Rule("action", "must ", r"must (?:now )?be (?:updated|migrated|upgraded|moved|changed)"),
    Rule("action", "need to", r"\b(?:you|users|operators|admin(?:istrator)?s) (?:will|now) need to"),
    Rule("action", "破,兼容", r"破坏性|不兼容|非兼容|破壊的"),
    Rule("security", "cve-,ghsa-,rustsec-", r"cve-\d{4}-\d+|ghsa(?:-\w{4}){3}|rustsec-\d+-\d+", unless_after=""),
    Rule("security", "vulnerab,漏洞,脆弱性", r"vulnerab(?:ility|ilities|le to)|漏洞|脆弱性"),
    Rule("security", "security", r"security (?:issue|fix|flaw|hole|bug|advisor|patch|release|update|problem|risk)\w*"),
    Rule("security", "escalation,code exec", r"privilege escalation|(?:remote|arbitrary) code execution"),
    Rule("security", "injection,traversal", r"(?:sql|command|header|shell) injection|(?:path|directory) traversal"),
    Rule("security", "xss,cross-site,denial,attacker", r"\bxss\b|cross-site scripting|denial.of.service|attackers?"),
    Rule("security", "redos,pollution,smuggl", r"\bredos\b|prototype pollution|request smuggling"),
    Rule(
        "removal",
        "remov,drop,renam",
        rf"(?:remov(?:e[sd]?|ing|al of)|drop(?:s|ped)?|renam(?:e[sd]?|ing))\b"
        rf"(?! {_HOUSEKEEPING}| (?:the )?(?:uses? of|usage|reliance))"
        rf"(?={_CLAUSE}{{0,90}}?{_THING})",
        after=_SENTENCE_START,
    ),
    Rule("removal", "delete", r"deleted?(?= (?:the )?deprecated)"),
    Rule(
        "removal",
        "removed,renamed,dropped,replaced,superseded,retired,discontinued",
        rf"\b(?:is|are|was|were|been|got) (?:now |also |\w+ly )?{_GONE}",
        after=rf"{_THING}{_CLAUSE}*$",
        unless_after=_REPAIR,
    ),
    Rule(
        "removal",
        "removed,renamed",
        r"(?:(?:has|have) (?:\w+ )?been|(?:is|are) now) (?:removed|renamed)",
        unless_after=_REPAIR,
    ),
    Rule(
        "removal",
        "support for,support of",
        r"\b(?:remov(?:e[sd]?|ing)|drop\w*|end(?:s|ed| of)) (?:\w+ )?support (?:for|of)",
    ),
    Rule(
        "removal",
        "no longer",
        r"no longer (?:be )?(?:served|support\w*|available|accepted|recogni[sz]ed|exists?|shipped|published|provided)",
        unless_after=_REPAIR,
    ),
    Rule(
        "removal", "no longer", r"can no longer be (?:used|set|disabled)|no longer allows using", unless_after=_REPAIR
    ),
    Rule("removal", "now requires", r"now requires (?:at least )?[a-z.]+ (?:>= ?|version )?v?\d+(?:\.\d+)*"),
    Rule("removal", "not supported", r"(?:is|are) not supported(?= any ?more|.{0,60}as of)"),
    Rule("removal", "除,廃止", r"移除|削除しま|廃止"),
    Rule("deprecation", "deprecat,弃,非推奨", r"\bdeprecat(?:e[sd]?|ing|ion(?! warning))\b|弃用|废弃|非推奨"),
    Rule("deprecation", "deprecation warning", r"\badd(?:s|ed)? (?:an? )?deprecation warning"),
    Rule(
        "deprecation",
        "be removed",
        r"(?:will|would|to|may) be removed"
        r"(?= (?:in|after|from) (?:an? |the )?(?:future|next|later|upcoming|(?:\w+ )?v?\d|rel|ver))",
    ),
)
_CUES = [(cue, rule) for rule in RULES for cue in rule.cues.split(",")]
# "Removed FooBar" needs no noun: a name in humps, or with dots or brackets, is one.
_NAMED_REMOVAL = re.compile(
    r"(Remov(?:e[sd]?)|Renamed?|Replaced?|Drop(?:ped)?) (?:the )?"
    r"(?:--\w|\w+[._][a-z]\w+|\w+\(\)|[A-Za-z][a-z]+[A-Z]\w+)"
)
_CONTEXT = 150


def alerting_words(text: str) -> list[tuple[str, str]]:
    """Each alert that the text raises, with the words that raise it."""
    text = text[:20_000]
    lowered = text.lower()
    shown = text if len(text) == len(lowered) else lowered
    found = []
    for rule in {rule: None for cue, rule in _CUES if cue in lowered}:
        for match in re.finditer(rule.says, lowered):
            before = lowered[max(0, match.start() - _CONTEXT) : match.start()]
            if re.search(rule.after, before) and not (rule.unless_after and re.search(rule.unless_after, before)):
                found.append((rule.alert, shown[match.start() : match.end()].strip("*[] ")))
                break
    if named := _NAMED_REMOVAL.search(text):
        found.append(("removal", named[1]))
    return found
