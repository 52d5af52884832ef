"""A mark belongs to its project's note, whatever the path or the name, and shows in no other project."""

import json
from pathlib import Path

import pytest

from relnotes.marks.folder import MarkFolder
from relnotes.marks.library import marked_projects
from relnotes.marks.records import UpgradeKey
from relnotes.marks.store import MarkStore
from relnotes.projects.project import Identity
from relnotes.storage import locations
from tests.marking import changelog, early_file, position_of, set_mark, shown
from tests.support import project_of, write

URGENT = "Action required: move every timetable into its own folder"
ROUTINE = ("Rebuild the images with a newer compiler", "Refresh the bundled harbour charts", URGENT, "Mend some typos")
FERRY = {"2.2.0": ["Ferries count their passengers"], "2.1.0": ROUTINE, "2.0.0": ["Ferries sell return tickets"]}
TRAM = {"2.1.1": ["Trams ring before crossings"], "2.1.0": ROUTINE, "1.9.0": ["Trams know their depots"]}
TRAM_IN_STEP = {"2.2.0": ["Trams ring before crossings"], "2.1.0": ROUTINE, "2.0.0": ["Trams know their depots"]}
NOTHING = ({}, [])

in_both_folders = pytest.mark.parametrize("team", [None, Path("team")])


def opened(path, releases, **identity):
    """A project with just this evidence of whose it is."""
    project = project_of(changelog(releases, path))
    place = str(Path(path).resolve())
    project.identity = Identity(**{"name": "notes", "sources": (place,), "origin": place, **identity})
    project.name = project.identity.name
    return project


@in_both_folders
@pytest.mark.parametrize("path", ["tram/CHANGELOG.md", "ferry/CHANGELOG.md"])
@pytest.mark.parametrize(
    ("releases", "theirs", "ours"),
    [
        (TRAM, {}, {}),
        (TRAM_IN_STEP, {}, {}),
        (TRAM, {"repository": "org/driver"}, {"repository": "org/driver"}),
        (TRAM, {"product": "ferry"}, {"product": "tram"}),
        ({"0.2.0": ["Trams ring"]}, {}, {}),
    ],
)
def test_look_alike_vendors_share_no_mark_and_a_replaced_file_keeps_its_orphans(team, path, releases, theirs, ours):
    set_mark(opened("ferry/CHANGELOG.md", FERRY, **theirs), URGENT, team)
    statuses, orphans = shown(opened(path, releases, **ours), team)
    is_replaced = path == "ferry/CHANGELOG.md" and theirs == ours
    assert (statuses, orphans) == ({}, [URGENT] * is_replaced)


@pytest.mark.parametrize("field", ["product", "repository"])
def test_another_name_keeps_even_equal_notes_apart(field):
    set_mark(opened("a/CHANGELOG.md", FERRY, **{field: "org/ferry"}), URGENT)
    assert shown(opened("b/CHANGELOG.md", FERRY, **{field: "org/tram"})) == NOTHING


@in_both_folders
def test_two_vendors_equal_notes_each_keep_their_own_mark(team):
    ferry, tram = opened("ferry/CHANGELOG.md", FERRY), opened("tram/CHANGELOG.md", TRAM)
    set_mark(ferry, URGENT, team)
    set_mark(tram, URGENT, team, status="todo")
    assert (shown(ferry, team), shown(tram, team)) == (({URGENT: "done"}, []), ({URGENT: "todo"}, []))


@in_both_folders
@pytest.mark.parametrize("is_moved", [False, True])
def test_a_mark_outlasts_a_new_path_with_a_new_guess_at_the_name(team, is_moved):
    releases = FERRY | {"1.0.0": ["First crossing ([#1](https://github.com/org/ferry/pull/1))"]}
    set_mark(opened("old/CHANGELOG.md", releases, name="org/ferry", repository="org/ferry"), URGENT, team)
    if is_moved:
        Path("old/CHANGELOG.md").unlink()
    newer = opened("new/NEWS.md", {"2.3.0": ["Night crossings"], **releases}, name="x", repository="org/driver")
    assert shown(newer, team) == ({URGENT: "done"}, [])


def package(name, releases, folder=""):
    evidence = {"repository": "org/fleet", "is_certain": True, "folder": folder, "sources": (f"pypi:{name}",)}
    return opened(f"{name}/CHANGELOG.md", releases, name=name, **evidence)


def test_packages_share_the_marks_of_shared_notes_but_not_their_upgrades():
    folder, key = MarkFolder(), UpgradeKey("2.0.0", "2.2.0")
    project = package("hull", FERRY)
    hull, mast = MarkStore(project, folder), MarkStore(package("mast", FERRY), folder)
    own_notes = MarkStore(package("keel", FERRY, "keel"), folder)
    position = position_of(project, URGENT)
    hull.save({position: {"status": "done"}, key: {"status": "skip", "accepted": ["no notes for 2.1.1"]}})
    assert (mast.sync(), mast.sync()) == (True, False)
    assert (mast.mark_of(position).status, mast.mark_of(key).status) == ("done", None)
    assert hull.marks.upgrades[key].accepted == ("no notes for 2.1.1",)
    assert not hull.mark_of(UpgradeKey("2.0.0", "2.3.0")).is_set
    own_notes.sync()
    assert hull.marks.orphans == mast.marks.orphans == own_notes.marks.orphans == ()


def test_packages_in_two_folders_share_nothing():
    set_mark(package("hull", FERRY, "hull"), URGENT)
    assert shown(package("mast", FERRY, "mast")) == NOTHING


@in_both_folders
def test_the_upgrade_of_a_package_without_notes_takes_a_mark(team):
    def store(name):
        project = project_of(write("empty.md", "# Changelog\n"))
        project.catalog.sources, project.identity = [], Identity(name, sources=(f"pypi:{name}",))
        return MarkStore(project, MarkFolder(team))

    key = UpgradeKey(None, "1.0")
    store("hull").save({key: {"status": "done", "comment": "Read the diff"}})
    assert (store("hull").mark_of(key).comment, store("mast").mark_of(key).is_set) == ("Read the diff", False)


@in_both_folders
def test_each_mark_of_an_early_file_goes_to_the_project_that_has_its_note(team):
    ferry, tram = opened("ferry/CHANGELOG.md", FERRY), opened("tram/CHANGELOG.md", TRAM)
    origin = f"{ferry.identity.origin},{tram.identity.origin}"
    early_file({ferry: ["passengers", "return tickets"], tram: ["depots"]}, team, origin=origin)
    assert shown(ferry, team) == ({"Ferries count their passengers": "todo", "Ferries sell return tickets": "todo"}, [])
    assert shown(tram, team) == ({"Trams know their depots": "todo"}, [])


def test_an_early_file_named_after_a_shared_dependency_gives_no_false_orphans():
    ferry, tram = opened("ferry/CHANGELOG.md", FERRY), opened("tram/CHANGELOG.md", {"2.1.0": ["Trams ring", "Depots"]})
    early_file({ferry: [URGENT]}, None, project="org/driver", known_by="repository", origin=tram.identity.origin)
    assert (shown(ferry), shown(tram)) == (({URGENT: "todo"}, []), NOTHING)


def test_an_early_mark_skips_a_look_alike_whose_title_differs():
    ferry = opened("ferry/CHANGELOG.md", FERRY)
    early_file({ferry: [URGENT]}, None, origin=ferry.identity.origin)
    assert shown(opened("tram/CHANGELOG.md", TRAM, product="tram")) == NOTHING


def test_other_projects_files_are_not_read_past_their_header():
    set_mark(opened("ferry/CHANGELOG.md", FERRY), URGENT)
    folder = MarkFolder()
    MarkStore(opened("tram/CHANGELOG.md", TRAM), folder)
    assert ["contents" in vars(file) for file in folder.files.values()] == [False]


def test_a_file_that_has_lost_its_header_is_still_read():
    ferry = opened("ferry/CHANGELOG.md", FERRY)
    set_mark(ferry, URGENT)
    (path,) = (locations.config_dir() / "marks").glob("*.jsonl")
    path.write_bytes(path.read_bytes()[20:])
    assert MarkStore(ferry, MarkFolder()).marks.damaged
    set_mark(ferry, "typos")
    assert shown(ferry) == ({URGENT: "done", "Mend some typos": "done"}, [])
    assert not MarkStore(ferry, MarkFolder()).marks.damaged


def test_a_header_of_the_wrong_types_is_passed_over():
    sample = [{"version": [], "package": {}, "notes": [{"id": 3, "words": [[]]}, 7]}, None]
    owner = {"product": "ferry", "sources": 3, "documents": [[], "\0"]}
    write("team/ben.jsonl", json.dumps({"format": 1, "owner": owner, "sample": sample, "beside": 1}))
    set_mark(ferry := opened("CHANGELOG.md", FERRY, product="ferry"), URGENT, Path("team"))
    assert shown(ferry, Path("team")) == ({URGENT: "done"}, [])
    assert len(marked_projects(MarkFolder(Path("team")))) == 1


def library():
    return [(one.sources, [note.text for note in one.notes], one.finished) for one in marked_projects(MarkFolder())]


def test_the_library_lists_a_moved_project_once_with_its_latest_marks():
    ferry = opened("old/CHANGELOG.md", FERRY)
    set_mark(ferry, "typos", status="todo")
    set_mark(ferry, URGENT, bookmarked=True)
    Path("old/CHANGELOG.md").unlink()
    moved = opened("new, too/CHANGELOG.md", FERRY | {"2.1.0": [*ROUTINE[:3], "Mend some more typos"]})
    set_mark(moved, "typos")
    assert library() == [(moved.identity.sources, [URGENT], 1)]


def test_the_library_reopens_early_files_and_sees_what_was_finished_since():
    ferry = opened("a,b/CHANGELOG.md", FERRY)
    early_file({ferry: [URGENT, "typos"]}, None, origin=f"{ferry.identity.origin},github:org/ferry")
    set_mark(ferry, "typos")
    place = ferry.identity.origin
    assert library() == [((place,), [], 1), ((place, "github:org/ferry"), [URGENT], 0)]


def test_a_changelog_that_is_mostly_rewritten_keeps_its_marks_as_orphans():
    kept = {f"1.{minor}.0": [f"Ferries stop at pier {minor}"] for minor in range(3, 0, -1)}
    before = {f"2.{minor}.0": [f"Tickets for zone {minor} are green"] for minor in range(9, 0, -1)}
    after = {version: [f"Decks were painted in {version}"] for version in before}
    set_mark(opened("CHANGELOG.md", before | kept, repository="org/ferry"), "zone 9")
    assert shown(opened("CHANGELOG.md", after | kept, repository="org/ferry")) == ({}, before["2.9.0"])


def test_an_early_file_named_after_a_dependency_gives_each_changelog_its_own_marks():
    shared = "Update the engine to the newest build that the yard has tested"
    notes = {
        name: [f"The {name} has a new part that was made in workshop {n}" for n in range(4)]
        for name in ("ferry", "kiln")
    }
    paths = {name: changelog({"1.0.0": [*own, shared]}, f"{name}/CHANGELOG.md") for name, own in notes.items()}
    for name, path in paths.items():
        path.write_text(f"# {name} changelog\n{path.read_text()}")
    ferry, kiln = map(project_of, paths.values())
    header = {"project": "cy/engine", "known_by": "repository", "origin": str(paths["ferry"].resolve())}
    early_file({ferry: [shared], kiln: [notes["kiln"][1]]}, None, **header)
    assert shown(ferry) == ({shared: "todo"}, [])
    assert shown(kiln) == ({notes["kiln"][1]: "todo"}, [])


@pytest.fixture
def loose_packages():
    """Two changelogs of one repository. Each has the note URGENT in 1.1.0."""

    def notes(name, version):
        own = (f"The {name} of {version} has a new part from workshop number {n}" for n in range(3))
        return [*(f"{text} ([#{n}](https://github.com/ada/ferry/pull/{n}))" for n, text in enumerate(own, 1))]

    return [
        changelog({"1.1.0": [*notes(name, "today"), URGENT], first: notes(name, "old")}, f"notes/{name}.md")
        for name, first in (("hull", "1.0.0"), ("mast", "0.9.0"))
    ]


def test_a_mark_stays_with_its_package_when_that_changelog_is_moved_out_and_renamed(loose_packages):
    set_mark(project_of("notes"), "hull of old has a new part from workshop number 1")
    hull, mast = (write(f"{n}/NEWS.md", path.read_text()) for n, path in enumerate(loose_packages))
    assert (len(shown(project_of(hull))[0]), shown(project_of(mast))) == (1, NOTHING)


def test_a_mark_made_alone_is_on_one_package_when_the_others_are_open_too(loose_packages):
    set_mark(project_of(loose_packages[0]), URGENT)
    both = project_of("notes")
    assert [both.catalog.release_at(at).package for at in MarkStore(both, MarkFolder()).marks.of_change] == ["hull"]


def test_an_early_mark_is_known_by_its_package_when_its_neighbours_have_changed():
    def monorepo(*others):
        changelog({"1.0.0": [URGENT, *others]}, "repo/packages/ferry/CHANGELOG.md")
        changelog({"3.0.0": ["Trams ring twice"]}, "repo/packages/tram/CHANGELOG.md")
        write("repo/package.json", "{}")
        return project_of("repo")

    early_file({monorepo("Added a horn", "Added a bell"): [URGENT]}, Path("team"))
    assert shown(monorepo("Boats are painted", "Decks are scrubbed"), Path("team")) == ({URGENT: "todo"}, [])
