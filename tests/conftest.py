import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from tests.github import GitHub

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=120, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A shell's `&` and nohup make a command ignore these, and the programs that tests start would inherit that.
for _name, _usual in (("SIGINT", signal.default_int_handler), ("SIGQUIT", signal.SIG_DFL), ("SIGHUP", signal.SIG_DFL)):
    if hasattr(signal, _name) and signal.getsignal(getattr(signal, _name)) == signal.SIG_IGN:
        signal.signal(getattr(signal, _name), _usual)

_OUTSIDE = ("VIRTUAL_ENV", "NO_COLOR", "EDITOR", "VISUAL", "BROWSER", "RELNOTES_USER")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, tmp_path, monkeypatch):
    """Every test has a home of its own, works in an empty folder, and can reach only loopback."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(home))
    for name in ("CONFIG", "CACHE", "STATE"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(home / name.lower()))
    for name in list(os.environ):
        if name in _OUTSIDE or name.startswith(("GITHUB_", "GH_", "GIT_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("GITHUB_API_URL", "http://127.0.0.1:9")
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.chdir(tmp_path)
    return home


@pytest.fixture
def github(monkeypatch):
    server = GitHub()
    monkeypatch.setenv("GITHUB_API_URL", server.url)
    yield server
    server.stop()
