"""What in a note needs a look before an upgrade, and why: from its section, its label, its words and its lead-in."""

from collections.abc import Mapping
from functools import lru_cache

from relnotes.facts.alert_words import alerting_words
from relnotes.facts.chores import is_about_tooling, is_upkeep
from relnotes.facts.kind_words import is_about_docs, kind_from_words, opening_of
from relnotes.facts.kinds import Label, read_label
from relnotes.facts.section_names import kind_of_sections, plain_title, section_kind
from relnotes.text.cleaning import one_line
from relnotes.text.patterns import regex
from relnotes.values import ALERTS

_ALERT_OF_KIND = {
    "breaking": "action",
    "security": "security",
    "deprecation": "deprecation",
    "removal": "removal",
    "known-issue": "known-issue",
}
# Notes of these kinds say "now" and "no longer" all the time, so only firm wording raises an alert in them.
_HARMLESS_KINDS = ("fix", "feature", "performance", "docs", "dependency")
_LONGEST_PLAIN_BUMP = 8  # words

_URGENT = r"urgent|actions? (?:required|needed)|required actions?|must read|^\W*warning\b|^\W*(?:⚠|🚨)"
_UPGRADE_NOTES = r"before (?:you )?upgrad|upgrad(?:e|ing) (?:notes|notices?)|migration (?:notes|required)"
_URGENT_SECTION = regex(rf"{_URGENT}|{_UPGRADE_NOTES}|^critical(?: issues)?$")
_GUIDE_ALONE = r"^\W*(?:upgrade|upgrading|migrating|migration|upgrading [\w.-]+)\W*$|how to (?:upgrade|migrate)"
_GUIDE_BY_NAME = r"(?:upgrad(?:e|ing)|migration|porting) (?:guide|instructions|steps|considerations)"
_GUIDE_FOR_VERSION = r"^\W*(?:(?:upgrading|migrating) (?:to|from)\b|(?:upgrade|migration) (?:to|from) v?\d)"
_GUIDE_SECTION = regex("|".join((_GUIDE_ALONE, _GUIDE_BY_NAME, _GUIDE_FOR_VERSION)))
_CHANGED_BEHAVIOUR_SECTION = regex(
    r"behaviou?r(?:al)? changes?|change[sd]? (?:in |of |to )?(?:default )?behaviou?r|(?:changed|new) defaults"
)
# Under "Breaking changes", these lines announce the notes and are none themselves.
_ONLY_INTRODUCES = regex(
    r"(?i)this (?:document|page|file|guide) (?:contains|lists|describes|covers|outlines)\b[^\n]{0,300}"
    r"|(?:consider|keep|note|here are|this is a \w* ?summary of) (?:these|the following|the) "
    r"(?:changes|things|sections)\b[^\n]{0,80}:"
)
_GUIDE_AS_SCOPE = regex(r"(?:docs?)?\(breaking[-_ ]changes\):? ")  # an edit of BREAKING-CHANGES.md
_QUOTED_NOTES = regex(r"Sourced from .{1,250}?['’]s (?:releases|changelog)")
_DOCS_SECTION = regex(r"\W*(?:docs?|documentation)\W*")
# "Gate.open() no longer folds the ramp" changes what callers get, even if it is filed as a fix.
_NAME_THEN_CHANGE = regex(r"(?:The )?(?:--|\w{1,60}(?:[._#]|::|\(\)|[a-z][A-Z]))\S{0,80} (?:\w+ )?no longer ")
# "Fixed an incompatibility with Windows" is no list of incompatible changes.
_MENDS_OR_ADDS = regex(r"(?:fix|resolv|revert|restor|add|detect|document|avoid|prevent)(?:e|s|es|ed)? ")
# "Removed oars(), deprecated in 3.2" only tells the history of a removal.
_WAS_DEPRECATED = regex(r"(?:[,.(] ?|which (?:was|were) )deprecated (?:in|since) (?:\w+ )?v?\d(?!.*deprecat)")
_REVERTED_REMOVAL = regex(
    r"(?:revert(?:s|ed)?|undo|undid)\W+(?!revert)(?:[\w()!:]+ ){0,2}(?:remov|drop|deprecat)|un-?deprecat"
)


def find_alerts(
    text: str,
    section: tuple[str, ...],
    kind: str,
    label: Label,
    lead_in: str = "",
    topic: str = "",
    *,
    has_code: bool = False,
) -> tuple[tuple[str, str], ...]:
    """Each alert with its reason, the most pressing first. `topic` is the note's own heading, if it has one."""
    from_section = _topic_alerts(section, topic) if topic else _section_alerts(section)
    if from_section and _ONLY_INTRODUCES.fullmatch(text):
        from_section = {}
    if kind == "docs" and (scope := _GUIDE_AS_SCOPE.match(text)):
        text, label = text[scope.end() :], label._replace(kind="docs")
    words = _alerting_words(_without_quoted_notes(text), section, kind, label, has_code)
    from_words = _word_alerts(words, text, kind) if words else {}
    if lead_in:
        from_words = _lead_in_alerts(lead_in) | from_words
    if not (from_section or from_words or label.kind in _ALERT_OF_KIND):
        return ()
    opening = opening_of(text)
    if _is_only_about_docs(opening, label):
        from_section = {}
        # In "Remove the docs for --coal", only words are removed. "Document that --coal is gone" still alerts.
        first_word = f'says "{opening.partition(" ")[0]}"'
        from_words = {alert: reason for alert, reason in from_words.items() if reason.lower() != first_word}
    elif _REVERTED_REMOVAL.match(opening):
        from_section = _without(from_section, "removal", "deprecation")
    if "removal" in from_section | from_words and _WAS_DEPRECATED.search(opening):
        from_words = _without(from_words, "deprecation")
    found = from_words | _label_alerts(label, kind, opening) | from_section  # the last reason for an alert wins
    return tuple((alert, found[alert]) for alert in ALERTS if alert in found)


def _without_quoted_notes(text: str) -> str:
    """A commit by Dependabot goes on with all the notes of the dependency."""
    quote = _QUOTED_NOTES.search(text) if "Sourced from" in text else None
    return text[: quote.start()] if quote else text


def _alerting_words(text: str, section: tuple[str, ...], kind: str, label: Label, has_code: bool) -> Mapping[str, str]:
    """Weak wording counts only where the note's kind leaves a change likely."""
    if kind == "dependency" and "•" in text:  # it lists what the dependency changed, each item with its own kind
        found: dict[str, str] = {}
        for item in text.split("•"):
            own_label = read_label(item := item.strip())
            own_kind = own_label.kind or kind_from_words(item) or "other"
            found = {**_alerting_words(item, (), own_kind, own_label, has_code), **found}
            if own_kind == "breaking":
                found.setdefault("action", item.split()[0])
        return found
    if kind in _HARMLESS_KINDS:
        with_hints = kind in ("fix", "feature") and bool(_NAME_THEN_CHANGE.match(text))
    else:
        with_hints = label.kind != "other" and not is_upkeep(text, section)
    words = alerting_words(text, with_hints, has_code)
    is_speed_up = label.kind == "performance" or (kind == "performance" and words.get("removal") == "Removing")
    if words and is_speed_up:  # "perf: remove argument copies"
        words = _without(words, "removal")
    if not words or not is_about_tooling(text, section):
        return words
    is_talk = words.get("action", "").lower().startswith("breaking change")  # "ci: label breaking changes"
    return _without(words, "removal", "deprecation", "change", *["action"] * is_talk)


def calls_for_action(title: str) -> bool:
    """Whether all that stands under this title needs a look, as in an upgrade guide."""
    return "action" in _section_alerts((title,))


def _is_only_about_docs(opening: str, label: Label) -> bool:
    is_labelled = label.kind == "docs" or label.scopes == ("docs",)
    return (is_labelled and "\n" not in opening) or is_about_docs(opening)


def _label_alerts(label: Label, kind: str, opening: str) -> dict[str, str]:
    is_denied = opening.rstrip(".") in ("none", "n/a")  # "Breaking changes: none"
    is_mended = label.kind == "known-issue" and kind == "fix"
    if label.kind not in _ALERT_OF_KIND or is_denied or is_mended:
        return {}
    return {_ALERT_OF_KIND[label.kind]: f"labelled {label.kind}"}


def _word_alerts(found: Mapping[str, str], text: str, kind: str) -> dict[str, str]:
    if (
        kind == "dependency" and "\n" not in text and len(text.split()) <= _LONGEST_PLAIN_BUMP
    ):  # "Remove the rope module"
        found = _without(found, "removal", "deprecation")
    if kind == "fix" and text.lower().startswith("known issue"):  # under "Fixed", it is over
        found = _without(found, "known-issue")
    if kind == "known-issue":  # it describes a fault, not what was changed
        found = _without(found, "change")
    return {alert: f'says "{words}"' for alert, words in found.items()}


@lru_cache(maxsize=64)
def _lead_in_alerts(lead_in: str) -> dict[str, str]:
    found = alerting_words(lead_in, with_hints=False)
    return {alert: f'its list is introduced with "{words}"' for alert, words in found.items()}


def _topic_alerts(section: tuple[str, ...], topic: str) -> dict[str, str]:
    """A note's own heading can add an alert, but not cancel that of a section."""
    from_section = _section_alerts(section)
    if _MENDS_OR_ADDS.match(opening_of(topic)):
        return from_section
    return _section_alerts((*section, topic)) | from_section


@lru_cache(maxsize=4096)
def _section_alerts(section: tuple[str, ...]) -> dict[str, str]:
    found: dict[str, str] = {}
    if section and _DOCS_SECTION.fullmatch(plain_title(section[-1])):
        return found
    is_of_dependencies = False  # a module under "Dependencies", then "Removed", is nothing that users rely on
    for depth, title in enumerate(section):
        is_of_dependencies |= section_kind(title) == "dependency"
        for alert in _title_alerts(title, section[depth + 1 :]):
            if not is_of_dependencies or section_kind(title) == "breaking":
                found.setdefault(alert, f'under "{one_line(title, 60)}"')
    return found


def _title_alerts(title: str, inner_titles: tuple[str, ...]) -> list[str]:
    plain, kind = plain_title(title), section_kind(title)
    alerts = [_ALERT_OF_KIND[kind]] if kind in _ALERT_OF_KIND else []
    # An upgrade guide may also list what is new or deprecated, and those parts speak for themselves.
    is_guide = _GUIDE_SECTION.search(plain) and kind_of_sections(inner_titles) in (None, "change", "api")
    is_decorated = kind is not None and plain.startswith(("⚠", "🚨"))  # "⚠ Deprecations" says what it is
    if is_guide or _URGENT_SECTION.search(plain.lstrip("⚠🚨") if is_decorated else plain):
        alerts.append("action")
    if _CHANGED_BEHAVIOUR_SECTION.search(plain):
        alerts.append("change")
    return alerts


def _without(found: Mapping[str, str], *alerts: str) -> dict[str, str]:
    return {alert: reason for alert, reason in found.items() if alert not in alerts}
