"""Text that is no note: contents, download tables, stock introductions, navigation and placeholders."""

import re

_PLACEHOLDER = re.compile(
    r"(?:(?:there (?:are|is|were) )?(?:none|nothing|n/?a|tb[ad]|todo|no (?:(?:significant|notable|known|breaking|new|"
    r"other|major|user[- ]facing|required) )*(?:changes?|issues|actions?|deprecations|features))"
    r"(?: (?:has|have|changed|yet|known|so far|here|at|this|time|in|for|"
    r"release|version|to report|currently|stay tuned))*)?"
    r"|(?:note )?version (?:bump|update) only(?: for package .*)?|release notes"
)
_LINK = re.compile(r"!?\[(?P<label>(?:[^\[\]]|\[[^\[\]]*\])*)\]\((?P<target>[^()]*)\)(?:\([^()]*\))?|https?://\S+")
_NAVIGATION = re.compile(
    r"(?:full|complete|changelog|change|log|changes|diff|commits|compare|documentation|docs|examples|git|tag|source|"
    r"back|to|top|read|more|details|head|code|see|all|list|of|and|v?\d\S*|[0-9a-f]{7,40}|rust| )*"
)
_CONTENTS_LINE = re.compile(r" *(?:[-*+]|\d+\.) +\[.*\]\((?:#|[\w./-]+\.md\b)[^ ]*\) *$| *$")
_STOCK_INTRODUCTION = re.compile(
    r"notable changes|keep ?a ?changelog|semantic ?versioning|semver|calendar versioning|conventional ?commits|"
    r"this (?:file|document|page|change ?log)\b|change ?logs? (?:can|is|are|for)\b|list of changes|high-level summary|"
    r"translated version|-\*- \w+ -\*-|do not edit|automatically generated|"
    r"^.{0,40}(?:changes|changelog|history|news)\b.{0,30}$",
    re.IGNORECASE,
)
_DOWNLOAD_COLUMN = re.compile(r"\b(?:sha-?\d*|md5|checksum|hash|architectures|download|filename)\b", re.IGNORECASE)
_ARCHIVE = re.compile(r"\.(?:tar\.\w+|tgz|zip|deb|rpm|dmg|exe|msi|whl)\b")
_ABOUT_DOWNLOADS = re.compile(
    r"\b(?:downloads?|binaries|container images|source code|checksums?|artifacts|assets)\b", re.IGNORECASE
)
_WRAPPER = re.compile(
    r"(?:table of )?contents|(?:the )?change ?log|release (?:notes|history)|history|news|changes by kind|"
    r"what.s changed|downloads?(?: for .*)?|\w+ binaries|container images",
    re.IGNORECASE,
)


def is_placeholder(text: str) -> bool:
    """Whether the text is "Nothing has changed", or has no words at all."""
    is_short = len(text) < 70 or (len(text) < 120 and "only for package" in text)
    return is_short and bool(_PLACEHOLDER.fullmatch(" ".join(re.findall(r"[^\W_]+(?:/a)?", text.lower()))))


def is_contents(lines: list[str]) -> bool:
    """A list in which every item just links to a heading or to another changelog."""
    if len(lines) > 3 and len(lines[0].split()) <= 4:  # a caption such as "Other versions"
        lines = lines[1:]
    return all(len(line) < 999 and _CONTENTS_LINE.match(line) for line in lines)


def is_navigation(body: str) -> bool:
    """A passage of badges, or of links such as "Full Changelog" and "Documentation"."""
    if len(body) > 999 or not _LINK.search(body):
        return False
    words = _LINK.sub(lambda link: "" if "![" in link[0] else f" {link['label'] or ''} ", body)
    words = " ".join(re.findall(r"v?\d[\w.]{0,30}|[^\W_]+", words.lower()))
    return all(_NAVIGATION.fullmatch(word) for word in words.split())


def is_stock_introduction(text: str) -> bool:
    return len(text) < 600 and bool(_STOCK_INTRODUCTION.search(text))


def is_download_table(lines: list[str]) -> bool:
    """Also true of an HTML table that only links to headings."""
    if lines[0].lstrip().startswith("<"):
        return 'href="#' in "".join(lines) and not re.search(
            r"[a-z]+ [a-z]+ [a-z]+", re.sub(r"<[^<>]*>", "", "\n".join(lines))
        )
    rows = lines[2:]
    if _DOWNLOAD_COLUMN.search(lines[0]) and all("://" in row or _ARCHIVE.search(row) for row in rows):
        return True
    return bool(rows) and all(_ARCHIVE.search(row) for row in rows)


def introduces_downloads(text: str) -> bool:
    return bool(_ABOUT_DOWNLOADS.search(text))


def is_wrapper_heading(title: str) -> bool:
    """A heading that says nothing about the notes under it."""
    return bool(_WRAPPER.fullmatch(title))
