"""Review a bump of ten packages whose changelogs are as long as real ones, from remotes on this machine."""

import json
import random
import subprocess

from tests.bench import measuring
from tests.bench.generate import plain_changelog
from tests.bench.measuring import paired_starts
from tests.support import git
from tests.terminal import COMMAND

# Popular packages' changelogs have from 50 KB to 1 MB. These have 3 MB in all, and their ranges 600 notes.
_KILOBYTES = (50, 70, 100, 130, 180, 250, 330, 450, 600, 900)
_BYTES_PER_NOTE, _NOTES_PER_RELEASE = 175, 15
_RELEASES_IN_RANGE, _RELEASES_SINCE = 4, 2
_SOURCE_FILES = 300
_ALL_THERE = r"/[1-9][\d,]* triaged"


def measure(notes, inputs, home):
    if not inputs.exists():
        write_inputs(inputs)
    home.mkdir()
    place = {"env": measuring.home_in(home) | remotes_in(inputs), "cwd": inputs / "app"}
    command = (_ALL_THERE, COMMAND, "--diff")
    yield from paired_starts("10 long changelogs, empty cache (s)", *command, **place, forget=("CACHE", "STATE"))
    yield from paired_starts("10 long changelogs, second run (s)", *command, **place, forget=("STATE",))


def remotes_in(inputs):
    """The variables that send git to the repositories here."""
    return {"GIT_CONFIG_GLOBAL": str(inputs / "gitconfig")}


def write_inputs(inputs):
    (inputs / "app").mkdir(parents=True)
    remotes = inputs / "remotes"
    settings = (
        f'[url "{remotes.as_uri()}/"]\ninsteadOf = https://forge.example/org/\n[uploadpack]\nallowFilter = true\n'
    )
    (inputs / "gitconfig").write_text(settings)
    ranges = {f"ship{size}": _write_remote(remotes / f"ship{size}.git", size) for size in _KILOBYTES}
    _write_application(inputs / "app", ranges)


def _write_remote(folder, kilobytes):
    """A repository with a tag for each release, and a commit for each of the last. Returns the range's versions."""
    count = kilobytes * 1000 // _BYTES_PER_NOTE // _NOTES_PER_RELEASE
    text = plain_changelog(folder.stem, count * _NOTES_PER_RELEASE, kilobytes, _NOTES_PER_RELEASE)
    first = count - _RELEASES_IN_RANGE - _RELEASES_SINCE
    chance, script = random.Random(kilobytes), []
    for minor in range(first, count + 1):
        files = {"CHANGELOG.md": f"# Changelog\n\nInvented notes.\n\n{text[text.index(f'## 1.{minor}.0') :]}"}
        files["package.json"] = json.dumps({"name": folder.stem, "version": f"1.{minor}.0"})
        files["README.md"] = f"# {folder.stem}\n\nAn invented package.\n"
        changed = range(_SOURCE_FILES) if minor == first else chance.sample(range(_SOURCE_FILES), 20)
        files |= {f"src/part{n % 20}/file{n}.js": f"export const knot{n} = {minor};\n" for n in changed}
        script.append("commit refs/heads/main\ncommitter Ada <ada@example.org> 1900000000 +0000\ndata 5\nWork\n")
        script += [f"M 644 inline {path}\ndata {len(content)}\n{content}\n" for path, content in files.items()]
        tagged = range(1, first + 1) if minor == first else [minor]
        script += [f"reset refs/tags/v1.{one}.0\nfrom refs/heads/main\n\n" for one in tagged]
    folder.mkdir(parents=True)
    git(folder, "init", "--bare")
    subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input="".join(script), text=True, check=True)
    git(folder, "pack-refs", "--all")
    return f"1.{first}.0", f"1.{first + _RELEASES_IN_RANGE}.0"


def _write_application(folder, ranges):
    def lock(end):
        packages = {f"node_modules/{name}": {"version": ends[end]} for name, ends in ranges.items()}
        packages[""] = {"dependencies": dict.fromkeys(ranges, "*")}
        (folder / "package-lock.json").write_text(json.dumps({"lockfileVersion": 3, "packages": packages}))

    (folder / ".gitignore").write_text("node_modules\n")
    lock(0)
    for command in (["init"], ["add", "."], ["commit", "-m", "Lock"]):
        git(folder, *command)
    lock(1)
    for name, (_, version) in ranges.items():
        (folder / "node_modules" / name).mkdir(parents=True)
        metadata = {"name": name, "version": version, "repository": f"https://forge.example/org/{name}.git"}
        (folder / "node_modules" / name / "package.json").write_text(json.dumps(metadata))
