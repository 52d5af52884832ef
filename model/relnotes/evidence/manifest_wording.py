"""Put a package's name and other foreign text into a finding, whose text is Markdown."""

import re

from relnotes.evidence.review import Case
from relnotes.sources.spelling import package_of
from relnotes.text.cleaning import one_line

_LONGEST_TEXT = 200


def package_name(case: Case) -> str:
    """The name in its registry. The project's own may be an alias, or carry a version."""
    identity = case.project.identity
    return next((package[1] for package in map(package_of, identity.sources) if package), identity.name)


def as_code(text: str) -> str:
    return f"`{one_line(text, _LONGEST_TEXT).replace('`', '')}`"


def as_words(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&~|]", r"\\\g<0>", one_line(text, _LONGEST_TEXT))
