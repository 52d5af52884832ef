"""JavaScript packages: package.json in node_modules, else `npm view`."""

from relnotes.ecosystems import disk
from relnotes.ecosystems.addresses import expanded
from relnotes.ecosystems.clients import Client
from relnotes.ecosystems.npm.lookup_settings import options_for, project_registries, user_registries
from relnotes.ecosystems.registry import Links, Lookup, Registry

_PART = r"[A-Za-z0-9_~][\w.~-]*"
_NPM = Client(
    "npm",
    {"npm_config_update_notifier": "false", "npm_config_ignore_scripts": "true", "npm_config_logs_max": "0"},
    says_unknown=r"\bE404\b",
    complaint=r"^npm (?:error|ERR!) (?!code|errno|syscall)(.+)",
)


def _installed(lookup: Lookup) -> Links | None:
    """A package is at the top of node_modules, in pnpm's store, or below the one package that needs it."""
    modules = [folder / "node_modules" for folder in lookup.folders]
    in_store = f".pnpm/{lookup.name.replace('/', '+')}@*/node_modules/"
    for pattern in ("", in_store, "*/node_modules/", "@*/*/node_modules/"):
        for path in disk.matching(modules, f"{pattern}{lookup.name}/package.json"):
            manifest = disk.parsed_json(disk.text_of(path))
            if disk.text_at(manifest, "name") == lookup.name:  # under an alias, the folder holds another package
                return _links(manifest)
    return None


def _viewed(lookup: Lookup) -> Links:
    """With `@latest`, npm cannot take a name such as `ferry.tgz` for a file."""
    options = ("--json", "--fetch-retries=1", "--fetch-retry-mintimeout=1000", "--fetch-timeout=20000")
    fields = ("name", "version", "repository", "homepage", "bugs")  # of a single field, npm prints only the value
    printed = _NPM.ask(["view", *options, *options_for(lookup), "--", f"{lookup.name}@latest", *fields], lookup)
    manifest = disk.parsed_json(printed.strip() or "{}")
    if not isinstance(manifest, dict | list):
        raise _NPM.failure("its answer is not JSON")
    return _links(manifest[-1] if isinstance(manifest, list) and manifest else manifest)


def _links(manifest: object) -> Links:
    repository = next(iter(disk.list_at(manifest, "repository")), None) or disk.value_at(manifest, "repository")
    address = repository if isinstance(repository, str) else disk.text_at(repository, "url")
    return Links(
        repositories=(expanded(address),) if address else (),
        pages=disk.texts_at(manifest, "homepage", "bugs.url", "bugs"),
        folder=disk.text_at(repository, "directory"),
    )


NPM = Registry(
    rf"(?:@{_PART}/)?{_PART}",
    "@lamps/wick",
    _installed,
    _viewed,
    of_project=project_registries,
    of_user=user_registries,
)
