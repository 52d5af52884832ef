"""The manual's keys, flags and examples are true."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import relnotes
from relnotes.loading.loader import Loader
from relnotes.loading.opening import Diff, Opening
from relnotes.search.query import FIELDS, FIXED_VALUES
from relnotes.storage import locations
from relnotes_tui.cli.main import main
from relnotes_tui.settings.config import read_config
from relnotes_tui.settings.demo_bump import with_demo_bump
from relnotes_tui.settings.keymap import ACTIONS, Keymap
from relnotes_tui.settings.options import DEMO_NOTES
from tests.bumping import commit
from tests.driving import browsing, demo
from tests.support import ROOT, printed, run, write

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def table_rows(text):
    return [
        [cell.strip() for cell in line.strip("|").split(" | ")] for line in text.split("\n") if line.startswith("| ")
    ]


def code(text):
    return re.findall(r"`([^`\n]+)`", text)


def fenced(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_keys():
    documented = [(code(keys), words, code(name)) for keys, words, name in table_rows(page("keys"))[2:]]
    assert documented == [(Keymap({}).labels(one.id), one.description, [one.id]) for one in ACTIONS]


def test_flags():
    documented = {flag.split()[0] for row in table_rows(page("scripting")) for flag in code(row[0]) if flag[0] == "-"}
    assert documented == {name for option in main.params[1:] for name in option.opts} | {"-h", "--help"}


def test_json_keys_and_python_names():
    document = printed("--demo")
    named = {name.partition("(")[0] for name in code(page("scripting"))}
    assert {*document, *relnotes.__all__} <= named
    assert {key for part in ("projects", "releases", "entries") for key in document[part][0]} <= named


def test_queries():
    assert {*(f"{field}:" for field in FIELDS), *sum(FIXED_VALUES.values(), ())} <= set(code(page("queries")))
    examples = [query for row in table_rows(page("queries"))[2:] if len(row) > 2 for query in code(row[-1])]
    assert len(examples) > 10
    assert [query for query in examples if not printed("--demo", "-q", query)["entries"]] == []


def test_commands_on_the_demo():
    text = "\n".join([*(path.read_text(encoding="utf-8") for path in PAGES), run("--help").stdout])
    commands = set(re.findall(r"^ *relnotes-tui (--demo.*)", text, re.MULTILINE))
    assert len(commands) > 4
    Path("upgrade-marks").mkdir()
    for command in commands:
        status = 0 if "--fail-if-any" not in command else 1 if "--diff" in command else 3  # the demo's bump has a gap
        assert run(*shlex.split(command, comments=True)).returncode == status, command


def test_the_python_example(capsys):
    shutil.copy(Path(DEMO_NOTES, "CHANGELOG-2.5.md"), "CHANGELOG.md")
    exec(*fenced(page("scripting"), "python"))
    assert "2.5.0 ['action', 'removal'] PostgreSQL 12" in capsys.readouterr().out


def test_the_config_example():
    write(locations.config_dir() / "config.toml", *fenced(page("using"), "toml"))
    config = read_config(["nord"])
    assert (config.theme, list(config.keys), config.problems) == ("nord", ["bookmark", "undo"], [])


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links(path):
    for target, anchor in re.findall(r"\]\(([\w./-]+)#?([\w-]*)\)", path.read_text(encoding="utf-8")):
        headings = re.findall(r"^#+ (.*)", (path.parent / target).read_text(encoding="utf-8"), re.MULTILINE)
        assert anchor in ["", *(heading.lower().replace(".", "").replace(" ", "-") for heading in headings)]


async def follow_the_guide(app, number):
    """Press the keys of one of the guide's tables of steps, and look for what it says is seen."""
    table = re.findall(r"^\| Step .*?\n\n", page("guide"), re.MULTILINE | re.DOTALL)[number]
    for step, keys, seen in (re.split(r" ?\| ?", line)[1:4] for line in table.strip().split("\n")[2:]):
        for key in code(keys):
            await (app.press({"Enter": "enter", "Esc": "escape"}[key]) if key in ("Enter", "Esc") else app.type(key))
        assert code(seen)[0] in app.screen, step


async def test_the_guide_to_browsing():
    async with demo() as app:
        await follow_the_guide(app, 0)


async def test_the_guide_to_an_upgrade():
    async with demo() as app:
        await follow_the_guide(app, 1)
    (excerpt,) = fenced(page("guide"), "markdown")
    assert set(excerpt.splitlines()) <= set(Path("upgrade-2.5.1.md").read_text(encoding="utf-8").splitlines())


async def test_the_guide_to_a_bump():
    bump = with_demo_bump(Opening(diff=Diff()))
    async with browsing(diff=bump.diff, match=bump.match, loader=Loader(bump)) as app:
        await follow_the_guide(app, 2)
    comment = Path("dependency-review.md").read_text(encoding="utf-8").partition("<details>")[0]
    assert ("Quote it ourselves" in comment, comment.count("- [ ]")) == (True, 1)


def test_the_changelog_starts_with_this_version():
    assert printed(str(ROOT / "CHANGELOG.md"))["releases"][0]["version"] == relnotes.__version__


def test_an_ecosystem_takes_one_folder_and_one_line(monkeypatch):
    copy = shutil.copytree(ROOT / "model" / "relnotes", Path("copy", "relnotes").resolve())
    write(copy / "ecosystems/knot/__init__.py", *fenced(page("architecture"), "python"))
    table = copy / "ecosystems/table.py"
    listed = table.read_text().replace("for folder in (", "for folder in (knot, ")
    table.write_text(f"from relnotes.ecosystems import knot\n{listed}")
    monkeypatch.setenv("PYTHONPATH", str(copy.parent))
    forge = {
        "COUNT": "1",
        "KEY_0": f"url.{Path('forge').resolve().as_uri()}/.insteadOf",
        "VALUE_0": "https://github.com/",
    }
    for name, value in forge.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    commit("forge/knots/bowline.git", {"CHANGELOG.md": "## 2.0.0\n- Holds in the wet.\n## 1.0.0\n- Holds.\n"})
    commit("app", {"knots.lock": "bowline 1.0.0\n"})
    write("app/knots.lock", "bowline 2.0.0\n")
    monkeypatch.chdir("app")
    view = printed("--diff", "HEAD")
    assert [(one["ecosystem"], one["gaps"]) for one in view["projects"]] == [("knot", [])]
    assert [one["text"] for one in view["entries"]] == ["Holds in the wet."]
