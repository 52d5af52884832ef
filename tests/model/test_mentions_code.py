import json

import pytest

import relnotes
from relnotes import Mention, processes
from tests.support import texts, write


def view(notes, files, name="kiln"):
    write("notes/CHANGELOG.md", "## 2.0.0\n\n" + "".join(f"- {note}\n" for note in notes))
    for file, text in files.items():
        write(f"app/{file}", text)
    return relnotes.view(relnotes.load(f"{name}=notes/CHANGELOG.md"), "is:mentioned", match=["app"])


def check(files, used, unused, name="kiln"):
    """Each name gets a note of its own."""
    found = view([f"Changed `{one}` again" for one in (*used, *unused)], files, name)
    assert [text.split()[1] for text in texts(found)] == used


def test_python_follows_imports_values_options_and_subclasses():
    source = '''
        """Once used WitnessCone."""
        from pathlib import Path
        import kiln as k
        from kiln.glaze import Recipe, mix_batch as mix
        from slopes import RampPlan

        class Bisque(k.Firing):
            def on_cool(self):
                self.open_vent()

        def fire(recipe: Recipe, log: Path):
            with k.Schedule(RampPlan(), soak_time=3) as plan:
                plan.hold(mix(recipe.dry_weight))  # not k.cool_down()
            raise ValueError("ConeTable")
        '''
    used = ["kiln.Schedule", "Schedule.hold()", "mix_batch()", "soak_time", "Recipe.dry_weight", "on_cool", "open_vent"]
    unused = ["WitnessCone", "Path", "RampPlan", "cool_down()", "ConeTable", "ValueError", "Shelf.hold()", "mix"]
    check({"studio.py": source}, used, unused)


def test_typescript_follows_imports_options_and_props():
    source = """
        import { useLoom, Shuttle, type Warp } from "@loomery/core";
        import * as patterns from "@loomery/core/patterns";
        import { useBobbin } from "@loomery/thread";
        export function Cloth(warp: Warp) {
          const { rewind } = useLoom({ maxPicks: 3 }, patterns.twill(), useBobbin(), new WeakMap());
          return <Shuttle onThrow={rewind}>useHeddle</Shuttle>;
        }
        """
    used = ["useLoom", "Warp", "twill()", "maxPicks", "rewind()", "onThrow"]
    check({"Cloth.tsx": source}, used, ["useBobbin", "WeakMap", "useHeddle"], "@loomery/core")


def test_go_follows_packages_receivers_and_fields():
    source = """
        package main

        import (
            "io"
            "example.test/pond"
            "example.test/weir/sluice/v2"
            level "example.test/weir/sluice/v2/gauge"
        )

        func grind(gate *sluice.Gate, log io.ReadWriter) {
            gate.Raise(sluice.Config{MaxDepth: level.Sample()}, pond.Drain("FlushAll"))
        }
        """
    used = ["(*Gate).Raise", "MaxDepth", "gauge.Sample"]
    check({"main.go": source}, used, ["sluice.Drain", "FlushAll", "io.ReadWriter"], "example.test/weir/sluice/v2")


def test_rust_follows_groups_macros_and_attributes():
    source = """
        use std::collections::HashMap;
        use tide_gauge::{reading, sample::Window as Span, Gauge};

        /// Unlike `SurgeAlarm`.
        #[tide_gauge::main(calm_sea = true)]
        fn main() {
            let gauge = Gauge::calibrate(reading!(2.5), HashMap::new());
            println!("{}", gauge.high_water(Span::day()).unwrap());
        }
        """
    used = ["Gauge::{calibrate,reset}", "reading!", "sample::Window", "calm_sea", "Gauge::high_water"]
    check({"main.rs": source}, used, ["SurgeAlarm", "HashMap", "unwrap()", "Buoy::calibrate"], "tide-gauge")


HANDLER = "exports.book = (req, res) => res.berth(req.fares);"


def test_handlers_count_for_the_framework_though_they_import_nothing():
    files = {"bookings.js": HANDLER, "server.js": "const app = require('gangway')();\napp.use(routes);"}
    check(files, ["req.fares", "res.berth()"], ["res.horn()", "req.faresByDeck"], "gangway")


def test_handlers_do_not_count_for_a_client():
    files = {"bookings.js": HANDLER, "call.js": "const c = require('hail').create();\nconst r = c.get('/', {});"}
    check(files, ["hail.create"], ["req.fares"], "hail")


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "from .shared import oven\noven.preheat()", "shared.py": "import kiln\noven = kiln.Oven()"},
        {
            "a.ts": "import oven from '@/shared';\noven.preheat();",
            "shared/index.ts": "import { Oven } from 'kiln';\nexport default new Oven();",
        },
        {
            "z.js": "require('./shared').preheat();",
            "shared.js": "const kiln = require('kiln');\nmodule.exports = new kiln.Oven();",
        },
    ],
)
def test_a_value_is_followed_through_the_users_own_module(files):
    check(files, ["Oven.preheat()"], ["Oven.vent()"])


def test_a_name_counts_only_for_the_package_that_it_comes_from():
    for name in ("postbag", "telegraph"):
        write(f"{name}.md", f"## 1.0.0\n- `Client` of {name}\n- `RetryPolicy` of {name}\n")
    write("app/send.py", "from postbag import Client\nfrom telegraph import RetryPolicy\n")
    both = relnotes.load("postbag=postbag.md", "telegraph=telegraph.md")
    found = relnotes.view(both, "is:mentioned", match=["app"])
    assert sorted(texts(found)) == ["Client of postbag", "RetryPolicy of telegraph"]


@pytest.mark.parametrize("encoding, newline", [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_the_place_is_that_of_the_use_however_the_file_was_saved(encoding, newline):
    source = newline.join(["from kiln import Oven", "# café", "Oven()", ""]).encode(encoding)
    assert view(["`Oven` is hotter"], {"a.py": source}).entries[0].mentions == (Mention("Oven", "app/a.py", 3),)


def test_a_rare_use_is_found_after_many_files_with_a_common_one():
    files = {f"m{number:02}.py": "import kiln\nkiln.Shelf().hold()\n" for number in range(40)}
    found = view(["`Shelf.hold` waits", "`Oven.hold` waits"], files | {"z.py": "import kiln\nkiln.Oven().hold()\n"})
    assert [len(entry.mentions) for entry in found.entries] == [40, 1]


def test_vendored_generated_and_minified_code_is_skipped():
    use = "require('kiln').fire_all();"
    files = {"vendor/a.js": use, "b.min.js": use, "c.js": use * 400, "d.js": f"// @generated\n{use}"}
    check(files | {"own.js": "require('kiln').glaze();"}, ["glaze()"], ["fire_all()"])


def test_broken_and_very_deep_code_does_not_stop_the_rest():
    files = {"a.py": "import kiln\nx = " + "[\n" * 5000 + "]" * 5000, "b.py": "import kiln\nkiln.Oven()\ndef (:\n"}
    found = view(["`Oven` is hotter"], files)
    assert found.entries and "app/a.py (nested too deeply)" in found.warnings[0]


def test_a_project_that_no_file_imports_is_named_in_a_warning():
    assert "No file to match imports kiln" in view(["`Oven` is hotter"], {"a.py": "import pottery\n"}).warnings[0]


def test_a_short_option_counts_unless_the_note_is_about_another_function():
    notes = ["fix(oven): honour `vent` at night", "`dry()` takes `vent`", "Runs on Acme App Oven"]
    assert texts(view(notes, {"a.py": "import kiln\nkiln.Oven(vent=True)\n"})) == ["fix(oven): honour vent at night"]


def test_on_a_value_of_unknown_origin_only_a_compound_name_counts():
    source = """
        import json, kiln
        class Mine:
            def cool_down(self): ...
        def fire(oven):
            oven.open_vent(oven.heat, Mine().cool_down(), json.JSONDecoder().raw_decode())
        """
    check({"a.py": source}, ["open_vent()"], ["heat", "cool_down()", "raw_decode()"])


def test_a_decorator_is_a_name_but_a_handle_is_not():
    found = view(["`@fired` keeps the docstring", "Thanks to @fired for this"], {"a.py": "from kiln import fired\n"})
    assert texts(found) == ["@fired keeps the docstring"]


def test_a_standard_attribute_is_a_librarys_only_if_it_is_traced_to_it():
    source = "import kiln\ndef age(status, shelf):\n    return status.st_mtime, shelf.cone_count, kiln.Log().st_size"
    check({"studio.py": source}, ["cone_count", "st_size"], ["st_mtime"])


@pytest.mark.parametrize("workers_die", [False, True])
def test_many_files_are_traced_in_processes_that_end(monkeypatch, workers_die):
    children, start = [], processes.start

    def start_and_keep(*arguments):
        children.append(start(*arguments))
        if workers_die:
            children[-1].kill()
        return children[-1]

    monkeypatch.setattr(processes, "BYTES_PER_WORKER", 100)
    monkeypatch.setattr(processes, "cores", lambda: 2)
    monkeypatch.setattr(processes, "start", start_and_keep)
    files = {f"pot{number}.py": f"import kiln\nkiln.fire_{number}()" for number in range(90)}
    files |= {  # each of these is read before the one that it imports
        "a.py": "from .b import oven\noven.open_vent()",
        "b.py": "from .c import oven",
        "c.py": "import kiln\noven = kiln.Oven()",
    }
    check(files, ["fire_0()", "fire_89()", "Oven.open_vent()", "Oven"], ["fire_90()"])
    assert [child.poll() is not None for child in children] == [True]


def test_options_count_as_quoted_keys_and_when_they_are_spread():
    source = """
        import kiln
        slow, unused = dict(soak_time=3), 1
        cool = {"ramp_rate": 2}
        other = {"cone_size": 2}
        kiln.fire(**cool, **dict(vent_open=1), **{"edge_only": "glaze_name"})
        match other:
            case kiln.Runny(): pass
        """
    check({"a.py": source}, ["ramp_rate", "vent_open", "edge_only", "Runny"], ["soak_time", "cone_size", "glaze_name"])
    source = "import kiln from 'kiln'; const base = { soakTime: 2 }; kiln({ ...base, 'edgeOnly': 'glazeName' })"
    check({"a.py": "", "a.js": source}, ["soakTime", "edgeOnly"], ["glazeName"])


@pytest.mark.parametrize(
    "note, source, line",
    [
        ("The `kiln.urls` module is deprecated.", "from kiln.urls import join\njoin()", 1),
        (
            "`Oven.vent` is gone.",
            "try:\n  from kiln import Oven\nexcept ImportError:\n  from pit import Oven\nOven().vent()",
            5,
        ),
        ("`Firing.fail` is gone.", "import kiln\nclass Own(kiln.Bisque):\n  def run(self):\n    self.fail()", 4),
        ("Removed the `safe*` functions.", "import kiln\nkiln.load()\nkiln.safeLoad()", 3),
    ],
)
def test_a_subject_is_found_where_the_code_spells_it_differently(note, source, line):
    (entry,) = view([note], {"a.py": source}).entries
    assert [mention.line for mention in entry.mentions] == [line]


def test_a_plain_word_does_not_meet_another_sort_of_name():
    source = "from kiln.wheel import Wheel\nWheel(speed=2).size"
    notes = [
        "The `size` argument is gone.",
        "The `speed` argument is gone.",
        "Pots crack when the `wheel` package is absent.",
        "The `wheel` module is gone.",
    ]
    assert texts(view(notes, {"a.py": source})) == ["The speed argument is gone.", "The wheel module is gone."]


def test_the_places_whose_arguments_fit_the_note_come_first():
    source = "import kiln\n" + "kiln.send(ware, 2)\n" * 7 + "kiln.send('back')\n"
    (entry,) = view(["`kiln.send('back')` is no longer supported."], {"a.py": source}).entries
    assert [mention.line for mention in entry.mentions] == [9, *range(2, 9)]


def test_a_notebooks_code_cells_are_matched_at_their_lines():
    cells = [
        {"cell_type": "markdown", "source": ["kiln.vent_all()"]},
        {"cell_type": "code", "source": ["%time\n", "import kiln\n", "kiln.fire_all()"]},
    ]
    notebook = json.dumps({"cells": cells}, indent=1)
    (entry,) = view(["Removed `fire_all()`.", "Removed `vent_all()`."], {"a.ipynb": notebook}).entries
    assert [notebook.split("\n")[one.line - 1].strip() for one in entry.mentions] == ['"kiln.fire_all()"']
