"""The command, when it prints."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import obeying_permissions, printed, run, write
from tests.terminal import COMMAND


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "no such file"), (b" \n", "is empty"), (b"\x7fELF\0\0\1\2" * 9, "binary"), (b'{"a": 1}', "JSON")],
)
def test_a_bad_file_gets_one_message(content, cause):
    if content is not None:
        write("a.md", content)
    done = run("a.md")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "a.md" in done.stderr
    assert cause in done.stderr


def test_an_unreadable_file():
    write("a.md", "- A note").chmod(0)
    assert "permission denied" in run("a.md", prefix=obeying_permissions()).stderr


def test_other_sources_are_shown_when_one_fails():
    done = run(write("a.md", "## 1.0.0\n- A note"), "missing.md")
    assert (done.returncode, "A note" in done.stdout, "warning: missing: Cannot read missing.md" in done.stderr) == (
        1,
        True,
        True,
    )


@pytest.mark.parametrize("source", [[], ["-"]])
def test_standard_input(source):
    assert printed(*source, input="## 1.0.0\n- A note")["entries"][0]["source"] == "standard input"


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("-q xylophone", 0),
        ("-q is:action --fail-if-any", 3),
        ("-q is:action --from 2.5.0 --fail-if-any", 0),
        ("-q kind:banana", 2),
        ("--from yesterday", 2),
        ("--encoding klingon", 2),
        ("--match nowhere", 1),
    ],
)
def test_exit_status(arguments, status):
    assert run("--demo", *arguments.split()).returncode == status


def test_sources_without_notes_fail_a_pipeline():
    assert run(write("a.md", "## 1.0.0\n"), "--fail-if-any").returncode == 1


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([COMMAND, "--demo"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_printing_never_imports_textual():
    done = run("--demo", prefix=(sys.executable, "-X", "importtime"))
    assert "relnotes.views.selection" in done.stderr
    assert "textual" not in done.stderr


def test_a_cached_start_imports_no_reader():
    readers = ("relnotes.reading.", "relnotes.facts.alerts", "chardet")
    first, second = (run("--demo", "--match", os.devnull, prefix=(sys.executable, "-X", "importtime")) for _ in "12")
    assert [name in first.stderr for name in readers] == [True] * 3
    assert [name in second.stderr for name in readers] == [False] * 3
    assert "urllib3" not in second.stderr


def test_the_model_imports_no_interface():
    script = (
        "import pkgutil, sys, relnotes\n"
        "for module in pkgutil.walk_packages(relnotes.__path__, 'relnotes.'): __import__(module.name)\n"
        "print(*{name.partition('.')[0] for name in sys.modules})"
    )
    imported = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "markdown_it" in imported
    assert not imported & {"textual", "rich", "click", "relnotes_tui"}


@pytest.mark.parametrize(
    ("shell", "script"),
    [
        (
            "bash",
            'eval "$(_RELNOTES_TUI_COMPLETE=bash_source relnotes-tui)"; COMP_WORDS=(relnotes-tui --form); COMP_CWORD=1;'
            '_relnotes_tui_completion relnotes-tui; echo "${COMPREPLY[@]}"',
        ),
        (
            "zsh",
            'compdef() { :; }; eval "$(_RELNOTES_TUI_COMPLETE=zsh_source relnotes-tui)";'
            "_describe() { print -l -- $completions_with_descriptions };"
            "words=(relnotes-tui --form); CURRENT=2; _relnotes_tui_completion",
        ),
        ("fish", "_RELNOTES_TUI_COMPLETE=fish_source relnotes-tui | source; complete -C 'relnotes-tui --form'"),
    ],
)
def test_shell_completion(shell, script, monkeypatch):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    monkeypatch.setenv("PATH", str(Path(COMMAND).parent), prepend=os.pathsep)
    assert subprocess.run([shell, "-c", script], capture_output=True, text=True).stdout.startswith("--format")
