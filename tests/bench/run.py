"""Measure the installed command against an empty Textual app. Usage: python -m tests.bench.run [FOLDER] [--rounds N]"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median, quantiles

from tests.bench.generate import generate
from tests.terminal import COMMAND, Terminal

FLOOR = (sys.executable, Path(__file__).with_name("floor.py"))
QUERIES = ("controller volume", "deprecatd flag", 'kind:fix "the server" !node')
FIRST_ENTRY, LOADED = r"· [1-9][\d,]* notes?", r"\d (?:notes?|hits?) ━"
QUIET = 0.08


def key_time(terminal, key, patience=QUIET):
    """From the key to the last byte before the output falls quiet."""
    start = end = time.perf_counter()
    terminal.send(key)
    while terminal.read(patience if end > start else 3):
        end = time.perf_counter()
    return end - start


def settle(terminal):
    while terminal.read(0.6):
        pass


def p95(times):
    return quantiles(times, n=20)[-1]


def megabytes(pid):
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024


def measure_floor():
    with Terminal(*FLOOR) as terminal:
        start = terminal.seconds_until("floor is ready")
        settle(terminal)
        keys = [key_time(terminal, key) for key in " ".join(QUERIES)]
        return {"start": start, "key": median(keys), "memory": megabytes(terminal.child.pid)}


def floor_start():
    with Terminal(*FLOOR) as terminal:
        return terminal.seconds_until("floor is ready")


def measure_round(folder, home):
    """Yields each measure's name, value, and the floor's value from the same minute."""
    env = {f"XDG_{name}_HOME": f"{home}/{name}" for name in ("CONFIG", "CACHE", "STATE")}
    floor = measure_floor()

    start = floor_start()
    with Terminal(COMMAND, folder, env=env) as terminal:
        yield "First entries, empty cache (s)", terminal.seconds_until(FIRST_ENTRY), start
        yield "Everything searchable, empty cache (s)", terminal.seconds_until(LOADED), start
        settle(terminal)
        terminal.send("q")
        while terminal.read(5):
            pass
        peak = os.wait4(terminal.child.pid, 0)[2].ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))
        terminal.child.ptyproc.terminated = terminal.child.terminated = True
        yield "Peak memory of the larger process (MB)", peak, floor["memory"]

    shutil.rmtree(env["XDG_STATE_HOME"])
    start = floor_start()
    with Terminal(COMMAND, folder, env=env) as terminal:
        yield "First entries, cached (s)", terminal.seconds_until(FIRST_ENTRY), start
        settle(terminal)
        yield "Holding j, p95 (s)", p95([key_time(terminal, "j") for _ in range(80)]), floor["key"]
        typing = []
        for query in QUERIES:
            key_time(terminal, "/")
            typing += [key_time(terminal, key) for key in query]
            key_time(terminal, "\x1b", patience=0.3)
        yield "Typing a query, p95 (s)", p95(typing), floor["key"]
        yield "Memory of the browser (MB)", megabytes(terminal.child.pid), floor["memory"]
        for name, keys in (("A filter (s)", "fkind:fix"), ("A range (s)", f"r{middle_version(folder, env)}")):
            terminal.send(keys)
            settle(terminal)
            yield name, key_time(terminal, "\r", patience=0.3), floor["key"]
        terminal.child.kill(9)

    start = floor_start()
    yield "Printing a cached query (s)", timed([COMMAND, folder, "-q", "deprecatd flag kind:api"], env), start
    yield from measure_others(folder, start)


def middle_version(folder, env):
    command = [COMMAND, folder, "-q", "ref:0", "--format", "json"]
    releases = json.loads(subprocess.run(command, env=os.environ | env, capture_output=True, check=True).stdout)[
        "releases"
    ]
    return releases[min(60, len(releases) // 2)]["version"]


def timed(command, env=None, stdin=subprocess.DEVNULL):
    start = time.perf_counter()
    subprocess.run(command, env=os.environ | (env or {}), stdin=stdin, capture_output=True)
    return time.perf_counter() - start


def measure_others(folder, start):
    files = sorted(Path(folder).glob("*.md"), key=lambda file: file.stat().st_size)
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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", help="default: 13 MB of generated notes")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    results = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.folder
        if not folder:
            (folder := Path(scratch, "notes")).mkdir()
            generate(folder, 13)
        for number in range(arguments.rounds):
            for name, value, floor in measure_round(str(folder), Path(scratch, str(number))):
                results[name].append((value, floor, value / floor))
            shutil.rmtree(Path(scratch, str(number)))
    print(f"{'Measure':<48}{'Ours':>10}{'Floor':>10}{'Ratio':>8}")
    for name, rounds in results.items():
        value, floor, ratio = map(median, zip(*rounds, strict=True))
        print(f"{name:<48}{value:>10.3f}{floor:>10.3f}{ratio:>8.2f}")


if __name__ == "__main__":
    main()
