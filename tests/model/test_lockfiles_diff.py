"""From pins to changes. A pin is written `name version`, with a `!` if it is direct."""

import random

import pytest

from relnotes.bump.changes import listed
from relnotes.bump.moves import Compared, moved_packages
from relnotes.ecosystems.formats import lockfile_at
from relnotes.ecosystems.pins import Pin

WORKFLOWS = ".github/workflows"


def pins(text):
    if text is None:
        return None
    return [Pin(*pin.rstrip("!").split(), direct=pin.endswith("!")) for pin in text.split(", ") if pin]


def changes(*files):
    return listed(moved_packages([Compared(lockfile_at(path), pins(old), pins(new)) for path, old, new in files]))


def steps(*files):
    return [f"{change.name} {change.old} {change.new}" for change in changes(*files)]


def test_direct_packages_come_first_and_then_larger_changes():
    rows = changes(
        ("uv.lock", "a 1.0.0, b 0.1, c 1.0!, d 2.0, e 1!, same 1", "a 1.0.1, b 0.2, c 1.1!, d 1.0, f 1, same 1")
    )
    assert [(change.name, change.size) for change in rows] == [
        *(("c", "minor"), ("e", "removed")),
        *(("b", "major"), ("d", "downgrade"), ("a", "patch"), ("f", "added")),
    ]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("k 1.0.0, k 2.0.0", "k 1.0.0, k 2.1.0", ["k 2.0.0 2.1.0"]),
        ("k 1.0.0, k 2.0.0", "k 2.1.0, k 3.0.0", ["k@3.0.0 1.0.0 3.0.0", "k@2.1.0 2.0.0 2.1.0"]),
        ("k 0.7.0, k 0.8.0", "k 0.8.1", ["k 0.7.0 0.8.1"]),
        ("k 10.0.0, k 9.0.0", "k 11.0.0, k 12.0.0", ["k@11.0.0 9.0.0 11.0.0", "k@12.0.0 10.0.0 12.0.0"]),
        ("k 1.0.0", "k 1.0.0, k 1.0.0!", []),
        ("k 1.0.0!", "k 1.0.0!, k 2.0.0", ["k None 2.0.0"]),
        ("k 1.0.0!", "k 1.0.0, k 2.0.0!", ["k 1.0.0 2.0.0"]),
        ("k 1.0.0!, k 2.0.0", "k 2.0.0!", ["k 1.0.0 2.0.0"]),
    ],
)
def test_a_package_at_several_versions(old, new, expected):
    assert steps(("Cargo.lock", old, new)) == expected


def test_a_go_module_keeps_its_identity_across_majors():
    assert steps(("go.mod", "x.example/a 1.9.0", "x.example/a/v2 2.0.0")) == ["x.example/a/v2 1.9.0 2.0.0"]


def test_a_respelled_python_version_is_no_change():
    assert steps(("requirements.txt", "a 2.0", "a 2.0.0")) == []


@pytest.mark.parametrize(
    ("old", "new", "size"), [("4.2.1", "4", "minor"), ("4", "3", "downgrade"), ("main", "4", "major")]
)
def test_an_action_on_a_moving_tag(old, new, size):
    assert [change.size for change in changes((f"{WORKFLOWS}/a.yml", f"o/r {old}", f"O/R {new}"))] == [size]


def test_the_same_change_in_two_lockfiles_is_one():
    (change,) = changes(("a/uv.lock", "k 1.0", "k 2.0"), ("b/poetry.lock", "k 1.0!", "k 2.0!"))
    assert (change.name, change.direct, change.lockfile_folder) == ("k", True, "a")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("k 2.0", "k 2.0", ["k 1.0 2.0"]),
        ("k 1.0", "k 1.0", ["k 1.0 2.0"]),
        ("k 0.5", "k 2.0", ["k 0.5 2.0"]),
        ("k 1.0", "k 1.1", ["k@2.0 1.0 2.0", "k@1.1 1.0 1.1"]),
        ("k 3.0", "k 2.0", ["k@2.0 (from 1.0) 1.0 2.0", "k@2.0 (from 3.0) 3.0 2.0"]),
        ("", "k 2.0", ["k 1.0 2.0"]),
    ],
)
def test_another_lockfile_hides_no_change(old, new, expected):
    assert steps(("a/uv.lock", "k 1.0", "k 2.0"), ("b/uv.lock", old, new)) == expected


def test_ecosystems_are_kept_apart():
    assert steps(("uv.lock", "k 1.0", ""), ("yarn.lock", "", "k 2.0")) == ["k None 2.0", "k 1.0 None"]


@pytest.mark.parametrize("new_path", ["uv.lock", "moved/poetry.lock"])
def test_pins_are_followed_to_a_new_file(new_path):
    assert steps(("poetry.lock", "a 1.0, b 1.0", None), (new_path, None, "a 1.0, b 1.1")) == ["b 1.0 1.1"]


def test_pins_are_followed_within_a_project_only():
    assert steps(("requirements.txt", "k 1.0", ""), ("requirements/dev.txt", "", "k 1.1")) == ["k 1.0 1.1"]
    assert steps(("a/uv.lock", "k 1.0", ""), ("b/uv.lock", "", "k 1.1")) == ["k@1.1 None 1.1", "k@1.0 1.0 None"]
    assert steps(("a/uv.lock", "k 1.0", ""), ("b/uv.lock", "", "k 1.0")) == []


def test_every_version_that_comes_or_goes_is_listed():
    chance = random.Random(18)

    def some_pins():
        versions = chance.sample(["1.0", "1.1", "2.0", "2.1", "3.0"], chance.randrange(4))
        return {version: f"k {version}{chance.choice(['', '!'])}" for version in versions}

    for _ in range(500):
        before, after = some_pins(), some_pins()
        rows = changes(("Cargo.lock", ", ".join(before.values()), ", ".join(after.values())))
        assert after.keys() - before.keys() <= {row.new for row in rows}
        for gone in before.keys() - after.keys():  # it may lie within a longer step
            assert any(
                row.old == gone or (row.old and row.new and min(row[3:5]) < gone < max(row[3:5])) for row in rows
            )
        assert len({row.name for row in rows}) == len(rows)
