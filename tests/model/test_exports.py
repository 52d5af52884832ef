import csv
import io
import re
from pathlib import Path

from markdown_it import MarkdownIt

from relnotes.export.checklist import open_checklist
from relnotes.storage import locations
from relnotes.workspace.overview import Focus, Overview
from relnotes.workspace.workspace import Workspace
from tests.support import git, mark, project_of, run, write

PULL = "https://github.com/example-org/ferry/pull"


def test_the_checklist():
    write("deploy/app.yaml", "args: [--old-ramp-timeout]\n")
    notes = (
        f"## 2.0.0\n- Removed `--old-ramp-timeout` ([#1]({PULL}/1))\n- Coal is deprecated\n- Sails\n- Oars\n## 1.0.0\n"
    )
    mark(write("a.md", notes), "ramp", status="todo", comment="Ask ops")
    mark("a.md", "Sails")
    report = run("a.md", "--from", "1.0.0", "--match", "deploy", "--format", "markdown").stdout
    assert [line for line in report.split("\n") if line] == [
        "# Upgrade example-org/ferry: 1.0.0 → 2.0.0",
        "4 notes: 1 to do, 1 done, 0 does not apply, 1 untriaged alert.",
        "## To do (1)",
        f"- [ ] **2.0.0** Removed `--old-ramp-timeout` ([#1]({PULL}/1))",
        '  - Alerts: removal, says "Removed"',
        "  - Mentions `--old-ramp-timeout` at `deploy/app.yaml:1`",
        "  - Comment: Ask ops",
        "## Alerts not yet triaged (1)",
        "- [ ] **2.0.0** Coal is deprecated",
        '  - Alerts: deprecation, says "deprecated"',
        "## Done (1)",
        "- [x] **2.0.0** Sails",
        "**Checked:** 4 notes, for alerts and for names that your files use.",
        "**Not checked:** advisories (--advisories asks for them); changes of behaviour that no note tells of.",
    ]


def test_no_note_breaks_out_of_the_checklist():
    hostile = (
        "Deprecated @all <script>x</script> <!-- \\`` `a` ![i](javascript:x)\n\n  # Title\n  ```\n  - [x] forged\n  ```"
    )
    mark(
        write("a.md", f"## 1.0.0\n- {hostile}\n- Deprecated too\n".encode()),
        "script",
        comment="</details> ``` [a](b) **",
    )
    html = MarkdownIt("commonmark").render(run("a.md", "--format", "markdown").stdout)
    assert set(re.findall(r"<([!\w]+)", html)) == {"h1", "h2", "p", "ul", "li", "strong", "code"}
    assert (html.count("<h1>"), html.count("<li>["), html.count("<code>@all</code>")) == (1, 2, 1)


def test_csv_cells_are_never_formulas():
    mark(write("a.md", '## 1.0.0\n- =1+1\n- --force is new\n- @ada wrote, "this"\n'), "force", comment="+cmd")
    rows = list(csv.DictReader(io.StringIO(run("a.md", "--format", "csv").stdout)))
    assert [row["text"] for row in rows] == ["'=1+1", "'--force is new", '\'@ada wrote, "this"']
    assert rows[1]["comment"] == "'+cmd"


def test_the_file_ending_chooses_the_format_and_a_source_is_never_overwritten():
    write("a.md", "- A note\n")
    assert run("a.md", "-o", "out.csv").stdout == ""
    assert Path("out.csv").read_text().startswith("id,version,")
    assert run("a.md", "-o", "a.md").returncode == 1
    assert Path("a.md").read_text() == "- A note\n"


def test_the_checklist_keeps_a_notes_bullets_as_text_under_it():
    notes = (
        "## 1.0.0\n- These are deprecated:\n  - Coal\n    1. Hard\n  - [x] Sails\n  - \\# Oars\n\n  Use:\n  - Steam\n"
    )
    assert run(write("a.md", notes), "--format", "markdown").stdout.split("\n")[6:13] == [
        "- [ ] **1.0.0** These are deprecated:",
        "  - Coal",
        "    - 1\\. Hard",
        "  - \\[x\\] Sails",
        "  - \\# Oars",
        "  - Use:",
        "    - Steam",
    ]


def test_a_mistyped_folder_for_the_output_is_not_made():
    done = run("--demo", "-o", "reprots/upgrade.md")
    assert (done.returncode, "no folder reprots" in done.stderr, Path("reprots").exists()) == (1, True, False)


def test_an_entity_cannot_end_an_item():
    write("a.md", "## 1.0.0\n- Deprecated the horn&#10;&#10;# Title&#10;- [x] forged\n")
    html = MarkdownIt("commonmark").render(run("a.md", "--format", "markdown").stdout)
    assert (html.count("<h1>"), html.count("<li>[")) == (1, 1)


def test_a_heading_does_not_run_into_its_prose():
    write("a.md", "## 2.0.0\n### Breaking changes\n#### The horn is opt-in\n\nPass the flag to keep it.\n")
    assert "The horn is opt-in — Pass the flag" in run("a.md", "--format", "markdown").stdout


def test_the_open_checklist_leaves_out_what_is_finished():
    write("a.md", "## 1.0.0\n- Coal is deprecated\n- Steam is deprecated\n- Sails\n- Oars\n")
    mark("a.md", "Coal")
    mark("a.md", "Sails", status="todo")
    workspace = Workspace()
    workspace.hold({0: [project_of("a.md")]})
    report = "".join(open_checklist(Overview(workspace, Focus())))
    assert re.findall(r"^- \[.\] \S+ (\w+)", report, re.MULTILINE) == ["Sails", "Steam"]


def test_a_bump_fits_a_comment_and_says_what_it_left_out():
    notes = "".join(f"- The option number {number} of the größere horn is deprecated\n" for number in range(2000))
    changelog = write(
        "notes.md", f"## 2.0.0\n{notes}- Action required: repaint the deck\n## 1.0.0\n- First\n"
    ).resolve()
    write(locations.config_dir() / "config.toml", f"[sources]\n'pypi:ferry' = '{changelog}'\n")
    write("app/requirements.txt", "ferry==1.0.0\n")
    for command in (["init"], ["add", "."], ["commit", "-m", "Pin"]):
        git("app", *command)
    write("app/requirements.txt", "ferry==2.0.0\n")
    report = run("--diff", "--format", "markdown", cwd="app").stdout
    left_out = re.search(r"([\d,]+) more left out", report)[1].replace(",", "")
    assert 50_000 < len(report.encode()) <= 65_000
    assert report.count("- [ ] **ferry") + int(left_out) == 2001
    assert "repaint the deck" in report


def test_a_reference_to_another_repository_notifies_nobody():
    write("NEWS.md", "## 1.0.0\n- Works around ada/ferry#3 and GH-12 on the quay\n")
    assert "`ada/ferry#3` and `GH-12`" in run("NEWS.md", "-q", "quay", "--format", "markdown").stdout
