"""An app whose invented packages come from real repositories, and marks set on its bump as the browser sets them."""

from pathlib import Path

from relnotes.loading.load import load_all
from relnotes.loading.messages import Matched
from relnotes.loading.opening import Diff, Opening
from relnotes.storage import locations
from relnotes.workspace.workspace import Workspace
from relnotes_tui.settings.config import read_config
from tests.support import git, printed, run, write

GATE = "is:attention status:open"


def commit(folder, files, *tags):
    for name, text in files.items():
        write(f"{folder}/{name}", text)
    for command in (
        ["init"],
        ["add", "."],
        ["commit", "--allow-empty", "-m", "Change"],
        *(["tag", one] for one in tags),
    ):
        git(folder, *command)


def publish(name, notes, old="", new="", also=()):
    """Release 1.0.0 and 2.0.0 of a Python package, with the source `old` and `new`."""
    first, folder = "## 1.0.0\n\n- First release.\n", Path("..", name).resolve()
    commit(folder, {"CHANGELOG.md": first, f"{name}.py": old}, "v1.0.0")
    commit(folder, {"CHANGELOG.md": f"## 2.0.0\n\n{notes}\n\n{first}".encode(), f"{name}.py": new}, "v2.0.0")
    config = locations.config_dir() / "config.toml"
    lines = "".join(f'"pypi:{one}" = "git+{folder.as_uri()}"\n' for one in (name, *also))
    write(config, (config.read_text() if config.exists() else "[sources]\n") + lines)


def pin(pins, version):
    write("requirements.txt", pins.replace("==", f"=={version}"))


def bump(pins, files, start="1.0.0", target="2.0.0"):
    """`pins` is a requirements file without its versions."""
    pin(pins, start)
    commit(".", files)
    pin(pins, target)


def entries(*arguments):
    return printed("--diff", "HEAD", *arguments)["entries"]


def gate(query=GATE):
    return run("--diff", "-q", query, "--fail-if-any").returncode


def mark_in_bump(words, status, is_early=False, only=None):
    """With `is_early`, the mark is set before the evidence arrives."""
    news = load_all(Opening(diff=Diff(), package_sources=read_config().sources))
    late = [one for one in news if is_early and isinstance(one, Matched)]
    workspace = Workspace(diff=Diff())
    workspace.take(one for one in news if one not in late)
    for viewer in (one for one in workspace.viewers if only in (None, one.project.name)):
        catalog = viewer.project.catalog
        if found := [position for position in range(catalog.size) if words in catalog.note(position).text]:
            viewer.store.save({found[0]: {"status": status}})
    workspace.take(late)
