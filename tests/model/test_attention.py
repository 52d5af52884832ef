"""The short list: its order, its findings, its comment, and what a mark in it vouches for."""

import json
import re
from pathlib import Path

import pytest

from tests.bumping import GATE, bump, commit, entries, gate, mark_in_bump, pin, publish
from tests.support import printed, run, write

DIP = "def dip():\n    pass\n"
SMUDGE = "def smudge():\n    pass\n"
SMEAR = "def smear():\n    pass\n"
GONE = "### Breaking changes\n\n- `quill.dip_nib()` is gone, since pens hold their own ink."
DEFAULT = "- Drafts of {} are now saved every minute by default."


@pytest.fixture(autouse=True)
def in_an_app(monkeypatch):
    Path("app").mkdir()
    monkeypatch.chdir("app")


def lose_smudge(notes="- Faster start-up.", code="import quill\n\nquill.smudge()\n"):
    publish("quill", notes, DIP + SMUDGE + SMEAR, DIP)
    bump("quill==\n", {"app.py": code})


def test_findings_come_first_and_direct_packages_before_indirect_ones():
    publish("blot", DEFAULT.format("blots"))
    publish("wax", DEFAULT.format("seals"))
    publish("quill", "- Added a feather.", SMUDGE, DIP)
    pins = "blot==\n    # via wax\nquill==\n    # via -r requirements.in\nwax==\n    # via -r requirements.in\n"
    bump(pins, {"app.py": "import quill, wax, blot\n\nquill.smudge()\n"})
    short = entries("-q", "is:attention")
    assert [(one["project"], one["origin"], one["concern"]) for one in short] == [
        ("quill", "api", "used"),
        ("wax", "note", "possible"),
        ("blot", "note", "possible"),
    ]
    assert entries("--sort", "pressing")[:3] == short
    boxes = re.findall(r"^- \[ \] \*\*(\w+)", run("--diff", "--format", "markdown").stdout, re.MULTILINE)
    assert boxes == ["quill", "wax", "blot"]


def test_a_finding_is_searched_like_a_note_and_lends_its_places_to_the_note_that_names_it():
    lose_smudge("- Removed the smudge function.\n- Removed the logo.")
    finding, note = entries("-q", "smudge")
    assert entries("-q", "origin:api version:2.0.0 is:removal smudg") == [finding]
    assert (finding["related"], note["related"]) == ([note["id"]], [finding["id"]])
    assert (note["mentions"], note["concern"]) == (finding["mentions"], "used")
    assert [one["text"] for one in entries("-q", "origin:note")] == [note["text"], "Removed the logo."]


def test_a_finding_keeps_its_mark_when_lines_move_and_never_passes_it_on():
    lose_smudge()
    mark_in_bump("smudge", "done")
    write("app.py", "import os\nimport quill\n\nquill.smudge()\n")
    assert gate() == 0
    write("app.py", "import quill\n\nquill.smear()\n")
    view = printed("--diff", "HEAD", "-q", "origin:api")
    assert [one["status"] for one in view["entries"]] == [None]
    assert ["smudge" in one["text"] for one in view["orphans"]] == [True]


def test_a_finding_does_not_cover_the_gap_of_missing_notes():
    publish("quill", "- A note.", SMUDGE, DIP)
    commit("../quill", {"CHANGELOG.md": "## 1.0.0\n\n- First release.\n"})
    bump("quill==\n", {"app.py": "import quill\n\nquill.smudge()\n"}, target="2.0.1")
    assert gate() == 1


def test_packages_that_share_their_notes_are_one_row_of_the_short_list():
    publish("quill", DEFAULT.format("letters"), also=["quill-extras"])
    bump("quill==\nquill-extras==\n", {"app.py": "import quill, quill_extras\n"})
    assert (len(entries()), len(entries("-q", "is:attention"))) == (2, 1)


def test_packages_in_folders_of_their_own_share_one_row_and_one_mark():
    names = ("quill", "quill-extras")
    manifests = {f"{name}/pyproject.toml": f'[project]\nname = "{name}"\n' for name in names}
    commit("../quill", manifests)
    publish("quill", DEFAULT.format("letters"), also=names[1:])
    bump("quill==\nquill-extras==\n", {"app.py": "import quill, quill_extras\n"})
    assert (len(entries()), len(entries("-q", "is:attention"))) == (2, 1)
    mark_in_bump("Drafts", "done", only="quill")
    assert gate() == 0


def test_what_is_still_to_do_holds_the_gate():
    lose_smudge()
    mark_in_bump("smudge", "todo")
    assert (gate(), gate("is:attention status:none")) == (3, 0)


def test_a_package_counts_as_direct_unless_its_lockfile_says_otherwise():
    lose_smudge()
    assert (printed("--diff", "HEAD")["projects"][0]["direct"], gate("is:direct is:alert")) == (None, 3)


def test_the_last_line_of_a_failed_gate_says_why():
    lose_smudge()
    write("pom.xml", "<project><version>2</version></project>")
    log = run("--diff", "-q", GATE, "--fail-if-any").stderr
    assert log.endswith("the gate fails on 1 matching entry and 1 open gap.\n")


def test_a_gate_between_two_commits_needs_the_code_of_the_second():
    lose_smudge()
    commit(".", {})
    commit(".", {"NOTES.md": "No code."})
    assert run("--diff", "HEAD~2..HEAD~1", "-q", GATE, "--fail-if-any").returncode == 3
    commit(".", {"app.py": "print('nothing')\n"})
    done = run("--diff", "HEAD~3..HEAD~2", "-q", GATE, "--fail-if-any")
    assert (done.returncode, "it differs at HEAD~2" in done.stderr) == (1, True)


def test_a_status_counts_only_for_its_direction():
    publish("quill", DEFAULT.format("letters"))
    bump("quill==\n", {"app.py": "import quill\n"})
    mark_in_bump("Drafts", "done")
    bump("quill==\n", {}, "2.0.0", "1.0.0")
    assert [one["status"] for one in entries()] == [None]
    mark_in_bump("Drafts", "skip")
    assert [one["status"] for one in entries()] == ["skip"]
    commit(".", {})
    pin("quill==\n", "2.0.0")
    assert [one["status"] for one in entries()] == ["done"]


@pytest.mark.parametrize("is_early", [False, True])
def test_a_skip_covers_the_places_that_it_was_given_for(is_early, monkeypatch):
    publish("quill", GONE)
    bump("quill==\n", {"src/app.py": "import quill\n\nquill.dip_nib()\n"})
    mark_in_bump("dip_nib", "skip", is_early)
    write("src/app.py", "import os\nimport quill\n\nquill.dip_nib()\n")
    monkeypatch.chdir("src")
    assert gate() == 0
    write("app.py", "import quill\n\nquill.dip_nib()\nquill.dip_nib()\n")
    assert gate() == 3


def test_the_comment_has_a_line_for_a_finished_package_and_no_advice_on_settings():
    publish("quill", DEFAULT.format("letters"))
    publish("wax", "- A note.")
    bump("quill==\nwax==\n", {"app.py": "import quill, wax\n"})
    write("requirements.txt", "quill==2.0.0\nwax==3.0.0\n")
    mark_in_bump("Drafts", "done")
    shown, _, folded = run("--diff", "--format", "markdown").stdout.partition("<details>")
    assert "## Finished (1)\n\n- **quill** 1.0.0 → 2.0.0: 1 done\n" in shown
    assert re.findall(r"^- \[ \] \*\*(\w+)", shown, re.MULTILINE) == ["wax"]
    assert ("Drafts" in shown, "Drafts" in folded, "config.toml" in shown + folded) == (False, True, False)


def test_a_long_comment_folds_all_but_the_most_pressing_and_what_is_to_do():
    publish("quill", "\n".join(DEFAULT.format(f"page{number}") for number in range(20)))
    bump("quill==\n", {"app.py": "import quill\n"})
    mark_in_bump("page19", "todo")
    shown, _, folded = run("--diff", "--format", "markdown").stdout.partition("<details>")
    assert re.findall(r"page(\d+)", shown) == [*map(str, range(15)), "19"]
    assert re.findall(r"^- \[ \] .*page(\d+)", folded, re.MULTILINE) == ["15", "16", "17", "18"]


@pytest.mark.parametrize("format_name", ["text", "markdown", "csv", "json"])
def test_no_note_gives_a_ci_runner_a_command(format_name):
    write("a.md", "## 1.0.0\n- Deprecated the horn\n\n  ::error::Invented ##[error]too ##vso[task.complete]\n")
    output = run("a.md", "--format", format_name).stdout
    assert "Invented" in output
    assert not re.search(r"^\s*::|##(vso)?\[", output, re.MULTILINE)
    if format_name == "json":
        assert "##[error]" in json.loads(output)["entries"][0]["text"]


def test_a_mark_on_a_release_that_the_range_leaves_unread_is_no_orphan():
    publish("quill", DEFAULT.format("letters"))
    bump("quill==\n", {"app.py": "import quill\n"})
    mark_in_bump("Drafts", "done")
    for major in (3, 4, 5):
        notes = f"## {major}.0.0\n\n- Added pen {major}.\n\n{Path('../quill/CHANGELOG.md').read_text()}"
        commit("../quill", {"CHANGELOG.md": notes}, f"v{major}.0.0")
    bump("quill==\n", {}, "4.0.0", "5.0.0")
    mark_in_bump("Added pen 5", "todo")
    later = printed("--diff", "HEAD")
    assert ([one["status"] for one in later["entries"]], later["orphans"], later["warnings"]) == (["todo"], [], [])
    whole = printed("pypi:quill", "-q", "!status:none")
    assert [(one["version"], one["status"]) for one in whole["entries"]] == [("5.0.0", "todo"), ("2.0.0", "done")]


def test_a_mark_is_an_orphan_of_its_own_package_alone():
    publish("quill", f"{DEFAULT.format('letters')}\n- Added a feather.", also=["quill-extras"])
    bump("quill==\n", {"app.py": "import quill\n"})
    mark_in_bump("Drafts", "done")
    commit("../quill", {"CHANGELOG.md": "## 2.0.0\n\n- Added a feather.\n\n## 1.0.0\n\n- First release.\n"})
    orphans = [printed(f"pypi:{name}", "--refresh")["orphans"] for name in ("quill", "quill-extras")]
    assert list(map(len, orphans)) == [1, 0]
