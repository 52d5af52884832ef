"""Find the names in a sentence of a note: APIs, options, flags, keys and values."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from relnotes.evidence.mentions.spelling import is_compound

SLOT = "\0"  # stands for a name in a sentence's skeleton

# What a note calls the thing that a name names.
NOUN = (
    r"(?:param(?:eter)?|arg(?:ument)?|kwarg|keyword|option|flag|setting|field|key|attribute|prop|method|function|macro"
    r"|module|subpackage|export|decorator|hook|constant|variable|variant|trait|struct|enum|interface|type|rule|gate"
    r"|metric|annotation|label|input|output|helper|middleware|plugin|fixture|value|resource|kind|api|crd)s?"
    r"|propert(?:y|ies)|(?:class|alias)(?:es)?"
)
_NAME = r"[A-Za-z_$][\w$]*+"
_JOINT = r"(?:\(\))?(?:\.|::|#)"  # "a.b", "a::b", "A#b" and "a().b"
_STARRED = rf"(?:[A-Za-z_][\w-]{{2,}}+\*(?:\w*+\*?)*+|\*\w{{4,}}+|{_NAME})"
_PATH = rf"(?:{_NAME}{_JOINT})*+{_STARRED}"
_FLAG = r"--[A-Za-z][\w.-]*(?:\w|\*)"
_ADDRESSED = r"(?:[a-z0-9-]+\.)*+[a-z0-9-]+/v\d+(?:alpha|beta)\d+|(?:[a-z0-9-]+\.){2,}+[a-z]+/[\w.*-]*[\w*]"
_HYPHENATED = r"[A-Za-z][A-Za-z0-9]*+(?:-[A-Za-z0-9]++)++"
_IN_PROSE = re.compile(
    rf"(`{{1,3}})(?P<code>[^`]+)\1|(?<!\w)[\"'“‘](?P<quoted>[\w./*=:-]+)[\"'”’](?!\w)"
    rf"|(?<![\w$@/-])(?P<word>{_FLAG}(?:=[\w.=-]*\w)?|{_ADDRESSED}|{_HYPHENATED}|{_PATH})"
    r"(?P<call>!?\((?!#|s\)|[^()\n]{1,40}\)!?:)[^()`\n]{0,80}\))?"  # but not "fix(#12)", "file(s)" or "fix(parser):"
)
_FLAGS = re.compile(rf"(?<![\w-])({_FLAG})(?:=[\"']?([\w.-]+))?")
_SETTING = re.compile(r"(?:\.Values)?\.?[\"']?([@\w][\w.*@]*[-/][\w.*/@-]*[\w*])[\"']?(?: ?[=:] ?(.*))?")
_IN_CODE = re.compile(
    rf"(?<![\w$!<\[/-])(?<!<&)(?<!<&mut )({_PATH})!?(?:\(((?:[^()]|\([^()]*\))*+)\)|(?: ?=(?!>)|:(?!:)) ?([^,]*))?"
)
_SEPARATOR = re.compile(_JOINT)
_GO_METHOD = re.compile(r"\((?:\w{1,9} )?\*(\w{1,60})\)[ .]")  # "(*Gate).Raise" and "func (g *Gate) Raise"
_GROUP = re.compile(r"(?<![\w:])([\w:.]{0,80}+)\{(\w[\w ]{0,60},[\w, ]{1,200})\}([\w:.]{0,80})")  # "Gauge::{a, b}"
_INDEX = re.compile(
    r"(?:::)?<[\w, ']{1,40}>(?=::|\.)|(?<=\w)\[[\w*]{0,9}\](?=\.|`)"
)  # "Gauge<T>::read", "pods[0].name"
_PLACEHOLDER = re.compile(r"(?<=[a-z]_)(?:<[\w-]{1,30}>|\{\w{1,30}\}|[xX]{3}\b|\.\.\.|…|(?![\w*{<]))")  # "ramp_<side>"
_BEFORE_NOUN = re.compile(r" (?:function|method|module|param(?:eter)?|argument|option|class|flag|API|resource|CRD)s?\b")
_COMMAND = re.compile(r"[\w.-]+(?: [\w./-]+)+")  # "ferry dock --all", and keywords before a name
_NO_NAME = re.compile(  # before a noun
    r"the|an?|this|that|these|those|some|all|any|each|no|new|old|same|other|first|second|third|last|of|and|or|for|to"
    r"|in|on|with|as|its|their|default|public|private|internal|custom|config|configuration|return|command|feature"
    r"|be|is|are|plain|environment|positional|keyword|optional|legacy|remove|drop|deprecate|rename|change|add|fix|\w+(?:ed|ing|ly)",
    re.IGNORECASE,
)
_OTHER_REASON_FOR_CAPITAL = re.compile(r"(?:^|[.:!?\]•\n])\W*$|\w [A-Z][a-z]+ $")  # a start, or "Acme App Engine"
_LOWER_CAMEL_CASE = re.compile(r"[a-z]{2,}[A-Z][a-z]")
_SORT_OF_RESOURCE = re.compile(r"(?:kind|apiVersion)\"?: *\"?([\w./-]+)\"?")
_NO_PART_OF_A_NAME = ("prototype", "__init__", "constructor")
_FILE_SUFFIXES = frozenset("md rst txt json toml yml yaml cfg ini lock py js mjs cjs ts go rs html".split())  # noqa: SIM905
_LITERALS = frozenset({"None", "True", "False", "true", "false", "null", "nil", "undefined", "self", "this"})


class Reference(NamedTuple):
    """A name as a note writes it."""

    text: str  # without arguments or value
    path: tuple[str, ...]
    is_quoted: bool = False  # it is marked as code, or stands in quotes
    is_code: bool = True  # it is no ordinary word of the sentence
    arguments: tuple[str, ...] | None = None  # if it is written as a call
    value: str = ""  # as in `depth=3`

    @property
    def name(self) -> str:
        return self.path[-1]

    @property
    def qualifier(self) -> str:
        return self.path[-2] if len(self.path) > 1 else ""

    @property
    def is_flag(self) -> bool:
        return self.text.startswith("--")

    @property
    def is_identifier(self) -> bool:
        """Whether it can only be a name in a program or its settings, unlike "GitHub" and "read-only"."""
        is_shaped = self.is_flag or "_" in self.text or "/" in self.text or self.arguments is not None
        is_shaped = is_shaped or _LOWER_CAMEL_CASE.match(self.text) is not None
        return self.is_quoted or is_shaped or (len(self.path) > 1 and len(self.name) > 2)


class Sentence(NamedTuple):
    skeleton: str  # in lower case, with a `SLOT` for each name or piece of code
    slots: list[list[Reference]]  # a piece of code may hold several names, or none
    words: list[Reference]  # words that may be names, such as "Kiln" and "read-only"; they stay in the skeleton


def read_sentence(text: str) -> Sentence:
    text = _simplified(text.replace(SLOT, ""))
    slots: list[list[Reference]] = []
    words: list[Reference] = []

    def take(found: re.Match[str]) -> str:
        word, call = found["word"], found["call"]
        if not word:
            slots.append(list(_in_code((found["code"] or found["quoted"]).strip())))
            return SLOT
        is_before_noun = _BEFORE_NOUN.match(text, found.end()) and not _NO_NAME.fullmatch(word)
        is_before_noun = is_before_noun and not text.endswith("` ", 0, found.start())  # "the `deck` query parameter"
        if word.isalpha() and word.islower() and not call and not is_before_noun:
            return word
        names = [name._replace(is_quoted=False) for name in _in_code(word + (call or ""))]
        is_word = not call and _is_word(word)
        if names and (not is_word or (is_before_noun and found.start() > 0)):
            slots.append(names)
            return SLOT
        if not _OTHER_REASON_FOR_CAPITAL.search(text, max(0, found.start() - 24), found.start()) or "-" in word:
            words.extend(name._replace(is_code=False) for name in names)
        return found[0]

    return Sentence(_IN_PROSE.sub(take, text).lower(), slots, words)


def _is_word(word: str) -> bool:
    """As "Kiln", "TLS", "v2" and "read-only", which may be names or part of the sentence."""
    if word.isalnum():
        return word.istitle() or word.isupper() or word.islower()
    return word[0] != "-" and word.replace("-", "").isalnum()


def _in_code(code: str) -> Iterator[Reference]:
    if "--" in code and "(" not in code.partition("--")[0] and (flags := _FLAGS.findall(code)):
        for flag, value in flags:  # in `--gates=NightCrossings`, the gate is meant
            name = value if value[:1].isupper() and is_compound(value) else flag
            yield Reference(name, (name,), True, value=value * (name == flag))
    elif sort := _SORT_OF_RESOURCE.fullmatch(code):  # every resource has these keys
        yield Reference(sort[1], (sort[1],), True)
    elif "/" in code and " " not in code and code.rpartition(".")[2] in _FILE_SUFFIXES:
        return
    elif setting := _SETTING.fullmatch(code):
        name, value = setting.groups("")
        yield Reference(name, (name,) if "/" in name else tuple(name.split(".")), True, value=_unquoted(value))
    elif _COMMAND.fullmatch(code):
        yield from (name for word in code.split()[1:] if is_compound(word) or word.istitle() for name in _in_code(word))
    else:
        for found in _IN_CODE.finditer(code.removeprefix(".Values.")):
            name, arguments, value = found.groups()
            path = tuple(part for part in _SEPARATOR.split(name) if part not in _NO_PART_OF_A_NAME)
            is_file = len(path) > 1 and path[-1] in _FILE_SUFFIXES and arguments is None
            if path and name not in _LITERALS and not is_file and len(name) > 1:
                given = None if arguments is None else tuple(filter(None, map(str.strip, arguments.split(","))))
                yield Reference(name, path, True, True, given, _unquoted(value or ""))


def _unquoted(value: str) -> str:
    return value.strip("\"'. ")


def _simplified(text: str) -> str:
    if "*" in text:
        text = _GO_METHOD.sub(r"\1.", text)
    if "<" in text or "[" in text:
        text = _INDEX.sub("", text)
    if "{" in text:
        text = _GROUP.sub(_expanded, _GROUP.sub(_expanded, text))  # twice for "{Gauge,Buoy}::{read,reset}"
    return _PLACEHOLDER.sub("*", text) if "_" in text and "metric" in text.lower() else text


def _expanded(group: re.Match[str]) -> str:
    start, choices, end = group.groups()
    return " ".join(start + choice.strip() + end for choice in choices.split(","))
