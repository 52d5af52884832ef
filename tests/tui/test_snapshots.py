import pytest

from tests.driving import make_app
from tests.scenes import SCENES


@pytest.mark.parametrize("name", SCENES)
def test_screen(snap_compare, name):
    scene = SCENES[name]
    assert snap_compare(make_app(scene.source), terminal_size=scene.size, run_before=scene.play)
