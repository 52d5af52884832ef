"""API findings for Python."""

import pytest

from tests.upgrading import lines, outcome, texts

INIT = "src/quill/__init__.py"
GONE = "`quill.smudge` no longer exists."
SMUDGE = "def smudge(text): ..."
DIP = "class Nib:\n    def dip(self, pot): ...\n    def use(self): self.dip(1)"
WARN = "warnings.warn('Use a blotter.', DeprecationWarning)"


def upgrade(old, new, app):
    """A string stands for the package's `__init__.py`."""
    old, new = ({INIT: one} if isinstance(one, str) else one for one in (old, new))
    return outcome("pypi:quill", old, new, {"app.py": f"import quill\n{app}"})


@pytest.mark.parametrize(
    ("old", "new", "app", "said"),
    [
        (SMUDGE, "", "quill.smudge(1)", GONE),
        (SMUDGE, "", "from quill import smudge as blot\nblot(1)", GONE),
        (SMUDGE, "", "import quill as q\nq.smudge(1)", "`q.smudge` no longer exists."),
        (SMUDGE, "", "from quill import *\nsmudge(1)", GONE),
        (SMUDGE, "", "from unittest import mock\nmock.patch('quill.smudge')", GONE),
        (SMUDGE, "", "getattr(importlib.import_module('quill'), 'smudge')(1)", GONE),
        (SMUDGE, "list_all(locals())\nNAMES = 'no smudge'", "quill.smudge(1)", GONE),
        (SMUDGE, "globals().update(TABLE)", "quill.smudge(1)", GONE),
        (SMUDGE, "def __getattr__(name):\n if name == 'smudge':\n  raise ImportError", "quill.smudge", GONE),
        ("__version__ = '1'", "", "quill.__version__", "`quill.__version__` no longer exists."),
        ({INIT: "from ._a import *", "src/quill/_a.py": SMUDGE}, {"src/quill/_a.py": "x = 1"}, "quill.smudge", GONE),
        (DIP, "class Nib: ...", "quill.Nib().dip(1)", "`Nib.dip` no longer exists."),
        (DIP, "class Nib(dict): ...", "def f(pen: quill.Nib): pen.dip(1)", "`Nib.dip` no longer exists."),
        (
            DIP,
            "class Nib: ...\ndef dip(): ...",
            "def f(nib): nib.dip(1)",
            "`Nib.dip` no longer exists.",
        ),
        (
            "class Nib:\n    def wipe_clean(self): ...",
            "# wipe_clean was here.\nclass Nib: ...",
            "def f(thing): thing.wipe_clean()",
            "`wipe_clean` is no longer anywhere in the package's source.",
        ),
        (DIP, "class Nib: ...", "from typing import Any\ndef f(nib: Any): nib.dip(1)", "`Nib.dip` no longer exists."),
        ("def f(a, b=0): ...", "def f(a): ...", "quill.f(1, b=2)", "`quill.f` no longer takes `b`."),
        ("@wraps\ndef f(a, b=0): ...", "def f(a): ...", "quill.f(1, b=2)", "`quill.f` no longer takes `b`."),
        (SMUDGE, "class Nib:\n smudge = locals()", "quill.smudge", GONE),
        (
            {INIT: "globals().update(TABLE)", f"{INIT}i": SMUDGE},
            {f"{INIT}i": "def blot(): ...", "src/quill/_gone.py": "NAMES = ['smudge']"},
            "quill.smudge(1)",
            GONE,
        ),
        ("def f(a): ...", "def f(a, b): ...", "quill.f(1)", "`quill.f` now requires `b`."),
        ("def f(a, b): ...", "def f(a, *, b): ...", "quill.f(1, 2)", "`quill.f` now takes 1 positional argument."),
        ("def f(a, b): ...", "def f(b, a=0): ...", "quill.f(1, b=2)", "`quill.f` now takes `b` as argument 1."),
        (
            "def f(ink, page): ...",
            "def f(page, ink): ...",
            "quill.f(ink, page)",
            "`quill.f` now takes `page` as argument 1, where you pass `ink`.",
        ),
        ("def f(): ...", "async def f(): ...", "quill.f()", "`quill.f` is now async, and you do not await it."),
        (
            "class Nib:\n def is_dry(self): ...",
            "class Nib:\n @property\n def is_dry(self) -> bool: ...",
            "quill.Nib().is_dry()",
            "`Nib.is_dry` is now a property, so it cannot be called.",
        ),
        (
            "@dataclass\nclass Nib:\n size: int",
            "@dataclass\nclass Nib:\n size: int\n metal: str",
            "quill.Nib(1)",
            "`quill.Nib` now requires `metal`.",
        ),
        (
            DIP,
            "class Nib:\n    def dip(self, pot): ...",
            "class Mine(quill.Nib):\n def dip(self, pot): ...",
            "`Nib.dip` is no longer called by the package, so your override has no effect.",
        ),
        (
            DIP,
            DIP.replace("pot", "pot, depth=0").replace("(1)", "(1, depth=2)"),
            "class Mine(quill.Nib):\n def dip(self, pot): ...",
            "`Nib.dip` is now given `depth`, which your override does not take.",
        ),
        (
            "class Nib(ABC): ...",
            "class Nib(ABC):\n @abstractmethod\n def dry(self): ...",
            "class Mine(quill.Nib): ...",
            "`quill.Nib` now requires `dry`, which your type lacks.",
        ),
        (SMUDGE, f"def smudge(text):\n {WARN}", "quill.smudge(1)", "`quill.smudge` is now deprecated: Use a blotter."),
        (SMUDGE, f"@deprecated\n{SMUDGE}", "quill.smudge(1)", "`quill.smudge` is now deprecated."),
        (
            SMUDGE,
            f"globals().update(TABLE)\ndef __getattr__(name):\n if name == 'smudge':\n  {WARN}\n  return blot",
            "quill.smudge(1)",
            "`quill.smudge` is now deprecated.",
        ),
        (
            "def f(a=None): ...",
            f"def f(a=None):\n if a is not None:\n  {WARN}",
            "quill.f(a=1)",
            "`quill.f` now deprecates `a`: Use a blotter.",
        ),
        (
            DIP,
            f"class Nib:\n def __init__(self):\n  {WARN}",
            "quill.Nib()",
            "`quill.Nib` is now deprecated: Use a blotter.",
        ),
    ],
)
def test_a_break_is_found(old, new, app, said):
    assert texts(upgrade(old, new, app)) == [said]


@pytest.mark.parametrize(
    ("old", "new", "app"),
    [
        (SMUDGE, {INIT: "from ._a import smudge", "src/quill/_a.py": SMUDGE}, "quill.smudge(1)"),
        (SMUDGE, "from blotter import *", "quill.smudge(1)"),
        (SMUDGE, "for name in ['smudge']: globals()[name] = make(name)", "quill.smudge(1)"),
        (SMUDGE, "def __getattr__(name): return getattr(blotter, name)", "quill.smudge(1)"),
        (SMUDGE, "def __getattr__(name):\n if name == 'smudge':\n  return blot\n " + WARN, "quill.smudge(1)"),
        (SMUDGE, {INIT: "", "src/quill/smudge.pyx": ""}, "quill.smudge"),
        (SMUDGE, "", "from unittest import mock\nmock.patch('quill.smudge', create=True)"),
        (SMUDGE, "", "getattr(quill, 'smudge', None)"),
        (SMUDGE, "", "def f(quill): quill.smudge(1)"),
        ("def f(a): ...", "def f(a, b): ...", "quill.f(1, 2)"),
        ("def f(a): ...", "def f(a, b): ...", "quill.f(*both)"),
        ("def f(a, b=0): ...", "def f(a, **more): ...", "quill.f(1, b=2)"),
        ("def f(a, b=0): ...", "@renamed('b')\ndef f(a, c=0): ...", "quill.f(1, b=2)"),
        ("def f(ink, page): ...", "def f(page, ink): ...", "quill.f(page, ink)"),
        ("def f(ink): ...", "def f(colour): ...", "quill.f(ink)"),
        (DIP, "class Base:\n def dip(self, pot): ...\nclass Nib(Base): ...", "quill.Nib().dip(1)"),
        (DIP, "class Nib:\n def __getattr__(self, name): ...", "quill.Nib().dip(1)"),
        (DIP, {INIT: "class Nib: ...", "src/quill/a.py": DIP.replace("Nib", "SteelNib")}, "def f(nib): nib.dip(1)"),
        (DIP, "class Nib: ...", "def f(biscuit): biscuit.dip(1)"),
        (DIP, f"class Nib:\n def __init__(self):\n  {WARN}", "def f(nib: quill.Nib): ..."),
        ("class Blot(Exception):\n args = ()", "class Blot(Exception): ...", "quill.Blot().args"),
        (
            "import unittest\nclass Case(unittest.TestCase):\n    def assertRegex(self): ...",
            "import unittest\nclass Case(unittest.TestCase): ...",
            "class Mine(quill.Case):\n def test(self): self.assertRegex()",
        ),
        (f"def f():\n {WARN}", f"def f(a=0):\n {WARN}", "quill.f()"),
        ("def f(a): ...", f"def f(a):\n if a > 9:\n  {WARN}", "quill.f(1)"),
    ],
)
def test_a_use_that_may_still_work_is_no_finding(old, new, app):
    assert texts(upgrade(old, new, app)) == []


def test_a_module_that_is_gone_has_every_place():
    old = {INIT: "", "src/quill/urls.py": "def join(): ..."}
    found = upgrade(old, {"src/quill/urls.py": None}, "from quill.urls import join\njoin()\nquill.urls.join()")
    assert lines(found) == {"`quill.urls` no longer exists.": [2, 3, 4]}


@pytest.mark.parametrize(
    ("app", "is_guarded"),
    [
        ("try:\n from quill import smudge\nexcept ImportError:\n smudge = None\nsmudge(1)", True),
        ("if hasattr(quill, 'smudge'):\n quill.smudge(1)", True),
        ("if QUILL_VERSION < (2,):\n quill.smudge(1)", True),
        ("if not quill_20:\n quill.smudge(1)", True),
        ("if wanted:\n quill.smudge(1)", False),
        ("try:\n quill.smudge(1)\nexcept KeyError:\n pass", False),
        ("if hasattr(quill, 'smudge'):\n quill.smudge(1)\nquill.smudge(2)", False),
    ],
)
def test_a_finding_is_guarded_if_all_its_places_are(app, is_guarded):
    (finding,) = upgrade(SMUDGE, "", app).findings
    assert (finding.is_guarded, "guarded" in finding.why) == (is_guarded, is_guarded)


def test_a_try_around_an_import_does_not_guard_its_members():
    app = "try:\n from quill import Nib\nexcept ImportError:\n Nib = None\nNib().dip(1)"
    assert [finding.is_guarded for finding in upgrade(DIP, "class Nib: ...", app).findings] == [False]
    assert [finding.is_guarded for finding in upgrade(DIP, "", app + "\nNib.dip").findings] == [True]


@pytest.mark.parametrize("file", ["lib/Feather/__init__.py", "Feather.py"])
def test_an_import_name_that_differs_from_the_packages_comes_from_its_source(file):
    old = {file: SMUDGE, "tests/__init__.py": "", "setup.py": ""}
    found = outcome("pypi:pyquill", old, {file: "x = 1"}, {"app.py": "import Feather, tests\nFeather.smudge(tests.a)"})
    assert (texts(found), found.unchecked) == (["`Feather.smudge` no longer exists."], 0)


def test_a_script_without_a_suffix_is_read():
    found = outcome(
        "pypi:quill", {INIT: SMUDGE}, {INIT: ""}, {"bin/run": "#!/usr/bin/env python3\nfrom quill import smudge"}
    )
    assert lines(found) == {GONE: [2]}


def test_a_syntax_error_hides_no_use():
    assert lines(upgrade(SMUDGE, "", "def f(:\n  quill.smudge(1\n# quill.smudge")) == {GONE: [3]}


def test_uses_are_counted_unless_they_are_another_packages():
    source = "import pathlib\ndef home() -> pathlib.Path: ...\ndef anything(): return made\n"
    found = upgrade(source, source, "quill.home().hardlink_to\nquill.anything().polish")
    assert (found.checked, found.unchecked) == (3, 1)
