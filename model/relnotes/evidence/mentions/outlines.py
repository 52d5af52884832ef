"""The structure of a settings file: its keys, and which program or package each part is for."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

from relnotes.ecosystems import yaml_tree
from relnotes.ecosystems.pins import UnreadableError
from relnotes.evidence.mentions.spelling import caseless, without_urls

_COMMENT = re.compile(r"(?:^|(?<=\s))(?:#|//|<!--|/\*).*|^[ \t]*(?:;|-- |\* ).*", re.MULTILINE)
_SCHEMA = re.compile(r"^( *)openAPIV3Schema:\n(?:\1 .*\n|\n)*+", re.MULTILINE)  # it defines keys, and sets none
_NAME = re.compile(r"(?<![\w/-])[\w-]++(?!/\w)", re.ASCII)
_END_OF_KEY = re.compile(r"[\"']?\s*[:=\]]")
_WORD = re.compile(r"[a-z0-9]+")
_JSON_TOKEN = re.compile(r'"((?:[^"\\\n]|\\.)*+)"(\s*:)?|[{}\n]')
_SECTION = re.compile(r"\s*\[\[?([\w.:\"' -]+)\]\]?\s*")
_ASSIGNMENT = re.compile(r"(?:^\s*(?:export )?|[{,] ?)[\"']?([\w.@/-]+)[\"']?\s*[=:]")
_COMMAND = re.compile(r"(?:^|[;|&(]|\b(?:RUN|run:|ExecStart=))[\s\"'@-]*+(?:\w+=\S* +)*+([\w./-]+) (?:[^;|&]*\s)?$")
_TEMPLATE_SUFFIX = re.compile(r"\.(?:j2|jinja2?|tpl|tmpl|tftpl|template|dist|example)$")
_LONGEST_COMMAND = 1000
_MOST_PARTS = 200_000  # of one file: a few nested aliases can stand for billions
# Where a YAML mapping says what it, and all in it, is for.
_NAMING_PATHS = (
    *((key,) for key in ("name", "image", "chart", "uses", "repo", "id", "apiVersion", "repository", "releaseName")),
    *(("metadata", "name"), ("image", "repository"), ("chartRef", "name"), ("chart", "spec", "chart")),
)


class Part(NamedTuple):
    """A key or a value, and what surrounds it."""

    line: int
    path: tuple[str, ...]  # the keys down to it, as `caseless` spells them
    key: str  # as written; empty for a value
    about: str = ""  # the names, images and charts of the mappings around it
    program: str = ""  # the image and command of its container
    kind: str = ""
    chart: str = ""  # that the document installs, or gives values to
    group: str = ""  # of the document's API, as in "ferry.example.io"


class SettingsOutline:
    def __init__(self, file: str, text: str) -> None:
        self.file = file
        self._text = _SCHEMA.sub(lambda found: "\n" * found[0].count("\n"), text) if "APIV3" in text else text

    @cached_property
    def text(self) -> str:
        """Without comments and URLs, but with every line."""
        return without_urls(_COMMENT.sub("", self._text))

    @cached_property
    def lower(self) -> str:
        """The text and then the file's path, in lower case. Every character keeps its place."""
        return f"{self.text} {self.file}".encode("ascii", "replace").lower().decode()

    @cached_property
    def words(self) -> set[str]:
        return set(_WORD.findall(self.lower))

    @cached_property
    def has_resources(self) -> bool:
        return "apiVersion" in self.text

    @cached_property
    def keys(self) -> dict[str, list[Part]]:
        """By their last step."""
        keys = defaultdict(list)
        for part in self._parts:
            if part.key:
                keys[part.path[-1]].append(part)
        return dict(keys)

    @cached_property
    def _line_ends(self) -> list[int]:
        return list(accumulate(len(line) + 1 for line in self.text.split("\n")))

    def spots(self, name: str) -> list["Spot"]:
        """Where the file has a whole name, in any case and with any separators. One with a slash must be exact."""
        if "/" in name or "." in name:
            return self.spots_of(_exact(name))
        starts = (found.start() for found in _in_any_spelling(caseless(name)).finditer(self.lower, 0, len(self.text)))
        found = (_NAME.match(self.text, _start_of_name(self.text, start)) for start in starts)
        return [self._spot(one) for one in found if one and caseless(one[0]) == caseless(name)]

    def spots_of(self, pattern: re.Pattern[str]) -> list["Spot"]:
        return list(map(self._spot, pattern.finditer(self.text)))

    def _spot(self, found: re.Match[str]) -> "Spot":
        return Spot(self, found[0], bisect_right(self._line_ends, found.start()) + 1, found.start())

    def part_at(self, line: int) -> Part:
        """The last that starts on this line or before."""
        index = bisect_right(self._parts, line, key=lambda part: part.line)
        return self._parts[index - 1] if index else Part(line, (), "")

    @cached_property
    def _parts(self) -> list[Part]:
        name = _TEMPLATE_SUFFIX.sub("", self.file.rpartition("/")[2].lower())
        if name.endswith((".json", ".jsonc", ".json5")) or self.text.lstrip().startswith('{\n  "'):
            return list(_json_parts(self.text))
        if name.endswith((".yaml", ".yml", ".gotmpl")):
            return sorted(_yaml_parts(self._text, self.file if "values" in name else ""), key=lambda part: part.line)
        return list(_line_parts(self.text))


class Spot(NamedTuple):
    """A name at one place in a file."""

    outline: SettingsOutline
    name: str
    line: int
    start: int

    @property
    def part(self) -> Part:
        return self.outline.part_at(self.line)

    @property
    def is_flag(self) -> bool:
        return self.name.startswith("--")

    @property
    def is_before_a_value(self) -> bool:
        """A quick test that every key passes."""
        return _END_OF_KEY.match(self.outline.text, self.start + len(self.name)) is not None

    @property
    def is_key(self) -> bool:
        if not self.is_before_a_value:
            return False
        parts = self.outline.keys.get(caseless(self.name), [])
        index = bisect_right(parts, self.line, key=lambda part: part.line)
        return index > 0 and parts[index - 1].line == self.line

    @property
    def is_kind(self) -> bool:
        return self.outline.text.endswith(("kind: ", 'kind": "', 'kind: "'), 0, self.start)

    @property
    def is_a_setting(self) -> bool:
        """Whether the name is a flag, a key or a whole value, and not a word in some text."""
        text, end = self.outline.text, self.start + len(self.name)
        before, after = text[max(0, self.start - 2) : self.start], text[end : end + 2].rstrip(" ")[:1]
        is_value = (before in (": ", "- ", "= ", ", ", "  ") or before[-1:] in "\"'=[,") and after in "\n\"',]}="
        return is_value or self.is_flag or self.is_key

    @property
    def is_among_features(self) -> bool:
        """Whether the keys above the name, or the start of its line, speak of features or gates."""
        before = self.outline.text[max(0, self.start - _LONGEST_COMMAND) : self.start].rpartition("\n")[2]
        return any("feature" in step or "gate" in step for step in (*self.part.path, before.lower()))

    @property
    def rest_of_line(self) -> str:
        return self.outline.text[self.start : self.start + 200].partition("\n")[0]

    @property
    def program(self) -> str:
        """What a flag is passed to: the shell command that it is part of, its container, or else its chart."""
        before = self.outline.text[max(0, self.start - _LONGEST_COMMAND) : self.start]
        before = before.replace("\\\n", " ").rpartition("\n")[2]
        command = _COMMAND.search(before)
        words = before[command.start(1) :] if command and not command[1].startswith("-") else ""
        return f"{words} {self.part.program}".strip() or self.part.chart


@lru_cache(maxsize=256)
def _exact(name: str) -> re.Pattern[str]:
    word = re.escape(name)
    return re.compile(rf"{word}(?<![\w./-]{word})(?![\w-]|/\w)")


@lru_cache(maxsize=256)
def _in_any_spelling(letters: str) -> re.Pattern[str]:
    return re.compile("[-_]*+".join(map(re.escape, letters)) + "(?![a-z0-9])")


def _start_of_name(text: str, first_letter: int) -> int:
    """A flag starts with dashes, and a private name with underscores."""
    before = text[max(0, first_letter - 2) : first_letter]
    return first_letter - len(before) + len(before.rstrip("-_"))


@lru_cache(maxsize=4096)
def _steps(key: str) -> tuple[str, ...]:
    """A key with dots is a path of its own, unless it is an annotation."""
    return (caseless(key),) if "/" in key else tuple(caseless(step.strip("\"' ")) for step in re.split("[.:]", key))


def _json_parts(text: str) -> Iterator[Part]:
    line, key = 1, ""
    outer: list[tuple[str, ...]] = [()]
    for token in _JSON_TOKEN.finditer(text):
        if token[2]:
            key = token[1]
            yield Part(line, (*outer[-1][-20:], *_steps(key)), key)
        elif token[0] == "{":
            outer.append((*outer[-1][-20:], *(_steps(key) if key else ())))
            key = ""
        elif token[0] == "}" and len(outer) > 1:
            closed = outer.pop()
            key = ".".join(closed[len(outer[-1]) :])  # the next item of a list is under the same key
        line += token[0].count("\n")


def _line_parts(text: str) -> Iterator[Part]:
    """TOML, INI, environment files, and whatever else has keys at the start of its lines."""
    section: tuple[str, ...] = ()
    for number, line in enumerate(text.split("\n"), 1):
        if header := _SECTION.fullmatch(line):
            yield Part(number, section := _steps(header[1]), header[1])
            continue
        outer = section
        for key in _ASSIGNMENT.findall(line[:2000]):
            yield Part(number, path := (*outer, *_steps(key)), key)
            outer = path if outer is section else outer


def _yaml_parts(text: str, values_file: str) -> Iterator[Part]:
    """Nothing for a template that is not YAML. Only its path tells which chart a file of values is for."""
    waiting = [(document, _whole(document, values_file), 0) for document in _documents(text)]
    for _ in range(_MOST_PARTS):
        if not waiting:
            return
        node, around, offset = waiting.pop()
        if isinstance(node, dict):
            around = _inside(node, around)
            for key, value in node.items():
                part = around._replace(line=offset + yaml_tree.line_of(key), path=(*around.path, *_steps(key)), key=key)
                yield part
                waiting.append((value, part, offset))
        elif isinstance(node, list):
            waiting += [(item, around, offset) for item in node]
        elif node.count("\n") > 1 and ": " in node and not offset:  # a block that holds YAML, such as a chart's values
            waiting += [(document, around, around.line) for document in _documents(str(node))]
        elif "\n" not in node and offset + yaml_tree.line_of(node) > around.line:
            yield around._replace(line=offset + yaml_tree.line_of(node), key="")


def _documents(text: str) -> list[Any]:
    with suppress(UnreadableError):
        return [one for one in yaml_tree.documents(yaml_tree.without_templates(text)) if not isinstance(one, str)]
    return []


def _inside(mapping: dict[str, Any], around: Part) -> Part:
    names = [yaml_tree.text_at(mapping, *path) for path in _NAMING_PATHS if path[0] in mapping]
    if image := yaml_tree.text_at(mapping, "image") or yaml_tree.text_at(mapping, "image", "repository"):
        command = [
            word for word in yaml_tree.items(mapping, "command")[:1] if isinstance(word, str) and word[:1] != "-"
        ]
        around = around._replace(program=" ".join([image.partition("@")[0], *command]))
    return around._replace(about=" ".join([around.about, *names])) if names else around


def _whole(document: Any, values_file: str) -> Part:
    """What holds for every part of a document."""
    paths = (("chart", "spec", "chart"), ("chartRef", "name"), ("source", "chart"))
    chart = next(filter(None, (yaml_tree.text_at(document, "spec", *path) for path in paths)), values_file)
    group = yaml_tree.text_at(document, "apiVersion").rpartition("/")[0]
    return Part(0, (), "", kind=yaml_tree.text_at(document, "kind"), chart=chart, group=group)
