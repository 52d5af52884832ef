"""The Python version and the licence that a project declares."""

import re

from relnotes.ecosystems import disk
from relnotes.ecosystems.declared import Declaration, Declarers, Need, first_text, version_file

_PYTHON = "Python"
# In setup.cfg or setup.py, which is never run. Only a literal counts.
_PYTHON_REQUIRES = re.compile(r"""^[^#\n]{0,200}\bpython_requires *[=:] *["']?([<>=~!][^"'\n]*)""", re.MULTILINE)
_LICENCE = re.compile(r"""^license *= *(.+)|^[^#\n]{0,200}\blicense *= *["']([^"'\n]+)""", re.MULTILINE)


def _pyproject(text: str) -> Declaration:
    data = disk.parsed_toml(text)
    needs = (
        Need(_PYTHON, "requires-python", first_text(data, "project.requires-python")),
        Need(_PYTHON, "python", first_text(data, "tool.poetry.dependencies.python")),
    )
    licence = first_text(data, "project.license", "project.license.text", "tool.poetry.license")
    return Declaration(needs, licence, first_text(data, "project.name", "tool.poetry.name"))


def _setup(text: str) -> Declaration:
    python, licence = _PYTHON_REQUIRES.search(text), _LICENCE.search(text)
    need = Need(_PYTHON, "python_requires", python[1].strip() if python else "")
    return Declaration((need,), (licence[1] or licence[2]).strip("\"', ") if licence else "")


def _pipfile(text: str) -> Declaration:
    return Declaration(
        (Need(_PYTHON, "python_version", first_text(disk.parsed_toml(text), "requires.python_version")),)
    )


DECLARERS: Declarers = {
    "pyproject.toml": _pyproject,
    "setup.cfg": _setup,
    "setup.py": _setup,
    "Pipfile": _pipfile,
    ".python-version": version_file(_PYTHON),
}
