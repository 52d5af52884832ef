"""Requirements files, as people, `pip freeze`, `pip-compile` and `uv export` write them."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from relnotes.ecosystems.beside import Beside, wishes_in
from relnotes.ecosystems.graph import Graph
from relnotes.ecosystems.pins import Pin, Wish, cut_short, pin_at_ref, repository_address
from relnotes.ecosystems.pypi import python_name
from relnotes.ecosystems.pypi.requirement import CLAUSE, NAME, wish_of
from relnotes.ecosystems.scanning import texts_of

_COMMENT = re.compile(r"(?:^|\s)#")
_GIT = r"(?P<address>git\+\w+://[^/\s]*/[^@\s]+)@(?P<ref>[^#\s;]+)"  # git+https://host/ink/quill@v1.2
_FROM_GIT = (re.compile(rf"{NAME}@ *{_GIT}"), re.compile(rf"{_GIT}#(?:\S*&)?egg=(?P<name>[\w.-]+)"))
_EDITABLE = re.compile(r"^(?:-e|--editable)[ =]*")
_OPTIONS = re.compile(r"\s(?:--[a-z]|-C).*")  # --hash=sha256:…
_INCLUDE = re.compile(r"""^[ \t]*(?:-[rc][ \t]*|--(?:requirement|constraint)[ \t=]+)["']?([^\s"']+)""", re.MULTILINE)
_INDEX = re.compile(r"""^[ \t]*(?:-i[ \t]*|--index-url[ \t=]+)["']?([^\s"']+)""", re.MULTILINE)
_MORE_INDEXES = re.compile(
    r"""^[ \t]*(?:-f[ \t]*|--(?:extra-index-url|find-links)[ \t=]+)["']?([^\s"']+)""", re.MULTILINE
)
_NO_INDEX = re.compile(r"^[ \t]*--no-index\b", re.MULTILINE)
_INDEX_VARIABLE = re.compile(r"(?:INDEX(?:_URL)?|index-url|\s-i)[\W_]+?(\w+://[^\s\"']+)")
_FETCHES = re.compile(r"--extra-index-url|--find-links|-f|-[-a-z]+[ =]*https?:")  # options that bring other packages
_OWN_FOLDER = re.compile(r"(?:[\w.-]+ ?@ ?)?(?:\.|/|file:|[\w-]+/)(?!.*\.(?:whl|gz|zip)\b)")  # .[all], libs/ink
_VIA = re.compile(r"^ ?via\b(.*(?:\n {2,}\S.*)*)", re.MULTILINE)  # "via quill", or "via" and a line for each
_ASKED_BY_PROJECT = re.compile(r"-r .*|.*\(.*\)")  # "-r requirements.in", "app (pyproject.toml)"
_IN_SETTINGS = re.compile(
    rf"""(?:^[ \t]+(?:[\w,{{}}!-]+: +)?|["']|= |deps=){NAME}{CLAUSE}(?: *, *{CLAUSE})*""", re.MULTILINE
)


class _Statement(NamedTuple):
    parts: list[str]  # one for each line that a backslash joins
    comments: list[str]  # beside it, and indented below it

    @property
    def code(self) -> str:
        return _EDITABLE.sub("", " ".join(" ".join(self.parts).split()))


def read(text: str, beside: Beside) -> Iterator[Pin | Wish]:
    graph, index, parents_of = Graph(), _index(text, beside), {}
    stem = posixpath.splitext(posixpath.basename(beside.path))[0]
    sources = wishes_in(beside.text(f"{stem}.in"), _wishes)
    numbers: dict[str, list[int]] = {}
    for statement in _statements(text):
        wish = _wish(statement.code)
        if pin := _from_git(statement) or (wish and wish.exact and Pin(wish.name, wish.exact, registry=index)):
            parents = parents_of[pin.name, pin.version] = _parents(statement)
            is_direct = False if parents else None if sources is None else any(pin.name == one.name for one in sources)
            marker = _OPTIONS.sub("", statement.code).partition(";")[2].strip()
            numbers.setdefault(pin.name, []).append(graph.add(pin._replace(direct=is_direct, marker=marker), pin[:2]))
        elif wish:
            yield wish
    # `uv export` names the project like any package, so there it is the one parent that is not pinned.
    is_exported = "uv export" in text[:400]
    for key, parents in parents_of.items():
        for parent in parents:
            if _ASKED_BY_PROJECT.fullmatch(parent[:400]) or (is_exported and python_name(parent) not in numbers):
                graph.ask(".", key[0], key, is_dev=None)
            for number in numbers.get(python_name(parent), ()):
                graph.link(number, key[0], key)
    yield from graph.entries()


def read_source(text: str, beside: Beside) -> Iterator[Wish]:
    """A `.in` file, from which the pins are compiled."""
    index = _index(text, beside)
    return (wish._replace(registry=index or None) for wish in _wishes(text))


def read_among_settings(text: str, _beside: Beside) -> Iterator[Wish]:
    """The requirements with a version in `setup.py` or `setup.cfg`. They are found by a pattern."""
    found = (wish_of(text[match.start("name") : match.end()]) for match in _IN_SETTINGS.finditer(text))
    return (
        wish for wish in found if re.match(r"\W+\d", wish.text) and not wish.name.startswith(("sys-", "python-ver"))
    )


def read_environments(text: str, beside: Beside) -> Iterator[Wish]:
    """What tox or nox installs, which no lockfile decides."""
    index = " ".join(dict.fromkeys(_INDEX_VARIABLE.findall(text))) or None
    return (wish._replace(is_dev=True, is_apart=True, registry=index) for wish in read_among_settings(text, beside))


def includes(text: str) -> list[str]:
    return [name.replace("\\", "/") for name in _INCLUDE.findall(text) if "://" not in name]


def _index(text: str, beside: Beside) -> str:
    """The places where pip looks, with spaces between. An option holds for all the files that it reads together."""
    others = texts_of(beside.side, [*map(beside.path_of, includes(text)), *beside.includers])
    texts = (text, *others.values())
    main = next((found[-1] for one in texts if (found := _INDEX.findall(one))), "")
    more = [place if "://" in place else f"file:{place}" for one in texts for place in _MORE_INDEXES.findall(one)]
    if more and not any(map(_NO_INDEX.search, texts)):
        more.insert(0, main or "https://pypi.org/simple")
    return " ".join(dict.fromkeys(more)) or main


def _statements(text: str) -> list[_Statement]:
    statements: list[_Statement] = []
    is_continued = False
    for line in text.replace("\ufeff", "").splitlines():  # files that were joined have a BOM each
        code, *comment = _COMMENT.split(line, maxsplit=1)
        code = code.strip()
        if not is_continued and (code or not line[:1].isspace() or not statements):
            statements.append(_Statement([], []))
        statements[-1].parts.append(code.removesuffix("\\"))
        statements[-1].comments.extend(comment)
        is_continued = code.endswith("\\")
    if is_continued:
        raise cut_short("its last line ends with a backslash")
    return statements


def _wishes(text: str) -> Iterator[Wish]:
    return filter(None, (_wish(statement.code) for statement in _statements(text)))


def _wish(code: str) -> Wish | None:
    if code.startswith("-"):
        return Wish("", code) if _FETCHES.match(code) and not _INDEX.match(code) else None
    if _OWN_FOLDER.match(code):  # it may be a copy of a package that was pinned
        name = re.search(r"([\w.-]*\w)/?(?: ?@|\[|$)", code)
        return Wish(python_name(name[1])) if name else None
    return wish_of(_OPTIONS.sub("", code)) if code else None


def _from_git(statement: _Statement) -> Pin | None:
    code = statement.code
    for match in filter(None, (pattern.match(code) for pattern in _FROM_GIT)):
        address = re.split("[ ;]", match["address"] + code[match.end("ref") :])[0]
        pin = pin_at_ref(python_name(match["name"]), match["ref"], " ".join(statement.comments[:1]))
        return pin._replace(source=repository_address(address))
    return None


def _parents(statement: _Statement) -> list[str]:
    """What its `# via` comment names. A constraints file asks for nothing."""
    via = _VIA.search("\n".join(statement.comments))
    named = (parent.strip() for parent in re.split(r"[,\n]", via[1])) if via else ()
    return [parent for parent in named if parent and not parent.startswith(("-c ", "--override"))]
