"""The sections of a README that tell how to upgrade, or that list the releases."""

from relnotes.discovery.files import Files, join
from relnotes.discovery.found import NotesFile
from relnotes.discovery.pointers import pointed_to
from relnotes.text.patterns import regex

_README = regex(r"(?i)readme(?:\.(?:md|markdown|rst|adoc|rdoc))?")
_MAY_HAVE_SECTION = regex(r"(?i)upgrad|migrat|change|history|release notes")
_UPGRADE_TITLE = regex(
    r"(?i)\W*(?:(?:how to |notes on |major version )?(?:upgrad(?:e|es|ing)|migrat(?:ing|ion))\b(?: notes| guides?)?"
    r"(?: (?:the |an? |existing )*(?:helm )?(?:chart|release)\b.*"
    r"|.* (?:from|to) v?\d.*| (?:from|to) \w+ (?:v?\d|ver).*)?"
    r"|(?:breaking|notable) changes)\W*"
)
_CHANGELOG_TITLE = regex(r"(?i)\W*(?:change ?log|changes|(?:release |version )?history|release notes)\W*")
_LONE_LINK = regex(r"[-*+ ]{0,8}\[[^\]]{1,100}\]\([^()]{1,300}\)\W{0,3}")
_VERSION = regex(r"\d\.[\dx]|\bv\d")


def readme_guide(files: Files, folder: str, needs_versions: bool, takes_changelog: bool) -> list[NotesFile]:
    """The folder's README as a guide, if it has such sections."""
    path = readme_of(files, folder)
    sections = [
        (start, end)
        for start, end, is_changelog, has_versions in (files.ask(path, _sections) or () if path else ())
        if (takes_changelog and has_versions if is_changelog else has_versions or not needs_versions)
    ]
    return [NotesFile(path, "guide", parts=tuple(sections))] if sections else []


def readme_of(files: Files, folder: str) -> str:
    names = (name for name, kind in sorted(files.names(folder).items()) if kind == "file" and _README.fullmatch(name))
    return next((join(folder, name) for name in names), "")


def only_parts(text: str, parts: tuple[tuple[int, int], ...]) -> str:
    """The text with all other lines left empty, so that notes keep their line numbers."""
    lines = text.split("\n")
    kept = [""] * len(lines)
    for start, end in parts:
        kept[start:end] = lines[start:end]
    return "\n".join(kept)


def _sections(text: str, path: str) -> list[tuple[int, int, bool, bool]]:
    """Each section's first line and end, whether it is a changelog, and whether its headings name versions."""
    if not _MAY_HAVE_SECTION.search(text):
        return []
    from relnotes.reading.blocks import Shape  # a cached start needs no reader
    from relnotes.reading.headings.titles import plain_title
    from relnotes.reading.prose import detect_syntax

    lines = text.expandtabs(4).split("\n")
    headings = [block for block in detect_syntax(text, path).read(lines, ()).blocks if block.shape is Shape.HEADING]
    sections, end = [], 0
    for index, heading in enumerate(headings):
        title = plain_title(heading.title)
        is_changelog = bool(_CHANGELOG_TITLE.fullmatch(title))
        if heading.start >= end and (is_changelog or _UPGRADE_TITLE.fullmatch(title)):
            last = next((n for n in range(index + 1, len(headings)) if headings[n].level <= heading.level), None)
            end = headings[last].start if last else len(lines)
            has_versions = any(_VERSION.search(plain_title(one.title)) for one in headings[index:last])
            if not _only_points(lines[heading.end : end]):
                sections.append((heading.start, end, is_changelog, has_versions))
    return sections


def _only_points(lines: list[str]) -> bool:
    """Whether a section holds nothing but links to other pages, and a line that introduces them."""
    written = [line for line in lines if line.strip()]
    listed = written[1:] if written[1:] and written[0].rstrip().endswith(":") else written
    return all(_LONE_LINK.fullmatch(line) or pointed_to(line) for line in listed)
