import pytest

from relnotes_tui.settings.options import DEMO_NOTES
from tests.driving import make_app
from tests.scenes import SCENES


@pytest.mark.parametrize("name", SCENES)
def test_screen(snap_compare, name):
    assert snap_compare(make_app(DEMO_NOTES), terminal_size=SCENES[name].size, run_before=SCENES[name].play)
