"""What `widgets/textual_compat.py` assumes of Textual. A failure here means that a new Textual has changed it."""

import inspect
import sys

import pytest
import textual
from textual.app import App
from textual.reactive import Reactive
from textual.screen import Screen
from textual.widget import Widget


def changed(name):
    return f"Textual {textual.__version__} has changed {name}. Adapt widgets/textual_compat.py."


@pytest.mark.parametrize(
    ("owner", "name", "count"),
    [(App, "_handle_exception", 2), (App, "_fatal_error", 1), (Widget, "watch_has_focus", 2)],
)
def test_the_methods_that_we_override(owner, name, count):
    assert hasattr(owner, name), changed(name)
    assert len(inspect.signature(getattr(owner, name)).parameters) == count, changed(name)


def test_an_error_is_kept_and_then_reported():
    reported, error = [], ValueError()

    class Probe(App):
        def _fatal_error(self):
            reported.append(getattr(self, "_exception", None))

    Probe()._handle_exception(error)
    assert reported == [error], changed("App._exception or the call of App._fatal_error")


@pytest.mark.parametrize(("owner", "name"), [(Widget, "virtual_size"), (Screen, "focused")])
def test_the_reactives_that_we_declare_again(owner, name):
    assert isinstance(vars(owner).get(name), Reactive), changed(name)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has another driver")
def test_the_driver_decodes_keys_with_the_function_that_we_replace():
    from textual.drivers import linux_driver

    assert 'getincrementaldecoder("utf-8")()' in inspect.getsource(linux_driver), changed("the decoding of keys")
