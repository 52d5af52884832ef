"""News fragments: a file for each note, which a tool gathers into the changelog at the next release."""

from collections.abc import Iterator

from relnotes.discovery import file_names, folder_names
from relnotes.discovery.file_names import PROSE_ENDINGS, YAML_ENDINGS, split_ending
from relnotes.discovery.files import Files, Item, join
from relnotes.discovery.found import NotesFile
from relnotes.text.patterns import regex
from relnotes.values import UNRELEASED

_ADDS = r"feat|feature|added|improvement|enhancement|performance"
_FIXES = r"bug|bugfix|fix|fixed|security"
_CHANGES = r"changed?|breaking|deprecat\w+|removal|removed|significant"
_CHORES = r"docs?|misc|trivial|internal|vendor|packaging|contrib|other"
_TYPED = regex(
    rf".+\.(?:{_ADDS}|{_FIXES}|{_CHANGES}|{_CHORES})(?:\.\d+)?"  # "rope.vendor", "412.feature.1"
    r"|\d+\.[a-z_]{2,}(?:\.\d+)?"  # "412.false_alarm"
    r"|\+.+"  # "+paper.removal"
)
_CODE_ENDING = regex(r"\.(?:py|sh|[cm]?js|ts|go|rb|pl|toml|ini|cfg|lock|j2|jinja2?|in|png|jpe?g|gif|svg|xml)$")
_SETTINGS = ("config", "index", "changelog")
_SETTINGS_FILES = ("towncrier.toml", "pyproject.toml", "setup.cfg", "tox.ini", ".changie.yaml", ".changie.yml")
_VALUE = r"[\"']?([^\s\"'#]{1,200})"
_FOLDER_SETTING = regex(
    rf"(?m)^\[(?:tool\.)?(?:towncrier|scriv)\].*\n(?:(?!\[).*\n){{0,50}}? *(?:fragment_)?directory *= *{_VALUE}"
)
_CHANGIE_FOLDER = regex(rf"(?m)^(changes|unreleased)Dir: *{_VALUE}")


def fragment(item: Item) -> NotesFile:
    return NotesFile(item.path, "fragment", version=UNRELEASED)


def fragments_in(files: Files, folder: str, depth: int = 2) -> Iterator[NotesFile]:
    """All those of a folder that is meant for fragments."""
    for item in items_in(files, folder):
        if item.kind == "file" and may_be_a_fragment(item.name):
            yield fragment(item)
        elif item.kind == "folder" and depth and not _holds_other_things(item.name):
            yield from fragments_in(files, item.path, depth - 1)


def configured_fragments(files: Files, folder: str) -> Iterator[NotesFile]:
    """Those in the folder that the settings of towncrier, scriv or changie name."""
    paths = settings_in(files, folder)
    for named in filter(None, (files.ask(path, _folder_in_settings) for path in paths)):
        item = files.resolve(join(folder, named))
        if item and item.kind == "folder" and item.path != folder:
            yield from fragments_in(files, item.path)


def settings_in(files: Files, folder: str) -> list[str]:
    return [join(folder, name) for name in _SETTINGS_FILES if files.names(folder).get(name) == "file"]


def _folder_in_settings(text: str, path: str) -> str:
    if ".changie." in path:
        named = dict(_CHANGIE_FOLDER.findall(text))
        return f"{named.get('changes', '.changes')}/{named.get('unreleased', 'unreleased')}"
    setting = _FOLDER_SETTING.search(text)
    return setting[1] if setting else ""


def items_in(files: Files, folder: str) -> list[Item]:
    """A folder of notes without its templates, and without links that repeat a fragment under a second number."""
    return [
        files.followed(item)
        for item in files.items(folder)
        if item.name.startswith("_index") or not file_names.is_template(item.name)
        if not (item.kind == "link" and is_typed(item.name))
    ]


def is_typed(name: str) -> bool:
    """Whether a name has a number or slug and a type, as towncrier's do. That is a fragment wherever it lies."""
    stem, ending = split_ending(name)
    is_a_notice = name[: len(stem)].rpartition(".")[2].isupper() and not stem[:1].isdigit()  # "rope.DEPRECATED.txt"
    return ending in PROSE_ENDINGS and bool(_TYPED.fullmatch(stem)) and not (_CODE_ENDING.search(stem) or is_a_notice)


def may_be_a_fragment(name: str) -> bool:
    stem, ending = split_ending(name)
    is_text = file_names.may_be_text(name) and ending in (*PROSE_ENDINGS, *YAML_ENDINGS)
    return is_typed(name) or (is_text and stem not in _SETTINGS and not file_names.is_about_the_folder(name))


def _holds_other_things(folder: str) -> bool:
    """Beside its fragments, a tool may keep the changelogs that it has made of earlier ones."""
    return folder_names.holds_dependencies(folder) or folder.lower() == "changelogs"
