"""The ecosystems, by the word that a source starts with."""

from relnotes.ecosystems.actions import lookup as actions
from relnotes.ecosystems.composer import lookup as composer
from relnotes.ecosystems.crate import lookup as crate
from relnotes.ecosystems.ecosystem import Registry
from relnotes.ecosystems.gem import lookup as gem
from relnotes.ecosystems.go import lookup as go
from relnotes.ecosystems.npm import lookup as npm
from relnotes.ecosystems.pre_commit import lookup as pre_commit
from relnotes.ecosystems.pypi import lookup as pypi
from relnotes.ecosystems.terraform import lookup as terraform

ECOSYSTEMS: dict[str, Registry] = {
    "pypi": pypi.PYPI,
    "npm": npm.NPM,
    "crate": crate.CRATE,
    "go": go.GO,
    "gem": gem.GEM,
    "composer": composer.COMPOSER,
    "actions": actions.ACTIONS,
    "pre-commit": pre_commit.PRE_COMMIT,
    "terraform": terraform.TERRAFORM,
}
