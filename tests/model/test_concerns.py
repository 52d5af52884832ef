"""Which notes need attention, and why. The packages, notes and programs are invented."""

import os

import pytest

from relnotes.bump.locked import Locked
from relnotes.evidence.review import Case, Review
from relnotes.evidence.user_files import UserFiles
from relnotes.evidence.weighing import weigh
from relnotes.fetching.request import Request
from tests.support import project_of, write

STUDIO = """
    import kiln
    from kiln import GlazeError, Oven

    oven = Oven(soak_time=3)
    oven.crop()
    kiln.fire("bisque")
    kiln.fire_all()
    settings = {"damper": 1}
    run(["kiln", "--dry-shelves"])  # keep the lid on
    """
PYTHON = {"studio.py": STUDIO, "pyproject.toml": '[project]\nname = "studio"\nrequires-python = ">=3.10"\n'}


def verdicts(notes, files=PYTHON, heading="Changes", ecosystem="pypi", is_direct=True):
    """For each note its verdict, or None if it has neither an alert nor a mention."""
    for file, text in files.items():
        write(f"app/{file}", text)
    project = project_of(
        write("CHANGELOG.md", f"## 2.0.0\n\n### {heading}\n\n" + "".join(f"- {one}\n" for one in notes))
    )
    project.identity = project.identity._replace(name="kiln", ecosystem=ecosystem)
    project.loaded = project.loaded._replace(locked=Locked("1.0.0", "2.0.0", "major", is_direct))
    assert project.catalog.size == len(notes)
    review = Review([Case(project, None, None, range(len(notes)))], UserFiles(["app"]), Request(()))
    (assessment,) = weigh(review, (), lambda done, total: None).values()
    return [assessment.verdicts.get(position) for position in range(len(notes))]


def verdict(note, *arguments, **options):
    return verdicts([note], *arguments, **options)[0]


@pytest.mark.parametrize(
    "note, why",
    [
        ("Removed `kiln.fire_all()`. Use `kiln.fire_each()` instead.", "you call kiln.fire_all"),
        ("Removed the `fire*` functions.", "you call fire_all"),
        ("The `soak_time` option of `Oven` is deprecated.", "you pass soak_time"),
        ("`Oven.crop()` now returns a copy.", "you call Oven.crop"),
        ("Removed old helpers:\n  - `vent_all()`\n  - `fire_all()`", "you call fire_all"),
    ],
)
def test_an_alert_about_something_in_use_is_used(note, why):
    assert verdict(note)[:2] == ("used", why)


@pytest.mark.parametrize(
    "note, why",
    [
        ("Removed `kiln.vent_all()`. Use `kiln.fire_all()` instead.", "your files do not use kiln.vent_all"),
        ("`vent_all()` is deprecated in favour of `fire_all()`.", "your files do not use vent_all"),
        ("Renamed `vent_all` to `fire_all`.", "your files do not use vent_all"),
        ("Removed `vent_all()`:\n\n  ```python\n  kiln.fire_all()\n  ```", "your files do not use vent_all"),
        ("Removed the `cone_size` option of `Oven`.", "your files do not use cone_size"),
        ("Removed the `lid` option.", "your files do not use lid"),
        ("Removed the `--wet-shelves` flag.", "your files do not use --wet-shelves"),
        ("`vent_all()` is deprecated. The function will be removed in 3.0.", "your files do not use vent_all"),
        ("Removed the `kiln.fire(ware, cone)` signature.", "you call kiln.fire with other arguments"),
        ("Dropped support for Python 3.8 and 3.9.", "you are on Python 3.10 or later"),
        ("Kiln now requires Python 3.10 or later, since 3.9 has ended.", "you are on Python 3.10 or later"),
        ("Dropped support for PyPy3.9.", "you are on Python 3.10 or later"),
        ("The minimum supported Rust version is now 1.80.", "only building the package needs Rust"),
        ("Python 3.9 has reached end-of-life and is no longer supported.", "you are on Python 3.10 or later"),
        ("The Docker image now runs as `potter`.", "it is about the container image, and not the package"),
        ("Removed `vent_all` and `dry_all`, except for `fire_all`.", "your files do not use vent_all"),
        ("Fixed a buffer overflow (CVE-2031-12345).", "it fixes a vulnerability"),
    ],
)
def test_the_evidence_clears_an_alert(note, why):
    assert verdict(note)[:2] == (None, why)


@pytest.mark.parametrize(
    "note",
    [
        "The default of `cone_size` is now 6.",
        "Shelves are now emptied after each firing.",
        "Dropped support for Python 3.10.",
        "Dropped support for Node.js 18.",
        # Each of these names something that has no place in the program, and may reach it all the same.
        "Removed the `damper` option.",
        "Removed the `--dry-shelves` flag.",
        "Removed `vent_all()` and support for gas burners.",
        "`ConeTable.read()` now raises `ValueError` instead of `GlazeError`.",
        "`Oven.preheat()` now blocks until the door is shut.",
        "RampPlan detection is no longer automatic.",
        'The "raku" glazes are moved to another package.',
        "Removed the blanket `Fire` impl for `T: Display`.",
        "Removed support for WebKit.",
        "`ShelfError` is now raised for an empty shelf.",
        "`bytes` is no longer accepted.",
        "`__len__` now counts shelves.",
        "Running `kiln plans/__init__.py` now fires only that file.",
        # These name a runtime that the user is past, and are about something else.
        "Removed support for gas burners on Python 3.9 or later.",
        "The default `cone` is now 6, as required by Python 3.9.",
        "Dropped support for Python 3.8 and Loom 2.",
        "Dropped support for Python 3.8 and gas burners.",
    ],
)
def test_what_the_files_cannot_rule_out_is_possible(note):
    found = verdict(note, heading="Breaking changes")
    assert found.concern == "possible" and found.why


def test_a_note_without_an_alert_needs_no_attention_though_it_is_used():
    assert verdict("Added a `colour` option to `kiln.fire_all()`.").concern is None


def test_a_refactoring_is_a_chore_unless_the_code_shows_a_sign_of_it():
    found = verdicts(["refactor: remove the `vent_all` helper", "refactor: remove the `damper` option"])
    assert [one.concern for one in found] == [None, "possible"]


def test_a_preferred_name_is_no_subject():
    note = "(oven) `kiln.fire_all` is now preferred over `kiln.vent_all`"
    assert verdict(note, heading="Deprecations")[:2] == (None, "your files do not use kiln.vent_all")


@pytest.mark.parametrize("filler", ["`" * 100_000, "a-" * 900], ids=["backticks", "one long word"])
def test_a_note_that_is_no_prose_is_judged_too(filler):
    assert verdict(f"{filler} `vent_all` is gone.", heading="Breaking changes").why


def test_a_note_takes_the_concern_of_its_most_pressing_item():
    note = "Updated rope to 2.0\n  - Removed `splice_all()`\n  - Knots are now tied twice by default"
    assert verdict(note, heading="Dependencies")[:2] == ("possible", "a default changes")


def test_signs_of_use_order_what_is_possible():
    notes = [
        "Removed the `--dry-shelves` flag.",
        "A negative crop now raises an error.",
        "An empty shelf now raises an error.",
        "Removed the typing stubs.",
    ]
    found = verdicts(notes)
    orders = [one.order for one in found]
    assert {one.concern for one in found} == {"possible"} and orders == sorted(set(orders))
    assert found[1].why == "behaviour changes, and you use crop"


def test_an_indirect_package_shows_only_through_its_behaviour_or_a_name_in_the_code():
    files = {"studio.py": "from pottery import oven\noven.read_cones()\n"}
    notes = [
        "Removed the fallback for old burners.",
        "`vent` now raises an error.",
        "Shelves are now emptied after each firing.",
        "`Oven.read_cones()` now raises an error.",
    ]
    assert [one.concern for one in verdicts(notes, files, is_direct=False)] == [None, None, "possible", "possible"]


@pytest.mark.parametrize(
    "ecosystem, file, text, note",
    [
        ("npm", "lint.js", "rules['no-wet-glaze'] = 2;", "Removed the `no-wet-glaze` rule."),
        ("gem", "studio.rb", "Kiln.vent_all", "Removed `vent_all`."),
        ("pypi", "studio.py", "from kiln import escape", "Removed `utils.escape`."),
        ("pypi", "studio.py", "from kiln import Bisque\nBisque().fail()", "Removed `Firing.fail`."),
        ("gem", "studio.rb", "oven.vent", "Removed `Kiln::Oven#vent`."),
        ("gem", "studio.rb", "oven.vent_all", "Removed `Kiln::Oven#vent_all`."),
        ("pypi", "studio.py", "getattr(import_module('kiln'), 'vent')()", "Removed `kiln.vent()`."),
        ("pypi", "studio.py", "import kiln\ngetattr(kiln, 'vent')()\nkiln.fire()", "Removed `kiln.vent()`."),
        ("pypi", "bin/fire", "#!/usr/bin/env python3\nimport kiln\nkiln.vent()", "Removed `kiln.vent()`."),
        ("pypi", "studio.py", "import furnace\nfurnace.vent()", "Removed `vent()`."),
        ("pypi", "studio.py", "import kiln\ndef f(:\n  kiln.vent(1\n", "Removed `kiln.vent()`."),
        ("helm", "main.tf", 'chart = "kiln"\nset { name = "door.lockTime" }', "Removed `door.lockTime`."),
        ("helm", "kiln.yaml", "{{ if }\ndoor:\n\t[lockTime: 3", "Removed `door.lockTime`."),
    ],
)
def test_a_use_that_cannot_be_traced_is_not_cleared(ecosystem, file, text, note):
    assert verdict(note, {file: text, "other.py": "print()"}, ecosystem=ecosystem).concern


def test_a_word_in_a_file_that_has_nothing_to_do_with_the_package_clears_its_alert():
    assert verdict("Removed `kiln.vent()`.", PYTHON | {"shed.py": "window.vent()"}).concern is None


def test_nothing_is_cleared_by_name_while_a_file_is_unread():
    os.truncate(write("app/large.py", "import kiln\n" * 1000), 6 << 20)
    assert verdict("Removed `kiln.vent_all()`.").concern == "possible"
