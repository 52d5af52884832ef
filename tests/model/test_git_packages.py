"""The packages of a dependency bump, each from its repository."""

import json
from pathlib import Path

import pytest

from relnotes.fetching.request import Request
from relnotes.sources.newest import newest_release
from tests.repositories import Repository, gaps, notes, record_git, wrap_git
from tests.support import git, printed, write

OLD = "## 1.0.0\n- Sell return tickets\n"


def bump(repositories, new="1.1.0"):
    """Move each npm package from 1.0.0 to `new`, in an app that has them installed, and review that."""

    def lock(version):
        packages = {f"node_modules/{name}": {"version": version} for name in repositories}
        write("app/package-lock.json", json.dumps({"lockfileVersion": 3, "packages": {"": {}, **packages}}))

    if not Path("app").exists():
        lock("1.0.0")
        for command in (["init"], ["add", "--all"], ["commit", "--message", "Start"]):
            git("app", *command)
    lock(new)
    for name, repository in repositories.items():
        manifest = {"name": name, "version": new, "repository": repository.url}
        write(f"app/node_modules/{name}/package.json", json.dumps(manifest))
    return printed("--diff", cwd="app")


def released(name):
    repository = Repository(name).commit("Start", {"CHANGELOG.md": OLD}, "v1.0.0")
    return repository.commit("Write", {"CHANGELOG.md": f"## 1.1.0\n- Paint the {name}\n{OLD}"}, "v1.1.0")


def by_project(document):
    return {(entry["project"], entry["text"]) for entry in document["entries"]}


def test_repositories_are_fetched_side_by_side(monkeypatch):
    repositories = {name: released(name) for name in ("deck", "horn", "ramp")}
    here = Path.cwd()
    have_all = f'[ $(ls "{here}" | grep -c asked) -ge 3 ]'
    wait = f"for _ in $(seq 400); do {have_all} && break; sleep 0.05; done"
    wait_for_all = f'touch "{here}/asked.$$"; {wait}; {have_all} || touch "{here}/alone"'
    wrap_git(monkeypatch, f'case "$*" in *--depth=1*) {wait_for_all};; esac')
    assert by_project(bump(repositories)) == {(name, f"Paint the {name}") for name in repositories}
    assert list(here.glob("asked.*")) and not Path("alone").exists()


def test_a_monorepo_is_fetched_once_and_each_package_takes_its_own_notes_or_the_root_s(monkeypatch):
    files = {f"packages/{name}/package.json": json.dumps({"name": name}) for name in ("deck", "horn", "ramp")}
    files |= {f"packages/{name}/CHANGELOG.md": f"## 1.1.0\n- Oil the {name}\n{OLD}" for name in ("deck", "horn")}
    ferry = released("ferry").commit("Split", files)
    commands = record_git(monkeypatch)
    document = bump(dict.fromkeys(("deck", "horn", "ramp"), ferry))
    assert by_project(document) == {("deck", "Oil the deck"), ("horn", "Oil the horn"), ("ramp", "Paint the ferry")}
    assert [len(commands(words)) for words in (" init ", "--depth=1", " ls-remote ")] == [1, 2, 1]


def test_a_second_run_starts_no_git_for_a_package(monkeypatch):
    repositories = {"deck": released("deck"), "horn": Repository("horn").commit("Start", tags="v1.0.0")}
    repositories["horn"].commit("Sound twice", tags="v1.1.0")
    first = bump(repositories)
    commands = record_git(monkeypatch)
    assert (notes(bump(repositories)), commands("clones")) == (notes(first), [])


def test_a_copy_that_lacks_the_end_of_the_range_is_refreshed():
    deck = released("deck")
    assert "1.2.0" in gaps(bump({"deck": deck}, "1.2.0"))
    deck.commit("Write", {"CHANGELOG.md": f"## 1.2.0\n- Add chairs\n## 1.1.0\n- Paint it\n{OLD}"}, "v1.2.0")
    document = bump({"deck": deck}, "1.2.0")
    assert (notes(document), gaps(document)) == ([("1.2.0", "Add chairs"), ("1.1.0", "Paint it")], "")


@pytest.mark.parametrize(
    "afresh", ["## 2.0.0\n- Undo what 1.1.0 did\n", "See https://ferry.example/notes for changes."]
)
def test_notes_that_only_the_release_s_branch_has_are_read_at_its_tag(afresh):
    deck = released("deck").commit("Start afresh", {"CHANGELOG.md": afresh}, "v2.0.0")
    document = bump({"deck": deck})
    assert (notes(document), gaps(document)) == ([("1.1.0", "Paint the deck")], "")


@pytest.mark.parametrize(("is_in_step", "text"), [(True, "Paint the ferry"), (False, "Add chairs")])
def test_the_root_s_changelog_counts_only_for_a_package_that_is_released_with_it(is_in_step, text):
    ferry = released("ferry").commit("Start a deck", {"packages/deck/a.js": ""}, "deck@1.0.0")
    ferry.commit("Mend the hull", {"hull.c": ""}).commit("Add chairs", {"packages/deck/b.js": ""}, "deck@1.1.0")
    if is_in_step:
        ferry.git("tag", "--force", "v1.1.0")
    assert notes(bump({"deck": ferry})) == [("1.1.0", text)]


def test_a_package_s_commits_leave_out_those_of_a_package_inside_it():
    files = {"package.json": '{"name": "ferry"}', "packages/deck/package.json": '{"name": "deck"}'}
    ferry = Repository().commit("Start", files, "v1.0.0").commit("Add chairs", {"packages/deck/a.js": ""})
    assert notes(bump({"ferry": ferry.commit("Mend the hull", {"lib/hull.js": ""}, "v1.1.0")})) == [
        ("1.1.0", "Mend the hull")
    ]


ANEW = "- Coming soon\n\nSee [1-0-stable](https://github.com/org/ferry/blob/1-0-stable/{}) for previous changes.\n"


def kept_on_branches(path, manifests=None):
    """Each series' changelog has that series alone."""
    ferry = Repository().commit("Start", {path: OLD, **(manifests or {})}, "v1.0.0")
    for version in ("1.0.1", "1.1.0", "1.2.0"):
        ferry.commit("Write", {path: f"## {version}\n- Paint deck {version}\n"}, f"v{version}")
    return ferry.commit("Start afresh", {path: ANEW.format(path)})


def test_each_series_of_the_range_is_read_at_its_last_tag():
    ferry = kept_on_branches("deck/CHANGELOG.md", {"deck/package.json": "{}"})
    document = bump({"deck": ferry}, "1.2.0")
    assert [text for _, text in notes(document)] == ["Paint deck 1.2.0", "Paint deck 1.1.0", "Paint deck 1.0.1"]
    assert gaps(document) == ""


def test_a_changelog_that_starts_anew_is_a_gap_until_a_range_leads_to_its_branches():
    url = kept_on_branches("CHANGELOG.md").url
    assert "starts anew on each branch" in gaps(printed(url))
    document = printed(url, "--from", "1.1.0")
    assert (notes(document), gaps(document)) == ([("1.2.0", "Paint deck 1.2.0")], "")


def test_a_package_that_has_left_the_default_branch_is_read_at_its_tag():
    files = {"packages/deck/package.json": "{}", "packages/deck/CHANGELOG.md": OLD}
    ferry = released("ferry").commit("Start a deck", files, "deck@1.0.0")
    ferry.commit("Write", {"packages/deck/CHANGELOG.md": f"## 1.1.0\n- Add chairs\n{OLD}"}, "deck@1.1.0")
    ferry.git("rm", "-r", "packages")
    assert notes(bump({"deck": ferry.commit("Drop the deck")})) == [("1.1.0", "Add chairs")]


def test_a_range_that_leaves_out_the_packages_with_the_real_notes_is_a_gap():
    files = {f"packages/{name}/CHANGELOG.md": f"## 1.1.0\n- Oil it\n{OLD}" for name in ("deck", "horn", "ramp")}
    files["docs/release-notes/1.1.0.md"] = "# 1.1.0\n- Better in every way\n"
    ferry = Repository().commit("Start", tags="v1.0.0").commit("Write", files, "v1.1.0")
    assert "3 packages, such as deck" in gaps(printed(ferry.url, "--from", "1.0.0"))
    assert gaps(printed(ferry.url, "--from", "deck@1.0.0")) == ""


@pytest.mark.parametrize(("version", "is_gap"), [("1.1.0", False), ("0.0.0", False), ("7.2.0", True)])
def test_the_root_s_notes_are_in_doubt_for_a_package_with_other_numbers(version, is_gap):
    ferry = released("ferry").commit("Add a deck", {"packages/deck/package.json": json.dumps({"version": version})})
    assert ("may be of other releases" in gaps(bump({"deck": ferry}))) == is_gap


@pytest.mark.parametrize("own_notes", [{}, {"packages/deck/CHANGELOG.md": OLD}])
def test_a_package_without_tags_is_placed_by_its_manifest_at_the_repository_s_tags(own_notes):
    def deck(version):
        return {"packages/deck/package.json": json.dumps({"name": "deck", "version": version}), **own_notes}

    ferry = Repository().commit("Start", {"CHANGELOG.md": OLD, **deck("0.1.0")}, "v1.0.0")
    ferry.commit("Write", {"CHANGELOG.md": f"## 1.1.0\n- Paint the ferry\n{OLD}"}, "v1.1.0")
    ferry.commit("Lay planks", deck("1.0.0"), "v1.2.0").commit("Mend the hull", {"hull.c": ""}, "v1.3.0")
    ferry.commit("Add chairs", deck("1.1.0"), "v1.4.0").commit("Add tables", deck("1.2.0"), "v1.5.0")
    assert notes(bump({"deck": ferry})) == [("1.1.0", "Add chairs")]
    request = Request((), from_version="1.0.0", package_sources={"npm:deck": ferry.url})
    assert newest_release("npm:deck", request) == "1.2.0"


def test_the_root_s_changelog_counts_where_its_headings_name_the_package():
    files = {"packages/deck/package.json": '{"name": "deck"}'}
    ferry = Repository().commit("Start", files, "v0.9.0").commit("Split", tags="deck@1.0.0 horn@1.0.0")
    text = "## deck@1.1.0\n- Add chairs\n## horn@1.0.5\n- Sound twice\n## deck@1.0.0\n- Lay planks\n"
    ferry.commit("Oil the planks", {"packages/deck/a.js": ""}, "deck@1.0.1")
    document = bump({"deck": ferry.commit("Write", {"CHANGELOG.md": text}, "deck@1.1.0")})
    assert (notes(document), gaps(document)) == ([("1.1.0", "Add chairs"), ("1.0.1", "Oil the planks")], "")


def test_the_root_s_changelog_counts_where_its_headings_give_both_versions():
    text = "## 7.1.0/1.1.0\n- Add chairs\n## 7.0.0/1.0.0\n- Lay planks\n"
    ferry = Repository().commit("Start", {"packages/deck/package.json": '{"name": "deck"}'}, "v7.0.0 deck@1.0.0")
    document = bump({"deck": ferry.commit("Write", {"CHANGELOG.md": text}, "v7.1.0 deck@1.1.0")})
    assert (notes(document), gaps(document)) == ([("1.1.0", "Add chairs")], "")


def test_an_edition_with_only_its_changelog_in_the_repository_takes_no_commits():
    fleet = "## 1.1.0\n- Sail in convoy\n## 1.0.0\n- Launch the fleet\n"
    files = {"package.json": '{"name": "ferry"}', "CHANGELOG.md": OLD, "Fleet-Changelog.md": fleet}
    ferry = Repository().commit("Start", files, "v1.0.0").commit("Mend the hull", {"hull.c": ""}, "v1.0.1 v1.1.0")
    document = bump({"ferry-fleet": ferry})
    assert (notes(document), gaps(document)) == ([("1.1.0", "Sail in convoy")], "")


def test_code_meets_older_notes_once_the_range_of_a_bump_is_widened():
    changelog = "## 1.1.0\n- `fold()` is gone\n## 1.0.0\n- Launch\n## 0.9.0\n- `scrub()` is new\n## 0.8.0\n- Build\n"
    bump({"deck": Repository("deck").commit("Start", {"CHANGELOG.md": changelog}, "v1.1.0")})
    write("app/index.js", "import { fold, scrub } from 'deck'")
    for wider, versions in [((), ["1.1.0"]), (("--from", "deck@0.8.0"), ["1.1.0", "0.9.0"])]:
        assert [version for version, _ in notes(printed("--diff", *wider, "-q", "is:mentioned", cwd="app"))] == versions
