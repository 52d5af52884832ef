import os

import pytest

from relnotes import Mention, SourceError
from relnotes.evidence.mentions.survey import find_mentions
from relnotes.evidence.review import Case, Review
from relnotes.evidence.user_files import UserFiles
from relnotes.fetching.request import Request
from tests.support import git, project_of, run, texts, view_of, write

NOTES = """
    ## 2.0.0
    - Removed `--old-ramp-timeout`.
    - Removed `--old-ramp-timeout-jitter`.
    - NightCrossings is deprecated.
    - Renamed `ferry_wait_seconds`.
    - The default port changed.
    """


def mentioned():
    return view_of(NOTES, "is:mentioned", match=["deploy"])


def test_whole_strong_names_match_with_their_place():
    write("deploy/app.yaml", "port: 1\nargs: [--old-ramp-timeout=5s]\nalert: rate(ferry_wait_seconds_bucket[5m])\n")
    assert [entry.mentions[0] for entry in mentioned().entries] == [
        Mention("--old-ramp-timeout", "deploy/app.yaml", 2),
        Mention("ferry_wait_seconds", "deploy/app.yaml", 3),
    ]


def test_comments_urls_binaries_and_ignored_files_are_skipped():
    write(
        "deploy/app.yaml", "# NightCrossings\nsee: https://example.org/?NightCrossings\nx: --old-ramp-timeout-jitter\n"
    )
    write("deploy/tool", b"\0\1 NightCrossings")
    write("deploy/built.yaml", "NightCrossings: true\n")
    write("deploy/.gitignore", "built.yaml\n")
    git("deploy", "init")
    assert texts(mentioned()) == ["Removed --old-ramp-timeout-jitter."]


def test_the_changelog_does_not_mention_itself():
    assert not view_of(NOTES, "is:mentioned", match=["."]).entries


def test_a_missing_path_is_an_error():
    with pytest.raises(SourceError, match="deploy"):
        mentioned()


def test_files_with_nothing_to_match_raise_a_warning():
    write("deploy/deck.png", b"\x89PNG\0\0")
    assert "Found no source code or configuration" in view_of("## 1.0.0\n- Note\n", match=["deploy"]).warnings[0]


@pytest.mark.parametrize(
    "line, note, is_mention",
    [
        ("name: DeckBalance", "The `deck-balance` plugin is quicker.", True),
        ("name: DeckBalance", "Removed the deck balance sheet.", False),
        ("mode: ReadOnly", "Tickets open in a read-only view.", False),
        ("maxCabinCount: 4", "`--max-cabin-count` counts bunks.", True),
        ("hostNetwork: true", "Fixed `hostNetwork` at night.", True),
        ("- --fuel-source=shore", "Removed the `--fuel-source` flag.", True),
        ("- --fuel-source=shore", "The help of `--fuel-source` is shorter.", False),
        ("- --fuel-source=shore", "Removed the `--fuel-source-file` flag.", False),
        ("expr: ferry_ramp_lowered_total", "All `ferry_ramp_*` metrics are slower.", True),
        ("expr: ferry_ramp_lowered_total", "Metrics with the prefix `ferry_ramp` are slower.", True),
        ("expr: ferry_rampart_height_metres", "All `ferry_ramp_*` metrics are slower.", False),
    ],
)
def test_near_names_in_configuration(line, note, is_mention):
    write("deploy/app.yaml", line)
    assert bool(view_of(f"## 1.0.0\n- {note}\n", "is:mentioned", match=["deploy"]).entries) == is_mention


def mentions_of_package(name, ecosystem, notes):
    project = project_of(write("CHANGELOG.md", "## 1.0.0\n" + "".join(f"- {note}\n" for note in notes)))
    project.identity = project.identity._replace(name=name, ecosystem=ecosystem)
    (found,) = find_mentions(
        Review([Case(project, None, None, range(len(notes)))], UserFiles(["repo"]), Request(()))
    ).values()
    return {mention.name for mentions in found.of_note.values() for mention in mentions}


def test_a_repositorys_own_words_do_not_flood_a_package():
    write("repo/README.md", "kiln reads KILN_DOOR_LOCK")
    write("repo/uv.lock", "kiln KILN_DOOR_LOCK")
    write("repo/.github/workflows/ci.yml", "name: GitHub\nenv: {CI_TOKEN: x}\n")
    write("repo/pyproject.toml", 'description = "On GitHub"\n[tool.kiln]\nmax_cone_number = 6\n')
    write("repo/deploy/app.yaml", "args: [--vent-after-firing]\n")
    notes = ["`KILN_DOOR_LOCK`", "Built on GitHub", "`CI_TOKEN`", "`max_cone_number`", "`--vent-after-firing`"]
    assert mentions_of_package("kiln", "pypi", notes) == {"max_cone_number", "--vent-after-firing"}


def test_an_actions_inputs_count_in_the_workflows_that_use_it():
    write("repo/.github/workflows/a.yml", "- uses: potters/fire@v4\n  with:\n    soak-time: 3\n")
    write("repo/.github/workflows/b.yml", "- uses: potters/glaze@v4\n  with:\n    dry-time: 3\n")
    assert mentions_of_package("potters/fire", "actions", ["New `soak-time`", "New `dry-time`"]) == {"soak-time"}


def test_watched_words_match_whole_in_any_case_and_have_no_place():
    notes = "## 1.0.0\n- More Ports.\n- Support for rafts.\n- Builds with C++ again.\n- The night  bus is late.\n"
    found = view_of(notes, "is:mentioned", watch=["port", "c++", "Night bus", " "])
    assert [entry.mentions for entry in found.entries] == [(Mention(w, "", 0),) for w in ("port", "c++", "Night bus")]
    assert not found.warnings


def test_the_gate_fails_if_any_path_has_nothing_to_read():
    write("CHANGELOG.md", NOTES)
    write("deploy/app.yaml", "replicas: 3\n")
    write("pictures/deck.png", b"\x89PNG\0\0")
    gate = ("CHANGELOG.md", "-q", "is:mentioned", "--fail-if-any", "--match", "deploy")
    assert run(*gate).returncode == 0
    done = run(*gate, "--match", "pictures")
    assert done.returncode == 1 and "pictures" in done.stderr


@pytest.mark.parametrize(
    "file, data, reason",
    [
        ("big.py", b"x = 1\n" * 900_000, "larger than 5 megabytes"),
        ("locked.py", bytes(range(256)) * 40, "not text in any known encoding"),
        ("torn.ipynb", b'{"cell_type": "code", "source": ["\\q"]}', "not a valid notebook"),
    ],
    ids=["large", "binary", "notebook"],
)
def test_code_that_cannot_be_read_is_named_and_fails_a_gate_on_it(file, data, reason):
    write("CHANGELOG.md", "## 2.0.0\n- Faster.\n")
    write("app/a.py", "print()\n")
    write(f"app/{file}", data)
    done = run("CHANGELOG.md", "--match", "app", "-q", "is:attention", "--fail-if-any", "--format", "markdown")
    assert done.returncode == 1 and f"app/{file} ({reason})" in done.stderr


def test_only_code_and_settings_that_would_be_matched_count_as_unread():
    files = UserFiles([])
    files.count_as_unread(["a.py", "deploy/b.yaml", "README.md", "vendor/c.go", "pnpm-lock.yaml"], "not checked out")
    assert files.unread == {"a.py": "not checked out", "deploy/b.yaml": "not checked out"}


def test_a_folder_that_cannot_be_listed_is_unread(monkeypatch):
    write("app/locked/a.py", "print()\n")
    scandir = os.scandir

    def refuse(path):
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refuse)
    assert list(UserFiles(["app"]).unread) == ["app/locked"]
