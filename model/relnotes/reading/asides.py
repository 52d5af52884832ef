"""What stands among a release's notes and is no change: credits, downloads, captions and the debris of a web page.

Such text is left out if that is certain, and otherwise goes last in its release. A note with an alert stays in place,
unless it is code from a page or a caption without content.
"""

import re
from collections.abc import Callable
from enum import Enum
from functools import lru_cache

from relnotes.reading import boilerplate, phrasing
from relnotes.reading.blocks import BULLET, Shape
from relnotes.reading.passages import Aside, Passage
from relnotes.text.patterns import regex
from relnotes.values import Note


class AsidePlace(Enum):
    IN_ORDER = "in order"
    LAST = "last"
    NOWHERE = "nowhere"


_PEOPLE = r"(?:(?:our|the|all|new|first[- ]time|code|external|community|list of) )*(?:contributors|committers|authors)"
_THANKS = r"(?:(?:special|many|big) )?thank(?:s| you)(?: to\b.*)?|credits|acknowledge?ments?|(?:new )?sponsors?"
_HELPERS = r"(?:people|those) who (?:helped|contributed)|contributions? (?:by|from)"
_TRANSLATED_CREDITS = (
    r"contributeurs|remerciements|mitwirkende|danksagung(?:en)?|colaboradores|contribuidores|agradecim\w+",
    r"ringraziamenti|участники|благодарности|贡献者|致谢|貢献者|謝辞|기여자",
)
_TRANSLATED_LINKS = r"téléchargements?|sommes de contrôle|prüfsummen|descargas|下载|ダウンロード"
_FILES = (
    r"downloads?(?: for .*| links)?|(?:\w+ )?(?:binaries|checksums?|hashes)|sha-?\d+(?: ?sums?)?|(?:release )?assets"
)
_PACKAGES = r"(?:container|docker) images|source code(?: archives?)?|(?:release )?artifacts"
_OTHER_PAGES = r"(?:previous|older|earlier|past|other) (?:releases|versions|change ?logs)"
_ASIDE_TITLES = (
    (Aside.CREDITS, rf"{_PEOPLE}(?: (?:to|in|for) .*)?|{_THANKS}|{_HELPERS}|{'|'.join(_TRANSLATED_CREDITS)}"),
    (Aside.LINKS, rf"{_FILES}|{_PACKAGES}|{_OTHER_PAGES}|{_TRANSLATED_LINKS}"),
)

_FIRST_CONTRIBUTION = r"\S+(?: \S+)? made (?:their|his|her) first contribution\b"
_THANKING = r"(?i)\b(?:thank(?:s| you)|grateful|kudos)\b"
_CONTRIBUTING = r"(?i)\b(?:contribut(?:ors?|ions?|ed)|committers|people|everyone|all who)\b"
_OPENS_WITH_THANKS = regex(r"\W*(?:[\w,]+ ){0,5}?(?:thanks|thank you)\b[^.!]{0,60}?\b(?:contributors|everyone)", re.I)
_SIGNATURE = regex(r"(?:--|—) ?(?:[A-Z][\w.]* ?){1,4}")  # -- Ada Moor

_HASH = r"\b(?:[0-9a-f]{128}|[0-9a-f]{64})\b"
_HASH_AND_FILE = r"\b[0-9a-f]{32,40} +\*?\S+\.\w+$|^\W*(?:sha|md)-?\d+\b.*\b[0-9a-f]{32}"
_CHECKSUM = regex(f"{_HASH}|{_HASH_AND_FILE}", re.IGNORECASE)
_SCRIPT = r"function ?\w*\(|=>|\b(?:var|window|document)[ .]|[\w-]:[^;{} ]{1,40};"

_SEE = r"(?:(?:please|also) )?(?:see|read|refer to|check out)\b|for (?:more|full|further|details|information)\b"
_POINTERS = (
    rf"\W*(?:{_SEE}|more (?:information|details)\b)",  # "See the wiki."
    r".*\b(?:can be found (?:in|at|on|here)|please refer to)\b",
    r"(?:the following sections|the (?:log|list) below|this change ?log|this is a document) \w",  # about the page
    r"(?:\w+ ){0,3}(?:highlights|notes|post|announcement): https?://\S+$",
)
_POINTER = regex("|".join(_POINTERS), re.IGNORECASE)
_RELEASE_KIND = r"(?:new |small )?(?:major|minor|patch|maintenance|bug[ -]?fix|beta|feature) (?:version )?release"
_ANNOUNCEMENTS = (
    rf"(?:\S+ ){{1,3}}is a {_RELEASE_KIND}(?: (?:of|in) [^,]{{1,40}})?",  # "Ferry 2.0 is a new major release."
    r"\S+ v?\d\S* (?:\w+ ){0,3}is now available(?: for testing\..*)?",
    r"we(?: are|.re) \w+ to announce (?:the release of )?\S+ v?\d\S*",
)
_ANNOUNCEMENT = regex(rf"(?:{'|'.join(_ANNOUNCEMENTS)})\W*", re.IGNORECASE)
# Few paragraphs need these, so they are compiled on use.
_CREDIT_LINE = rf"(?i)(?:{_PEOPLE}|thanks to)(?: (?:to|in|for) this (?:release|version))?:(.*)"
_PAGE_FEEDBACK = r"was this (?:page )?helpful\?|edit (?:this page|on \w+)|on this page|skip to (?:main )?content"
_PAGE_FOOTER = r"(?:copyright )?(?:©|\(c\)) ?(?:copyright )?\d{4}\b.*"
_PAGE_FURNITURE = rf"(?i){_PAGE_FEEDBACK}|{_PAGE_FOOTER}"


@lru_cache(maxsize=1024)
def aside_of(title: str) -> Aside | None:
    """What a heading such as "New contributors" or "Checksums" sets apart."""
    matches = (aside for aside, names in _ASIDE_TITLES if re.fullmatch(rf"[\W\d]*(?:{names})[\W\d]*", title, re.I))
    return next(matches, None)


def place_of(note: Note, passage: Passage) -> AsidePlace:
    """Where the note goes in its release."""
    if passage.headings:
        return AsidePlace.IN_ORDER
    rules = _ITEM_RULES if passage.shape is Shape.ITEM else _PROSE_RULES
    for applies, place in (*rules, *_ASIDE_RULES[passage.aside]) if passage.aside else rules:
        if applies(note):
            return AsidePlace.IN_ORDER if note.alerts and applies not in (_is_script, _is_empty_caption) else place
    return AsidePlace.IN_ORDER


def introduces_credits(text: str) -> bool:
    """As "Thanks to these contributors:" does."""
    return bool(_OPENS_WITH_THANKS.match(text[:200]))


def _is_first_contribution(note: Note) -> bool:
    return " first contribution" in note.text and bool(re.match(_FIRST_CONTRIBUTION, note.text))


def _is_comparison_link(note: Note) -> bool:
    return len(note.text) < 200 and "ull " in note.text and boilerplate.is_comparison_link(note.body)


def _is_checksums(note: Note) -> bool:
    lines = note.text.split("\n")
    return 2 * sum(len(line.split()) <= 4 and bool(_CHECKSUM.search(line[:400])) for line in lines) >= len(lines)


def _is_script(note: Note) -> bool:
    """Minified JavaScript or CSS outside a code block, as copying a web page leaves it."""
    text = note.text
    signs = text.count("{") + text.count("}") + text.count(";")
    is_dense = signs >= 6 and signs > text.count(" ") and "`" not in note.body
    return is_dense and bool(re.search(_SCRIPT, text))


def _is_stray_trailer(note: Note) -> bool:
    """References in brackets, whose note is not there."""
    return note.text.startswith("(#") and bool(re.fullmatch(r"\((?:[#@][\w-]+[, ]*)+\)\.?", note.text[:300]))


def _is_signature(note: Note) -> bool:
    return len(note.text) < 40 and bool(_SIGNATURE.fullmatch(note.text))


def _is_empty_caption(note: Note) -> bool:
    text = note.text
    points_ahead = text.endswith(":") or "below" in text or " total " in text
    return points_ahead and len(text) <= 100 and not note.refs and phrasing.is_caption(text)


def _is_credit_line(note: Note) -> bool:
    """As "Contributors: Ada Moor, @bo"."""
    caption, colon, _ = note.text[:60].lower().partition(":")
    may_be = colon and ("contributors" in caption or caption == "thanks to")
    line = re.fullmatch(_CREDIT_LINE, note.text) if may_be else None
    return bool(line and not note.refs and _are_names(line[1]))


def _is_page_furniture(note: Note) -> bool:
    """What a site prints on every page: "Edit this page", or its copyright."""
    may_be = note.text.startswith(("Was this", "Edit ", "On this", "Skip to", "Copyright", "©"))
    return may_be and len(note.text) < 100 and bool(re.fullmatch(_PAGE_FURNITURE, note.text))


def _is_listed_file(note: Note) -> bool:
    """A link to a download, or a file's checksum, under any heading."""
    text = note.text
    if note.refs or text.count(" ") > 3 or "\n" in text:
        return False
    is_file = (len(text) > 32 and _is_checksums(note)) or (note.links and boilerplate.is_download_link(note.body))
    return bool(is_file) and not phrasing.has_verb(text)


def _is_only_thanks(note: Note) -> bool:
    """Thanks to the contributors, perhaps with their names, but with no news."""
    if not introduces_credits(note.text):
        return False
    rest = re.split(r"[:.!]", note.text, maxsplit=1)
    return not phrasing.has_verb(rest[0]) and (len(rest) == 1 or _are_names(rest[1]))


def _opens_with_thanks(note: Note) -> bool:
    return introduces_credits(note.text) and not phrasing.has_verb(note.text)


def _is_pointer(note: Note) -> bool:
    return len(note.text) < 200 and "\n" not in note.text and not note.refs and bool(_POINTER.match(note.text))


def _is_announcement(note: Note) -> bool:
    return len(note.text) < 200 and bool(_ANNOUNCEMENT.fullmatch(note.text))


def _is_lone_title(note: Note) -> bool:
    """A line such as "Compatibility Notes" that heads nothing."""
    text = note.text
    if len(text) > 50 or note.refs or not text[-1].isalpha():
        return False
    return phrasing.is_title_case(text) and phrasing.ends_in_stock_name(text) and not phrasing.has_verb(text)


def _are_names(text: str) -> bool:
    """People's names or handles. Among many, a few may be written in lower case."""
    names = [name.split() for name in re.split(r"[,;\n]| and ", re.sub(r"\([^()\s]*\)", "", text))]
    phrases = sum(len(name) > 1 and any(word.islower() and len(word) > 3 for word in name) for name in names)
    return 5 * phrases < len(names) and not phrasing.opens_with_verb(text)


def _is_credit(note: Note) -> bool:
    """Names, or a paragraph about the people who helped. A name with what that person changed is kept."""
    if _are_names(note.text) or (note.body.startswith("![") and len(note.text.split()) <= 5):  # a portrait and a name
        return True
    is_paragraph = "\n" not in note.text and not note.refs and not BULLET.match(note.markup)
    is_about_people = re.search(_THANKING, note.text) or re.search(_CONTRIBUTING, note.text)
    return is_paragraph and bool(is_about_people) and not phrasing.opens_with_verb(note.text)


def _is_bare_link(note: Note) -> bool:
    """A link or a file's name with hardly a word beside it."""
    if note.refs or phrasing.has_verb(note.text):
        return False
    return boilerplate.is_only_links(note.body) or (len(note.text.split()) <= 4 and boilerplate.names_file(note.body))


def _is_about_downloads(note: Note) -> bool:
    return not note.refs and not phrasing.opens_with_verb(note.text) and boilerplate.introduces_downloads(note.text)


_Rules = tuple[tuple[Callable[[Note], bool], AsidePlace], ...]  # the first that applies decides
_ITEM_RULES: _Rules = (
    (_is_first_contribution, AsidePlace.NOWHERE),
    (_is_comparison_link, AsidePlace.NOWHERE),
    (_is_listed_file, AsidePlace.NOWHERE),
)
_PROSE_RULES: _Rules = (
    *_ITEM_RULES,
    (_is_script, AsidePlace.NOWHERE),
    (_is_checksums, AsidePlace.NOWHERE),
    (_is_stray_trailer, AsidePlace.NOWHERE),
    (_is_signature, AsidePlace.NOWHERE),
    (_is_empty_caption, AsidePlace.NOWHERE),
    (_is_credit_line, AsidePlace.NOWHERE),
    (_is_page_furniture, AsidePlace.NOWHERE),
    (_is_only_thanks, AsidePlace.NOWHERE),
    (_opens_with_thanks, AsidePlace.LAST),
    (_is_pointer, AsidePlace.LAST),
    (_is_announcement, AsidePlace.LAST),
    (_is_lone_title, AsidePlace.LAST),
)
_ASIDE_RULES: dict[Aside, _Rules] = {
    Aside.CREDITS: ((_is_credit, AsidePlace.NOWHERE), (lambda note: True, AsidePlace.LAST)),
    Aside.LINKS: (
        (_is_checksums, AsidePlace.NOWHERE),
        (_is_bare_link, AsidePlace.NOWHERE),
        (_is_about_downloads, AsidePlace.LAST),
    ),
}
