"""Chores: notes on releasing, CI, the build, tests, documentation and plain dependency updates."""

from functools import lru_cache

from relnotes.facts.section_names import plain_title
from relnotes.facts.words import without_labels
from relnotes.text.patterns import regex
from relnotes.values import Note

_TOPIC = r"(?:chores?|ci|e2e|tests?|testing|internals?|refactor(?:ing|s)?|housekeeping|automation|meta|tooling|infra)"
_UPKEEP_SECTION = regex(
    rf"\W*(?:(?:code |miscellaneous |build and |testing and )?{_TOPIC}(?: changes| improvements)?"
    r"|miscellaneous tasks)\W*"  # git-cliff's title for chores
)
_TOOLING_SECTION = regex(r"\W*(?:ci(?:/cd)?|continuous integration|(?:unit |e2e )?tests)\W*")
_UPKEEP_LABEL = regex(rf"\W{{0,3}}(?:(?:{_TOPIC}|build|release)(?:\([^()]*\))?[\]):]|\w+\(release\):|refactor)")
_TOOLING_LABEL = regex(r"\W{0,3}(?:(?:ci|e2e|tests?|examples?|\.github)(?:/\w+|\([^()]*\))?[\]):]|\w+\(ci\):)")

_VERSION = r"v?\d+\.\d[\w.+-]*"
_RELEASING = (
    r"(?:(?:prep(?:are|aring)?|cut|tag|publish|release|version|start|post|for|the|next) )*"
    rf"(?:{_VERSION}|release|development)(?: release)?\.?$"  # Prepare for the 1.2.0 release
    r"|(?:bump|set|update)\w* (?:the |release |dev )*version(?: (?:number|to|for)\b|\.?$)"
    r"|merge (?:pull request|branch|remote|tag)\b|@\S+(?: made their first contribution.*)?$"
)
_TESTS = r"tests?(?: cases?| suite| coverage)?"
_SERVICES = r"ci|travis|appveyor|circleci|github (?:actions|workflows?)|dependabot|codecov"
_PAPERS = r"change ?log|release notes|readme(?:\.\w+)?|contributing\.md|\.gitignore|badges?|copyright year"
_OWN_FILES = (
    r"(?:history|changes|change ?log|news|readme|contributing|authors)\.(?:md|rst|txt)"
    r"|(?:bower|component)\.json|setup\.(?:cfg|py)|tox\.ini|manifest\.in|\.(?:travis\.yml|editorconfig|npmignore)"
)
_LINTS = r"(?:clippy|lint(?:er)?|flake8) (?:warnings?|lints?|errors?)|typos?(?=\W*$)"
_EDIT = r"(?:add|fix|updat|improv|remov|drop|mov|run|us|enabl|switch|migrat|bump|upgrad|clean|tidy)\w*"
_END_OF_NOUN = r"(?=\W*$|[,:] | \(| (?:for|of|on|to|in|with|against|that|jobs?|matrix|workflows?)\b)"
_TOOLING = regex(
    rf"{_RELEASING}"
    r"|(?:the |our )?(?:tests|test suite|ci(?: jobs?| builds?)?) (?:(?:now|is|are|also|no longer) )+"
    r"(?:run|running|runs|pass|passes|tests?|builds?) (?:on|with|against|under|in ci)\b"
    r"|test(?:ed|ing)? (?:on|with|against|under)\b"
    rf"|{_EDIT} (?:(?!support|option|flag|for |to )\w+ ){{0,2}}"
    rf"(?:{_TESTS}|{_SERVICES}|{_PAPERS}|{_LINTS}){_END_OF_NOUN}"
    rf"|(?:{_EDIT}|renam\w+) (?:the )?(?:(?:{_OWN_FILES})(?: file)?(?:\.?$| to )|(?:{_SERVICES})(?:/\w+)? config)"
    rf"|mov\w+ .{{0,60}} to (?:{_OWN_FILES})\.?$"
    r"|.{0,100} (?:in|on|to|from) (?:the |our )?(?:ci|test (?:suite|matrix)|ci matrix)\.?$"
)
_SECOND_STATEMENT = regex(r"[.;] +\w|\n| (?:and|but) (?:also )?(?:remov|drop|renam|chang|deprecat|requir)")
_OPENING = 200


def is_chore(note: Note) -> bool:
    """Whether users can pass the note by. A note with an alert, or a finding, is never a chore."""
    if note.alerts or note.origin != "note":
        return False
    text, section = note.text, note.section
    return note.kind in ("docs", "dependency") or is_upkeep(text, section) or is_about_tooling(text, section)


def is_upkeep(text: str, section: tuple[str, ...]) -> bool:
    """Whether its authors filed the note as a chore or a refactoring. Such a note may still change the product."""
    return _is_upkeep_section(section) or bool(_UPKEEP_LABEL.match(text[:_OPENING].lower()))


def is_about_tooling(text: str, section: tuple[str, ...] = ()) -> bool:
    """Whether the note is only about the project's own tests, CI or releasing."""
    if section and _TOOLING_SECTION.fullmatch(plain_title(section[-1])):
        return True
    start = text[:_OPENING].lower()
    return bool(
        _TOOLING_LABEL.match(start) or (_TOOLING.match(without_labels(start)) and not _SECOND_STATEMENT.search(text))
    )


@lru_cache(maxsize=4096)
def _is_upkeep_section(section: tuple[str, ...]) -> bool:
    return any(_UPKEEP_SECTION.fullmatch(plain_title(title)) for title in section)
