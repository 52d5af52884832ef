"""Sphinx roles as Markdown, for reStructuredText and MyST alike."""

import re
from collections.abc import Mapping

_LABELLED = re.compile(r"(.*?)\s*<([^<>]*)>$", re.DOTALL)
# What Sphinx projects commonly make of a role. The link tells an issue from a pull request.
_ROLES = {
    **dict.fromkeys(("pr", "pull", "ghpull"), "#{}"),
    **dict.fromkeys(("issue", "gh", "ghissue", "ticket", "bug", "bpo"), "[#{0}](/issues/{0})"),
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
    labelled = _LABELLED.match(text)
    label, target = (labelled[1] or labelled[2], labelled[2]) if labelled else (text, text)
    if is_link:
        url = target if "://" in target else definitions.get(target.lower().removesuffix("_"))
        return f"[{label}]({url.replace(' ', '')})" if url else label
    if role in _KIND_ROLES and opens_note:
        number = text.split()[0] if text else ""
        return f"[#{number}](/issues/{number}): " * (number.isdigit() and number != "0") + f"[{role.capitalize()}]"
    if template := _ROLES.get(role or ""):
        if labelled and role not in ("user", "ghuser"):
            return label
        return ", ".join(template.format(one.lstrip("#@").removeprefix("CVE-")) for one in target.split(", "))
    if not role:
        return f"`{text}`"
    return f"`{label.rpartition('.')[2].lstrip('~') if label.startswith('~') else label.lstrip('!.')}`"
