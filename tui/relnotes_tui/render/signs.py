"""The signs for marks and the words for alerts, which the list, the detail and the help share."""

from typing import NamedTuple

STATUS_SIGNS = {"todo": "○", "done": "✓", "skip": "✗"}
BOOKMARK_SIGN, COMMENT_SIGN, GAP_SIGN = "★", "¶", "▲"


class AlertLook(NamedTuple):
    label: str
    style: str
    meaning: str


ALERT_LOOKS = {
    "action": AlertLook("breaking", "error", "It breaks, or you must act"),
    "security": AlertLook("security", "error", "A vulnerability or its fix"),
    "removal": AlertLook("removed", "warning", "Something is gone"),
    "deprecation": AlertLook("deprecated", "warning", "Something will go"),
    "change": AlertLook("behaviour", "warning", "Something behaves differently"),
    "known-issue": AlertLook("known bug", "warning", "The release is faulty"),
}
_KIND_LABELS = {
    "performance": "speed",
    **{kind: ALERT_LOOKS[kind].label for kind in ("removal", "deprecation", "known-issue")},
}
CONCERN_TITLES = {"used": "Touches your files", "possible": "May reach you", None: "The rest"}
CONCERN_STYLES = {"used": "error", "possible": "warning", None: "muted"}


def kind_label(kind: str) -> str:
    return _KIND_LABELS.get(kind, kind)
