"""The cache shows in nothing but time."""

import os
import resource
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import relnotes
from relnotes.loading import parsing
from relnotes.storage import cache, locations
from tests.bench.generate import generate
from tests.support import obeying_permissions, printed, run, texts, write


@pytest.fixture
def fresh():
    write("notes/1.0.md", "## 1.0.0\n- Old note (#1)\n")
    write("notes/1.1.md", "## 1.1.0 (01/02/2024)\n- New note (#2)\n")
    return printed("notes")


@pytest.fixture
def parsed(monkeypatch):
    names, parse = [], parsing.parse_document
    monkeypatch.setattr(
        parsing, "parse_document", lambda text, name, *rest: names.append(name) or parse(text, name, *rest)
    )
    return names


def test_cached_and_fresh_results_are_equal(tmp_path):
    generate(tmp_path, 2)
    assert printed(tmp_path) == printed(tmp_path) == printed(tmp_path, "--refresh")


def test_only_changed_files_are_parsed_again(fresh, parsed):
    relnotes.load("notes")
    write("notes/1.0.md", "## 1.0.0\n- Odd note (#1)\n")
    assert texts(relnotes.view(relnotes.load("notes"))) == ["New note", "Odd note"]
    assert parsed == ["1.0.md"]


def test_a_new_version_of_the_program_reads_everything_again(fresh, parsed, monkeypatch):
    monkeypatch.setattr(cache, "_program", lambda: ("a later version",))
    relnotes.load("notes")
    assert parsed == ["1.1.md", "1.0.md"]


@pytest.mark.parametrize("keeps_its_time", [False, True])
@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:99], lambda data: bytes(len(data))])
def test_a_damaged_cache(fresh, damage, keeps_its_time):
    for path in locations.cache_dir().iterdir():
        status = path.stat()
        path.write_bytes(damage(path.read_bytes()))
        if keeps_its_time:
            os.utime(path, (status.st_atime, status.st_mtime))
    assert printed("notes") == fresh


def test_a_read_only_cache(fresh):
    locations.cache_dir().chmod(0o500)
    assert printed("notes", "--refresh", prefix=obeying_permissions()) == fresh


def test_a_full_disk(fresh):
    assert (
        printed("notes", "--refresh", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))) == fresh
    )


def test_a_shared_cache(fresh):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: printed("notes", "--refresh"), range(6))) == [fresh] * 6


def test_a_failure_is_reported_every_time(fresh):
    write("broken.md.gz", b"\x1f\x8b broken")
    assert [run("notes", "broken.md.gz").returncode for _ in range(2)] == [1, 1]


def test_the_least_recently_used_files_go_first():
    slots = [cache.slot("part", number) for number in range(3)]
    for age, slot in enumerate(slots):
        cache.keep(slot, bytes(100))
        os.utime(slot, (1000 - age, slot.stat().st_mtime))
    cache.recall(slots[2])
    cache.prune(bound=slots[0].stat().st_size * 5 // 2)
    assert [slot.exists() for slot in slots] == [True, False, True]


def test_a_change_to_any_module_makes_new_entries(tmp_path):
    package = shutil.copytree(Path(relnotes.__file__).parent, tmp_path / "relnotes")
    command = [sys.executable, "-c", f"from {cache.__name__} import slot; print(slot('part', 1))"]
    before = subprocess.check_output(command)
    assert subprocess.check_output(command) == before
    os.utime(package / "reading" / "changelog.py", (1, 1))
    assert subprocess.check_output(command) != before


def test_a_value_is_made_again_only_if_it_is_old_unfit_or_was_not_kept():
    slot, numbers = cache.slot("number"), iter(range(9))
    options = [{"keep_if": bool}, {}, {}, {"refresh": True}, {"max_age": -1}, {"use_if": lambda number: number > 3}, {}]
    assert [cache.cached(slot, numbers.__next__, **one) for one in options] == [0, 1, 1, 2, 3, 4, 4]
