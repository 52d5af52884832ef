"""Which documents make a project, what it is called, and that nothing crosses from one to another."""

import csv
import io
import json

import pytest

import relnotes
from tests.support import mark, printed, run, texts, write


def linked(repository, releases, title=""):
    """A changelog whose notes each end in a pull request of the repository."""
    parts = [f"# {title}\n"] if title else []
    for number, (version, note) in enumerate(releases.items(), 1):
        parts.append(f"## {version}\n- {note} ([#{number}](https://github.com/{repository}/pull/{number}))\n")
    return "\n".join(parts)


def projects_of(*sources, **options):
    view = relnotes.view(relnotes.load(*sources, **options))
    return {one.name: sorted(one.sources) for one in view.projects}


@pytest.fixture
def two():
    write("ferry.md", linked("ada/ferry", {"1.2.0": "Faster ramps", "1.1.0": "Louder horn", "1.0.0": "First trip"}))
    write("kiln.md", linked("ben/kiln", {"1.2.0": "Hotter fire", "1.1.0": "Wider door", "1.0.0": "First firing"}))
    return "ferry.md", "kiln.md"


def test_files_of_one_folder_are_told_apart_by_their_own_links(two):
    assert projects_of(*two) == {"ada/ferry": ["ferry.md"], "ben/kiln": ["kiln.md"]}


def test_a_dependency_that_is_linked_more_often_does_not_give_the_name():
    pump = " and ".join(f"[pump {n}](https://github.com/cy/pump/releases/tag/{n}.0)" for n in range(7, 10))
    write("a.md", linked("ada/ferry", {"1.1.0": f"Works with {pump}", "1.0.0": f"Tested with {pump}"}))
    assert list(projects_of("a.md")) == ["ada/ferry"]


def test_a_file_without_evidence_joins_its_series():
    write("notes/CHANGELOG-1.1.md", linked("ada/ferry", {"1.1.0": "Louder horn"}))
    write("notes/CHANGELOG-1.0.md", "# 1.0.0\n* First trip\n")
    assert projects_of("notes") == {"ada/ferry": ["CHANGELOG-1.0.md", "CHANGELOG-1.1.md"]}


def test_files_in_unrelated_folders_stay_apart_and_get_names_of_their_own():
    for folder in ("north/ferry", "south/ferry"):
        write(f"{folder}/CHANGELOG.md", "## 1.0.0\n- The first release\n")
    view = relnotes.view(relnotes.load("north/ferry/CHANGELOG.md", "south/ferry/CHANGELOG.md"))
    assert [entry.project for entry in view.entries] == ["ferry~north", "ferry~south"]
    assert view.entries[0].id != view.entries[1].id


def test_a_renamed_repository_is_one_project_under_its_newest_name():
    write("notes/CHANGELOG-1.md", linked("ada/raft", {"1.1.0": "Oars", "1.0.0": "Logs"}, "Ferry changelog"))
    write("notes/CHANGELOG-2.md", linked("port/ferry", {"2.1.0": "Horn", "2.0.0": "Engine"}, "Ferry changelog"))
    assert list(projects_of("notes")) == ["port/ferry"]


def test_names_overrule_the_evidence(two):
    assert projects_of("both=ferry.md", "both=kiln.md") == {"both": ["ferry.md", "kiln.md"]}
    assert projects_of("ferry.md", "oven=kiln.md", project="boat") == {"boat": ["ferry.md"], "oven": ["kiln.md"]}


def test_a_path_with_an_equals_sign_is_a_path():
    write("a=b.md", linked("ada/ferry", {"1.0.0": "First trip"}))
    assert projects_of("a=b.md") == {"ada/ferry": ["a=b.md"]}


def test_equal_notes_and_pull_request_numbers_do_not_fold_across_projects():
    note = "Update the base image to the newest one"
    write("a.md", linked("ada/ferry", {"1.1.1": note}))
    write("b.md", linked("ben/kiln", {"1.2.0": note}))
    mark("a.md", note)
    entries = relnotes.view(relnotes.load("a.md", "b.md")).entries
    assert [(one.project, one.also_in, one.status) for one in entries] == [
        ("ada/ferry", (), "done"),
        ("ben/kiln", (), None),
    ]


@pytest.mark.parametrize(
    ("starts", "expected"),
    [
        (["ferry@1.0.0", "ben/kiln@1.1.0"], ["Faster ramps", "Louder horn", "Hotter fire"]),
        (["1.1.0", "KILN@1.0.0"], ["Faster ramps", "Hotter fire", "Wider door"]),
        (["ferry@1.1.0"], ["Faster ramps", "Hotter fire", "Wider door", "First firing"]),
    ],
)
def test_each_project_has_its_own_range(two, starts, expected):
    assert texts(relnotes.view(relnotes.load(*two), from_version=starts)) == expected


def test_of_two_versions_for_one_name_the_last_counts(two):
    document = printed(*two, "--from", "ferry@1.0.0", "--from", "ada/ferry@1.1.0")
    assert document["range"] == {"from": "1.1.0", "to": "1.2.0"}
    assert any("1.1.0 counts" in warning for warning in document["warnings"])


@pytest.mark.parametrize("arguments", [("--from", "raft@1.0.0"), ("-q", "project:raft")])
def test_an_unknown_name_lists_the_known_ones(two, arguments):
    done = run(*two, *arguments)
    assert done.returncode == 2
    assert "ada/ferry, ben/kiln" in done.stderr


def test_an_ambiguous_name_is_refused(two):
    write("fork.md", linked("cy/ferry", {"3.0.0": "Sails"}))
    done = run(*two, "fork.md", "--from", "ferry@1.0.0")
    assert done.returncode == 2
    assert "ada/ferry" in done.stderr and "cy/ferry" in done.stderr


@pytest.mark.parametrize("query", ["project:kiln first", "project:ben/kiln first", "source:kil first"])
def test_a_query_selects_a_project(two, query):
    assert texts(relnotes.view(relnotes.load(*two), query)) == ["First firing"]


def test_an_exact_hit_of_a_later_project_ranks_before_a_continuation():
    write("a.md", linked("ada/ferry", {"1.0.0": "Doorbell"}))
    write("b.md", linked("ben/kiln", {"1.0.0": "Door"}))
    assert texts(relnotes.view(relnotes.load("a.md", "b.md"), "door")) == ["Door", "Doorbell"]


def test_a_project_that_fails_is_listed_with_its_gap_beside_the_others(two):
    done = run("gone=missing.md", *two, "--format", "json")
    document = json.loads(done.stdout)
    assert done.returncode == 1
    assert [(one["name"], bool(one["gaps"])) for one in document["projects"]] == [
        ("gone", True),
        ("ada/ferry", False),
        ("ben/kiln", False),
    ]
    assert len(document["entries"]) == 6


def test_every_export_says_whose_a_note_is(two):
    arguments = (*two, "--from", "1.1.0", "-q", "version:1.2", "--format")
    rows = list(csv.reader(io.StringIO(run(*arguments, "csv").stdout)))
    assert [row[rows[0].index("project")] for row in rows] == ["project", "ada/ferry", "ben/kiln"]
    for name in ("text", "markdown"):
        (line,) = (line for line in run(*arguments, name).stdout.splitlines() if "Hotter fire" in line)
        assert "ben/kiln" in line.partition("Hotter")[0]


def plain(*releases):
    """A changelog with no title and no links, in the commonest style."""
    return "".join(f"## {release}\n- A change of {release.split()[0]}\n" for release in releases)


@pytest.mark.parametrize(
    "files",
    [
        {"ferry.md": plain("1.4.0", "1.0.0"), "kiln.md": plain("2.0.0", "1.2.0")},
        {"ferry.md": plain("1.4.0", "1.0.0"), "kiln.md": plain("5.1.0", "5.0.0")},
        {"ferry.md": plain("1.4.0", "1.0.0"), "kiln.md": plain("2.23.1", "2.23.0")},
        {"a.md": plain("0.9.0 - 2031-01-01", "0.1.0 - 2020-01-01"), "b.md": plain("1.0.0 - 2024-01-01")},
        {"ferry.md": plain("0.2.0", "0.1.0"), "kiln.md": plain("1.3.0", "1.0.0"), "loom.md": plain("1.2.0", "1.1.0")},
        {"CHANGELOG.md": plain("1.4.0", "1.0.0"), "CHANGELOG.md.1": plain("2.0.0", "1.2.0")},
        {"CHANGELOG.ferry.md": plain("1.4.0", "1.0.0"), "CHANGELOG.kiln.md": plain("2.0.0", "1.2.0")},
        {"port.ferry/NEWS.md": plain("1.0.0"), "port.kiln/NEWS.md": plain("2.0.0")},
        {"a/NEWS.md": "# @port/core\n" + plain("1.0.0"), "b/NEWS.md": linked("ben/core", {"2.0.0": "Hotter"})},
        {"a/NEWS.md": "# TBD\n" + plain("1.0.0"), "b/NEWS.md": "# TBD\n" + plain("2.0.0")},
    ],
)
def test_a_common_style_or_name_does_not_merge_two_products(files):
    paths = [write(f"vendors/{name}", text) for name, text in files.items()]
    assert len(projects_of(*paths)) == len(files)


@pytest.mark.parametrize(
    "files",
    [
        {"CHANGELOG.md": plain("3.4.0", "3.3.0"), "older.md": plain("2.9.0", "1.0.0")},
        {"now.md": plain("2.1.0", "2.0.0"), "then.md": plain("1.9.0", "1.0.0")},
        {name: plain("1.1.0 - 2031-02-01", "1.0.0 - 2031-01-01") for name in ("CHANGELOG.md", "CHANGELOG.de.md")},
    ],
)
def test_an_archive_or_a_translation_joins_its_changelog(files):
    assert len(projects_of(*(write(f"ferry/{name}", text) for name, text in files.items()))) == 1


def test_loose_changelogs_of_one_repository_that_count_their_own_versions_are_its_packages():
    write("notes/ferry.md", linked("ada/ferry", {"1.2.0": "Faster ramps", "1.1.0": "Louder horn", "0.1.0": "A hull"}))
    write("notes/ferry-cli.md", linked("ada/ferry", {"1.1.0": "Shorter flags", "1.0.0": "A prompt"}))
    assert texts(relnotes.view(relnotes.load("notes"), from_version="ferry-cli@1.0.0")) == ["Shorter flags"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("NEWS.md", "# Changelog (Ferry)\n" + plain("1.0.0")),
        ("ferry-CHANGELOG.md", plain("1.0.0")),
        ("ferry.md", "## 1.0.0\n- Backport of Engine PR [#7](https://github.com/cy/engine/pull/7).\n"),
        ("ferry.md", linked("cy/engine", {"2.0.0": "Smoother"}) + plain(*(f"1.{n}.0" for n in range(60, 0, -1)))),
    ],
)
def test_a_project_is_not_named_after_a_dependency_or_the_kind_of_its_file(name, text):
    write("vendors/kiln.md", linked("ben/kiln", {"1.0.0": "First firing"}))
    write(f"vendors/{name}", text)
    assert set(projects_of("vendors")) == {"ferry", "ben/kiln"}


def test_a_project_that_releases_only_even_minors_has_no_hole_at_the_odd_ones():
    for minor in (2, 4, 6, 8, 12):
        write(f"ferry/NEWS-3.{minor}.md", plain(f"3.{minor}.0"))
    (gap,) = relnotes.view(relnotes.load("ferry"), from_version="3.2.0").projects[0].gaps
    assert "lack 3.10.0." in gap


def test_a_project_among_several_in_a_folder_is_not_named_after_the_folder():
    write("pile/001.md", linked("ada/ferry", {"1.1.0": "Louder horn", "1.0.0": "First trip"}))
    write("pile/002.txt", "Version 3.0\n\n* Hotter fire\n")
    assert sorted(projects_of("pile")) == ["002.txt", "ada/ferry"]
    assert list(projects_of("pile/002.txt")) == ["pile"]
