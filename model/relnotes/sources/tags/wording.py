"""Turn the messages of tags and commits into Markdown notes, and tell notes from mere pointers to them."""

import re

from relnotes.sources.tags.history import Addition
from relnotes.text.cleaning import clean

_LONGEST_CHORE = 120
_LONGEST_POINTER = 1000

_VERSION = r"(?:[\w@/.-]{1,60}?[@/_-])?v?\d+(?:\.[\dx]+)+[\w.+-]*"  # 1.2.3, v1.2.3-rc.1, deck@1.2.3
_TYPE = r"(?:\[[\w -]{1,30}\] |(?:chore|build|ci|docs?|meta|release)(?:\([^)]{0,60}\))?: )"  # "chore(main): "
_PULL_OR_SKIP = r"(?: \(#\d+\)| \[(?:skip ci|ci skip)\]|[.!])*"
_RELEASING = r"(?:releas(?:e|ed|ing)|publish(?:ed)?|tag(?:ged|ging)?|version|cut|prep(?:are|aring)?(?: for)?)"
_NOTES_FILE = r"(?:change ?logs?|changes|history|news|release notes)(?:\.\w+)?"
_CHORES = (
    rf"(?:{_RELEASING}:? ){{0,3}}{_VERSION}(?: release)?",  # "v1.2.3", "Prepare release 1.2.3"
    rf"{_RELEASING}:? [\w@/.-]+ {_VERSION}",  # "Release ferry 1.2.3"
    r"release|publish|version packages|version bump|new release|prepare (?:for )?(?:the )?(?:next |a )?release",
    rf"(?:bump(?:ed)?|update|set|increment) (?:the )?version(?: number)?(?::? (?:to |for )?{_VERSION}.{{0,30}})?",
    rf"bump to {_VERSION}",
    rf"(?:update[ds]?|add|prepare) (?:the )?{_NOTES_FILE}(?: for (?:release |version )?{_VERSION})?",
    r"(?:back to|start (?:new|next)|prepare for next) development(?: cycle| iteration)?(?:: \S+)?|post-release.{0,20}",
)
_CHORE = re.compile(
    rf"{_TYPE}?(?:{'|'.join(_CHORES)}){_PULL_OR_SKIP}|\[maven-release-plugin\].*|chore\(release\): .*\d\.\d.*",
    re.IGNORECASE,
)

# A paragraph of a commit's body that starts like this is kept, with all that follows it.
_SHOUTED = r"BREAKING|ACTION REQUIRED|DEPRECATED:|SECURITY:"
_BREAKING_LABEL = r"[Bb]reaking[ -][Cc]hanges?:|\w+(?:\([^)\n]{0,60}\))?!: "  # "Breaking change:", "feat(deck)!: "
_WARNING = re.compile(rf"^(?:[*-] )?(?:{_SHOUTED}|{_BREAKING_LABEL})", re.MULTILINE)
_TRAILER = re.compile(r"(?:[\w-]{1,40}-by|Change-Id|Reviewed-on|PR-URL):|\(cherry picked from|-{3,}$", re.IGNORECASE)
_SIGNATURE = re.compile(r"^-----BEGIN [A-Z ]+-----$.*", re.MULTILINE | re.DOTALL)
_TITLE = re.compile(  # "Ferry 1.2.0", "Tagging the 1.2.0 release"
    rf"(?:[\w@/.:()-]+ ){{0,3}}{_VERSION}(?: (?:release[ds]?|final|\(?\d{{4}}-\d\d-\d\d\)?))?\.?", re.IGNORECASE
)
_CODE_OR_MARKUP = re.compile(r"(`[^`\n]*`|https?://\S+)|([\\*<`]|(?<![^\W_])_|_(?![^\W_])|(?<=\])\()")
_BLOCK_START = re.compile(r"^(\d*)((?<=\d)[.)](?= )|(?<!\d)(?:[-+>=~|]|#(?!\d)))")

_LINK = re.compile(r"\]\([^()\s]*\)|https?://\S+|<!--.*?-->", re.DOTALL)
_WORD = re.compile(r"[^\W\d_]+")
# A text of only these words, as in "Please see the changelog for details", tells nothing of the release.
_INVITING = "see refer read view visit check click look take find found please can be is are has have available listed"
_NOTES = "change changes changed changelog changelogs log logs release releases released note notes history news"
_ABOUT_NOTES = "detail details detailed info information summary announcement v version"
_PLACES = "blog post doc docs documentation file page link list compare diff github md rst txt here"
_SMALL = "a the this our all full complete more new latest about and at for in of on out to it you what s"
_POINTING_WORDS = frozenset(f"{_INVITING} {_NOTES} {_ABOUT_NOTES} {_PLACES} {_SMALL}".split())


def notes_of(addition: Addition) -> str:
    """The tag's message, then a bullet for each commit that is no release chore."""
    message = _tag_notes(addition.message)
    bullets = "\n".join(filter(None, map(_bullet, addition.commits)))
    # Under a heading of their own, the commits do not join the message's last section.
    return f"{message}\n\n# Commits\n\n{bullets}" if message and bullets else message or bullets


def says_something(body: str, names: str = "") -> bool:
    """False for "See CHANGELOG.md for details" or a lone compare link. `names` are the project's and the tag's."""
    if len(body) > _LONGEST_POINTER:
        return True
    words = set(_WORD.findall(_LINK.sub(" ", body).lower())).difference(_WORD.findall(names.lower()))
    return not words <= _POINTING_WORDS


def _tag_notes(message: str) -> str:
    title, _, rest = _SIGNATURE.sub("", clean(message)).strip().partition("\n")
    is_only_a_name = len(title) <= _LONGEST_CHORE and (_TITLE.fullmatch(title) or _CHORE.fullmatch(title))
    notes = rest.strip("\n") if is_only_a_name else f"{title}\n{rest}".strip()
    return notes if says_something(notes) else ""


def _bullet(message: str) -> str:
    first, _, body = clean(message).strip().partition("\n\n")
    warning = _WARNING.search(body)
    kept = [line for line in body[warning.start() :].split("\n") if not _TRAILER.match(line)] if warning else []
    subject = [line.strip() for line in first.split("\n") if not _TRAILER.match(line)]
    is_chore = len(first) <= _LONGEST_CHORE and _CHORE.fullmatch(first)
    if not any(subject) or (is_chore and not kept):
        return ""
    lines = [*map(_as_text, subject), "", *(_as_text(line.removeprefix("* ")) for line in kept)]
    return "- " + "\n  ".join(lines).rstrip()


def _as_text(line: str) -> str:
    """A commit's message is no Markdown: `Vec<T>` and `__init__` stay as written. Only code spans are kept."""
    escaped = _CODE_OR_MARKUP.sub(lambda found: found[1] or f"\\{found[2]}", line)
    return _BLOCK_START.sub(r"\1\\\2", escaped)
