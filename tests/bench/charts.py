"""List 30 bumps of charts and images among 5,000 YAML files. It runs offline, since listing asks no registry."""

from tests.bench import measuring
from tests.registries import flux_release, flux_source
from tests.support import git, write
from tests.terminal import COMMAND

_APPS, _BUMPS = 1000, 30  # each app has five files
_LISTED = f"{_BUMPS} (?:changed )?packages"


def measure(notes, inputs, home):
    if not inputs.exists():
        _write_cluster(inputs)
    home.mkdir()
    place = {"env": measuring.home_in(home), "cwd": inputs, "forget": ("CACHE", "STATE")}
    for name, revisions in (("uncommitted", "HEAD~1"), ("committed", "HEAD~1..HEAD")):
        title = f"30 bumps in 5,000 YAML files, {name} (s)"
        yield from measuring.paired_starts(title, _LISTED, COMMAND, "--diff", revisions, "--offline", **place)


def _write_cluster(folder):
    """Half of the bumps are charts, whose HelmRepository has to be found in another file."""
    write(folder / "flux/sources.yaml", flux_source("https://charts.example/stable"))
    git(folder, "init")
    for version, count in (("1.0.0", _APPS), ("1.1.0", _BUMPS)):
        for number in range(count):
            chart, image = (version, "1.0.0") if number % 2 else ("1.0.0", version)
            for name, text in _app(f"boat{number}", chart, image).items():
                write(folder / f"apps/dock{number % 20}/boat{number}/{name}.yaml", text)
        git(folder, "add", ".")
        git(folder, "commit", "-m", f"Deploy {version}")
    git(folder, "gc", "--quiet")


def _app(name, chart_version, image_tag):
    settings = "".join(f"\n    option{key}:\n      enabled: true\n      url: http://{name}:{key}" for key in range(20))
    pod = f"spec:\n  containers:\n  - name: main\n    image: registry.example/ink/{name}:{image_tag}\n"
    files = {
        "release": flux_release(chart_version, name, settings),
        "pod": f"kind: Pod\nmetadata: {{name: {name}}}\n{pod}",
        "config": f"kind: ConfigMap\nmetadata: {{name: {name}}}\ndata:{settings}\n",
        "service": f"kind: Service\nmetadata: {{name: {name}}}\nspec:\n  ports:\n  - port: 80\n",
    }
    return files | {"kustomization": "resources:\n" + "".join(f"- {file}.yaml\n" for file in files)}
