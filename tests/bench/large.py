"""Inputs that are large in another way than a folder of notes is."""

import os
import subprocess
from pathlib import Path

from tests.bench import measuring
from tests.bench.generate import plain_changelog
from tests.bench.measuring import FIRST_ENTRY, LOADED, settle, usual_floor_start
from tests.terminal import COMMAND, Terminal

_FINDING = """
import sys, time
from relnotes.sources.gathering import gather
from relnotes.fetching.request import Request
start = time.perf_counter()
assert gather(sys.argv[1], Request((sys.argv[1],)), lambda label: None, 0).documents
print(time.perf_counter() - start)
"""


def measure(notes, inputs, home):
    env, floor = measuring.home_in(home), measuring.measure_floor()
    if not inputs.exists():
        _write_inputs(Path(notes), inputs)

    start = usual_floor_start()
    with Terminal(COMMAND, inputs / "one-file.md", env=env) as terminal:
        yield "The notes in one file, all searchable (s)", terminal.seconds_until(LOADED), start

    with Terminal(COMMAND, inputs / "releases.md", env=env) as terminal:
        terminal.seconds_until(LOADED)
        settle(terminal)
        yield "100,000 releases, peak memory (MB)", measuring.quit_and_weigh(terminal), floor.memory

    start = usual_floor_start()
    command = [Path(COMMAND).with_name("python"), "-c", _FINDING, inputs / "checkout"]
    yield "Finding notes among 100,000 files (s)", float(subprocess.check_output(command, env=os.environ | env)), start
    with Terminal(COMMAND, inputs / "checkout", env=env) as terminal:
        yield "First entries of that checkout (s)", terminal.seconds_until(FIRST_ENTRY), start


def _write_inputs(notes, inputs):
    inputs.mkdir()
    (inputs / "one-file.md").write_bytes(b"\n".join(path.read_bytes() for path in sorted(notes.glob("*.md"))))
    (inputs / "releases.md").write_text(plain_changelog("ferry", 100_000, seed=1, notes_per_release=1))
    for number in range(100_000):
        path = inputs / "checkout" / f"area{number % 20}" / f"part{number % 400}" / f"unit{number % 5_000}"
        path.mkdir(parents=True, exist_ok=True)
        (path / f"file{number}.go").touch()
    (inputs / "checkout" / "go.mod").write_text("module example.org/ferry\n")
    (inputs / "checkout" / "CHANGELOG.md").write_text(plain_changelog("ferry", 200, seed=1))
    subprocess.run(["git", "init", "--quiet", inputs / "checkout"], check=True)
