"""Clocks, scales, and the floor that every figure is compared with."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from tests.terminal import Terminal

FLOOR = (sys.executable, Path(__file__).with_name("floor.py"))
QUERIES = ("controller volume", "deprecatd flag", 'kind:fix "the server" !node')
FIRST_ENTRY, LOADED = r"· [1-9][\d,]* notes?", r"\d (?:notes?|hits?) ━"
_QUIET = 0.08
_FORKED_WITHOUT_EXEC = 1  # among the flags that ps prints


class Floor(NamedTuple):
    key: float  # the median
    slow_key: float  # the 95th percentile
    memory: float


def measure_floor():
    with Terminal(*FLOOR) as terminal:
        terminal.seconds_until("floor is ready")
        settle(terminal)
        keys = [key_time(terminal, key) for key in " ".join(QUERIES)]
        return Floor(median(keys), p95(keys), megabytes(terminal.child.pid))


def floor_start():
    with Terminal(*FLOOR) as terminal:
        return terminal.seconds_until("floor is ready")


def usual_floor_start():
    return median(floor_start() for _ in range(5))


def paired_starts(name, pattern, *command, env, forget, cwd=None):
    """Five starts, each right after the floor's, since one varies by a quarter. `forget` names the folders to empty."""
    for _ in range(5):
        for folder in forget:
            shutil.rmtree(env[f"XDG_{folder}_HOME"], ignore_errors=True)
        floor = floor_start()
        with Terminal(*command, env=env, cwd=cwd) as terminal:
            seconds = terminal.seconds_until(pattern)
            terminal.send("q")
            terminal.finish()
        yield name, seconds, floor


def home_in(folder):
    """The variables that give the command a config, a cache and a state of its own."""
    return {f"XDG_{name}_HOME": f"{folder}/{name}" for name in ("CONFIG", "CACHE", "STATE")}


def key_time(terminal, key, patience=_QUIET):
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


def megabytes_with_children(pid, without):
    """Leaves out the program at the path `without`, and all that it starts.

    Between `vfork` and `exec` a child has the very same memory as its parent, so it is not counted.
    """
    listing = subprocess.check_output(["ps", "-ewwo", "flags=,pid=,ppid=,rss=,args="], text=True, errors="replace")
    rows = [line.split() for line in listing.splitlines() if str(without) not in line]
    processes = [tuple(map(int, row[1:4])) for row in rows if not int(row[0], 16) & _FORKED_WITHOUT_EXEC]

    def total(of):
        return sum(size if own == of else total(own) if parent == of else 0 for own, parent, size in processes)

    return total(pid) / 1024


def quit_and_weigh(terminal):
    """The peak memory of the largest of the command's processes, in MB."""
    terminal.send("q")
    while terminal.read(5):
        pass
    peak = os.wait4(terminal.child.pid, 0)[2].ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))
    terminal.child.ptyproc.terminated = terminal.child.terminated = True
    return peak


def timed(command, env=None, stdin=subprocess.DEVNULL, cwd=None):
    start = time.perf_counter()
    subprocess.run(command, env=os.environ | (env or {}), stdin=stdin, cwd=cwd, capture_output=True, check=True)
    return time.perf_counter() - start


def processor_times(*runs):
    """For each command and its variables, the least of seven. They take turns, as the machine's speed drifts."""

    def once(command, env):
        child = subprocess.Popen(command, env=os.environ | env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        assert child.returncode == 0, command
        return usage.ru_utime + usage.ru_stime

    return map(min, zip(*([once(*run) for run in runs] for _ in range(7)), strict=True))
