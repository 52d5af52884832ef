"""The registries that the settings of npm, pnpm, Yarn and Bun name."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from relnotes.ecosystems import disk
from relnotes.ecosystems.clients import variables_for
from relnotes.ecosystems.registry import Lookup
from relnotes.fetching.sharing import shared
from relnotes.storage.locations import typed_path

ByScope = dict[str, str]  # each scope's registry, as in "@lamps"; under "" that of all other packages

# `@lamps:registry=URL` in .npmrc, and `"@lamps:registry" "URL"` in .yarnrc.
_LINE = re.compile(r"""^[ \t]*["']?(?:(@[^:\s]+):)?registry["']?[ \t=]+["']?([^\s"']+)""", re.MULTILINE)
_VARIABLE = re.compile(r"npm_config_(?:(@[^:]+):)?registry", re.IGNORECASE)
_OTHER_VARIABLES = ("YARN_NPM_REGISTRY_SERVER", "YARN_REGISTRY", "BUN_CONFIG_REGISTRY", "PNPM_CONFIG_REGISTRY")
_IN_A_PROJECT = (".npmrc", ".yarnrc.yml", ".yarnrc", "bunfig.toml", "pnpm-workspace.yaml")
_IN_THE_HOME = (".yarnrc.yml", ".yarnrc", ".bunfig.toml", ".config/pnpm/rc", ".config/pnpm/config.yaml")


class _NodeSettings(NamedTuple):
    """The places that name registries. In each list, the first counts most."""

    variables: ByScope
    project: list[ByScope]
    npmrc: ByScope  # the user's
    other_clients: list[ByScope]


def user_registries(lookup: Lookup) -> list[str]:
    settings = _settings(lookup)
    return [url for one in (settings.variables, settings.npmrc, *settings.other_clients) for url in one.values()]


def project_registries(lookup: Lookup) -> list[str]:
    """The one that a client would ask in the checkout, unless that is only npm's own default there."""
    settings = _settings(lookup)
    url = _chosen(lookup, [settings.variables, *settings.project, settings.npmrc, *settings.other_clients])
    return [] if url == (settings.npmrc | settings.variables).get("", "") else [url]


def options_for(lookup: Lookup) -> list[str]:
    """What turns npm to the package's registry, if it would not go there by itself."""
    settings, scope = _settings(lookup), _scope_of(lookup)
    urls = (url for url in lookup.registries[:1] if url != _chosen(lookup, [settings.variables, settings.npmrc]))
    return [f"--{scope}:registry={url}" if scope else f"--registry={url}" for url in urls]


def _scope_of(lookup: Lookup) -> str:
    return lookup.name.rpartition("/")[0]


def _chosen(lookup: Lookup, layers: list[ByScope]) -> str:
    """A scope's registry outranks the general one, wherever each is named."""
    return next((layer[scope] for scope in (_scope_of(lookup), "") for layer in layers if layer.get(scope)), "")


def _settings(lookup: Lookup) -> _NodeSettings:
    def read() -> _NodeSettings:
        variables, home = variables_for(lookup), typed_path("~")
        npmrc = variables.get("npm_config_userconfig") or variables.get("NPM_CONFIG_USERCONFIG") or home / ".npmrc"
        return _NodeSettings(
            {found[1] or "": url for name, url in variables.items() if (found := _VARIABLE.fullmatch(name))},
            [_in_file(folder / name) for folder in lookup.folders for name in _IN_A_PROJECT],
            _expanded(_in_file(Path(npmrc)), variables),
            [
                *({"": variables[name]} for name in _OTHER_VARIABLES if name in variables),
                *(_expanded(_in_file(home / name), variables) for name in _IN_THE_HOME),
            ],
        )

    return shared(("node registries", lookup.folders), read)


def _expanded(registries: ByScope, variables: Mapping[str, str]) -> ByScope:
    return {
        scope: re.sub(r"\$\{(\w+)\??\}", lambda name: variables.get(name[1], name[0]), url)
        for scope, url in registries.items()
    }


def _in_file(path: Path) -> ByScope:
    if not (text := disk.text_of(path)):
        return {}
    if path.suffix == ".toml":
        install = disk.value_at(disk.toml_of(path), "install")
        return _by_scope([("", disk.value_at(install, "registry")), *disk.table_at(install, "scopes").items()], "url")
    if path.suffix in (".yml", ".yaml"):
        import yaml  # slow to import

        try:
            data = yaml.load(text, yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError):
            return {}
        scopes = disk.table_at(data, "npmScopes") | disk.table_at(data, "registries")
        general = scopes.pop("default", None) or disk.value_at(data, "registry") or data
        return _by_scope([("", general), *scopes.items()], "npmRegistryServer")
    return dict(_LINE.findall(text))


def _by_scope(entries: Iterable[tuple[str, object]], key: str) -> ByScope:
    """Each entry is an address, or a table that has it under `key`."""
    urls = ((scope, entry if isinstance(entry, str) else disk.text_at(entry, key)) for scope, entry in entries)
    return {scope and f"@{scope.removeprefix('@')}": url for scope, url in urls if url}
