"""Small ways to make notes and to read them back. All notes in the tests are invented."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from textwrap import dedent

import pytest

import relnotes
from relnotes.marks.folder import MarkFolder
from relnotes.marks.store import MarkStore
from tests.terminal import COMMAND

ROOT = Path(__file__).resolve().parent.parent


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else dedent(text).lstrip("\n").encode())
    return path


def view_of(text, query="", name="CHANGELOG.md", **options):
    return relnotes.view(relnotes.load(write(name, text)), query, **options)


def entry_of(markup, name="CHANGELOG.md"):
    (entry,) = view_of(f"## 1.0.0\n\n{markup}\n", name=name).entries
    return entry


def texts(view):
    return [entry.text for entry in view.entries]


def run(*arguments, prefix=(), **options):
    options.setdefault("input", "")
    return subprocess.run(
        [*prefix, COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=120, **options
    )


def printed(*arguments, **options):
    done = run(*arguments, "--format", "json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def mark(source, words, state=None, project=None, **fields):
    """Mark the one entry that holds these words, as the browser would."""
    loaded = project_of(source, project=project)
    (position,) = (n for n in range(loaded.catalog.size) if words in loaded.catalog.note(n).text)
    MarkStore(loaded, MarkFolder(state and Path(state))).save({position: fields or {"status": "done"}})


def marked(*sources, state=None, project=None):
    entries = relnotes.view(relnotes.load(*sources, project=project), state=state).entries
    return {entry.text: entry.status for entry in entries if entry.status}


def obeying_permissions():
    """A command prefix under which file permissions hold, even for root."""
    if os.geteuid():
        return ()
    if not shutil.which("setpriv"):
        pytest.skip("root ignores permissions, and setpriv is missing")
    return (shutil.which("setpriv"), "--bounding-set=-dac_override,-dac_read_search")


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "init.defaultBranch=main"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


def project_of(*sources, project=None):
    """The inside of the one project that these sources make."""
    (only,) = relnotes.load(*sources, project=project)._projects
    return only
