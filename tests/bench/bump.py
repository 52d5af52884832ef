"""Review a bump whose packages come from local remotes that each answer after 200 ms."""

import json
import os
import shutil
import subprocess
import time

from tests.bench import measuring
from tests.bench.generate import plain_changelog
from tests.bench.measuring import paired_starts, timed, usual_floor_start
from tests.support import git
from tests.terminal import COMMAND, Terminal

# Stands in for ssh: it waits, counts the call, and runs git's server here.
_SLOW_SSH = """#!/bin/sh
sleep 0.2
echo >> "$CALLS"
for last; do :; done
exec sh -c "$last"
"""
_LISTED = "30 changed packages"
_ALL_THERE = r"/[1-9][\d,]* triaged"  # takes the place of the loading meter


def measure(notes, inputs, home):
    if not inputs.exists():
        _write_inputs(inputs)
    home.mkdir()
    calls = home / "calls"
    env = measuring.home_in(home) | {"GIT_SSH_COMMAND": str(inputs / "ssh"), "CALLS": str(calls)}

    command, place = (COMMAND, "--diff"), {"env": env, "cwd": inputs / "30"}
    yield from paired_starts("30 packages listed (s)", _LISTED, *command, **place, forget=("CACHE", "STATE"))
    shutil.rmtree(env["XDG_CACHE_HOME"], ignore_errors=True)
    start = usual_floor_start()
    with Terminal(*command, **place) as terminal:
        yield "Their notes, empty cache (s)", terminal.seconds_until(_ALL_THERE), start

    calls.unlink()
    yield from paired_starts("Their notes, second run (s)", _ALL_THERE, *command, **place, forget=("STATE",))
    assert not calls.exists(), "The second run fetched."

    def first_run(*match):
        shutil.rmtree(env["XDG_CACHE_HOME"])
        return timed([*command, *match], **place)

    yield "First run with findings, against without (s)", first_run(), first_run("--match", "alone.js")
    printed = subprocess.check_output([*command, "-q", "origin:api"], env=os.environ | env, cwd=place["cwd"], text=True)
    assert printed.count("no longer exists") == 30, printed

    matching = (*command, "-q", "is:mentioned", "--match")
    few, many = (timed([*matching, path], **place) for path in ("index.js", inputs / "code"))
    yield "Matching 10,000 source files (s)", many - few, usual_floor_start()

    floor = measuring.measure_floor()
    with Terminal(COMMAND, "--diff", env=env, cwd=inputs / "300") as terminal:
        peak = _peak_while_loading(terminal, remotes=inputs / "ssh")
    yield "300 packages, peak memory of all processes (MB)", peak, floor.memory


def _peak_while_loading(terminal, remotes):
    peak = 0
    while b" triaged" not in terminal.output:
        assert terminal.child.isalive()
        peak = max(peak, measuring.megabytes_with_children(terminal.child.pid, without=remotes))
        time.sleep(0.2)
        while terminal.read(0):
            pass
    return peak


def _write_inputs(inputs):
    inputs.mkdir()
    (inputs / "ssh").write_text(_SLOW_SSH)
    (inputs / "ssh").chmod(0o755)
    for number in range(300):
        _write_remote(inputs / "remotes" / f"boat{number}", number)
    for count in (30, 300):
        _write_application(inputs / str(count), inputs / "remotes", count)
    for number in range(10_000):
        path = inputs / "code" / f"part{number % 200}" / f"file{number}.js"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(_source_file(number))


def _write_remote(folder, number):
    work = folder.with_name("work")
    work.mkdir(parents=True)
    git(work, "init")
    changelog = plain_changelog(folder.name, 100, seed=number).replace("\n- ", "\n- `castOff()` takes a rope.\n- ", 1)
    for version, names in (("1.1.0", ("castOff", "moor")), ("1.10.0", ("castOff",))):
        (work / "CHANGELOG.md").write_text(changelog[changelog.index(f"## {version}") :])
        (work / "package.json").write_text(json.dumps({"name": folder.name, "version": version, "main": "index.js"}))
        (work / "index.js").write_text("".join(f'export {{ {name} }} from "./{name}.js";\n' for name in names))
        for name in names:
            (work / f"{name}.js").write_text(f"// {version}\nexport function {name}(rope) {{}}\n{_functions()}")
        git(work, "add", ".")
        git(work, "commit", "-m", "Release")
        git(work, "tag", f"v{version}")
    git(work, "clone", "--bare", "--config", "uploadpack.allowFilter=true", ".", f"{folder}.git")
    shutil.rmtree(work)


def _write_application(folder, remotes, count):
    names = [f"boat{number}" for number in range(count)]

    def lock(version):
        packages = {"": {"dependencies": dict.fromkeys(names, "*")}}
        packages |= {f"node_modules/{name}": {"version": version} for name in names}
        (folder / "package-lock.json").write_text(json.dumps({"lockfileVersion": 3, "packages": packages}))

    for name in names:
        (folder / "node_modules" / name).mkdir(parents=True)
        metadata = {"name": name, "version": "1.10.0", "repository": f"ssh://git@localhost{remotes}/{name}.git"}
        (folder / "node_modules" / name / "package.json").write_text(json.dumps(metadata))
    (folder / ".gitignore").write_text("node_modules\n")
    (folder / "alone.js").write_text(_source_file(1))
    uses = (f'import * as {name} from "{name}";\n{name}.castOff();\n{name}.moor();\n' for name in names)
    (folder / "index.js").write_text("".join(uses))
    lock("1.1.0")
    git(folder, "init")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "Lock")
    lock("1.10.0")


def _source_file(number):
    """About 3 KB. One file in three imports a package of the bump."""
    source = "./near" if number % 3 else f"boat{number // 3 % 30}"
    return f'import {{ castOff }} from "{source}";\n\n{_functions()}'


def _functions():
    body = "{\n  const knot = castOff(rope, { slack: 2 });\n  return knot.length;\n}\n"
    return "\n".join(f"export function step{step}(rope) {body}" for step in range(30))
