"""Measure the installed command against an empty Textual app. Usage: python -m tests.bench.run --help"""

import argparse
import shutil
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from tests.bench import browsing, bump, charts, large, long_changelogs, marks
from tests.bench.generate import generate

# Each takes the notes, a folder for inputs that rounds share, and a home for this round. It yields each measure's
# name, its value, and what that is compared with, measured in the same minute.
GROUPS = {
    "browsing": browsing.measure,
    "marks": marks.measure,
    "large": large.measure,
    "bump": bump.measure,
    "long": long_changelogs.measure,
    "charts": charts.measure,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", help="default: 13 MB of generated notes")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", choices=GROUPS, help="default: all groups")
    arguments = parser.parse_args()
    print(f"{'Measure':<52}{'Ours':>10}{'Floor':>10}{'Ratio':>8}")
    with tempfile.TemporaryDirectory() as scratch:
        if not (notes := arguments.folder):
            (notes := Path(scratch, "notes")).mkdir()
            generate(notes, 13)
        for group in [arguments.only] if arguments.only else GROUPS:
            _report(group, str(notes), Path(scratch), arguments.rounds)


def _report(group, notes, scratch, rounds):
    results = defaultdict(list)
    for _ in range(rounds):
        for name, value, floor in GROUPS[group](notes, scratch / group, scratch / "home"):
            results[name].append((value, floor, value / floor))
        shutil.rmtree(scratch / "home")
    for name, figures in results.items():
        value, floor, ratio = map(median, zip(*figures, strict=True))
        print(f"{name:<52}{value:>10.3f}{floor:>10.3f}{ratio:>8.2f}", flush=True)


if __name__ == "__main__":
    main()
