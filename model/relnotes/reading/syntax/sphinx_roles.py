"""Sphinx roles as Markdown, for reStructuredText and MyST alike."""

import re
from collections.abc import Mapping

from relnotes.text.patterns import regex

_LABELLED = regex(r"(.*?)\s*<([^<>]*)>$", re.DOTALL)
_SHORTENED_NAME = regex(r"[~!][A-Za-z_][\w.]*(?:\(\))?")  # ~ferry.Deck.load, under a default role
# What Sphinx projects commonly make of a role. The link tells an issue from a pull request.
_ROLES = {
    **dict.fromkeys(("pr", "prs", "pull", "ghpull"), "#{}"),
    **dict.fromkeys(("issue", "issues", "gh", "ghissue", "ticket", "tickets", "bug", "bpo"), "[#{0}](/issues/{0})"),
    **dict.fromkeys(("user", "ghuser"), "@{}"),
    **dict.fromkeys(("ref", "doc", "term", "abbr", "guilabel"), "{}"),
    "pep": "PEP {}",
    "rfc": "RFC {}",
    "cve": "CVE-{}",
    "ghsa": "GHSA-{}",
}
# A note's kind and its issue in one: :feature:`12`, :bug:`12 major`, or :support:`-` without an issue.
_KIND_ROLES = ("feature", "bug", "support")


def interpreted(
    role: str | None, text: str, definitions: Mapping[str, str], is_link: bool = False, opens_note: bool = False
) -> str:
    """The Markdown for "`text`" with a role before it, or with the underscore of a link after it."""
    labelled = _LABELLED.match(text)
    label, target = (labelled[1] or labelled[2], labelled[2]) if labelled else (text, text)
    if is_link:
        return _link(label, target, definitions)
    if not role:
        return _object_name(text) if _SHORTENED_NAME.fullmatch(text) else f"`{text}`"
    if role in _KIND_ROLES and opens_note:
        return _kind_and_issue(role, text)
    if role not in _ROLES:
        return _object_name(label)
    if labelled and role not in ("user", "ghuser"):
        return label
    return ", ".join(_ROLES[role].format(one.lstrip("#@").removeprefix("CVE-")) for one in target.split(", "))


def _link(label: str, target: str, definitions: Mapping[str, str]) -> str:
    url = target if "://" in target else definitions.get(target.lower().removesuffix("_"))
    return f"[{label}]({url.replace(' ', '')})" if url else label


def _kind_and_issue(role: str, text: str) -> str:
    number = text.split()[0] if text else ""
    issue = f"[#{number}](/issues/{number}): " if number.isdigit() and number != "0" else ""
    return f"{issue}[{role.capitalize()}]"


def _object_name(name: str) -> str:
    """Sphinx shows `~ferry.Deck.load` as `load`, and hides a leading `!` or dot."""
    return f"`{name.rpartition('.')[2].lstrip('~') if name.startswith('~') else name.lstrip('!.')}`"
