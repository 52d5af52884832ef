"""The ecosystems, by the word that a source starts with."""

from relnotes.sources.packages import actions, composer, crate, gem, go, npm, pre_commit, pypi, terraform
from relnotes.sources.packages.ecosystem import Ecosystem

ECOSYSTEMS: dict[str, Ecosystem] = {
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
