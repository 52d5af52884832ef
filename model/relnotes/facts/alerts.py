"""What in a note needs a look before an upgrade, and why."""

import re
from functools import lru_cache

from relnotes.facts.alert_rules import alerting_words
from relnotes.facts.kinds import Label, section_kind
from relnotes.text.cleaning import one_line
from relnotes.values import ALERTS

_ALERT_OF_KIND = {"breaking": "action", "security": "security", "deprecation": "deprecation", "removal": "removal"}
_URGENT_SECTION = re.compile(
    r"urgent|actions? (?:required|needed)|required actions?|before (?:you )?upgrad|upgrad(?:e|ing) (?:notes|notices?)|"
    r"must read|^warning\b|^upgrading$|migration (?:notes|guide|required)",
    re.IGNORECASE,
)


def find_alerts(
    text: str, section: tuple[str, ...], kind: str, label: Label, lead_in: str
) -> tuple[tuple[str, str], ...]:
    """Each alert with its reason, the most pressing first."""
    found = dict(_section_alerts(section))
    if label.kind in _ALERT_OF_KIND:
        found.setdefault(_ALERT_OF_KIND[label.kind], f"labelled {label.kind}")
    for alert, words in alerting_words(text):
        if kind != "dependency" or alert in ("action", "security") or len(text.split()) > 8:
            found.setdefault(alert, f'says "{words}"')
    for alert, words in alerting_words(lead_in) if lead_in else ():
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
