"""Find a host's token where `gh` looks, in its order."""

import os

from relnotes.fetching.programs import run_program
from relnotes.fetching.urls import GITHUB, github_host

_CLOUD = ("GH_TOKEN", "GITHUB_TOKEN")
_ENTERPRISE = ("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")
_GH_TIMEOUT = 5  # seconds; a locked keyring could wait for ever


def token_for(host: str) -> str:
    """Empty if there is none."""
    from_variables = (os.environ.get(name, "").strip() for name in variables_for(host))
    return next(filter(None, from_variables), "") or _from_gh(host)


def variables_for(host: str) -> tuple[str, ...]:
    is_server = host == github_host()
    in_workflow = os.environ.get("GITHUB_ACTIONS") == "true"  # where GITHUB_TOKEN is that of the workflow's server
    if host == GITHUB or host.endswith(".ghe.com"):
        return _CLOUD if is_server or not in_workflow else _CLOUD[:1]
    if not os.environ.get("GITHUB_SERVER_URL"):  # only GITHUB_API_URL names the host, and these were set for it
        return _ENTERPRISE + _CLOUD
    return _ENTERPRISE + _CLOUD[1:] if in_workflow else _ENTERPRISE


def _from_gh(host: str) -> str:
    environment = {name: value for name, value in os.environ.items() if name not in _CLOUD + _ENTERPRISE}
    try:
        finished = run_program(["gh", "auth", "token", "--hostname", host], environment, patience=_GH_TIMEOUT)
    except OSError:
        return ""
    return "" if finished.code else finished.output.decode(errors="replace").strip()
