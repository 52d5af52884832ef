"""Text that is no note: contents, download tables, stock introductions, navigation and placeholders."""

import re

from relnotes.text.patterns import regex

_NOTHING = r"none|nothing|n/?a|tb[ad]|todo"
_QUALIFIER = r"significant|notable|known|breaking|new|other|major|user[- ]facing|required"
_NO_CHANGES = rf"no (?:(?:{_QUALIFIER}) )*(?:changes?|issues|actions?|deprecations|features)"  # "No known issues"
_FILLER = r"has|have|changed|yet|known|so far|here|at|this|time|in|for|release|version|to report|currently|stay tuned"
_NOTHING_TO_SAY = rf"(?:there (?:are|is|were) )?(?:{_NOTHING}|{_NO_CHANGES})(?: (?:{_FILLER}))*"  # "None so far"
_VERSION_BUMP = r"(?:note )?version (?:bump|update) only(?: for package .*)?"
_PLACEHOLDER = regex(rf"(?:{_NOTHING_TO_SAY})?|{_VERSION_BUMP}|release notes")

_LINK = regex(r"!?\[(?P<label>(?:[^\[\]]|\[[^\[\]]*\])*)\]\((?P<target>[^()]*)\)(?:\([^()]*\))?|https?://\S+")
_ABOUT_HISTORY = r"full|complete|changelog|change|log|changes|diff|commits|compare|git|github|release|tag|head|all|list"
_ABOUT_PAGES = r"documentation|docs|examples|source|code|rust|back|to|top|read|more|details|see|of|and|view|on|with"
_VERSION_OR_HASH = r"v?\d\S*|[0-9a-f]{7,40}"
_NAVIGATION = regex(rf"(?:{_ABOUT_HISTORY}|{_ABOUT_PAGES}|{_VERSION_OR_HASH})*")
_FULL_CHANGELOG = regex(r"\b(?:full|complete) (?:change ?log|diff|list of changes)", re.IGNORECASE)
_LINK_TO_HEADING = r"\[.*\]\((?:#|[\w./-]+\.md\b)[^ ]*\)|<a href=\"#[^<>]*>[^<>]*</a>"  # [Downloads](#downloads)
_SERIES_NAME = r"`?v?\d[\w.-]{0,20}`?(?: +[A-Za-z]+){0,2} *[-:] +(?=\[v?\d)"  # "1.2.x releases - ", before its links
_CONTENTS_LINE = regex(rf" *(?:[-*+]|\d+\.) +(?:{_SERIES_NAME})?(?:{_LINK_TO_HEADING}) *$| *$")

_CONVENTIONS = r"keep ?a ?changelog|semantic ?versioning|semver|calendar versioning|conventional ?commits"
_ABOUT_THE_FILE = r"notable changes|this (?:file|document|page|change ?log)\b|change ?logs? (?:can|is|are|for)\b"
_ABOUT_ITS_MAKING = r"translated version|-\*- \w+ -\*-|do not edit|automatically generated"
_CAPTION = (
    r"^\W*(?:tags|legend):\n|list of changes|high-level summary|^.{0,40}(?:changes|changelog|history|news)\b.{0,30}$"
)
_STOCK_INTRODUCTION = regex(f"{_CONVENTIONS}|{_ABOUT_THE_FILE}|{_ABOUT_ITS_MAKING}|{_CAPTION}", re.IGNORECASE)
_FILE_AS_SUBJECT = regex(
    r"\W*(?:\w+: )?(?:[\w-]+ ){0,4}(?:change ?logs?(?: files?)?|release notes|(?P<vague>logs?|files?|pages?|notes))"
    r" (?:is|are|was|were|has|have|will)\b",
    re.IGNORECASE,
)
_NOTES_ADDRESS = regex(r"change|release|history|news", re.IGNORECASE)

_POLICY = regex(r"(?:semantic )?versioning(?: scheme)?|(?:deprecation|versioning|release) policy", re.IGNORECASE)

_DOWNLOAD_COLUMN = regex(r"\b(?:sha-?\d*|md5|checksum|hash|architectures|download|filename)\b", re.IGNORECASE)
_ARCHIVE = regex(r"\.(?:tar\.\w+|tgz|zip|deb|rpm|dmg|exe|msi|whl)\b")
_IMAGE = regex(r"(?<![\w./-])[\w-]+(?:\.[\w-]+)+/[\w./-]+[:@](?:v?\d|latest|sha256)")  # images.example/ferry:v1.2
_ABOUT_DOWNLOADS = regex(
    r"\b(?:downloads?|binaries|container images|source code|checksums?|artifacts|assets)\b", re.IGNORECASE
)
_WHOLE_FILE = r"(?:table of )?contents|(?:the )?change ?log|release (?:notes|history)|history|news"
_ALL_CHANGES = r"changes by kind|what.s changed"
_FILES = r"downloads?(?: for .*)?|\w+ binaries|container images"
_WRAPPER = regex(f"{_WHOLE_FILE}|{_ALL_CHANGES}|{_FILES}", re.IGNORECASE)


def is_placeholder(text: str) -> bool:
    """Whether the text is "Nothing has changed", or has no words at all."""
    is_short = len(text) < 70 or (len(text) < 120 and "only for package" in text)
    return is_short and bool(_PLACEHOLDER.fullmatch(" ".join(re.findall(r"[^\W_]+(?:/a)?", text.lower()))))


def is_contents(lines: list[str]) -> bool:
    """A list in which every item just links to a heading or to another changelog."""
    if len(lines) == 1 and "](#" not in lines[0] and '"#' not in lines[0] and ".md" not in lines[0]:  # most items
        return not lines[0].strip(" ")
    if len(lines) > 3 and len(lines[0].split()) <= 4:  # a caption such as "Other versions"
        lines = lines[1:]
    return all(len(line) < 999 and _CONTENTS_LINE.match(line) for line in lines)


def is_navigation(body: str) -> bool:
    """A passage of badges, or of links such as "Full Changelog" and "Documentation"."""
    return len(body) <= 999 and bool(_LINK.search(body)) and _has_only_navigation_words(body)


def _has_only_navigation_words(body: str) -> bool:
    words = _LINK.sub(lambda link: "" if "![" in link[0] else f" {link['label'] or ''} ", body)
    words = " ".join(re.findall(r"v?\d[\w.]{0,30}|[^\W_]+", words.lower()))
    return all(_NAVIGATION.fullmatch(word) for word in words.split())


def is_comparison_link(body: str) -> bool:
    """A link such as "Full changelog: v1.1...v1.2"."""
    return (
        len(body) < 999
        and bool(_FULL_CHANGELOG.search(body))
        and (is_navigation(body) or ("..." in body and _has_only_navigation_words(body)))
    )


def is_download_link(body: str) -> bool:
    """Nothing but links to archives or installers, perhaps after "Download:"."""
    links = [link[0] for link in _LINK.finditer(body[:999])]
    words = re.findall(r"\w+", _LINK.sub("", body[:999]).lower())
    return bool(links) and all(map(_ARCHIVE.search, links)) and words in ([], ["download"], ["downloads"])


def is_only_links(body: str) -> bool:
    """Links with at most a few words beside them."""
    return len(body) < 999 and bool(_LINK.search(body)) and len(re.findall(r"\w+", _LINK.sub("", body))) <= 3


def names_file(body: str) -> bool:
    """A download such as `ferry.tar.gz`, or a container image."""
    return bool(_ARCHIVE.search(body) or _IMAGE.search(body[:999]))


def is_stock_introduction(text: str) -> bool:
    return len(text) < 600 and bool(_STOCK_INTRODUCTION.search(text))


def retires_the_file(text: str, links: tuple[str, ...]) -> bool:
    """Whether a remark is about the changelog itself: "Per-package changelogs are deprecated, see the shared one"."""
    subject = _FILE_AS_SUBJECT.match(text) if len(text) < 600 else None
    return bool(subject and (not subject["vague"] or any(map(_NOTES_ADDRESS.search, links))))


def is_policy(section: tuple[str, ...]) -> bool:
    """Whether a section tells how the project makes releases, as "Deprecation policy" does."""
    return any(map(_POLICY.fullmatch, section))


def is_download_table(lines: list[str]) -> bool:
    """Also true of an HTML table that only links to headings."""
    if lines[0].lstrip().startswith("<"):
        return 'href="#' in "".join(lines) and not re.search(
            r"[a-z]+ [a-z]+ [a-z]+", re.sub(r"<[^<>]*>", "", "\n".join(lines))
        )
    rows = lines[2:]
    if _DOWNLOAD_COLUMN.search(lines[0]) and all("://" in row or _ARCHIVE.search(row) for row in rows):
        return True
    if re.match(r"(?i)\W*(?:container |docker )?images?\W*\|\W*(?:tags?|digest)\b", lines[0][:200]):
        return not any(map(_is_wordy, rows))
    return bool(rows) and all(names_file(row) and not _is_wordy(row) for row in rows)


def _is_wordy(row: str) -> bool:
    """A row about an image that says what changed in it is a note."""
    return not _ARCHIVE.search(row) and bool(re.search(r"(?: [a-z]+){4}", row))


def introduces_downloads(text: str) -> bool:
    return bool(_ABOUT_DOWNLOADS.search(text))


def is_wrapper_heading(title: str) -> bool:
    """A heading that says nothing about the notes under it."""
    return bool(_WRAPPER.fullmatch(title))
