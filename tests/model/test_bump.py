"""`--diff` on real repositories with invented lockfiles."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from relnotes.bump.comparing import read_bump
from relnotes.errors import SourceError, UsageError
from tests.support import printed, run, write

PINS = "requirements.txt"


def git(*arguments):
    identity = ("-c", "user.name=Ada", "-c", "user.email=ada@example.org")
    subprocess.run(["git", *identity, *map(str, arguments)], check=True, capture_output=True)


def commit(files):
    for name, text in files.items():
        write(name, text)
    git("add", "--all")
    git("commit", "--message", "Change")


def steps(revision="HEAD", *paths):
    return [f"{change.name} {change.old} {change.new}" for change in read_bump(revision, paths).changes]


@pytest.fixture(autouse=True)
def app(home, tmp_path, monkeypatch):
    git("init", "--initial-branch=main", "app")
    monkeypatch.chdir("app")
    return tmp_path / "app"


@pytest.fixture
def branched():
    """`main` has moved nib since `bump`, where we are, left it to move quill."""
    commit({PINS: "quill==1.0\nnib==1.0\n"})
    git("branch", "bump")
    commit({PINS: "quill==1.0\nnib==1.1\n"})
    git("tag", "released")
    git("switch", "bump")
    commit({PINS: "quill==2.0\nnib==1.0\n"})


@pytest.mark.parametrize(
    ("revision", "expected"),
    [
        ("HEAD", ["quill 2.0 3.0"]),
        ("HEAD~1", ["quill 1.0 3.0"]),
        ("main", ["quill 1.0 3.0"]),
        ("released", ["quill 1.0 3.0", "nib 1.1 1.0"]),
        ("main..bump", ["quill 1.0 2.0", "nib 1.1 1.0"]),
        ("main...bump", ["quill 1.0 2.0"]),
        ("main...", ["quill 1.0 2.0"]),
        ("bump..bump", []),
    ],
)
def test_revisions(branched, revision, expected):
    write(PINS, "quill==3.0\nnib==1.0\n")
    assert steps(revision) == expected


@pytest.mark.parametrize("revision", ["nope", "main..nope", "--output=x", "", "^main", "HEAD:requirements.txt", "@{u}"])
def test_an_unknown_revision(branched, revision):
    with pytest.raises(UsageError, match="does not know the revision"):
        steps(revision)


def test_a_path_in_place_of_the_revision(branched):
    with pytest.raises(UsageError, match=f"--diff HEAD {PINS}"):
        steps(PINS)


def test_a_shallow_clone(branched, app, monkeypatch):
    git("clone", "--depth=1", "--no-single-branch", app.as_uri(), "../shallow")
    monkeypatch.chdir("../shallow")
    with pytest.raises(UsageError, match="Did you mean origin/main"):
        steps("main")
    with pytest.raises(UsageError, match="--unshallow"):
        steps("HEAD~1")
    with pytest.raises(SourceError, match="--unshallow"):
        steps("origin/main")


def test_a_partial_clone_is_not_added_to(branched, app, monkeypatch):
    git("config", "uploadpack.allowFilter", "true")
    git("clone", "--filter=blob:none", app.as_uri(), "../partial")
    monkeypatch.chdir("../partial")
    with pytest.raises(SourceError, match=f"cannot read {PINS} at HEAD~1"):
        steps("HEAD~1")


def test_a_sparse_checkout_has_deleted_nothing():
    commit({"a/requirements.txt": "quill==1.0", "b/requirements.txt": "nib==1.0"})
    commit({"b/requirements.txt": "nib==1.1"})
    git("sparse-checkout", "set", "a")
    assert (steps(), steps("HEAD~1")) == ([], ["nib 1.0 1.1"])


def test_before_the_first_commit():
    write(PINS, "quill==1.0")
    assert steps() == ["quill None 1.0"]


def test_new_deleted_and_moved_lockfiles():
    commit({"old/requirements.txt": "quill==1.0\nnib==1.0\nink==1.0"})
    shutil.rmtree("old")
    assert steps("HEAD", "old/requirements.txt") == ["ink 1.0 None", "nib 1.0 None", "quill 1.0 None"]
    write("née [x]/requirements.txt", "quill==1.1\nnib==1.0")
    assert steps() == ["quill 1.0 1.1", "ink 1.0 None"]


def test_paths(app, monkeypatch):
    commit({"api/requirements.txt": "quill==1.0", "api2/requirements.txt": "nib==1.0"})
    write("api/requirements.txt", "quill==1.1")
    write("api2/requirements.txt", "nib==1.1")
    monkeypatch.chdir("api")
    assert steps() == steps("HEAD", ".", "../api2/requirements.txt") == ["nib 1.0 1.1", "quill 1.0 1.1"]
    monkeypatch.chdir(app.parent)
    bump = read_bump("HEAD", ["app/api"])
    assert (bump.root, [change.lockfile_folder for change in bump.changes]) == (str(app), ["api"])
    with pytest.raises(SourceError, match="No lockfile was found in app/typo"):
        steps("HEAD", "app/api", "app/typo")
    with pytest.raises(SourceError, match="not in a git repository"):
        steps()
    git("init", "other")
    with pytest.raises(UsageError, match="several repositories"):
        steps("HEAD", "app", "other")


def test_ignored_vendored_and_linked_files_are_left_out():
    commit({PINS: "quill==1.0", ".gitignore": "build/"})
    for folder in ("build", "vendor/nib", "web/node_modules/nib"):
        write(f"{folder}/requirements.txt", "nib==1.0")
    Path("dev-requirements.txt").symlink_to("build/requirements.txt")
    assert (steps(), steps("HEAD", "vendor")) == ([], ["nib None 1.0"])


@pytest.mark.parametrize("files", [{"README.md": "Hello"}, {PINS: "quill>=1"}])
def test_no_lockfile(files):
    commit(files)
    with pytest.raises(SourceError, match="No lockfile"):
        steps()


def test_an_action_is_not_new_if_another_workflow_had_it():
    workflow = "jobs: {{test: {{steps: [{}]}}}}".format
    commit({".github/workflows/a.yml": workflow("uses: desk/check@v4")})
    write(".github/workflows/b.yml", workflow("uses: desk/check@v4, uses: desk/scan@v1"))
    assert steps() == ["desk/scan None 1"]


def test_each_side_has_its_own_manifest():
    commit({PINS: "quill==1.0\nnib==1.0", "requirements.in": "quill"})
    write(PINS, "nib==1.1\nink==1.0")
    write("requirements.in", "nib")
    direct = {change.name: change.direct for change in read_bump("HEAD").changes}
    assert direct == {"nib": True, "quill": True, "ink": False}


def test_only_a_changed_file_must_be_readable():
    commit({PINS: "quill==1.0", "fixtures/uv.lock": "version = 99"})
    assert steps() == []
    write("fixtures/uv.lock", "version = 1")
    with pytest.raises(SourceError, match=r"fixtures/uv\.lock at HEAD has format version 99"):
        steps()


def test_an_emptied_lockfile_is_refused():
    commit({"yarn.lock": 'wick@^3:\n  version "3.1.0"\n'})
    write("yarn.lock", "")
    with pytest.raises(SourceError, match=r"yarn\.lock is empty"):
        steps()


def test_nothing_is_written_and_no_filter_is_run(branched):
    write(".gitattributes", "* filter=mark diff=mark")
    git("config", "filter.mark.clean", "touch ran; cat")
    os.utime(PINS, (1, 1))  # git would like to refresh its index

    def contents():
        return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in Path().rglob("*")}

    before = contents()
    assert steps("main") == ["quill 1.0 2.0"]
    assert contents() == before


def test_the_command(branched):
    (project,) = printed("--diff", "main", "--offline")["projects"]
    assert [project[key] for key in ("ecosystem", "name", "from", "to", "change")] == [
        "pypi",
        "quill",
        "1.0",
        "2.0",
        "major",
    ]
    assert run("--diff", "nope").returncode == 2
    write(PINS, "<<<<<<< HEAD\n")
    refused = run("--diff")
    assert (refused.returncode, PINS in refused.stderr) == (1, True)
