"""Real processes and real files."""

import os
import random
import re
import signal
import sys
import time

import pytest

from relnotes.storage import locations
from tests.support import ROOT, mark, marked, obeying_permissions, write
from tests.terminal import COMMAND, Terminal


@pytest.fixture
def notes():
    return write("a.md", "## 1.0.0\n" + "".join(f"- Note {number}\n" for number in range(900)))


def confirmed(terminal):
    """The highest count of triaged notes that has reached the screen."""
    return max(map(int, re.findall(rb"(\d+)/900 triaged", terminal.output)))


def next_browser(terminal):
    """Start the next browser, forget the output of the last, and return the new process's id."""
    terminal.output.clear()
    terminal.child.kill(signal.SIGUSR1)
    terminal.seconds_until(r"browser \d+;")
    return int(re.search(rb"browser (\d+);", terminal.output)[1])


@pytest.mark.parametrize("seed", range(8))
def test_confirmed_marks_survive_25_kills(notes, seed):
    chance, saved = random.Random(seed), 0
    with Terminal(
        sys.executable, "-m", "tests.forking", notes, size=(80, 24), env={"PYTHONPATH": str(ROOT)}
    ) as terminal:
        terminal.seconds_until("waiting;")
        for _ in range(25):
            browser = next_browser(terminal)
            terminal.seconds_until(rf"\b{saved}/900 triaged")
            terminal.send("nd" if saved else "d")
            terminal.seconds_until(rf"\b{saved + 1}/900 triaged")
            deadline = time.monotonic() + chance.uniform(0, 0.08)
            while time.monotonic() < deadline:
                terminal.send("d" * chance.randint(0, 1))
                terminal.read(0.01)
            os.kill(browser, signal.SIGKILL)
            terminal.seconds_until("waiting;")
            saved = len(marked(notes))
            assert saved >= confirmed(terminal)
    assert not list(locations.config_dir().rglob("*.damaged-*"))


def test_two_instances_keep_and_show_each_others_marks(notes):
    with Terminal(COMMAND, notes) as first, Terminal(COMMAND, notes) as second:
        for terminal in (first, second):
            terminal.wait_for("0/900 triaged")
        first.send("d" * 20)
        second.send("G" + "tkk" * 20)
        while not all("40/900 triaged" in terminal.screen for terminal in (first, second)):
            assert time.perf_counter() - first.started < 60, first.screen + second.screen
            first.read(0.05)
            second.read(0.05)
    assert sorted(marked(notes).values()) == ["done"] * 20 + ["todo"] * 20


@pytest.mark.parametrize("fault", ["full disk", "read-only folder"])
def test_a_failed_save_is_shown_and_changes_nothing(notes, fault):
    for number in (897, 898, 899):
        mark(notes, f"Note {number}")
    (path,) = locations.config_dir().rglob("*.jsonl")
    before = path.read_bytes()
    if fault == "full disk":
        prefix = ("sh", "-c", 'ulimit -f 1; exec "$0" "$@"')
    else:
        prefix = obeying_permissions()
        path.parent.chmod(0o500)
    with Terminal(*prefix, COMMAND, notes) as terminal:
        terminal.wait_for("3/900 triaged")
        terminal.send("d")
        terminal.wait_for("Not saved")
        assert confirmed(terminal) == 3
        assert "✓" not in terminal.screen
    assert path.read_bytes() == before


def test_a_torn_file_still_opens_and_says_so(notes):
    for number in (897, 898):
        mark(notes, f"Note {number}")
    (path,) = locations.config_dir().rglob("*.jsonl")
    path.write_bytes(path.read_bytes()[:-20])
    with Terminal(COMMAND, notes, size=(250, 30)) as terminal:
        terminal.wait_for("1/900 triaged")
        terminal.wait_for("is damaged")
