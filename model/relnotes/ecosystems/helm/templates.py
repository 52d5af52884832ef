"""Which values a chart's templates read. The templates are scanned as text, and never rendered."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

ValuePath = tuple[str, ...]

_ACTION = re.compile(r"\{\{-?\s*(?:/\*.*?\*/\s*-?\}\}|((?:(?!\{\{).)*?)-?\}\})", re.DOTALL)
_STATEMENT = re.compile(
    r"""(?P<keyword>(?:else\s+)?(?:if|with|range)\b|(?:else|end|define|block)\b)?\s*
    (?:(?P<variables>\$\w*(?:\s*,\s*\$\w+)?)\s*(?P<assigns>:?=)\s*)?
    (?P<pipeline>.*)""",
    re.VERBOSE | re.DOTALL,
)
_CHAIN = re.compile(r'"(?:[^"\\]|\\.)*"|(?P<start>\$\w*|(?<!\w)(?=\.))(?P<fields>(?:\.\w+)*)')
_IN_BRACKETS = re.compile(r"\(\s*([$.][\w.$]*)\s*\)(?=\.\w)")  # (.Values.deck).width
_INDEXED = re.compile(r'\b(?:index|get|hasKey)\s+([$.][\w.$]*)((?:\s+"[\w.-]+")+)')  # index .Values "deck" "width"
# A key such as "redis-ha" or "log.level" passes for one field while its signs are rare letters.
_AS_LETTERS, _AS_SIGNS = str.maketrans("-.", "\u01c0\u01c1"), str.maketrans("\u01c0\u01c1", "-.")
_PRESENCE_TEST = re.compile(r"(?:[\s()]|\b(?:and|or|not|empty)\b|[$.][\w.$]*+)*+")
_CALL = re.compile(r'\b(?:include|template)\s+"([^"]+)"')
_CALL_WITH_DICT = re.compile(r'\b(?:include|template)\s+"([^"]+)"\s+\(dict\s([^()]*)\)')
_DICT_ENTRY = re.compile(r'"(\w+)"\s+([$.][\w.$]*)')
_ARGUMENT = "argument of "  # with a named template's name, it starts the paths into what that template is given
_DEFINITION = re.compile(r'\b(?:define|block)\s+"([^"]+)"')


@dataclass
class TemplateReads:
    """What some templates do with `.Values`."""

    named: set[ValuePath] = field(default_factory=set)  # each path that is written out, and all above it
    whole: set[ValuePath] = field(default_factory=set)  # handed on as they are, so that any key below may count
    loose_words: set[str] = field(default_factory=set)  # strings, and the fields of what could not be followed
    calls: set[str] = field(default_factory=set)
    definitions: set[str] = field(default_factory=set)
    handed: list[tuple[ValuePath, ValuePath]] = field(default_factory=list)  # a value, and its path in an argument

    @property
    def is_open(self) -> bool:
        """Whether code that we cannot follow gets at the values: a library chart, or a function given them all."""
        return () in self.whole or not self.calls <= self.definitions


def reads_of(templates: Iterable[str]) -> TemplateReads:
    reads = TemplateReads()
    for template in templates:
        scan = _Scan(reads)
        for action in filter(None, _ACTION.findall(template)):
            scan.take(action.strip())
    for path, inside in reads.handed:
        _follow_into_template(reads, path, inside)
    return reads


def _follow_into_template(reads: TemplateReads, path: ValuePath, inside: ValuePath) -> None:
    """What a named template reads of an entry of its argument, it reads of the value that was put there."""
    if inside[0].removeprefix(_ARGUMENT) not in reads.definitions or inside[:1] in reads.whole:
        reads.whole.add(path)
    for paths in (reads.named, reads.whole):
        paths.update([(*path, *one[2:]) for one in paths if one[:2] == inside])


class _Scan:
    """Follows the dot and the variables of one file, as far as they stand for values."""

    def __init__(self, reads: TemplateReads) -> None:
        self._reads = reads
        self._dots: list[ValuePath | None] = [None]  # one for each open block
        self._variables: dict[str, list[ValuePath]] = {}  # all that each has stood for in the file

    def take(self, action: str) -> None:
        self._reads.calls.update(_CALL.findall(action))
        self._reads.definitions.update(_DEFINITION.findall(action))
        statement = _STATEMENT.fullmatch(action)
        assert statement
        keywords, pipeline = (statement["keyword"] or "").split(), _simplified(statement["pipeline"])
        if keywords[:1] in (["end"], ["else"]) and len(self._dots) > 1:
            self._dots.pop()
        pipeline = _CALL_WITH_DICT.sub(self._without_handed_values, pipeline)
        paths = [path for chain in _CHAIN.finditer(pipeline) for path in self._resolved(chain)]
        self._reads.named.update(path[:depth] for path in paths for depth in range(1, len(path) + 1))
        keyword, variable = "".join(keywords[-1:]), statement["variables"]
        is_alias = len(paths) == 1 and _CHAIN.fullmatch(pipeline) and (keyword == "with" or (variable and not keyword))
        if is_alias and variable:
            self._variables.setdefault(variable, []).extend(set(paths).difference(self._variables.get(variable, ())))
        if not is_alias and not (keyword == "if" and not variable and _PRESENCE_TEST.fullmatch(pipeline)):
            self._reads.whole.update(paths)
        if keyword in ("if", "else"):
            self._dots.append(self._dots[-1])
        elif keyword == "define":
            self._dots.append(argument := (_ARGUMENT + pipeline.strip('"'),))
            self._variables["$"] = [argument]
        elif keyword not in ("", "end"):
            self._dots.append(paths[0] if is_alias else None)

    def _without_handed_values(self, call: re.Match[str]) -> str:
        """Note the values that a call hands to a named template, and leave the rest of its argument."""

        def without(entry: re.Match[str]) -> str:
            chain = _CHAIN.fullmatch(entry[2])
            paths = self._resolved(chain) if chain else []
            if len(paths) != 1 or not paths[0] or paths[0][0].startswith(_ARGUMENT):
                return entry[0]
            self._reads.named.update(paths[0][: depth + 1] for depth in range(len(paths[0])))
            self._reads.handed.append((paths[0], (_ARGUMENT + call[1], entry[1])))
            return ""

        return f"include {_DICT_ENTRY.sub(without, call[2])}"

    def _resolved(self, chain: re.Match[str]) -> list[ValuePath]:
        fields = tuple(name.translate(_AS_SIGNS) for name in (chain["fields"] or "").split(".")[1:] if name != "AsMap")
        if "Values" in fields:  # also behind a name for the root, as in $root.Values
            return [fields[fields.index("Values") + 1 :]]
        starts = self._variables.get(chain["start"], []) if chain["start"] else [self._dots[-1]]
        if chain.string.endswith(")", 0, chain.start()):  # a field of a function's result
            starts = []
        paths = [(*start, *fields) for start in starts if start is not None and chain["start"] is not None]
        if all(path and path[0].startswith(_ARGUMENT) for path in paths):
            self._reads.loose_words.update(re.findall(r"[\w-]+", chain[0]))
        return paths


def _simplified(pipeline: str) -> str:
    """Write the other spellings of a path with dots."""
    for _ in range(min(pipeline.count(")."), 10)):
        pipeline = _IN_BRACKETS.sub(r"\1", pipeline)
    return _INDEXED.sub(_with_dots, pipeline).strip()


def _with_dots(indexed: re.Match[str]) -> str:
    keys = (key.strip('"').translate(_AS_LETTERS) for key in indexed[2].split())
    return ".".join([indexed[1].rstrip("."), *keys])
