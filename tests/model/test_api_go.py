"""API findings for Go."""

import pytest

from tests.upgrading import lines, outcome, texts

MODULE = "example.test/lamps/wick"
LAMP = "type Lamp struct{ Oil int }\nfunc New() *Lamp\n"
BURNER = "type Burner interface {\nBurn(oil int)\n}"
WIDER = "type Burner interface {\nBurn(oil int)\nCool()\n}"
CANDLE = "var _ wick.Burner\ntype candle struct{}\nfunc (c candle) Burn(oil int) {}"


def upgrade(old, new, app, beside=""):
    files = {"go.mod": f"module {MODULE}\n", "wick.go": f"package wick\n{old}\n"}
    code = {"main.go": f'package main\nimport "{MODULE}"\n{app}\n', "more.go": f"package main\n{beside}\n"}
    return outcome(f"go:{MODULE}", files, {"wick.go": f"package wick\n{new}\n"}, code)


@pytest.mark.parametrize(
    ("old", "new", "app", "said"),
    [
        ("func Trim()", "", "func f() { wick.Trim() }", "`wick.Trim` no longer exists."),
        (LAMP + "func (l *Lamp) Dim()", LAMP, "func f() { l := wick.New(); l.Dim() }", "`Lamp.Dim` no longer exists."),
        (LAMP, "type Lamp struct{}", "var l = wick.Lamp{Oil: 1}", "`Lamp.Oil` no longer exists."),
        (
            LAMP + "var Main = &Lamp{}",
            "type Lamp struct{}\nvar Main = &Lamp{}",
            "var o = wick.Main.Oil",
            "`wick.Main.Oil` no longer exists.",
        ),
        (
            LAMP,
            "type Lamp struct{}",
            "func f(x any) {\nswitch x := x.(type) {\ncase wick.Lamp:\nprint(x.Oil)\n}\n}",
            "`Lamp.Oil` no longer exists.",
        ),
        ("func F(a int)", "func F(a, b int)", "func f() { wick.F(1) }", "`wick.F` now needs 2 arguments."),
        ("func F() int", "func F() (int, error)", "func f() { a := wick.F() }", "`wick.F` now returns 2 values."),
        (
            "func F(a string)",
            "func F(a []string)",
            'func f() { wick.F("a") }',
            "`wick.F` now takes `[]string` as argument 1.",
        ),
        (
            "func F(to log.Logger)",
            "func F(to *slog.Logger)",
            "func f(to log.Logger) { wick.F(to) }",
            "`wick.F` now takes `*slog.Logger` as argument 1.",
        ),
        ("func F()", "// Deprecated: Use G.\nfunc F()", "func f() { wick.F() }", "`wick.F` is now deprecated: Use G."),
        (BURNER, WIDER, CANDLE, "`wick.Burner` now requires `Cool`, which your type lacks."),
        (
            BURNER,
            BURNER.replace("oil", "air, oil"),
            CANDLE,
            "`wick.Burner` now requires `Burn` with 2 parameters, which your type lacks.",
        ),
    ],
)
def test_a_break_is_found(old, new, app, said):
    assert texts(upgrade(old, new, app)) == [said]


@pytest.mark.parametrize(
    ("old", "new", "app"),
    [
        ("func F(a int)", "func F(a int, more ...int)", "func f() { wick.F(1) }"),
        ("func F(a int)", "func F(a int64)", "func f() { wick.F(1) }"),
        ("func F(a string)", "func F(a Name)\ntype Name string", 'func f() { wick.F("a") }'),
        ("func F(a string)", "func F(a []string)", "func f(a []string) { wick.F(a) }"),
        ("func F(a string)", "func F(a []string)", "func f(a string) { { a := all(); wick.F(a) } }"),
        (LAMP, "type base struct{ Oil int }\ntype Lamp struct{ base }", "func f(l wick.Lamp) { print(l.Oil) }"),
        (LAMP, "type base struct{ Oil int }\ntype Lamp base", "func f(l wick.Lamp) { print(l.Oil) }"),
        (LAMP, 'import "example.test/oil"\ntype Lamp = oil.Lamp', "func f(l wick.Lamp) { print(l.Oil) }"),
        (BURNER, WIDER, CANDLE + "\nfunc (c candle) Cool() {}"),
        (BURNER.replace("Burn(", "Write("), WIDER.replace("Burn(", "Write("), CANDLE.replace("Burn(", "Write(")),
    ],
)
def test_a_use_that_may_still_work_is_no_finding(old, new, app):
    assert texts(upgrade(old, new, app)) == []


def test_a_method_in_another_file_implements_the_interface():
    assert texts(upgrade(BURNER, WIDER, CANDLE, beside="func (c *candle) Cool() {}")) == []


def test_a_package_is_gone_unless_it_became_a_module():
    old = {"go.mod": f"module {MODULE}\n", "oil/a.go": "package oil\nvar A = 1\n", "wax/a.go": "package wax\n"}
    changes = {"oil/a.go": None, "wax/a.go": None, "wax/go.mod": f"module {MODULE}/wax\n"}
    app = f'package main\nimport "{MODULE}/oil"\nimport _ "{MODULE}/wax"\nvar a = oil.A\n'
    assert lines(outcome(f"go:{MODULE}", old, changes, {"main.go": app})) == {
        f"`{MODULE}/oil` no longer exists.": [2, 4]
    }


def test_a_package_may_be_named_after_the_last_word_of_its_path():
    old = {"go.mod": "module example.test/lamp-wick\n", "a.go": "package wick\nfunc Trim()\n"}
    app = 'package main\nimport "example.test/lamp-wick"\nfunc f() { wick.Trim() }\n'
    found = outcome("go:example.test/lamp-wick", old, {"a.go": "package wick\n"}, {"main.go": app})
    assert texts(found) == ["`wick.Trim` no longer exists."]
