"""Text that only says where the notes are: a whole file (a stub), or what stands under one release."""

import re

from relnotes.text.patterns import regex
from relnotes.values import Note

_LONGEST_POINTER, _LONGEST_INDEX_LINE = 300, 100

_TARGET = r"[^\s<>()\[\]`\"']{1,300}"
_LINK = regex(
    rf"\]\(<?({_TARGET})"  # [text](target)
    rf"|^\[[^\]\n]{{1,100}}\]: *<?({_TARGET})"  # [label]: target
    rf"|<({_TARGET})>`"  # `text <target>`_
    rf"|:doc:`({_TARGET})`"
    rf"|(?:link|xref):({_TARGET})\["
    rf"|(https?://{_TARGET})",
    re.MULTILINE,
)
_NO_PAGE = regex(r"^#|^mailto:|/(?:pulls?|issues?|commit|compare|merge_requests|advisories)/")
_NAMES_A_FILE = regex(r"\w/\w|\.(?:md|rst|txt|html|adoc)\b|\b(?:NEWS|CHANGES|CHANGELOG|HISTORY)\b")
_PLACED = r"(?:is|are|kept|found|available|maintained|published|documented|now) (?:at|in|on|here)"  # "found here"
_POINTS = regex(rf"\b(?:see|moved|refer to|visit|located|now lives?|{_PLACED})\b", re.IGNORECASE)
ABOUT_NOTES = regex(r"notes|change|release|history|news", re.IGNORECASE)

_NAMES_THE_NOTES = regex(r"notes|change.?log|changes|announcement|blog|what.?.?s.?new|releases", re.IGNORECASE)
NAMES_A_GUIDE = regex(r"migrat|upgrad|guide|breaking|rewrit", re.IGNORECASE)
_MAJOR = regex(r"[1-9]\d{0,2}\.0(?:\.0)?|0\.\d+(?:\.0)?")
_SUBHEADING = regex(r"(?m)^#{1,6} .*")
_BULLET = regex(r"(?m)^ *[-*+] ")
_POINTER_WORDS = frozenset(
    re.findall(
        r"\w+",
        "a about all an and announcement are at available be blog branch can change changelog changes check complete "
        "detailed details diff docs documentation documented for found full github here in info information is its "
        "list log major md more moved new note notes now of official on our out page please post published read refer "
        "release released releases s see separate site the these this to version visit website what x "
        "breaking from guide guides how instructions learn migrate migrating migration rewrite rewritten steps upgrade "
        "upgrading v wiki with",
    )
)


def links_in(text: str) -> list[tuple[int, str]]:
    """Where each link is, and its target. Those to pull requests, commits and the like are left out."""
    links = ((match.start(), match[match.lastindex or 0].rstrip(".,;:")) for match in _LINK.finditer(text))
    return [(start, target) for start, target in links if not _NO_PAGE.search(target)]


def has_notes(text: str, path: str) -> bool:
    """Whether a short file says more than where to look."""
    from relnotes.reading.changelog import read_changelog  # a cached start needs no reader

    return any(_is_a_note(note, bool(run.release)) for run in read_changelog(text, path).runs for note in run.notes)


def has_text(text: str, path: str) -> bool:
    """Whether a file holds any note, or any prose."""
    from relnotes.reading.changelog import read_changelog

    return any(run.notes for run in read_changelog(text, path).runs)


def pointed_to(body: str) -> str | None:
    """The target of a release's text like "See the [release notes](target)". One word of its own makes it a note."""
    if len(body) > 2 * _LONGEST_POINTER or not (_NAMES_THE_NOTES.search(body) or NAMES_A_GUIDE.search(body)):
        return None
    links = links_in(body)
    words = set(re.findall(r"(?<![a-z])(?!v\d)[a-z]+", _LINK.sub(" ", body).lower()))
    return links[0][1] if links and words <= _POINTER_WORDS else None


def guide_of_major(release: str, body: str) -> str | None:
    """The guide that a major release links to, if all its text is one short paragraph, however that is worded."""
    if len(body) > 2 * _LONGEST_POINTER or not _MAJOR.fullmatch(release):
        return None
    passage = _SUBHEADING.sub("", body).strip()
    if "\n\n" in passage or _BULLET.search(passage) or not NAMES_A_GUIDE.search(body):
        return None
    targets = [target for _, target in links_in(passage)]
    return next(filter(NAMES_A_GUIDE.search, targets), targets[0] if targets else None)


def _is_a_note(note: Note, has_release: bool) -> bool:
    """A bullet under a release is one, and prose outside any is not. The rest is one unless it points elsewhere."""
    is_bullet = note.markup.lstrip()[:2] in ("- ", "* ", "+ ")
    if is_bullet == has_release:
        return is_bullet
    if not (links_in(note.markup) or _NAMES_A_FILE.search(note.text)):
        return True
    is_an_index_line = is_bullet and len(note.text) <= _LONGEST_INDEX_LINE  # "- [1.2](notes/1.2.md)"
    points = len(note.text) <= _LONGEST_POINTER and _POINTS.search(note.text) and ABOUT_NOTES.search(note.text)
    return not (is_an_index_line or points)
