"""The signs for marks and alerts, which the list, the detail and the help share."""

from typing import NamedTuple

STATUS_SIGNS = {"todo": "○", "done": "✓", "skip": "–"}
BOOKMARK_SIGN, ALERT_SIGN, MENTION_SIGN, COMMENT_SIGN = "★", "!", "◆", "¶"


class AlertLook(NamedTuple):
    sign: str
    style: str
    meaning: str


ALERT_LOOKS = {
    "action": AlertLook("!A", "error", "you must do something"),
    "security": AlertLook("!S", "error", "a vulnerability or its fix"),
    "removal": AlertLook("!R", "warning", "something is gone"),
    "deprecation": AlertLook("!D", "warning", "something will go"),
    "change": AlertLook("!C", "warning", "it behaves differently"),
    "known-issue": AlertLook("!K", "warning", "the release is faulty"),
}
GAP_SIGN = "▲"
