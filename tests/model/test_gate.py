"""`--fail-if-any` is never green by accident."""

import pytest

import relnotes
from relnotes.marks.folder import MarkFolder
from relnotes.marks.records import UpgradeKey
from relnotes.marks.store import MarkStore
from relnotes.storage import locations
from tests.marking import changelog
from tests.support import printed, project_of, run, write

QUIET = ("-q", "is:action", "--fail-if-any")


@pytest.fixture
def notes():
    return changelog({"2.4.0": ["Horn"], "2.3.0": ["Ramp"], "2.2.0": ["Deck"]})


def gaps_of(*sources, start=None, target=None):
    (project,) = relnotes.view(relnotes.load(*sources), from_version=start, to_version=target).projects
    return project.gaps


def accept(source, start, target, causes, status="done"):
    MarkStore(project_of(source), MarkFolder()).save(
        {UpgradeKey(start, target): {"status": status, "accepted": causes}}
    )


@pytest.mark.parametrize(
    ("start", "target", "words"),
    [
        ("2.2.0", "2.5.0", "2.5.0 is not in these notes"),
        ("2.0.0", None, "The notes begin at 2.2.0"),
        ("2.6.0", None, "These notes end at 2.4.0"),
    ],
)
def test_a_gap_fails_the_gate_and_nothing_else(notes, start, target, words):
    arguments = (notes, "--from", start, *(("--to", target) if target else ()))
    document = printed(*arguments)
    (gap,) = document["projects"][0]["gaps"]
    assert words in gap and gap in document["warnings"]
    assert run(*arguments, *QUIET).returncode == 1
    assert f"**Gap:** {words}" in run(*arguments, "--format", "markdown").stdout


@pytest.mark.parametrize("start", ["2.2.0", "2.1.7"])
def test_notes_that_begin_with_the_next_series_are_whole(notes, start):
    assert run(notes, "--from", start, *QUIET).returncode == 0


def test_a_series_is_missing_between_files_but_skipped_within_one():
    assert gaps_of(changelog({"1.3.0": ["Horn"], "1.1.0": ["Deck"]}), start="1.1.0") == ()
    changelog({"1.3.0": ["Horn"]}, "notes/CHANGELOG-1.3.md")
    changelog({"1.1.0": ["Deck"]}, "notes/CHANGELOG-1.1.md")
    (gap,) = gaps_of("notes", start="1.1.0")
    assert "1.2.0" in gap


def test_an_empty_file_is_a_gap_only_for_a_range_that_needs_it():
    write("notes/CHANGELOG-1.1.md", "")
    changelog({"1.2.0": ["Deck"]}, "notes/CHANGELOG-1.2.md")
    changelog({"1.3.0": ["Horn"]}, "notes/CHANGELOG-1.3.md")
    assert gaps_of("notes", start="1.2.0") == ()
    assert any("CHANGELOG-1.1.md" in gap for gap in gaps_of("notes", start="1.0.0"))


@pytest.mark.parametrize(("status", "exit_status"), [("done", 0), ("skip", 0), ("todo", 1)])
def test_a_finished_upgrade_accepts_the_gaps_that_were_shown(notes, status, exit_status):
    accept(notes, "2.0.0", "2.4.0", ["notes begin at 2.2.0"], status)
    assert run(notes, "--from", "2.0.0", *QUIET).returncode == exit_status
    (project,) = printed(notes, "--from", "2.0.0")["projects"]
    assert (project["status"], len(project["gaps"])) == (status, 1)


def test_acceptance_holds_for_those_causes_and_versions_only(notes):
    accept(notes, "2.0.0", "2.4.0", ["notes begin at 2.2.0"])
    assert run(notes, "--from", "1.9.0", *QUIET).returncode == 1
    changelog({"2.4.0": ["Horn"], "2.3.0": ["Ramp"]})
    assert run(notes, "--from", "2.0.0", *QUIET).returncode == 1


@pytest.mark.parametrize(
    ("query", "remedy"),
    [
        ("staus:none", "status:none"),
        ("knid:fix", "kind:fix"),
        ("status: none", "status:none"),
        ("-status:done", "!status:done"),
        ("is:action AND status:none", "Leave it out"),
        ("NOT status:done", "!status:done"),
        ("is:action or is:security", "Write OR"),
        ("is:action not status:done", "!status:done"),
        ("is:action & status:none", "Leave it out"),
        ("status!=done", "!status:done"),
        ("status;none", "status:none"),
        ("status :none", "status:none"),
        ("+status:none", "Write status:none"),
        ("–status:done", "!status:done"),
        ("is:action OR", "both sides"),
        ("is:mentioned", "--match"),
        ("source:nothing", "spelling"),
    ],
)
def test_a_mistyped_query_is_refused_with_the_right_spelling(notes, query, remedy):
    done = run(notes, f"--query={query}", "--fail-if-any")
    assert done.returncode == 2
    assert remedy in done.stderr


@pytest.mark.parametrize(
    "query", ['"fs:"', '"system:masters"', '"staus:none"', "--no-horn-at-all", "oars and status:none"]
)
def test_text_that_only_looks_like_a_field_is_searched_for(notes, query):
    assert run(notes, f"--query={query}", "--fail-if-any").returncode == 0


@pytest.mark.parametrize("query", ["type:breaking", "is:alert state:none", "no:status", "sub-kind:fix", "!label:x"])
def test_a_made_up_field_is_refused_in_a_gate_and_is_text_elsewhere(notes, query):
    done = run(notes, f"--query={query}", "--fail-if-any")
    assert (done.returncode, "quotes" in done.stderr) == (2, True)
    assert run(notes, f"--query={query}").returncode == 0


@pytest.mark.parametrize("query", ["is:used", "origin:api", "is:direct", "is:dev", "origin:advisory"])
def test_a_gate_that_could_only_pass_is_refused(notes, query):
    done = run(notes, f"--query={query}", "--fail-if-any")
    assert (done.returncode, f"{query} finds nothing without" in done.stderr) == (2, True)


def test_a_team_folder_that_is_not_there_fails_the_gate(notes):
    assert run(notes, "--state", "team", "-q", "status:todo", "--fail-if-any").returncode == 1


@pytest.mark.parametrize("flag", ["--state", "--match", "--watch"])
def test_an_unset_variable_fails_the_gate(notes, flag):
    done = run(notes, flag, "", *QUIET)
    assert done.returncode == 1
    assert f"{flag} is an empty string" in done.stderr


def test_settings_that_cannot_be_read_fail_the_gate(notes):
    write(locations.config_dir() / "config.toml", "watch = [\n")
    assert run(notes, *QUIET).returncode == 1
    assert run(notes).returncode == 0


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("horn OR deck", ["Horn", "Deck"]),
        ("horn OR deck version:2.2", ["Deck"]),
        ("version:2.3 OR !ramp !horn", ["Ramp", "Deck"]),
        ("horn or deck", []),
    ],
)
def test_or_binds_tighter_than_the_space(notes, query, expected):
    assert [entry.text for entry in relnotes.view(relnotes.load(notes), query).entries] == expected


def monorepo(**versions):
    write("ferry/package.json", "{}")
    for package, own in versions.items():
        write(f"ferry/packages/{package}/package.json", f'{{"name": "{package}"}}')
        changelog({one: [f"{package} sails"] for one in own}, f"ferry/packages/{package}/CHANGELOG.md")
    return relnotes.view(relnotes.load("ferry"), from_version="1.0.0", to_version="2.0.0")


@pytest.mark.parametrize(
    ("versions", "meant"),
    [
        ({"deck": ["2.0.0", "1.0.0"], "ferry": ["2.0.0", "1.1.0"]}, "ferry"),
        ({"deck": ["2.0.0", "1.1.0"], "horn": ["2.0.0", "1.0.0"]}, "horn"),
        ({"ferry": ["7.0.0"], "horn": ["2.0.0", "1.0.0"]}, "horn"),
    ],
)
def test_a_bare_range_goes_to_the_package_that_it_fits_best(versions, meant):
    view = monorepo(**versions)
    assert ({entry.package for entry in view.entries}, view.projects[0].gaps) == ({meant}, ())


def test_a_bare_range_that_fits_several_packages_is_a_gap():
    (gap,) = monorepo(deck=["2.0.0", "1.0.0"], horn=["2.0.0", "1.0.0"]).projects[0].gaps
    assert "deck" in gap and "horn" in gap


def test_a_range_that_only_pre_releases_follow_says_so():
    write("NEWS.md", "## 1.1.0-rc.1\n- Oars\n## 1.0.0\n- A hull\n")
    assert "--to 1.1.0-rc.1" in run("NEWS.md", "--from", "1.0.0").stderr


def test_or_between_fields_is_no_mistake(notes):
    assert run(notes, "-q", "status:done OR status:none", "--fail-if-any").returncode == 3
