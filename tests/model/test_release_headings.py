"""No release is invented, and notes stand under the one that they belong to."""

import pytest

from relnotes.reading.changelog import read_changelog
from relnotes.text.versions import parse_version
from tests.support import view_of


def changelog(*headings):
    return "".join(f"{heading}\n\n- Fix the horn.\n\n" for heading in headings)


def versions(text, name="CHANGELOG.md", version=None):
    return [run.release and run.release.version for run in read_changelog(text, name, version).runs]


@pytest.mark.parametrize(
    ("newest_first", "scheme"),
    [
        ("1.9 1.82 1.81 1.8 1.10", "decimal"),
        ("0.2 0.11 0.1 0.02 0.01", "decimal"),
        ("1.11 1.10 1.9 1.8", "plain"),
        ("0.12 0.11 0.10 0.09", "plain"),
        ("2.0 2.0rc1 2.0b 2.0a 1.9", "pep440"),
        ("1.5 1.4-1 1.4 1.3", "pep440"),
        ("1.1.1b 1.1.1a 1.1.1 1.1.0", "plain"),
        ("1.4.0 1.4.0-1 1.3.0 1.2.0", "plain"),
        ("4.0.0 4.0.0-rc-10 4.0.0-rc-2 4.0.0-rc-1", "plain"),
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_a_files_order_decides_how_its_versions_compare(newest_first, scheme, step):
    names = newest_first.split()
    read = read_changelog(changelog(*(f"## {name}" for name in names[::step])), "CHANGELOG.md")
    found = [run.release.version for run in read.runs]
    assert (read.scheme, sorted(found, key=lambda name: parse_version(name, scheme), reverse=True)) == (scheme, names)


@pytest.mark.parametrize(
    "headings",
    [
        ("1.9", "1.2", "1.11", "1.10", "1.1"),
        ("2.0 (2031-05-01)", "1.9 (2031-01-01)", "1.10 (2031-03-01)", "1.0 (2030-01-01)"),
        ("1.9.5 (2031-04-01)", "1.10.0 (2031-03-01)", "1.9.4 (2031-02-01)", "1.9.3 (2031-01-01)"),
    ],
    ids=["sorted as text", "the dates disagree", "a backport"],
)
def test_disorder_is_not_taken_for_decimals(headings):
    assert read_changelog(changelog(*(f"## {heading}" for heading in headings)), "CHANGELOG.md").scheme == "plain"


@pytest.mark.parametrize(
    "status",
    [
        " (not released yet)",
        " (in progress)",
        " - pending",
        " - YYYY-MM-DD",
        "\n\n(not released yet)",
        "\n\n*This version is not yet released.*",
        "\n\nRelease date: to be announced",
    ],
)
def test_words_in_place_of_a_date_make_a_release_pending_and_are_no_note(status):
    new, old = read_changelog(changelog(f"## 1.5.0{status}", "## 1.4.0 (2031-01-01)"), "CHANGELOG.md").runs
    assert (new.release.pending, old.release.pending) == (True, False)
    assert [note.text for note in new.notes] == ["Fix the horn."]


@pytest.mark.parametrize(
    "text",
    [
        "- Stop before you start a\n  v1.28 server with the new API ([#12](https://example.org/12))\n- Ring.",
        "Uses:\n\n- Dock 3.13.1\n\n  - It works.\n\n- Dock 3.12.6\n\n  - It is slow.\n\n- Dock 3.11.2\n\n  - No.",
        "0.1. About this\n\n  Read it.\n\n1.1. Building it\n\n  Build it.\n\n1.29. Running it\n\n  Run it.",
    ],
    ids=["wrapped line", "other software", "numbered sections"],
)
def test_a_file_for_one_series_has_no_other(text):
    assert versions(f"## Changes\n\n{text}\n", "notes-1.29.md") == ["1.29.0"]


@pytest.mark.parametrize("version", ["3.0.0", "unreleased"])
def test_topics_of_a_file_for_one_release_are_no_releases(version):
    text = changelog("# What is new", "## Python 3.12", "## Python 3.13", "## TLS 1.3", "## 2.4.x", "## 1.1")
    assert versions(text, "post.md", version) == [version]


def test_a_file_for_one_release_may_still_list_its_patches():
    assert versions(changelog("## Ferry 3.0.1", "## Ferry 3.0.0"), "v3.md", "3.0.0") == ["3.0.1", "3.0.0"]


@pytest.mark.parametrize(
    ("headings", "expected"),
    [
        (["## From 2.x to 3.0", "### Python 3.9", "## From 1.x to 2.0"], ["3.0", "2.0"]),
        (["## Upgrading to v3", "### Upgrading from 1.x", "## Upgrading to version 2.1.0+"], ["3.0", "2.1.0"]),
        (["## 2.x.x -> 3.x.x", "## Migrating from 0.5", "## Migrating to Python 3"], ["3.0", "0.6"]),
        (["## Ferry 2 to Ferry 3", "## Ferry 1 to Ferry 2"], ["3.0", "2.0"]),
        (["# Upgrading to 3.0", "## Step 1", "## Step 2", "## Upgrading to 3.1"], ["3.0", "3.1"]),
        (["## Step 1", "## Step 2"], [None]),
    ],
)
def test_a_guides_steps_belong_to_the_release_that_they_lead_to(headings, expected):
    assert versions(changelog(*headings), "UPGRADING.md") == expected


def test_a_step_in_a_changelog_is_a_topic():
    assert versions(changelog("## 3.0.0", "### Upgrading from 1.x", "## 2.0.0")) == ["3.0.0", "2.0.0"]


def test_a_mistyped_name_makes_no_monorepo():
    text = changelog(*(f"## {'barge' if minor in (3, 7) else 'ferry'} 1.{minor}.0 (2031-01-01)" for minor in range(12)))
    assert {run.release.package for run in read_changelog(text, "CHANGELOG.md").runs} == {None}


def test_days_written_as_numbers_head_releases():
    assert versions("20310601\n\t+ ring the bell\n\n20310105\n\t+ fix the horn\n", "CHANGES") == [
        "20310601",
        "20310105",
    ]


def test_the_next_patch_is_unreleased():
    assert versions(changelog("## Version 4.8.next", "## Version 4.8.2")) == ["unreleased", "4.8.2"]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("# TBD\n\n- Oil the shaft\n\n# 1.8.0 (2031-06-01)\n\n- Add a horn\n", "unreleased"),
        ("# Changelog for v1.9\n\n## Fixes\n\n- Oil the shaft\n\n## v1.8\n\n- Add a horn\n", "1.9.0"),
    ],
)
def test_the_notes_of_the_release_under_way_have_a_release(text, first):
    assert read_changelog(text, "CHANGELOG.md").runs[0].release.version == first


def test_releases_may_stand_deep_under_the_heading_of_their_series():
    text = changelog("## 3.0.1", "## 3.0.0") + "## Older versions\n\n### 1.6.x\n\n" + changelog("#### 1.6.1")
    assert [run.release.version for run in read_changelog(text, "NEWS.md").runs] == ["3.0.1", "3.0.0", "1.6.1"]


@pytest.mark.parametrize(
    ("top", "alerted"),
    [
        ("# Breaking Changes\n\n", [True, True]),
        ("Upgrading Ferry\n===\n\n", [True, True]),
        ("---\ntitle: Upgrade guide\n---\n\n", [True, True]),
        ("# Changelog and upgrade guide\n\n", [False, False]),
        ("## Breaking changes\n\n- Fares are in cents.\n\n", [True, False, False]),
    ],
)
def test_the_title_of_a_document_can_flag_all_its_releases(top, alerted):
    runs = read_changelog(top + changelog("## 2.0.0", "## 1.0.0"), "notes.md").runs
    assert [bool(note.alerts) for run in runs for note in run.notes] == alerted


def test_an_announcement_names_the_release_of_a_day():
    text = "".join(f"## {day} June 2031\n\nFerry 2.{day} is out!\n\n- Fix the horn.\n\n" for day in (3, 2, 1))
    runs = read_changelog(text, "NEWS.md").runs
    assert (runs[0].release.version, runs[0].release.date, len(runs[0].notes)) == ("2.3", "2031-06-03", 1)


def releases_of_notes(text, name="CHANGELOG.md", wanted=None):
    runs = read_changelog(text, name, wanted=wanted).runs
    return [(run.release and run.release.version, len(run.notes)) for run in runs if run.notes]


@pytest.mark.parametrize(
    ("heading", "note"),
    [
        ("{}\n", "- 2031-0{}-{:02} Paint the ramp\n"),
        ("## {}\n", "* 2031-0{}-{:02}: Paint the ramp\n"),
        ("## Ferry {}\n\n", "### 2031-0{}-{:02}\n\n- Paint the ramp\n\n"),
    ],
)
def test_days_under_versions_are_no_releases(heading, note):
    days = range(28, 0, -1)
    parts = (heading.format(f"2031.{month}.0") + "".join(note.format(month, day) for day in days) for month in (9, 8))
    assert releases_of_notes("\n".join(parts), "RELEASE_NOTES") == [("2031.9.0", 28), ("2031.8.0", 28)]


@pytest.mark.parametrize("topic", ["Harbour API v0.3.x", "v0.3.x", "Python 3.9.x support", "Piers 0.3", "Rope 2.1.0"])
@pytest.mark.parametrize("release", ["## {} (2031-08-13)", "## Ferry {}"])
def test_a_topic_with_a_version_does_not_end_its_release(release, topic):
    text = changelog(release.format("0.13.0"), f"### {topic}", "### Ramps", release.format("0.12.0"))
    assert releases_of_notes(text) == [("0.13.0", 3), ("0.12.0", 1)]


TWO_LINES = changelog("## v1.13.0/v0.106.0", "## v1.12.0/v0.105.0", "## v1.11.0 / v0.104.0", "## v0.60.0")


@pytest.mark.parametrize(("start", "target"), [("1.11.0", "1.12.0"), ("0.104.0", "0.105.0")])
def test_a_range_may_name_either_version_of_a_heading(start, target):
    view = view_of(TWO_LINES, from_version=start, to_version=target)
    assert ([entry.version for entry in view.entries], list(view.projects[0].gaps)) == (["1.12.0"], [])


@pytest.mark.parametrize("wanted", [("0.105.0", "0.104.0", "0.60.0"), ("1.12.0", "1.11.0", "0.60.0")])
def test_a_range_that_is_read_alone_goes_by_its_own_versions(wanted):
    assert releases_of_notes(TWO_LINES, wanted=lambda one: one.version in wanted) == [(name, 1) for name in wanted]


@pytest.mark.parametrize(
    ("written", "dates", "warnings"),
    [("3/15/2031 3/4/2031", ["2031-03-15", "2031-03-04"], 0), ("3/5/2031 3/4/2031", [None, None], 1)],
)
def test_dates_in_yaml_are_settled_like_those_in_headings(written, dates, warnings):
    records = (f"  {2 - n}.0.0:\n    release_date: '{date}'\n" for n, date in enumerate(written.split()))
    read = read_changelog("releases:\n" + "".join(records), "changelog.yaml")
    assert ([run.release.date for run in read.runs], len(read.warnings)) == (dates, warnings)
