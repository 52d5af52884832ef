"""Ranges and folding."""

import pytest

import relnotes
from relnotes import Hidden
from tests.support import run, texts, view_of, write

BRANCHES = """
    # 2.1.1
    ## Changelog since 2.1.0
    - The ramp holds in wind (#40)
    # 2.1.0
    ## Changelog since 2.0.0
    - Bicycles now count as cargo (#30)
    - Dogs travel free of charge (#31)
    # 2.1.0-rc.1
    ## Changelog since 2.0.0
    - Dogs are free (#31)
    - Try out paperless boarding (#32)
    # 2.0.2
    ## Changelog since 2.0.1
    - Round the old fares (#20)
    - Patch CVE-2099-1111 (#21)
    # 2.0.1
    ## Changelog since 2.0.0
    - Cherry pick of #30: Bicycles now count as cargo (#10)
    - The horn stays silent (#11)
    # 2.0.0
    - Return tickets (#1)
    """


def test_a_range_across_branches():
    view = view_of(BRANCHES, from_version="2.0.1")
    assert [entry.refs[0] for entry in view.entries] == [40, 31, 32, 21]
    assert view.hidden == Hidden(installed=1, other_branches=1)
    assert [warning.split("\n")[1:] for warning in view.warnings] == [["- 2.0.1: The horn stays silent"]]


def test_hidden_entries_can_be_shown():
    view = view_of(BRANCHES, from_version="2.0.1", show_hidden=True)
    assert [entry.refs[0] for entry in view.entries] == [40, 30, 31, 32, 20, 21]


def test_a_pre_release_that_is_installed():
    assert texts(view_of(BRANCHES, from_version="v2.1.0-rc.1", to_version="2.1.0")) == ["Bicycles now count as cargo"]


@pytest.mark.parametrize("target", ["2.1", "2.1.x", "2"])
def test_a_series_is_its_first_release_after_from_and_its_newest_after_to(target):
    assert texts(view_of(BRANCHES, from_version="2.1", to_version=target)) == ["The ramp holds in wind"]


def test_copies_fold_into_the_newest_and_any_of_them_can_match():
    (entry,) = view_of(BRANCHES, "cherry #30").entries
    assert (entry.version, entry.refs, entry.also_in) == ("2.1.0", (30, 10), ("2.0.1",))
    assert len(view_of(BRANCHES, "bicycles", fold=False).entries) == 2


def test_the_newest_copy_in_view_stands_for_the_change():
    (entry,) = view_of(BRANCHES, "bicycles", from_version="2.0.0", to_version="2.0.1").entries
    assert (entry.version, entry.also_in) == ("2.0.1", ("2.1.0",))


@pytest.mark.parametrize(
    "text",
    [
        "## 1.1.0\n- Fix a crash at start (#2)\n## 1.0.0\n- Fix a crash at start (#1)\n",
        "## 1.1.0\n### Changes since 1.0.0\n- North (https://github.com/a/a/pull/9)\n"
        "## 1.0.1\n- South (https://github.com/b/b/pull/9)\n## 1.0.0\n",
        "## 1.0.0\n- Fix typo (#1)\n- Fix typo (#2)\n",
        "## 1.0.0\n- Open the north gate (#1)\n- Open the south gate (#1)\n",
        "## 1.1.0\n### Changes since 1.0.0\n- Open north (closes #1)\n## 1.0.1\n- Open south (closes #1)\n## 1.0.0\n",
        "## 1.0.0-rc.2\n- Update the bundled tide tables (#2)\n## 1.0.0-rc.1\n- Update the bundled tide tables (#1)\n",
    ],
)
def test_different_changes_never_fold(text):
    assert len(view_of(text).entries) == 2


def test_a_backport_does_not_join_two_changes_of_one_line():
    note = "- Update the bundled tide tables\n"
    view = view_of(f"## 1.1.0\n### Changes since 1.0.0\n{note}## 1.0.2\n{note}## 1.0.1\n{note}## 1.0.0\n")
    assert [(entry.version, entry.also_in) for entry in view.entries] == [("1.1.0", ("1.0.2",)), ("1.0.1", ())]


def test_a_release_dated_after_the_next_series_is_a_backport():
    text = "## 1.0.2 - 2024-03-15\n- Late\n## 2.0.0 - 2024-02-15\n- New\n## 1.0.1 - 2024-01-15\n- Early\n## 1.0.0\n"
    assert texts(view_of(text, from_version="1.0.0")) == ["New", "Early"]


def test_a_wrong_predecessor_hides_no_series():
    text = "# 1.2.0\n## Changelog since 1.0.0\n- Two\n# 1.1.0\n## Changelog since 1.0.0\n- One\n# 1.0.0\n"
    assert texts(view_of(text, from_version="1.0.0")) == ["Two", "One"]


def test_notes_without_a_version_show_only_if_they_alert():
    view = view_of("- Stray note\n- Removed the --coal flag\n## 2.0.0\n- New\n## 1.0.0\n", from_version="1.0.0")
    assert (texts(view), view.hidden.unversioned) == (["New", "Removed the --coal flag"], 1)


@pytest.mark.parametrize("since", ["## Changelog since 1.2.0\n", ""])
def test_a_hole_is_named_and_fails_a_pipeline(since):
    write("notes/1.1.md", "- Old note\n")
    write("notes/1.3.md", f"{since}- New note\n")
    done = run("notes", "--from", "1.1", "-q", "is:action", "--fail-if-any")
    assert done.returncode == 1
    assert "1.2.0" in done.stderr


def test_a_range_over_no_releases_fails_a_pipeline():
    assert run("--from", "1.0.0", "--fail-if-any", input="404: Not Found").returncode == 1


def test_an_unlisted_version_is_placed_by_order():
    view = view_of(BRANCHES, from_version="2.1.0.5")
    assert texts(view) == ["The ramp holds in wind"]
    assert "2.1.0.5" in view.warnings[0]


@pytest.mark.parametrize(("start", "target"), [("2.1.0", "2.0.0"), ("yesterday", None)])
def test_senseless_ranges_are_refused(start, target):
    with pytest.raises(relnotes.UsageError, match=start):
        view_of(BRANCHES, from_version=start, to_version=target)


@pytest.mark.parametrize("installed", ["v2.0.1-eks-adc7111", "2.0.1-gke.100", "2.0.1+k3s1"])
def test_a_vendors_build_stands_for_its_release(installed):
    assert view_of(BRANCHES, from_version=installed).entries == view_of(BRANCHES, from_version="2.0.1").entries


def test_an_unlisted_pre_release_is_no_vendors_build():
    assert "Bicycles now count as cargo" in texts(view_of(BRANCHES, from_version="2.1.0-rc.2"))


@pytest.mark.parametrize(("installed", "status"), [("2.1.1", 0), ("2.11.1", 1)])
def test_a_pipeline_is_not_green_on_notes_that_end_before_the_installed_version(installed, status):
    done = run(write("a.md", BRANCHES), "--from", installed, "--fail-if-any")
    assert (done.returncode, "end at 2.1.1" in done.stderr) == (status, bool(status))


def test_an_alert_from_another_copy_says_which():
    (entry,) = view_of("## 1.0.0\n- Wider deck (#7)\n## 1.0.0-rc.1\n- Deprecated the narrow deck (#7)\n").entries
    assert [alert.reason for alert in entry.alerts] == ['says "Deprecated" in 1.0.0-rc.1']
