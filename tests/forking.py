"""Run one browser after another in this terminal, each in a process of its own, for a test that kills them.

Most of a start is importing and loading, which no kill can affect. They are done once, and each browser is a fork.
SIGUSR1 starts the next.
"""

import os
import signal
import sys
import termios
from importlib import import_module

from relnotes.loading.load import load_all
from relnotes.loading.messages import Finished
from relnotes.loading.opening import Opening
from relnotes_tui import app
from tests.driving import HandFedLoader, make_app


def main(source):
    news = load_all(Opening((source,)))
    for module in (*app._NOT_FOR_THE_FIRST_FRAME, "textual.drivers.linux_driver"):
        import_module(module)
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGUSR1})
    while True:
        print("\nwaiting;", flush=True)  # on a new line, since a kill may cut an escape sequence short
        signal.sigwait({signal.SIGUSR1})
        termios.tcflush(0, termios.TCIFLUSH)  # keys that the last browser never read
        if browser := os.fork():
            os.waitpid(browser, 0)
        else:
            print(f"browser {os.getpid()};", flush=True)
            make_app(source, loader=HandFedLoader(*news, Finished())).run()
            os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1])
