"""Requirements files, as people, `pip freeze`, `pip-compile` and `uv export` write them. Only pins count."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from relnotes.ecosystems.manifests import names_in_requirements
from relnotes.ecosystems.pins import Pin, bad_line, cut_short, is_among, repository_address, version_of_ref, without_v
from relnotes.ecosystems.pypi import python_name

_COMMENT = re.compile(r"(?:^|\s)#")
_NAME = r"(?P<name>[A-Za-z0-9][\w.-]*) *(?:\[[^\]]*\] *)?"  # quill[ink]
_MAY_BE_PIN = re.compile(rf"{_NAME}\(?(?:[<>!~][^;=]*=?[^;=]*)?==")  # quill==1.2, quill>=1,==1.2
_GIT = r"(?P<address>git\+\w+://[^/\s]*/[^@\s]+)@(?P<ref>[^#\s;]+)"  # git+https://host/ink/quill@v1.2
_FROM_GIT = (
    re.compile(rf"{_NAME}@ *{_GIT}"),
    re.compile(rf"(?:-e +|--editable[ =]+)?{_GIT}#(?:\S*&)?egg=(?P<name>[\w.-]+)"),
)
_OPTIONS = re.compile(r"\s--[a-z].*")  # --hash=sha256:…
_VIA = re.compile(r"^ ?via\b(.*(?:\n {2,}\S.*)*)", re.MULTILINE)  # "via quill", or "via" and a line for each
_ASKED_BY_PROJECT = re.compile(r"-r .*|.*\(.*\)")  # "-r requirements.in", "app (pyproject.toml)"


class _Statement(NamedTuple):
    line: int
    parts: list[str]  # one for each line that a backslash joins
    comments: list[str]  # beside it, and indented below it


def read(text: str, manifest: str | None) -> Iterator[Pin]:
    pinned = [(pin, statement) for statement in _statements(text) if (pin := _pin(statement))]
    direct = names_in_requirements(manifest)
    # `uv export` names the project like any package, so there it is the one parent that is not pinned.
    others = {pin.name for pin, _ in pinned} if "uv export" in text[:400] else None
    for pin, statement in pinned:
        parents = _parents(statement)
        is_asked_for = any(_is_project(parent, others) for parent in parents)
        yield pin._replace(direct=is_asked_for if parents else is_among(pin.name, direct))


def _statements(text: str) -> list[_Statement]:
    statements: list[_Statement] = []
    is_continued = False
    for number, line in enumerate(text.splitlines(), 1):
        code, *comment = _COMMENT.split(line, maxsplit=1)
        code = code.strip()
        if not is_continued and (code or not line[:1].isspace() or not statements):
            statements.append(_Statement(number, [], []))
        statements[-1].parts.append(code.removesuffix("\\"))
        statements[-1].comments.extend(comment)
        is_continued = code.endswith("\\")
    if is_continued:
        raise cut_short("its last line ends with a backslash")
    return statements


def _pin(statement: _Statement) -> Pin | None:
    code = " ".join(" ".join(statement.parts).split())
    for pattern in _FROM_GIT:
        if match := pattern.match(code):
            version = version_of_ref(match["ref"], " ".join(statement.comments[:1]))
            address = match["address"] + code[match.end("ref") :]
            return Pin(python_name(match["name"]), version, source=repository_address(re.split("[ ;]", address)[0]))
    if not _MAY_BE_PIN.match(code[:400]):
        return None
    from packaging.requirements import InvalidRequirement, Requirement

    try:
        requirement = Requirement(_OPTIONS.sub("", code).partition(";")[0])
    except InvalidRequirement:
        raise bad_line(statement.line) from None
    exact = [one.version for one in requirement.specifier if one.operator in ("==", "===") and "*" not in one.version]
    return Pin(python_name(requirement.name), without_v(min(exact))) if exact else None


def _parents(statement: _Statement) -> list[str]:
    """What its `# via` comment names. A constraints file asks for nothing."""
    via = _VIA.search("\n".join(statement.comments))
    named = (parent.strip() for parent in re.split(r"[,\n]", via[1])) if via else ()
    return [parent for parent in named if parent and not parent.startswith(("-c ", "--override"))]


def _is_project(parent: str, other_packages: set[str] | None) -> bool:
    is_unpinned = other_packages is not None and python_name(parent) not in other_packages
    return is_unpinned or bool(_ASKED_BY_PROJECT.fullmatch(parent[:400]))
