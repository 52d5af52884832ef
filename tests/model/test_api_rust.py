"""API findings for Rust."""

import pytest

from tests.upgrading import outcome, texts

MANIFEST = '[package]\nname = "wick"\n'
LAMP = "#[derive(Default)]\npub struct Lamp;\n"
DIM = LAMP + "impl Lamp { pub fn dim(&self) {} }\n"
TRAIT = LAMP + "pub trait Light { fn dim(&self) {} }\nimpl Light for Lamp {}\n"
DIMMING = "fn f(lamp: &wick::Lamp) { lamp.dim(); }"


def upgrade(old, new, app):
    """A string stands for the crate's `lib.rs`."""
    old, new = ({"src/lib.rs": one} if isinstance(one, str) else one for one in (old, new))
    return outcome("crate:wick", {"Cargo.toml": MANIFEST} | old, new, {"main.rs": app})


@pytest.mark.parametrize(
    ("old", "new", "app", "said"),
    [
        ("pub fn trim() {}", "pub(crate) fn trim() {}", "use wick::trim;", "`wick::trim` no longer exists."),
        ("pub fn trim() {}", "", "use wick::*;\nfn f() { trim(); }", "`wick::trim` no longer exists."),
        ("pub fn trim() {}", "", 'fn f() { println!("{}", wick::trim()); }', "`wick::trim` no longer exists."),
        ("pub enum Oil { A, B }", "pub enum Oil { A }", "fn f() { wick::Oil::B; }", "`wick::Oil::B` no longer exists."),
        ("bitflags! { pub struct Mode: u8 { const A = 1; } }", "", "use wick::Mode;", "`wick::Mode` no longer exists."),
        (DIM, LAMP, DIMMING, "`Lamp::dim` no longer exists."),
        (DIM, LAMP, "fn f() { wick::Lamp::default().dim(); }", "`Lamp::dim` no longer exists."),
        (
            DIM,
            LAMP,
            "fn f() { let l = match a { _ => { wick::Lamp::default() } }; l.dim(); }",
            "`Lamp::dim` no longer exists.",
        ),
        (
            "pub fn f(a: &Oil) {}",
            "pub fn f(a: Oil) {}",
            "fn f() { wick::f(&oil); }",
            "`wick::f` now takes `Oil` as argument 1.",
        ),
        (
            "pub fn f() -> Option<u8> {}",
            "pub fn f() -> Result<u8> {}",
            "fn f() { wick::f().ok_or(1); }",
            "`wick::f` now returns its value in `Result`.",
        ),
        ("pub fn f(a: u8) {}", "pub fn f() {}", "fn f() { wick::f(1); }", "`wick::f` now takes 0 arguments."),
        (
            "pub fn f(a: &str) {}",
            "pub fn f(a: char) {}",
            'fn f() { wick::f("a"); }',
            "`wick::f` now takes `char` as argument 1.",
        ),
        (
            "pub fn f(a: &str) {}",
            "pub fn f(a: impl Into<Cow<'static, str>>) {}",
            "fn f(a: &str) { wick::f(a); }",
            "`wick::f` now takes `impl Into<Cow<'static, str>>` as argument 1.",
        ),
        (
            "pub struct Lamp<B>(B);",
            "pub struct Lamp<'a>(&'a u8);",
            "fn f<B>(lamp: wick::Lamp<B>) {}",
            "`wick::Lamp` now takes 0 type arguments.",
        ),
        (
            DIM + "pub fn new() -> Lamp {}",
            DIM + "pub fn new() -> Result<Lamp> {}",
            "fn f() { wick::new().dim(); }",
            "`wick::new` now returns its value in `Result`.",
        ),
        (
            "pub struct Lamp { pub oil: u8 }",
            "pub struct Lamp { pub oil: u8, pub air: u8 }",
            "fn f() { wick::Lamp { oil: 1 }; }",
            "`wick::Lamp` now requires `air`.",
        ),
        (
            "pub trait Light {}",
            "pub trait Light { fn dim(&self); }",
            "impl wick::Light for Candle {}",
            "`wick::Light` now requires `dim`, which your type lacks.",
        ),
        (
            TRAIT,
            TRAIT.replace("fn dim", '#[deprecated(note = "Use fade.")] fn dim'),
            DIMMING,
            "`Lamp::dim` is now deprecated: Use fade.",
        ),
    ],
)
def test_a_break_is_found(old, new, app, said):
    assert texts(upgrade(old, new, app)) == [said]


@pytest.mark.parametrize(
    ("old", "new", "app"),
    [
        (
            "pub fn trim() {}",
            {"src/lib.rs": "mod a;\npub use a::*;", "src/a.rs": "pub fn trim() {}"},
            "use wick::trim;",
        ),
        ("pub fn trim() {}", "pub use scissors::*;", "use wick::trim;"),
        ("pub fn trim() {}", "functions!(trim, light);", "use wick::trim;"),
        ("pub fn trim() {}", "", "use wick::*;\nfn f() { trim(); }\nconst fn trim() {}"),
        ("pub const SIZE: u8 = 1;", "", "use wick::*;\nconst SIZE: u8 = 2;\nfn f() { SIZE; }"),
        (DIM, LAMP, DIMMING.replace("lamp.dim", "lamp.")),
        (DIM, TRAIT, DIMMING),
        (DIM, LAMP + "impl Deref for Lamp {}", DIMMING),
        (DIM, LAMP.replace("Default", "Setters"), DIMMING),
        ("pub fn f(a: &str) {}", "pub fn f(a: impl Into<Cow<'static, str>>) {}", 'fn f() { wick::f("a"); }'),
        ("pub fn f(a: &str) {}", "pub fn f(a: impl AsRef<str>) {}", "fn f(a: &str) { wick::f(a); }"),
        ("pub fn f(a: &str) {}", "pub fn f(a: String) {}", "fn f(a: &str) { let a = a.into(); wick::f(a); }"),
        ("pub fn f(a: &Oil) {}", "pub fn f<Fuel: Burn>(a: Fuel) {}", "fn f() { wick::f(&oil); }"),
        ("pub fn f(a: u8) {}", "pub fn f(a: u32) {}", "fn f() { wick::f(1); }"),
        (DIM + "pub fn new() -> Lamp {}", DIM + "pub fn new() -> Result<Lamp> {}", "fn f() { wick::new()?.dim(); }"),
        ("pub trait Light {}", "pub trait Light { fn dim(&self) {} }", "impl wick::Light for Candle {}"),
    ],
)
def test_a_use_that_may_still_work_is_no_finding(old, new, app):
    assert texts(upgrade(old, new, app)) == []


def test_a_name_is_followed_into_another_crate_of_the_workspace():
    changes = {
        "Cargo.toml": MANIFEST + '[dependencies]\nwick-core = { path = "core" }\n',
        "src/lib.rs": "pub use wick_core::*;",
        "core/Cargo.toml": '[package]\nname = "wick-core"\n',
        "core/src/lib.rs": "pub fn light() {}",
    }
    found = upgrade("pub fn light() {}\npub fn trim() {}", changes, "use wick::{light, trim};")
    assert (texts(found), found.unchecked) == (["`wick::trim` no longer exists."], 0)
