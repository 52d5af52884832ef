"""From a bump in a repository to the notes, marks and gaps that a reviewer sees."""

import pytest

from relnotes.storage import locations
from tests.marking import changelog
from tests.support import git, printed, run, write

WORKFLOW = ".github/workflows/ci.yml", "jobs:\n  test:\n    steps:\n      - uses: ada/moor@v{}\n"
REQUIREMENTS = "requirements.txt", "moor=={}\n"


def bump(lockfile, old, new):
    releases = {version: [f"Mooring {version}"] for version in ("2.1.0", "2.0.0", "1.2.0", "1.1.0", "1.0.0")}
    notes = changelog(releases, "notes.md").resolve()
    write(locations.config_dir() / "config.toml", f"[sources]\n'actions:ada/moor' = '{notes}'\n'pypi:moor' = '{notes}'")
    name, text = lockfile
    write(f"app/{name}", text.format(old))
    for command in (["init"], ["add", "."], ["commit", "-m", "Pin"]):
        git("app", *command)
    write(f"app/{name}", text.format(new))
    return printed("--diff", cwd="app")


@pytest.mark.parametrize(
    ("lockfile", "old", "new", "shown"),
    [
        (WORKFLOW, "1", "2", ["2.1.0", "2.0.0"]),  # the tag v1 stood at the newest 1.x
        (WORKFLOW, "2", "1", ["2.1.0", "2.0.0"]),
        (WORKFLOW, "1.1.0", "2.0.0", ["2.0.0", "1.2.0"]),
        (WORKFLOW, "1", "1.1.0", ["1.1.0"]),
        (REQUIREMENTS, "1", "2", ["2.0.0", "1.2.0", "1.1.0"]),
        (REQUIREMENTS, "1.2.0", "1.0.0", ["1.2.0", "1.1.0"]),  # what a downgrade loses
    ],
)
def test_the_notes_between_two_locked_versions(lockfile, old, new, shown):
    document = bump(lockfile, old, new)
    assert [entry["version"] for entry in document["entries"]] == shown
    assert [(one["from"], one["to"], one["gaps"]) for one in document["projects"]] == [(old, new, [])]


def test_a_package_that_cannot_be_placed_is_a_gap_and_no_failure():
    write("node_modules/moor/package.json", '{"name": "moor", "version": "1.0.0"}')
    (project,) = printed("npm:moor")["projects"]
    assert "No repository is known for moor" in project["gaps"][0]
    assert run("npm:moor", "--fail-if-any").returncode == 1


def test_the_demo_puts_the_most_pressing_package_first_for_people_and_direct_ones_first_for_programs():
    assert run("--demo", "--diff").stdout.startswith("tidewater-db: 1.8.0 → 1.9.1 (minor")
    assert [one["direct"] for one in printed("--demo", "--diff")["projects"]] == [True] * 3 + [False] * 3
