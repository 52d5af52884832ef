"""What many marks, orphans and other projects cost."""

import os
import re
from statistics import median
from unittest.mock import patch

from relnotes.marks.folder import MarkFolder
from relnotes.marks.store import MarkStore
from tests.bench import measuring
from tests.bench.generate import plain_changelog
from tests.bench.measuring import LOADED, key_time, processor_times, settle
from tests.support import project_of
from tests.terminal import COMMAND, Terminal

_NOTHING = ("-q", "ref:0")


def measure(notes, inputs, home):
    yield from _marking(notes, measuring.home_in(home / "many"))
    yield _orphans(home / "orphans")
    yield _other_projects(home / "others")


def _marking(notes, env):
    _mark(notes, env, range(100, 5_100))
    floor = measuring.measure_floor()
    with Terminal(COMMAND, notes, env=env) as terminal:
        terminal.seconds_until(LOADED)
        settle(terminal)
        yield "t with 5,000 marks (s)", median(key_time(terminal, "t") for _ in range(30)), floor.key


def _orphans(home):
    """Every other note is marked, and then taken out."""
    runs = []
    for count in (5_000, 500):
        path, env = home / f"{count}" / "CHANGELOG.md", measuring.home_in(home / f"{count}")
        path.parent.mkdir(parents=True)
        path.write_text(text := plain_changelog("ferry", 2 * count, seed=1))
        _mark(path, env, range(1, 2 * count, 2))
        path.write_text(re.sub(r"^(- .*\n)- .*\n", r"\1", text, flags=re.MULTILINE))
        with patch.dict(os.environ, env):
            assert len(MarkStore(project_of(path), MarkFolder()).marks.orphans) > 0.9 * count
        runs.append(([COMMAND, path, *_NOTHING], env))
    return "5,000 orphans, against 500 (CPU s)", *processor_times(*runs)


def _other_projects(home):
    beside, alone = measuring.home_in(home / "beside"), measuring.home_in(home / "alone")
    paths = [home / f"boat{number}" / "CHANGELOG.md" for number in range(41)]
    for number, path in enumerate(paths):
        path.parent.mkdir(parents=True)
        path.write_text(plain_changelog(f"boat{number}", 500, seed=number))
        _mark(path, beside, range(200))
    _mark(paths[0], alone, range(200))
    command = [COMMAND, paths[0], *_NOTHING]
    return "A start beside 40 projects, against none (CPU s)", *processor_times((command, beside), (command, alone))


def _mark(source, env, positions):
    with patch.dict(os.environ, env):
        MarkStore(project_of(source), MarkFolder()).save({position: {"status": "done"} for position in positions})
