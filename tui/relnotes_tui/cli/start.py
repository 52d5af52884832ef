"""The entry point. The loader starts before anything else is imported, so that its first notes are ready sooner."""

import os

from relnotes import processes


def main() -> None:
    if os.isatty(1):
        processes.start_ahead("relnotes.loading.loader", "serve")
    from relnotes_tui.cli.main import main as command

    command()
