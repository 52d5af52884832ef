"""The process pool, and the user's programs that we start."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from relnotes import processes
from relnotes.fetching import programs
from relnotes.storage.removing import remove_tree
from tests.support import obeying_permissions, write


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setattr(processes, "cores", lambda: 2)
    monkeypatch.setattr(processes, "BYTES_PER_WORKER", 1)


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout.strip()
    return bool(state) and not state.startswith(b"Z")


def test_threads_share_a_pool(two_cores):
    with closing(processes.ProcessPool(str)) as pool, ThreadPoolExecutor(8) as threads:
        results = threads.map(lambda number: pool.result(pool.submit(number, size=9)), range(500))
        assert list(results) == list(map(str, range(500)))


def test_a_child_works_and_a_dead_one_is_stood_in_for(two_cores):
    with closing(processes.ProcessPool(os.getpid)) as pool:
        calls = [pool.submit(size=9) for _ in range(2)]
        eventually(lambda: calls[1].is_done)
        child = pool.result(calls[1])
        assert child != os.getpid()
        os.kill(child, signal.SIGKILL)
        eventually(lambda: not is_running(child))
        assert pool.result(pool.submit(size=9)) == os.getpid()


def test_an_error_reaches_only_its_own_call(two_cores):
    with closing(processes.ProcessPool(int)) as pool:
        bad, good = pool.submit("x", size=9), pool.submit("7", size=9)
        assert pool.result(good) == 7
        with pytest.raises(ValueError, match="'x'"):
            pool.result(bad)


def test_a_busy_child_dies_with_a_killed_parent():
    busy = "import os, time; print(os.getpid(), file=open('pid', 'w'), flush=True); time.sleep(100)"
    parent = f"""
import time
from relnotes import processes
processes.cores = lambda: 2
pool = processes.ProcessPool(exec)
pool.submit("", size=10**7), pool.submit({busy!r}, size=1)
time.sleep(100)
"""
    with subprocess.Popen([sys.executable, "-c", parent]) as process:
        eventually(lambda: Path("pid").exists() and Path("pid").read_text())
        process.kill()
    eventually(lambda: not is_running(int(Path("pid").read_text())))


def test_a_signal_while_a_program_starts_does_not_leave_it_running(monkeypatch):
    started, start = [], subprocess.Popen

    def interrupted(*arguments, **options):
        started.append(start(*arguments, **options))
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(0.1)
        return started[0]

    monkeypatch.setattr(subprocess, "Popen", interrupted)
    with pytest.raises(KeyboardInterrupt):
        programs.run_program(["sleep", "100"], os.environ, patience=100)
    assert started[0].returncode == -signal.SIGKILL


@pytest.mark.parametrize(("platform", "name"), [("linux", "npm"), ("win32", "npm.CMD")])
def test_a_program_is_never_taken_from_the_current_folder(monkeypatch, platform, name):
    for path in (name, f"bin/{name}"):
        write(path, "").chmod(0o755)
    monkeypatch.setattr(sys, "platform", platform)
    relative = os.pathsep.join(["", ".", "bin"])
    assert programs.find_program("npm", {"PATH": relative}) is None
    own = Path("bin").resolve()
    assert programs.find_program("npm", {"PATH": f"{relative}{os.pathsep}{own}"}) == str(own / name)


def test_a_read_only_clone_is_removed():
    write("clone/objects/pack/a.pack", "").chmod(0o444)
    Path("clone/objects/pack").chmod(0o555)
    script = f"from pathlib import Path; from {remove_tree.__module__} import *; remove_tree(Path('clone'))"
    subprocess.run([*obeying_permissions(), sys.executable, "-c", script], check=True)
    assert not Path("clone").exists()
