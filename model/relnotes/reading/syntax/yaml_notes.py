"""Release notes as YAML: the fragments of several tools, Ansible's changelog, and a chart's changes."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, cast

from relnotes.reading.headings.dates import WrittenDate, find_date
from relnotes.reading.syntax.endings import YAML_ENDINGS, ending_of, is_named_as_prose
from relnotes.reading.syntax.yaml_tree import InvalidYamlError, Node, Text, as_list, load
from relnotes.text.versions import parse_version
from relnotes.values import Release

# The heading that each tool prints for a key, which gives the notes their kind.
_RENO_SECTIONS = {
    "prelude": "Prelude",
    "features": "New Features",
    "enhancements": "Enhancements",
    "issues": "Known Issues",
    "upgrade": "Upgrade Notes",
    "deprecations": "Deprecation Notes",
    "critical": "Critical Issues",
    "security": "Security Issues",
    "fixes": "Bug Fixes",
    "api": "API Changes",
    "other": "Other Notes",
}
_ANSIBLE_SECTIONS = {
    "release_summary": "Release Summary",
    "major_changes": "Major Changes",
    "minor_changes": "Minor Changes",
    "breaking_changes": "Breaking Changes",
    "deprecated_features": "Deprecated Features",
    "removed_features": "Removed Features",
    "security_fixes": "Security Fixes",
    "bugfixes": "Bugfixes",
    "known_issues": "Known Issues",
    "trivial": "",  # its author asks that it be left out
}
_SECTIONS = _RENO_SECTIONS | _ANSIBLE_SECTIONS
_NEW_PARTS = ("add plugin.", "add object.")  # Ansible's keys for a new plugin or role
_ISTIO_KINDS = {"bug-fix": "Bug Fixes", "feature": "Features", "security-fix": "Security Fixes"}
_ISTIO_VERB = r"[*_]{2}(Added|Fixed|Removed|Deprecated)[*_]{2}"  # says more than the file's kind
_CHART_CHANGES = "artifacthub.io/changes"

_SECTION_KEY = rf"(?:{'|'.join(_SECTIONS)})(?:_\w+)?|add (?:plugin|object)\.\w+"
_OTHER_KEY = rf"releases|body|change_type|(?:release|upgrade|security)Notes|{re.escape(_CHART_CHANGES)}"
_NOTES_KEY = rf"(?m)(?:^|[ {{])[\"']?(?:{_SECTION_KEY}|{_OTHER_KEY})[\"']? ?:"
_OPENS_AS_NOTES = rf"(?:---.*\n|# .*\n|\n){{0,99}}(?:{_SECTION_KEY}|ancestor|releases|apiVersion|annotations):\s"
_RELEASE_HEADING = r"(?m)^(?:#+ +)?(?:\w+ )?\[?v?\d+\.\d"  # to YAML, "## 1.2.0" is a comment


class YamlItem(NamedTuple):
    """One note."""

    text: Text
    section: tuple[str, ...]
    is_rst: bool = False  # otherwise Markdown
    references: tuple[str, ...] = ()  # numbers of issues, and addresses
    group: str = ""


class Run(NamedTuple):
    release: Release | None
    items: list[YamlItem]
    date: WrittenDate | None = None


def read(text: str, name: str) -> list[Run] | None:
    """The notes, or None if the text is not YAML in a layout that we know."""
    is_named = ending_of(name) in YAML_ENDINGS
    if not (re.search(_NOTES_KEY, text) if is_named else _may_be_unnamed_yaml(text, name)):
        return None
    try:
        documents = [document for document in load(text, name) if as_list(document)]
    except InvalidYamlError:
        if is_named and "{{" not in text[:2000]:  # a template only becomes YAML
            raise
        return None
    read = [_runs_of(document, name) for document in documents]
    if all(runs is None for runs in read) or (None in read and not is_named):
        return None
    return [run for runs in read for run in runs or ()]


def _may_be_unnamed_yaml(text: str, name: str) -> bool:
    """Piped notes have no name to tell by. Prose can be valid YAML too, but would lose its release headings."""
    if is_named_as_prose(name) or not re.match(_OPENS_AS_NOTES, text[:4000]):
        return False
    return not re.search(_RELEASE_HEADING, text)


def _runs_of(document: Node, name: str) -> list[Run] | None:
    if not isinstance(document, dict):
        return None
    return next((runs for layout in _LAYOUTS if (runs := layout(document, name)) is not None), None)


def _chart(document: dict[str, Node], name: str) -> list[Run] | None:
    """The changes are a YAML list inside a string, and belong to the chart's own version."""
    changes = _mapping(document.get("annotations")).get(_CHART_CHANGES)
    if changes is None:
        return None
    version = _text(document.get("version")).removeprefix("v")
    items = [item for change in _chart_changes(changes, name) for item in _chart_items(change)]
    return [Run(Release(version) if parse_version(version) else None, items)]


def _chart_changes(changes: Node, name: str) -> list[Node]:
    if not isinstance(changes, Text):
        return as_list(changes)
    first, last = changes.lines
    try:
        return [one for document in load(str(changes), name, min(first + 1, last), last) for one in as_list(document)]
    except InvalidYamlError:  # nothing checks the string, so some only look like YAML: "- Fixed: `probe`: wait"
        return [_loose_change(bullet, changes.lines) for bullet in re.split(r"(?m)^- ", changes)]


def _loose_change(bullet: str, lines: tuple[int, int]) -> Node:
    fields = {key: Text.at(value, lines) for key, value in re.findall(r"(?m)^ *(kind|description): (.*)", bullet)}
    return {**fields} if "description" in fields else Text.at(bullet, lines)


def _chart_items(change: Node) -> Iterator[YamlItem]:
    if not isinstance(change, dict) or "description" not in change:
        yield from (YamlItem(text, ()) for text in _texts(change))
        return
    kind = _text(change.get("kind")).capitalize()
    links = tuple(url for link in as_list(change.get("links")) if (url := _text(_mapping(link).get("url"))))
    yield from (YamlItem(text, (kind,) if kind else (), references=links) for text in _texts(change["description"]))


def _istio(document: dict[str, Node], name: str) -> list[Run] | None:
    if not document.keys() & {"releaseNotes", "upgradeNotes", "securityNotes"}:
        return None
    if not _text(document.get("apiVersion")).startswith("release-notes") and "kind" not in document:
        return None
    kind = _ISTIO_KINDS.get(_text(document.get("kind")), "Other")
    found = [(text, _istio_section(text, kind)) for text in _texts(document.get("releaseNotes"))]
    found += [(text, "Upgrade Notes") for one in as_list(document.get("upgradeNotes")) for text in _titled(one)]
    found += [(text, "Security Fixes") for text in _texts(document.get("securityNotes"))]
    issues = tuple(_texts(document.get("issue") or document.get("issues")))
    area = _text(document.get("area"))
    return [Run(None, [YamlItem(text, (section,), references=issues, group=area) for text, section in found])]


def _istio_section(text: Text, kind: str) -> str:
    verb = re.match(_ISTIO_VERB, text)
    return verb[1] if verb and kind != _ISTIO_KINDS["security-fix"] else kind


def _titled(note: Node) -> list[Text]:
    """A `title` and its `content` are one note."""
    parts = [text for key in ("title", "content") for text in _texts(_mapping(note).get(key))]
    return [_joined(parts, "\n\n")] if parts else list(_texts(note))


def _changie(document: dict[str, Node], name: str) -> list[Run] | None:
    """One note, whose `kind` is the title of its section."""
    if not document.keys() >= {"body", "time"}:
        return None
    kind, group = _text(document.get("kind")), _text(document.get("component"))
    issues = tuple(
        text for key, one in _mapping(document.get("custom")).items() if key.lower() == "issue" for text in _texts(one)
    )
    return [
        Run(None, [YamlItem(text, (kind,) if kind else (), False, issues, group) for text in _texts(document["body"])])
    ]


def _chloggen(document: dict[str, Node], name: str) -> list[Run] | None:
    """A `note` and its `subtext` are one note. The tool's template has the same keys, and gives none."""
    if not document.keys() >= {"change_type", "note"}:
        return None
    parts = [text for key in ("note", "subtext") for text in _texts(document.get(key))]
    section = _title(_text(document["change_type"]))
    issues, group = tuple(_texts(document.get("issues"))), _text(document.get("component"))
    return [Run(None, [YamlItem(_joined(parts, "\n\n"), (section,), False, issues, group)] if parts else [])]


def _ansible_changelog(document: dict[str, Node], name: str) -> list[Run] | None:
    releases = _mapping(document.get("releases"))
    if not any(_mapping(record).keys() & {"changes", "release_date"} for record in releases.values()):
        return None
    runs = []
    for version, record in ((version, _mapping(record)) for version, record in releases.items()):
        changes = record.get("changes")
        items = _sections(changes) if isinstance(changes, dict) else [YamlItem(text, ()) for text in _texts(changes)]
        parts = {"module": record.get("modules"), **_mapping(record.get("plugins")), **_mapping(record.get("objects"))}
        items += [item for kind, listed in parts.items() for item in _new_parts(kind, listed)]
        date = find_date(_text(record.get("release_date"))[:40], version_like=True)
        runs.append(Run(Release(version.removeprefix("v")) if parse_version(version) else None, items, date))
    return runs


def _new_parts(kind: str, listed: Node | None) -> Iterator[YamlItem]:
    """Ansible lists new modules, plugins and roles by name and description."""
    for part in map(_mapping, as_list(listed)):
        if texts := [text for key in ("name", "description") for text in _texts(part.get(key))]:
            yield YamlItem(_joined(texts, " - "), ("New Modules",) if kind == "module" else ("New Plugins", kind), True)


def _fragment(document: dict[str, Node], name: str) -> list[Run] | None:
    """Lists of sentences by section. Projects add sections of their own, but settings are another matter."""
    known = [key for key in document if re.fullmatch(_SECTION_KEY, key)]
    settings = [key for key, value in document.items() if key not in known and not _has_sentence(value, in_list=True)]
    is_plainly_notes = any(key.startswith(_NEW_PARTS) or _has_sentence(document[key]) for key in known)
    is_only_text = all(isinstance(item, Text) for value in document.values() for item in as_list(value))
    if known and (len(settings) <= len(known) if is_plainly_notes else is_only_text and not settings):
        return [Run(None, _sections({key: value for key, value in document.items() if key not in settings}))]
    return None


def _has_sentence(value: Node, in_list: bool = False) -> bool:
    items = as_list(value) if isinstance(value, list) or not in_list else []
    parts = (part for item in items for part in (item if isinstance(item, dict) and len(item) == 1 else [item]))
    return any(isinstance(part, str) and (" " in part.strip() or not part.isascii()) for part in parts)


def _sections(changes: dict[str, Node]) -> list[YamlItem]:
    items: list[YamlItem] = []
    for key, value in changes.items():
        stem, _, part = key.partition("_")  # features_docks is a part of features
        if key.startswith(_NEW_PARTS):
            items += _new_parts(key.partition(".")[2], value)
        elif key not in _SECTIONS and stem in _SECTIONS:
            items += [YamlItem(text, (_SECTIONS[stem], _title(part)), True) for text in _texts(value)]
        elif title := _SECTIONS.get(key, _title(key)):
            items += [YamlItem(text, (title,), True) for text in _texts(value)]
    return items


_LAYOUTS: tuple[Callable[[dict[str, Node], str], list[Run] | None], ...] = (
    _chart,
    _istio,
    _changie,
    _chloggen,
    _ansible_changelog,
    _fragment,
)


def _title(key: str) -> str:
    return " ".join(key.replace("_", " ").split()).capitalize()


def _texts(node: Node | None) -> Iterator[Text]:
    """The sentences in a value. YAML takes an unquoted one with a colon for a mapping, so that is joined again."""
    for item in as_list(node):
        if isinstance(item, list):
            yield from _texts(item)
        elif isinstance(item, dict):
            if parts := [text for key, value in item.items() for text in _texts([cast(Text, key), value])]:
                yield _joined(parts, ": ")
        elif item.strip():
            yield item


def _joined(parts: list[Text], separator: str) -> Text:
    lines = [line for part in parts for line in part.lines]
    return Text.at(separator.join(part.strip() for part in parts), (min(lines), max(lines)))


def _text(node: Node | None) -> str:
    return " ".join(node.split()) if isinstance(node, Text) else ""


def _mapping(node: Node | None) -> dict[str, Node]:
    return node if isinstance(node, dict) else {}
