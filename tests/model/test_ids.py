"""Users' marks hold entry ids, so an id changes only when its note does."""

import pytest

from tests.support import view_of

MARKDOWN = """
# Ferry changelog

## Unreleased

- Fix the horn in fog.

## 2.1.0 - 2031-03-01

### Added

- Sell tickets at the ramp (#12)
  - for cars
  - for bicycles, with `--rack-count`
    1. first the frame
    2. then the wheels
- Quote the harbour master:

  > No ferry leaves in a gale.
- Fares by deck:

  | Deck | Fare |
  | --- | --- |
  | Upper | 12 |
- Show **Tórshavn** and 夜行便 on the [map](https://example.org/map).
- Tidy up.
- Tidy up.

## 2.0.1 - 2031-03-02

- Keep the gangway level at low tide. ([#9](https://github.com/example-org/ferry/pull/9))

## 2.1.0-rc.1 - 2031-02-01

- Keep the gangway level at low tide. ([#9](https://github.com/example-org/ferry/pull/9))
- Run this first:

  ```sh
  ferry migrate --all
  ```
"""
RST = """
1.0b2 (2031-01-05)
==================

* Count ``crew`` apart from passengers.

  * Pilots count as crew.
"""
DEBIAN = """
ferry (1:2.0~rc1-3) unstable; urgency=low

  * Ship the timetable in /usr/share.

 -- Ada Moor <ada@example.org>  Mon, 06 Jan 2031 10:00:00 +0000
"""
PINNED = {
    "CHANGELOG.md": (
        MARKDOWN,
        "d78a1d4c1d68fef5 7633746ec680c1e0 e11d8a02be226939 8141a1eda73ebcb4 275d518935442d30 "
        "26c803601a6a0977 26f8d1e07ee5045b 21af065b0d237608 7c2473949627c332 b89a38b65e760a4c",
    ),
    "CHANGES.rst": (RST, "ba21e13045ad0cd4"),
    "changelog": (DEBIAN, "46976826548056ce"),
}


@pytest.mark.parametrize("name", PINNED)
def test_ids_never_change(name):
    text, ids = PINNED[name]
    assert [entry.id for entry in view_of(text, name=name, fold=False).entries] == ids.split()
