"""`pyproject.toml`: the dependencies that it declares, in the standard tables and in those of Poetry, PDM and uv."""

from collections.abc import Iterable, Iterator
from typing import Any

from relnotes.ecosystems.beside import Beside, wishes_in
from relnotes.ecosystems.pins import Wish
from relnotes.ecosystems.pypi.requirement import wish_of, wishes_of_table
from relnotes.ecosystems.syntax import parse_toml


def read(text: str, _beside: Beside) -> Iterator[Wish]:
    manifest = parse_toml(text)
    tools = manifest.get("tool", {})
    yield from _declared(manifest)
    uv, pixi = tools.get("uv", {}), tools.get("pixi", {})
    yield from _listed([uv.get("constraint-dependencies", ()), uv.get("override-dependencies", ())], is_dev=None)
    yield from (wish for wish in wishes_of_table(uv.get("sources", {}), None) if wish.text != "*")
    for table in (pixi, *pixi.get("feature", {}).values()):
        conda = wishes_of_table(table.get("dependencies", {}), None)
        yield from (wish._replace(exact=None, is_apart=True) for wish in conda)
        yield from wishes_of_table(table.get("pypi-dependencies", {}), None)
    apart = [manifest.get("build-system", {}).get("requires", ())]
    for environment in tools.get("hatch", {}).get("envs", {}).values():
        apart += [environment.get("dependencies", ()), environment.get("extra-dependencies", ())]
    yield from (wish._replace(is_apart=True) for wish in _listed(apart, is_dev=True))


def direct_wishes(beside: Beside) -> list[Wish] | None:
    """What the `pyproject.toml` beside a lockfile asks for, if it lists all of that."""
    return wishes_in(beside.text("pyproject.toml"), _if_complete)


def _if_complete(text: str) -> Iterator[Wish] | None:
    manifest = parse_toml(text)
    project = manifest.get("project")
    is_listed = project and "dependencies" not in project.get("dynamic", ())
    return _declared(manifest) if is_listed or manifest.get("tool", {}).get("poetry") else None


def _declared(manifest: dict[str, Any]) -> Iterator[Wish]:
    project, tools = manifest.get("project", {}), manifest.get("tool", {})
    yield from _listed([project.get("dependencies", ()), *project.get("optional-dependencies", {}).values()], False)
    groups = [
        *manifest.get("dependency-groups", {}).values(),
        *(tools.get(tool, {}).get("dev-dependencies", ()) for tool in ("uv", "rye")),
    ]
    yield from _listed([*groups, *tools.get("pdm", {}).get("dev-dependencies", {}).values()], True)
    poetry = tools.get("poetry", {})
    yield from wishes_of_table(poetry.get("dependencies", {}), False)
    yield from wishes_of_table(poetry.get("dev-dependencies", {}), True)
    for title, group in poetry.get("group", {}).items():
        yield from wishes_of_table(group.get("dependencies", {}), title != "main")


def _listed(groups: Iterable[Any], is_dev: bool | None) -> Iterator[Wish]:
    """A table among the requirements includes another group, and one at `file:` is the user's own."""
    lines = (line for group in groups for line in group if isinstance(line, str) and "file:" not in line)
    return (wish_of(line.removeprefix("-e "), is_dev) for line in lines)
