"""The files and commits at the two ends of a range decide what it holds."""

import json

import pytest

import relnotes
from relnotes.fetching.request import Request
from relnotes.loading.load import load_all
from relnotes.loading.opening import Opening
from relnotes.projects.project import ProjectNotes
from relnotes.sources.ends import open_ends
from relnotes.sources.newest import newest_release
from tests.repositories import Repository, gaps, notes, record_git
from tests.support import git, mark, marked, printed, write

FIRST = ("1.0.0", "Sell return tickets")
SHORT = "- Name it\n- Oil\n- Paint it\n- Wash it\n- Sell it"
NIGHT = ("2.0.0", "Add night crossings")


def log(*releases, preamble=""):
    return f"# Changelog\n\n{preamble}\n\n" + "".join(f"## {version}\n\n- {note}\n\n" for version, note in releases)


def guide(*steps):
    return "# Upgrading\n\n" + "".join(f"- {step}\n" for step in steps)


def between(repository, start="1.0.0", target="2.0.0", *more):
    return printed(repository.url, "--from", start, "--to", target, *more)


def loaded(repository, start, target):
    (arrived,) = load_all(Opening((repository.url,), starts=(start,), targets=(target,)))
    return arrived.projects[0][0]


@pytest.fixture
def ferry():
    return Repository().commit("Start", {"CHANGELOG.md": log(FIRST)}, "v1.0.0")


@pytest.fixture
def clock(monkeypatch):
    """Sets the day of the commits that follow."""
    return lambda day: monkeypatch.setenv("GIT_COMMITTER_DATE", f"2031-06-{day:02}T12:00:00Z")


# The files at the target


def test_a_changelog_that_was_deleted_later_counts(ferry):
    ferry.commit("Write", {"CHANGELOG.md": log(NIGHT, FIRST)}, "v2.0.0").commit("Tidy", {"CHANGELOG.md": None})
    document = between(ferry)
    assert (notes(document), gaps(document)) == ([NIGHT], "")


@pytest.mark.parametrize("later", ["Add night crossings", "Add crossings at night"])
def test_a_changelog_that_moved_shows_once_in_its_newer_words(ferry, later):
    ferry.commit("Write", {"CHANGELOG.md": log(NIGHT, FIRST)}, "v2.0.0")
    ferry.commit("Move", {"CHANGELOG.md": None, "docs/changelog.md": log(("2.0.0", later), FIRST)})
    assert notes(between(ferry, "1.0.0", "2.0.0", "--no-fold")) == [("2.0.0", later)]


def test_a_guide_that_was_replaced_later_counts(ferry):
    step = "# Migrating to v{}\n\n- {}\n".format
    ferry.commit("Write", {"CHANGELOG.md": log(NIGHT, FIRST), "MIGRATION.md": step(2, "Give fares in cents")}, "v2.0.0")
    ferry.commit("Write again", {"MIGRATION.md": step(3, "Remove the horn")}, "v3.0.0")
    assert sorted(notes(between(ferry))) == [NIGHT, ("2.0.0", "Give fares in cents")]


def test_what_the_target_still_calls_unreleased_is_its_own(ferry):
    ferry.commit("Write", {"CHANGELOG.md": log(("Unreleased", NIGHT[1]), FIRST)}, "v2.0.0")
    assert notes(between(ferry.commit("Tidy", {"CHANGELOG.md": log(FIRST)}))) == [NIGHT]


def test_a_changelog_is_followed_to_the_branch_that_it_links_to(ferry):
    ferry.commit("Rework boarding", tags="v1.1.0").git("switch", "--create", "series-1")
    ferry.commit("Write", {"CHANGELOG.md": log(("1.1.0", "Rig the ladder"), FIRST)}).git("switch", "main")
    link = "Older notes are on [their branch](https://forge.example/org/ferry/blob/series-1/CHANGELOG.md)."
    ferry.commit("Begin anew", {"CHANGELOG.md": log(NIGHT) + link}, "v2.0.0")
    assert notes(between(ferry, "1.0.0", "1.1.0")) == [("1.1.0", "Rig the ladder")]


# Notes that name no release


@pytest.mark.parametrize("way", ["url", "path"])
@pytest.mark.parametrize("name", ["UPGRADING.md", "README.md"])
def test_a_range_has_the_unversioned_notes_that_its_target_adds(name, way):
    steps = ["You must name each pier", "Fares are in cents", "You must remove the horn"]
    ferry = Repository()
    for count, version in enumerate(["1.0.0", "2.0.0", "3.0.0"], 1):
        ferry.commit("Write", {"CHANGELOG.md": log(NIGHT, FIRST), name: guide(*steps[:count])}, f"v{version}")
    document = printed(getattr(ferry, way), "--from", "1.0.0", "--to", "2.0.0")
    assert notes(document) == [NIGHT, (None, "Fares are in cents")]
    assert document["hidden"]["unversioned"]


@pytest.mark.parametrize(
    ("before", "after", "added"),
    [
        ("- You must name each pier", "* You must name\n  each **pier**.", []),
        ('- Drop the "horn" option', "- Drop the “horn” option", []),
        ("- Read https://a.example first", "- Read https://b.example first", []),
        (SHORT, f"{SHORT}\n- Oil the ramp", ["Oil the ramp"]),
        ("- Remove the horn option", "- Remove the horn option\n- Remove the horn", ["Remove the horn"]),
        ("- Fares are in euros", "- Fares are in cents", ["Fares are in cents"]),
    ],
)
def test_a_note_is_new_by_its_words_and_not_its_markup(before, after, added):
    ferry = Repository().commit("Start", {"CHANGELOG.md": log(FIRST), "UPGRADING.md": guide() + before}, "v1.0.0")
    ferry.commit("Write", {"CHANGELOG.md": log(NIGHT, FIRST), "UPGRADING.md": guide() + after}, "v2.0.0")
    assert [text for version, text in notes(between(ferry)) if not version] == added


def test_a_guide_that_only_moved_adds_nothing():
    steps = guide("You must name each pier")
    ferry = Repository().commit("Start", {"CHANGELOG.md": log(FIRST), "UPGRADING.md": steps}, "v1.0.0")
    ferry.commit(
        "Move", {"CHANGELOG.md": log(NIGHT, FIRST), "UPGRADING.md": None, "docs/upgrading.md": steps}, "v2.0.0"
    )
    assert notes(between(ferry)) == [NIGHT]


@pytest.mark.parametrize(
    ("preamble", "is_shown"),
    [("Coming changes lie in the folder `pending`.", False), ("BREAKING: you must name each pier.", True)],
)
def test_a_changelog_s_new_preamble_counts_only_with_an_alert(ferry, preamble, is_shown):
    ferry.commit("Write", {"CHANGELOG.md": log(NIGHT, FIRST, preamble=preamble)}, "v2.0.0")
    assert len(notes(between(ferry))) == 1 + is_shown


def test_without_both_tags_an_unversioned_alert_shows():
    files = {"CHANGELOG.md": log(NIGHT, FIRST), "UPGRADING.md": guide("BREAKING: you must name each pier")}
    assert len(notes(between(Repository().commit("Start", files, "v2.0.0")))) == 2


def test_the_default_target_is_no_release_that_only_a_guide_names(ferry):
    coming = "# Upgrading\n\n## Upgrading to 3.0\n\n- Remove the horn\n\n## Upgrading to 2.0\n\n- Pay in cents\n"
    ferry.commit("Write", {"CHANGELOG.md": log(NIGHT, FIRST), "UPGRADING.md": coming}, "v2.0.0")
    assert printed(ferry.url, "--from", "1.0.0")["range"]["to"] == "2.0.0"


# Other branches


@pytest.mark.parametrize("backport", ["1.0.1", "1.1.0"])
@pytest.mark.parametrize(("day", "is_received"), [(2, True), (4, False)])
def test_a_release_that_was_tagged_after_the_target_is_not_received(clock, backport, day, is_received):
    clock(1)
    ferry = Repository().commit("Start", {"CHANGELOG.md": log(NIGHT, (backport, "Fix the horn"), FIRST)}, "v1.0.0")
    clock(day)
    ferry.git("switch", "--create", "series-1")
    ferry.commit("Mend", tags=f"v{backport}").git("switch", "main")
    clock(3)
    document = between(ferry.commit("Sail", tags="v2.0.0"))
    assert (len(notes(document)), document["hidden"]["other_branches"]) == (1 + is_received, not is_received)
    assert gaps(document) == ""


def test_the_commits_of_a_patch_on_a_side_branch_are_not_received(clock):
    clock(1)
    ferry = Repository().commit("Start", {"CHANGELOG.md": log(NIGHT, FIRST)}, "v1.0.0")
    ferry.git("switch", "--create", "series-1")
    ferry.commit("Pin the old rope", {"hull.c": "rope"}, "v1.0.1").git("switch", "main")
    document = between(ferry.commit("Sail", tags="v2.0.0"))
    assert (notes(document), gaps(document), document["warnings"]) == ([NIGHT], "", [])


def test_releases_that_are_each_tagged_beside_the_main_line_keep_their_commits(clock):
    clock(1)
    ferry = Repository()
    for version, subject in [("1.0.0", "Start"), ("1.0.1", "Fix the horn"), ("2.0.0", "Sail")]:
        ferry.commit(subject, {"CHANGELOG.md": log(NIGHT, FIRST)}).git("switch", "--detach")
        ferry.commit(f"Release {version}", tags=f"v{version}").git("switch", "main")
    assert notes(between(ferry)) == [NIGHT, ("1.0.1", "Fix the horn")]


def test_a_build_number_in_a_tag_is_no_other_release(ferry):
    document = printed(ferry.commit("Write", {"CHANGELOG.md": log(NIGHT, FIRST)}, "2.0.0+0").url, "--from", "1.0.0")
    assert (notes(document), document["range"]["to"], gaps(document)) == ([NIGHT], "2.0.0", "")


def test_no_fix_is_called_lost_where_the_series_between_are_missing():
    write("notes/CHANGELOG-1.1.md", "## 1.1.1\n- Fix the horn in thick fog\n## 1.1.0\n- Launch\n")
    write("notes/CHANGELOG-1.4.md", "## 1.4.0\n### Changelog since v1.3.0\n- Add night crossings\n")
    document = printed("notes", "--from", "1.1.1", "--to", "1.4.0")
    assert ("hole" in gaps(document), "may lose" in " ".join(document["warnings"])) == (True, False)


# Code without notes


@pytest.mark.parametrize(
    ("before", "after", "is_gap"),
    [
        ('__version__ = "1.0"', '__version__ = "1.0.1"', False),
        ("#define FERRY_PATCH 0", "#define FERRY_PATCH 1", False),
        ('NAME = "ferry 1.0.0 (2031-06-01)"', 'NAME = "ferry 1.0.1 (2031-07-02)"', False),
        ("TINY = 0\nPRE = nil", 'TINY = 1\nPRE = "1"', False),
        ("fare = 1.5", "fare = 2.5", True),
        ("lock.release()", "lock.release(wait=False)", True),
        ("dispatch = first", "dispatch = last", True),
    ],
)
def test_code_that_changes_without_a_note_or_a_commit_to_show_is_a_gap(before, after, is_gap):
    ferry = Repository().commit("Start", {"ferry.py": before}, "v1.0.0")
    ferry.commit("Release 1.0.1", {"ferry.py": after}, "v1.0.1").commit("Release 1.0.2", tags="v1.0.2")
    document = between(ferry.commit("Fix the horn", tags="v1.0.3"), "1.0.0", "1.0.3")
    assert ("ferry.py changed between v1.0.0 and v1.0.2" in gaps(document)) == is_gap


# Commits as ends


def between_commits(repository, old, new):
    """Review a package that follows a branch, and whose lockfile moves from one commit to another."""

    def lock(commit):
        source = {"type": "git", "url": repository.url, "reference": commit}
        package = {"name": "org/ferry", "version": "dev-main", "source": source}
        write("app/composer.lock", json.dumps({"packages": [package], "packages-dev": []}))

    lock(old)
    for command in (["init"], ["add", "--all"], ["commit", "--message", "Start"]):
        git("app", *command)
    lock(new)
    return printed("--diff", cwd="app")


@pytest.mark.parametrize("order", [1, -1])
def test_between_two_commits_lie_exactly_their_commits(ferry, order):
    ids = [ferry.commit(subject).head() for subject in ("Tie a bowline", "Coil the rope", "Oil it", "Splice it")]
    document = between_commits(ferry, *[ids[0], ids[2]][::order])
    assert ([text for _, text in notes(document)], gaps(document)) == (["Oil it", "Coil the rope"], "")


def test_between_two_commits_the_notes_that_they_add_go_before_their_commits(ferry):
    old = ferry.commit("Write", {"CHANGELOG.md": log(("Unreleased", "Oil it"), FIRST)}).head()
    new = ferry.commit("Write more", {"CHANGELOG.md": log(("2.0.0", "Oil it\n- Add chairs"), FIRST)}).head()
    ferry.commit("Go on", {"CHANGELOG.md": log(("3.0.0", "Sell the ferry"), NIGHT, FIRST)})
    assert notes(between_commits(ferry, old, new)) == [("2.0.0", "Add chairs")]


def test_commits_that_are_releases_make_an_ordinary_range(ferry):
    old, new = ferry.head(), ferry.commit("Sail", tags="v2.0.0").head()
    ferry.commit("Write later", {"CHANGELOG.md": log(NIGHT, FIRST)})
    assert notes(between_commits(ferry, old, new)) == [NIGHT]


def test_pinning_a_moving_tag_to_its_commit_moves_nothing():
    ferry = Repository(host="github.com").commit("Start", {"CHANGELOG.md": log(FIRST)}, "v1.0.0")
    ferry.commit("Write", {"CHANGELOG.md": log(("1.1.0", "Oil it"), FIRST)}, "v1.1.0 v1")
    workflow = "jobs:\n  sail:\n    steps:\n      - uses: org/ferry@{}\n".format
    write("app/.github/workflows/sail.yml", workflow("v1"))
    for command in (["init"], ["add", "--all"], ["commit", "--message", "Start"]):
        git("app", *command)
    write("app/.github/workflows/sail.yml", workflow(f"{ferry.head()} # v1"))
    document = printed("--diff", cwd="app")
    assert (notes(document), gaps(document)) == ([], "")


def test_a_locked_commit_that_the_repository_lacks_is_a_gap(ferry):
    assert "locked commits" in gaps(between_commits(ferry, ferry.head(), "1234" * 10))


# What the rest of the program gets


def test_both_ends_can_be_opened_and_compared():
    ferry = Repository(host="codeberg.org").commit("Start", {"hull.c": "old", "keel.c": "oak"}, "v1.0.0")
    ends = loaded(ferry.commit("Plank it", {"hull.c": "new"}, "v2.0.0"), "1.0.0", "2.0.0").ends
    assert ends.comparison == "https://codeberg.org/org/ferry/compare/v1.0.0...v2.0.0"
    trees = [end.tree for end in open_ends(ends, Request(()))]
    assert [tree.documents(["hull.c"])["hull.c"].read() for tree in trees] == [b"old", b"new"]
    assert [len({tree.content_id(name) for tree in trees}) for name in ("hull.c", "keel.c")] == [2, 1]


def test_a_package_s_range_takes_four_fetches(ferry, monkeypatch):
    files = {"package.json": '{"name": "ferry"}', "README.md": "# Ferry"}
    ferry.commit("Begin", files, "v1.1.0")
    for version in ("2.0.0", "3.0.0"):
        more = {name: f"{text}\n{version}" for name, text in files.items()}
        ferry.commit(
            "Write", {**more, "CHANGELOG.md": log((version, "Sail"), NIGHT, ("1.1.0", "Oil it"))}, f"v{version}"
        )
    commands = record_git(monkeypatch)
    load_all(Opening(("npm:ferry",), starts=("1.1.0",), targets=("2.0.0",), package_sources={"npm:ferry": ferry.url}))
    assert len(commands(" fetch ")) == 4  # the default branch and the two tags, each followed by its files


def test_only_the_releases_near_a_range_are_parsed_and_marks_on_others_stay():
    releases = [(f"1.{minor}.0", f"Paint buoy number {minor} red") for minor in reversed(range(8))]
    ferry = Repository().commit("Start", {"CHANGELOG.md": log(*releases)}).tag_all(f"v{one}" for one, _ in releases)
    mark(ferry.url, "number 1")
    project = ProjectNotes(loaded(ferry, "1.4.0", "1.5.0"))
    assert [version for version, _ in releases if project.has_read(version)] == ["1.5.0", "1.4.0"]
    assert (project.catalog.size, len(project.catalog.releases)) == (2, 8)
    document = between(ferry, "1.4.0", "1.5.0")
    assert ([entry["status"] for entry in document["entries"]], document["warnings"]) == ([None], [])
    assert not document.get("orphans") and not document["projects"][0].get("orphans")
    assert marked(ferry.url) == {"Paint buoy number 1 red": "done"}


@pytest.mark.parametrize(
    ("tags", "newest"),
    [
        ("v1.0.0 v1.9.0 v1.10.0 v2.0.0-rc.1", "1.10.0"),
        ("v1.0.0 v1.1.0-rc.1", None),
        ("deck@1.0.0 deck@1.2.0 horn@5.0.0 v9.0.0", "1.2.0"),
    ],
)
def test_the_newest_release_is_the_highest_final_tag_of_the_package(tags, newest):
    request = Request(
        (), from_version="1.0.0", package_sources={"npm:deck": Repository().commit("Start", tags=tags).url}
    )
    assert newest_release("npm:deck", request) == newest


def test_tags_that_are_numbered_otherwise_name_no_newest_release():
    url = Repository().commit("Start", tags="v7.0.0").url
    with pytest.raises(relnotes.SourceError, match=r"no tag for 1\.0\.0"):
        newest_release("npm:deck", Request((), from_version="1.0.0", package_sources={"npm:deck": url}))
