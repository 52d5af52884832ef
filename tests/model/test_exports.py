import csv
import io
import re
from pathlib import Path

from markdown_it import MarkdownIt

from tests.support import mark, run, write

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
    notes = "## 1.0.0\n- These are deprecated:\n  - Coal\n    1. Hard\n  - [x] Sails\n  - \\# Oars\n\n  Use:\n  - Steam\n"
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
