"""Real git repositories with invented histories, and a record of what is asked of them."""

import os
import shutil
from pathlib import Path

from tests.support import git, write


class Repository:
    """A checkout that is also served as https://HOST/org/NAME.git, through git's own `insteadOf`."""

    def __init__(self, name="ferry", host="forge.example", options=()):
        self.path = Path("forges", host, "org", f"{name}.git").resolve()
        self.url = f"https://{host}/org/{name}.git"
        self.path.mkdir(parents=True)
        self.git("init", *options)
        with Path("~/.gitconfig").expanduser().open("a") as settings:
            settings.write(f'[url "{self.path.as_uri()}"]\ninsteadOf = {self.url}\n')
            settings.write("[uploadpack]\nallowFilter = true\nallowAnySHA1InWant = true\n")

    def git(self, *arguments):
        git(self.path, *arguments)

    def commit(self, message, files=None, tags=""):
        """A file whose text is None is deleted."""
        for name, text in (files or {}).items():
            (self.path / name).unlink() if text is None else write(self.path / name, text)
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", message)
        for tag in tags.split():
            self.git("tag", tag)
        return self

    def tag_all(self, names):
        """Many tags on the newest commit, without a command for each."""
        for name in names:
            write(self.path / ".git/refs/tags" / name, f"{self.head()}\n")
        return self

    def head(self):
        return (self.path / ".git/refs/heads/main").read_text().strip()

    def vanish(self):
        shutil.rmtree(self.path)


def wrap_git(monkeypatch, script):
    """Put a shell script before the real git, which it then becomes."""
    write("bin/git", f'#!/bin/sh\n{script}\nexec "{shutil.which("git")}" "$@"\n').chmod(0o755)
    monkeypatch.setenv("PATH", str(Path("bin").resolve()), prepend=os.pathsep)


def record_git(monkeypatch):
    """Returns a function that gives the commands with these words that git has been given since."""
    log = write("git.log", "").resolve()
    wrap_git(monkeypatch, f'echo "$*" >> "{log}"')
    return lambda words="": [line for line in log.read_text().splitlines() if words in line]


def notes(document):
    return [(entry["version"], entry["text"]) for entry in document["entries"]]


def gaps(document):
    return " ".join(gap for project in document["projects"] for gap in project["gaps"])
