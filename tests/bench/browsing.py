"""Open a large folder, and move, search and read in it."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from relnotes_tui.screens.browser import PAUSE_IN_TYPING
from tests.bench import measuring
from tests.bench.measuring import FIRST_ENTRY, LOADED, QUERIES, key_time, p95, settle, timed, usual_floor_start
from tests.terminal import COMMAND, Terminal


def measure(notes, inputs, home):
    env, floor = measuring.home_in(home), measuring.measure_floor()
    starts = partial(measuring.paired_starts, env=env)

    yield from starts("First entries, empty cache (s)", FIRST_ENTRY, COMMAND, notes, forget=("CACHE", "STATE"))
    shutil.rmtree(home)
    start = usual_floor_start()
    with Terminal(COMMAND, notes, env=env) as terminal:
        yield "Everything searchable, empty cache (s)", terminal.seconds_until(LOADED), start
        settle(terminal)
        yield "Peak memory of the largest process (MB)", measuring.quit_and_weigh(terminal), floor.memory

    yield from starts("First entries, cached (s)", FIRST_ENTRY, COMMAND, notes, forget=("STATE",))
    with Terminal(COMMAND, notes, env=env) as terminal:
        terminal.seconds_until(LOADED)
        settle(terminal)
        yield from _keys(terminal, floor, _middle_version(notes, env))
        terminal.child.kill(9)

    start = usual_floor_start()
    yield "Printing a cached query (s)", timed([COMMAND, notes, "-q", "deprecatd flag kind:api"], env), start
    yield from _other_tools(notes, start)


def _keys(terminal, floor, middle_version):
    yield "Holding j, p95 (s)", p95([key_time(terminal, "j") for _ in range(80)]), floor.slow_key
    yield "Typing a query, p95 (s)", p95(_typing(terminal)), floor.slow_key
    lagging = [seconds - PAUSE_IN_TYPING for seconds in _typing(terminal, patience=0.3)]
    yield "The same with tree and detail, less the pause (s)", p95(lagging), floor.slow_key
    yield "Memory of the browser (MB)", measuring.megabytes(terminal.child.pid), floor.memory

    yield "Opening the reader (s)", key_time(terminal, "p", patience=0.3), floor.key
    yield "Scrolling the reader, p95 (s)", p95([key_time(terminal, "j") for _ in range(80)]), floor.slow_key
    key_time(terminal, "p", patience=0.3)

    for name, keys in (("A filter (s)", "fkind:fix"), ("A range (s)", f"r{middle_version}")):
        terminal.send(keys)
        settle(terminal)
        yield name, key_time(terminal, "\r", patience=0.3), floor.key


def _typing(terminal, **options):
    """The list follows each key. The tree and the detail wait for a pause, which only a patient clock sees."""
    times = []
    for query in QUERIES:
        key_time(terminal, "/")
        times += [key_time(terminal, key, **options) for key in query]
        key_time(terminal, "\x1b", patience=0.3)
    return times


def _middle_version(notes, env):
    printed = subprocess.check_output([COMMAND, notes, "-q", "ref:0", "--format", "json"], env=os.environ | env)
    releases = json.loads(printed)["releases"]
    return releases[min(60, len(releases) // 2)]["version"]


def _other_tools(notes, start):
    files = sorted(Path(notes).glob("*.md"), key=lambda file: file.stat().st_size)
    if shutil.which("fzf") and files:
        with tempfile.TemporaryFile() as everything:
            everything.writelines(file.read_bytes() for file in files)
            everything.seek(0)
            yield "fzf --filter (s)", timed(["fzf", "--filter", "deprecatd flag"], stdin=everything), start
    # The file's own first version: a viewer may show its own number long before any text.
    first = re.search(r"\d+\.\d+\.\d+", files[-1].read_text(errors="replace")) if files else None
    for viewer in ("glow", "frogmouth"):
        if shutil.which(viewer) and first:
            with Terminal(viewer, files[-1]) as terminal:
                seconds = terminal.seconds_until(re.escape(first[0]))
            yield f"{viewer}, first text of the largest file (s)", seconds, start
