"""Git as a source, with real repositories."""

import os
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import relnotes
from relnotes.fetching.git import clones, running
from relnotes.fetching.urls import GitAddress, git_address
from tests.repositories import Repository, gaps, notes, record_git, wrap_git
from tests.support import printed, run, texts, write
from tests.terminal import COMMAND, Terminal

OLD = "## 1.0.0\n- Sell return tickets\n"
NEW = f"## 1.1.0\n- Add night crossings\n\n{OLD}"


@pytest.fixture
def ferry():
    return Repository().commit("Start", {"CHANGELOG.md": OLD, "hull.c": "int planks;\n"}, "v1.0.0")


def read(source, **options):
    return relnotes.view(relnotes.load(str(source), **options))


def clone_folders(home):
    return sorted(path for path in home.glob("cache/*/clones/*") if path.is_dir())


@pytest.mark.parametrize(
    ("source", "url", "ref"),
    [
        ("https://forge.example/org/ferry.git", "https://forge.example/org/ferry.git", ""),
        ("git+https://forge.example/org/ferry@stable/1.x", "https://forge.example/org/ferry", "stable/1.x"),
        ("git@forge.example:org/ferry.git@deck@1.2.3", "git@forge.example:org/ferry.git", "deck@1.2.3"),
        ("ssh://git@forge.example:2222/org/ferry", "ssh://git@forge.example:2222/org/ferry", ""),
        ("git+ssh://git@forge.example/org/ferry.git#v1", "ssh://git@forge.example/org/ferry.git", "v1"),
    ],
)
def test_spellings_of_a_repository(source, url, ref):
    assert git_address(source) == GitAddress(url, "forge.example", "org/ferry", ref)


def test_only_the_notes_are_fetched(ferry, home):
    document = printed(ferry.commit("Write", {"CHANGELOG.md": NEW}, "v1.1.0").url)
    assert (document["project"], len(notes(document)), gaps(document)) == ("org/ferry", 2, "")
    (clone,) = clone_folders(home)
    held = subprocess.check_output(["git", "-C", clone, "cat-file", "--batch-all-objects", "--batch-check"], text=True)
    assert (held.count("blob"), held.count("commit")) == (1, 1)


def test_a_server_that_cannot_filter_works_too(ferry):
    ferry.git("config", "uploadpack.allowFilter", "false")
    assert texts(read(ferry.url)) == ["Sell return tickets"]


def test_a_repository_with_longer_ids_works_too():
    ferry = Repository(options=["--object-format=sha256"]).commit("Start", {"CHANGELOG.md": OLD}, "v1.0.0")
    assert texts(read(ferry.commit("Fix the horn", tags="v1.0.1").url)) == ["Fix the horn", "Sell return tickets"]


def test_a_branch_a_tag_or_a_commit(ferry):
    first = ferry.head()
    ferry.git("branch", "stable/1.0")
    ferry.commit("Write", {"CHANGELOG.md": NEW}, "v1.1.0")
    for ref in ("stable/1.0", "v1.0.0", first, first[:8]):
        for offline in (False, True):
            assert texts(read(f"{ferry.url}@{ref}", offline=offline)) == ["Sell return tickets"], ref
    assert len(read(ferry.url).entries) == 2


@pytest.mark.parametrize("ref", ["nowhere", "abcdef", "--upload-pack=x", "a:b", "a b"])
def test_an_unknown_ref_is_named(ferry, ref):
    with pytest.raises(relnotes.SourceError, match=f"no branch, tag or commit {ref}"):
        read(f"{ferry.url}@{ref}")


def test_a_bare_repository_on_the_disk(ferry):
    ferry.git("clone", "--bare", ".", str(Path("bare.git").resolve()))
    assert texts(read("bare.git")) == ["Sell return tickets"]


def test_an_empty_repository_says_so():
    with pytest.raises(relnotes.SourceError, match="no default branch"):
        read(Repository().url)


def test_the_copy_follows_the_remote_and_serves_without_it(ferry):
    with pytest.raises(relnotes.SourceError, match="no copy"):
        read(ferry.url, offline=True)
    read(ferry.url)
    online = read(ferry.commit("Write", {"CHANGELOG.md": NEW}, "v1.1.0").commit("Fix the horn", tags="v1.1.1").url)
    ferry.vanish()
    asked_for, stood_in = read(ferry.url, offline=True), read(ferry.url)
    assert texts(online) == texts(asked_for) == texts(stood_in)
    assert texts(online) == ["Fix the horn", "Add night crossings", "Sell return tickets"]
    assert (asked_for.projects[0].gaps, "last copy" in stood_in.projects[0].gaps[0]) == ((), True)


def test_offline_asks_no_remote(ferry, monkeypatch):
    read(ferry.url)
    commands = record_git(monkeypatch)
    assert len(read(ferry.url, offline=True).entries) == 1
    assert commands(" fetch ") == commands(" ls-remote ") == []


def test_a_moved_tag_and_a_rewritten_branch_are_followed(ferry):
    read(ferry.commit("Fix the horn", tags="v1.0.1").url)
    ferry.git("commit", "--amend", "--allow-empty", "--message", "Fix the bell")
    ferry.git("tag", "--force", "v1.0.1")
    assert texts(read(ferry.url))[0] == "Fix the bell"


@pytest.mark.parametrize(
    "damaged", ["objects/pack/*.pack", "objects/pack/*.idx", "HEAD", "config", "shallow", "*.json"]
)
def test_a_damaged_copy_costs_only_time(ferry, home, damaged):
    online = read(ferry.url)
    for path in clone_folders(home)[0].glob(damaged):
        path.unlink()
        path.write_bytes(b"[1\0" * 9)
    assert texts(read(ferry.url)) == texts(online)


def test_a_cache_that_cannot_be_written_costs_only_time(ferry, home):
    write(home / "cache", "in the way")
    assert len(printed(ferry.url)["entries"]) == 1


def test_a_hook_does_not_turn_git_to_its_own_repository(ferry, monkeypatch):
    monkeypatch.setenv("GIT_DIR", str(Repository("other").commit("Start", tags="v9.0.0").path / ".git"))
    assert [release.version for release in read(ferry.path).releases] == ["1.0.0"]


def test_a_password_in_the_address_is_neither_shown_nor_stored(ferry, home):
    url = ferry.url.replace("://", "://ada:hunter2@")
    ferry.git("config", "--global", "--add", f"url.{ferry.path.as_uri()}.insteadOf", url)
    done = run(url, "--format", "json")
    ferry.vanish()
    failed = run(url)
    assert (done.returncode, "hunter2" in done.stdout + done.stderr + failed.stderr) == (0, False)
    assert not [path for path in home.glob("cache/**/*") if path.is_file() and b"hunter2" in path.read_bytes()]


def test_without_git_a_remote_fails_and_a_checkout_warns(ferry, monkeypatch):
    monkeypatch.setenv("PATH", "nowhere")
    with pytest.raises(relnotes.SourceError, match="Git is not installed"):
        read(ferry.url)
    view = read(ferry.path)
    assert (len(view.entries), "Git is not installed" in view.warnings[0]) == (1, True)


def test_a_server_that_wants_a_password_gets_no_prompt(github, monkeypatch):
    github.refusals = {"": (401, {"WWW-Authenticate": "Basic"}, "")}
    asker = write("asker", '#!/bin/sh\ntouch "$0.ran"\n').resolve()
    asker.chmod(0o755)
    for name, value in {"GIT_ALLOW_PROTOCOL": "http", "GIT_ASKPASS": asker, "SSH_ASKPASS": asker}.items():
        monkeypatch.setenv(name, str(value))
    with Terminal(COMMAND, f"{github.url}/org/ferry.git", "--format", "text") as terminal:
        assert terminal.finish() == 1
    assert b"without asking" in terminal.output
    assert not Path("asker.ran").exists()


@pytest.fixture
def stuck(monkeypatch):
    """A fetch that never ends, and has a child of its own. Gives the file that will hold the child's id."""
    child = Path("child").resolve()
    wrap_git(monkeypatch, f'case "$*" in *" fetch "*) sleep 100 & echo $! >> "{child}"; wait;; esac')
    return child


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def have_ended(ids):
    states = subprocess.run(["ps", "-o", "stat=", "-p", ",".join(ids.read_text().split())], capture_output=True)
    return all(state.startswith(b"Z") for state in states.stdout.split())


def test_a_silent_remote_times_out(ferry, stuck, monkeypatch):
    monkeypatch.setattr(running, "LONGEST_SILENCE", 0.3)
    with pytest.raises(relnotes.SourceError, match="timed out"):
        read(ferry.url)
    eventually(lambda: have_ended(stuck))


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_command_leaves_no_child(stuck, ending, count):
    urls = [Repository(f"ferry{number}").url for number in range(count)]
    with subprocess.Popen([COMMAND, *urls], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as command:
        eventually(lambda: stuck.exists() and len(stuck.read_text().split()) == count)
        command.send_signal(ending)
        command.wait(30)
    eventually(lambda: have_ended(stuck))


@pytest.mark.parametrize("is_killed", [False, True])
def test_the_browser_shows_progress_and_leaves_no_child(ferry, stuck, is_killed):
    with Terminal(COMMAND, ferry.url) as terminal:
        terminal.wait_for("Fetching org/ferry")
        eventually(stuck.exists)
        terminal.child.kill(signal.SIGKILL) if is_killed else terminal.send("q")
        terminal.finish()
    eventually(lambda: have_ended(stuck))


def test_the_first_entries_do_not_wait_for_the_tags(ferry, monkeypatch):
    wrap_git(monkeypatch, 'case "$*" in *" ls-remote "*) while sleep 1; do echo waiting >&2; done;; esac')
    with Terminal(COMMAND, ferry.url) as terminal:
        terminal.wait_for("Sell return tickets")
        terminal.send("q")
        assert terminal.finish() == 0


def test_instances_share_one_clone(ferry, home):
    ferry.commit("Fix the horn", tags="v1.0.1")
    with ThreadPoolExecutor() as pool:
        documents = list(pool.map(printed, [ferry.url] * 4))
    assert {(len(notes(document)), gaps(document)) for document in documents} == {(2, "")}
    assert [folder.name.rpartition("-")[2] for folder in clone_folders(home)] == ["commits", "files"]


def test_the_least_recently_used_clones_go_beyond_the_bound(ferry, home):
    read(ferry.url)
    (used,) = clone_folders(home)
    size = sum(path.stat().st_size for path in used.glob("objects/*/*"))
    for days in (1, 2):
        os.utime(shutil.copytree(used, used.with_name(f"{days}-days")), (0, time.time() - days * 86400))
    clones.prune_clones(2 * size)
    assert set(clone_folders(home)) == {used, used.with_name("1-days")}
    clones.prune_clones(0)
    assert clone_folders(home) == [used]  # another instance may be reading it


def test_a_clone_of_too_many_packs_is_made_anew(ferry, home, monkeypatch):
    monkeypatch.setattr(clones, "_MOST_PACKS", 3)
    for number in range(1, 6):
        assert len(read(ferry.commit("Write", {"CHANGELOG.md": f"{OLD}- Paint buoy {number}\n"}).url).entries) == 2
    assert len(list(clone_folders(home)[0].glob("objects/pack/*.pack"))) <= 5
    assert len(read(ferry.url, offline=True).entries) == 2


def test_links_are_followed_inside_and_a_submodule_is_a_gap():
    ferry = Repository()
    (ferry.path / "CHANGELOG.md").symlink_to("site/logbook.md")
    ferry.commit("Start", {"site/logbook.md": OLD})
    assert (len(notes(document := printed(ferry.url))), gaps(document)) == (1, "")
    ferry.git("update-index", "--add", "--cacheinfo", f"160000,{ferry.head()},release-notes")
    ferry.git("commit", "--message", "Move the notes")
    assert "release-notes is a submodule" in gaps(printed(ferry.url))
