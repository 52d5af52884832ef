"""What programs rely on. These lists may grow; nothing may leave them or change."""

import dataclasses
import inspect
import re
from collections import Counter
from unittest.mock import ANY

import relnotes
from relnotes_tui.cli.main import main
from relnotes_tui.settings.keymap import ACTIONS
from tests.support import ROOT, printed, run, write


def test_flags():
    assert " ".join(name for parameter in main.params for name in parameter.opts) == (
        "sources --demo --from --to --diff --outdated --advisories -q --query --match --watch --sort --all --no-fold "
        "--format -o --output --fail-if-any --state --project --encoding --offline --refresh --no-mouse --version"
    )
    assert run("--version").stdout == f"relnotes-tui {relnotes.__version__}\n"


def test_exported_names():
    assert " ".join(relnotes.__all__) == (
        "Alert Entry Hidden Mention Project ProjectSummary Release RelnotesError SourceError UsageError "
        "View __version__ load view"
    )
    assert all(getattr(relnotes, name) for name in relnotes.__all__)


def test_signatures():
    assert " ".join(inspect.signature(relnotes.load).parameters) == "source more project encoding offline refresh"
    assert " ".join(inspect.signature(relnotes.view).parameters) == (
        "project query from_version to_version show_hidden fold match state watch"
    )


def test_value_types():
    types = (relnotes.View, relnotes.Release, relnotes.Hidden, relnotes.Alert, relnotes.Mention, relnotes.Entry)
    types += (relnotes.ProjectSummary,)
    assert [" ".join(field.name for field in dataclasses.fields(one)) for one in types] == [
        "project releases entries hidden warnings projects",
        "version package date yanked since pending project",
        "installed other_branches unversioned",
        "name reason",
        "name file line",
        "id version package section kind text markup refs authors groups cves links alerts also_in source lines "
        "mentions bookmarked status comment marked_by project origin concern why related",
        "name ecosystem from_version to_version change direct sources gaps accepted_gaps status comment dev via",
    ]


def test_action_names_of_config_files():
    released = (
        "down up top bottom page_down page_up left right enter next_pane previous_pane next_release previous_release "
        "next_untriaged previous_untriaged zoom detail_down detail_up go_to read search filter range trace hidden sort "
        "attention back library bookmark bookmarks todo done skip clear comment select undo open copy copy_link edit "
        "export help warnings palette reload suspend quit"
    )
    assert set(released.split()) <= {action.id for action in ACTIONS}


def test_json_schema_1():
    link = "https://github.com/example-org/ferry/pull/7"
    markup = f"- Removed `--old-ramp-timeout`. ([#7]({link}), [@ada](https://example.org/ada)) [SIG Node]"
    write("a.md", f"# v1.1.0 (2024-03-20)\n## Changelog since v1.0.0\n### Bug Fixes\n{markup}\n# v1.0.0\n")
    write("app.yaml", "args: [--old-ramp-timeout]\n")
    assert printed("a.md", "--from", "1.0.0", "--match", "app.yaml") == {
        "schema": 1,
        "project": "example-org/ferry",
        "range": {"from": "1.0.0", "to": "1.1.0"},
        "projects": [
            {
                "name": "example-org/ferry",
                "ecosystem": None,
                "from": "1.0.0",
                "to": "1.1.0",
                "change": "minor",
                "direct": None,
                "sources": ["a.md"],
                "gaps": [],
                "accepted_gaps": [],
                "status": None,
                "comment": None,
                "dev": None,
                "via": None,
            }
        ],
        "releases": [
            {
                "version": "1.1.0",
                "package": None,
                "date": "2024-03-20",
                "yanked": False,
                "since": "1.0.0",
                "project": "example-org/ferry",
            }
        ],
        "entries": [
            {
                "id": "7b70d926a6bcc06d",
                "version": "1.1.0",
                "package": None,
                "section": ["Bug Fixes"],
                "kind": "fix",
                "text": "Removed --old-ramp-timeout.",
                "markup": markup,
                "refs": [7],
                "authors": ["ada"],
                "groups": ["node"],
                "cves": [],
                "links": [link],
                "action_required": False,
                "alerts": [{"name": "removal", "reason": 'says "Removed"'}],
                "also_in": [],
                "source": "a.md",
                "lines": [4, 4],
                "mentions": [{"name": "--old-ramp-timeout", "file": "app.yaml", "line": 1}],
                "bookmarked": False,
                "status": None,
                "comment": None,
                "marked_by": None,
                "project": "example-org/ferry",
                "origin": "note",
                "concern": "used",
                "why": ANY,
                "related": [],
            }
        ],
        "orphans": [],
        "hidden": {"installed": 0, "other_branches": 0, "unversioned": 0},
        "warnings": [],
    }


def test_no_two_classes_share_a_name():
    files = (path for part in ("model", "tui") for path in (ROOT / part).rglob("*.py") if "demo" not in path.parts[-5:])
    names = Counter(name for path in files for name in re.findall(r"^ *class (\w+)[(:]", path.read_text("utf-8"), re.M))
    assert len(names) > 100
    assert [name for name, count in names.items() if count > 1] == []
