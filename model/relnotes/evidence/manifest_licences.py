"""Tell a new licence from a new spelling of the old one."""

import re

LICENCE_FILE = re.compile(r"(?:licen[sc]e|copying)(?:\.(?:md|txt|rst))?", re.IGNORECASE)

# Each family of licences: the words that name it, and those of its text. The earliest match counts.
_FAMILIES = {
    "BUSL": (r"busl|business source", "business source license"),
    "SSPL": (r"sspl|server side public", "server side public license"),
    "Elastic": (r"elastic|elv2", "elastic license"),
    "FSL": (r"fsl|functional source", "functional source license"),
    "AGPL": (r"agpl|affero", "gnu affero general public license"),
    "LGPL": (r"lgpl|lesser|library general", "gnu (?:lesser|library) general public license"),
    "GPL": (r"gpl|general public", "gnu general public license"),
    "MPL": (r"mpl|mozilla", "mozilla public license"),
    "EPL": (r"epl|eclipse", "eclipse public license"),
    "Apache": (r"apache|asl", "apache license"),
    "MIT": (r"mit|expat", "permission is hereby granted, free of charge"),
    "BSD": (r"bsd|freebsd", "redistribution and use in source and binary forms"),
    "ISC": (r"iscl?", "permission to use, copy, modify, and(?:/or)? distribute"),
    "PSF": (r"psfl?|python", "python software foundation license"),
    "Unlicense": (r"unlicense|public domain", "free and unencumbered software"),
    "proprietary": (r"proprietary|commercial|unlicensed", "(?!)"),
}
_NAMES = re.compile("|".join(rf"(?P<{key}>\b(?:{name})(?:\b|v?\d))" for key, (name, _) in _FAMILIES.items()), re.I)
_TEXTS = re.compile("|".join(f"(?P<{key}>{text})" for key, (_, text) in _FAMILIES.items()), re.IGNORECASE)
_JOINERS = re.compile(r"\s+(?:or(?! later)|and)\s+|\s*[/|+]\s*(?=[a-z])", re.IGNORECASE)
_SPDX_ID = re.compile(r"[A-Za-z0-9]+(?:[-.][A-Za-z0-9]+)*")
_LONGEST_NAME = 120
_HEAD_OF_A_TEXT = 3000


def named_families(expression: str) -> frozenset[str]:
    """The families in a manifest's licence field. Empty unless all of it is understood."""
    families = set()
    for name in _JOINERS.split(re.sub("[()]", " ", expression).strip()) if len(expression) <= _LONGEST_NAME else ():
        if known := _NAMES.search(name):
            families.add(known.lastgroup or "")
        elif _SPDX_ID.fullmatch(name.strip()) and re.search(r"-\d", name):
            families.add(name.strip().partition("-")[0].lower())
        else:
            return frozenset()
    return frozenset(families)


def family_of_text(text: str) -> str:
    """The family of a licence file; empty if it is not known."""
    found = _TEXTS.search(" ".join(text[:_HEAD_OF_A_TEXT].split()))
    return (found and found.lastgroup) or ""


def is_another(old: str, new: str) -> bool:
    """Whether the terms have changed. One more licence to choose from changes nothing for the user."""
    before, after = named_families(old), named_families(new)
    is_choice = not re.search(r"\band\b", new, re.IGNORECASE)
    return bool(before and after) and not (before <= after if is_choice else after <= before)
