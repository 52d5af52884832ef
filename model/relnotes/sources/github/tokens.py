"""Find a host's token where `gh` looks, in its order."""

import os
import subprocess

from relnotes.sources.spelling import GITHUB, github_host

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
    try:
        done = subprocess.run(
            ["gh", "auth", "token", "--hostname", host],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_GH_TIMEOUT,
            env={name: value for name, value in os.environ.items() if name not in _CLOUD + _ENTERPRISE},
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout.decode(errors="replace").strip()
