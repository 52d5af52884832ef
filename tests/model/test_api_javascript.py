"""API findings for JavaScript and TypeScript."""

import json

import pytest

from tests.upgrading import outcome, texts

TRIM = "export function trim(text) {}"
GONE = "`wick.trim` no longer exists."
IMPORTING = 'import { trim } from "wick";'
REQUIRING = 'const wick = require("wick");\n'
FUNCTION = "module.exports = function () {};"
NOT_CALLABLE = "`wick` is no longer a function, so it cannot be called."


def manifest(**fields):
    return {"package.json": json.dumps({"name": "wick"} | fields)}


def esm(code, **fields):
    return manifest(type="module", **fields) | {"index.js": code}


def common(code):
    return manifest() | {"index.js": code}


def built(code):
    """Only its TypeScript source is in git."""
    return manifest(main="dist/index.js", types="dist/index.d.ts", scripts={"build": "tsc"}) | {"src/index.ts": code}


def upgrade(old, new, app):
    return outcome("npm:wick", old, new, {"app.ts": app})


@pytest.mark.parametrize(
    ("old", "new", "app", "said"),
    [
        (esm(TRIM), esm("export const a = 1;"), IMPORTING, GONE),
        (built(TRIM), built("export const a = 1;"), IMPORTING, GONE),
        (common("exports.trim = f;"), common("exports.cut = f;"), REQUIRING + "wick.trim();", GONE),
        (esm(TRIM), esm("export function trim() { throw new Error('Removed'); }"), IMPORTING, GONE),
        (esm("export default 1;"), esm(TRIM), 'import wick from "wick";', "`wick` no longer has a default export."),
        (
            common(FUNCTION),
            {"index.js": None, "src/node/index.ts": TRIM}
            | manifest(exports={"import": "./esm/node/index.js", "require": "./cjs/node/index.js"}),
            'import lamp from "wick"; lamp.trim();',
            "`wick` no longer has a default export.",
        ),
        (
            common('module.exports = require("./cjs/all.js");') | {"modules/a.js": TRIM},
            esm("export const a = 1;") | {"modules/a.js": None},
            IMPORTING,
            GONE,
        ),
        (
            esm(TRIM),
            esm("export async function trim(text) {}"),
            IMPORTING + "fs.writeFileSync(path, trim('a'));",
            "`wick.trim` is now async, and you do not await it.",
        ),
        (
            common(FUNCTION + "module.exports.trim = f;"),
            common("module.exports = function () { result.trim = 1; };"),
            REQUIRING + "wick.trim();",
            GONE,
        ),
        (
            common("module.exports = (a, options) => options.trimEnds;"),
            common(FUNCTION),
            REQUIRING + "wick(1, { trimEnds: true, myOwnKey: 1 });",
            "`trimEnds` is no longer an option that the package reads.",
        ),
        (common(FUNCTION), common("module.exports = { wick };"), REQUIRING + "wick();", NOT_CALLABLE),
        (common(FUNCTION), common("module.exports = { wick };"), REQUIRING + "util.promisify(wick);", NOT_CALLABLE),
        (common("module.exports = make();"), common("module.exports = { wick };"), REQUIRING + "wick();", NOT_CALLABLE),
        (
            common(FUNCTION),
            esm("export default function () {}"),
            REQUIRING + "wick();",
            "`wick` is now only an ES module, which `require` cannot load before Node 20.19 or 22.12.",
        ),
        (
            common(FUNCTION) | {"oil.js": FUNCTION},
            manifest(exports="./index.js"),
            'require("wick/oil");',
            "`wick/oil` no longer exists.",
        ),
        (
            esm(TRIM),
            esm("export async function trim(text) {}"),
            IMPORTING + "trim('a').length;",
            "`wick.trim` is now async, and you do not await it.",
        ),
        (
            built("export class Lamp { dim() {} }"),
            built("export class Lamp {}"),
            'import { Lamp } from "wick"; new Lamp().dim();',
            "`Lamp.dim` no longer exists.",
        ),
        (
            built("interface Options { hard?: boolean }\nexport function trim(options: Options) {}"),
            built("interface Options { soft?: boolean }\nexport function trim(options: Options) {}"),
            IMPORTING + "trim({ hard: true });",
            "`Options.hard` no longer exists.",
        ),
        (
            built(TRIM),
            built("export function trim(a: string, b: number) {}"),
            IMPORTING + "trim('a');",
            "`wick.trim` now needs 2 arguments.",
        ),
        (esm(TRIM), esm(f"/** @deprecated Use cut. */\n{TRIM}"), IMPORTING, "`wick.trim` is now deprecated: Use cut."),
    ],
)
def test_a_break_is_found(old, new, app, said):
    assert texts(upgrade(old, new, app)) == [said]


@pytest.mark.parametrize(
    ("old", "new", "app"),
    [
        (esm(TRIM), esm('export * from "./a.js";') | {"a.js": TRIM}, IMPORTING),
        (esm(TRIM), esm('export * from "scissors";'), IMPORTING),
        (esm(TRIM), esm("export async function trim(text) {}"), IMPORTING + "(await trim('a')).length;"),
        (esm(TRIM), esm("export function trim(text, more) {}"), IMPORTING + "trim('a');"),
        (
            common("exports.trim = f;"),
            common("exports.cut = f; Object.assign(exports, more);"),
            REQUIRING + "wick.trim();",
        ),
        (
            common("exports.trim = f;"),
            common("exports.cut = f; const api = exports; api.trim = f;"),
            REQUIRING + "wick.trim();",
        ),
        (
            common("exports.trim = f;"),
            manifest(type="module", exports={"require": "./index.cjs", "default": "./index.js"}) | {"index.js": TRIM},
            'import wick from "wick"; wick.trim();',
        ),
        (common(FUNCTION), built("export default function () {}"), REQUIRING + "wick();"),
        (common("exports.trim = f;"), esm(TRIM, engines={"node": ">=22.12"}), REQUIRING + "wick.trim();"),
        (common(FUNCTION), esm("export default function () {}"), 'import wick from "wick"; wick();'),
        (
            common(FUNCTION) | {"dist/all.js": "List.prototype.reduceRight = f;"},
            {"dist/all.js": None},
            REQUIRING + "items.reduceRight(f);",
        ),
    ],
)
def test_a_use_that_may_still_work_is_no_finding(old, new, app):
    assert texts(upgrade(old, new, app)) == []


def test_an_entry_point_without_a_source_is_unchecked():
    found = upgrade(esm(TRIM), manifest(main="out/bundle.js") | {"index.js": None}, IMPORTING)
    assert (texts(found), found.unchecked) == ([], 1)
