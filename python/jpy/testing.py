"""A pytest plugin with the fixture no_leaks. Load it with `pytest_plugins = ["jpy.testing"]`, or `-p jpy.testing`."""

from collections.abc import Generator

import pytest

import _gojpy

from . import _join  # type: ignore[attr-defined]  # The stubs list only what is public.

__all__ = ["no_leaks"]

_WATCH = pytest.StashKey[int]()


@pytest.fixture
def no_leaks(request: pytest.FixtureRequest) -> None:
    """Fail a test that leaves wrappers or handles alive once its fixtures are gone, and name what holds them."""
    _join()
    request.node.stash[_WATCH] = _gojpy.watch_leaks()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """Spare a test that has not passed, since its exception holds its variables."""
    report = yield
    if not report.passed and _WATCH in item.stash:
        del item.stash[_WATCH]
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_teardown(item: pytest.Item) -> Generator[None, None, None]:
    """Check after all the test's fixtures have ended, in whatever order, and pytest has dropped its log."""
    yield
    if _WATCH in item.stash:
        getattr(item, "funcargs", {}).clear()  # pytest drops them only later.
        if failure := _gojpy.leaks_since(item.stash[_WATCH]):
            pytest.fail(failure, pytrace=False)
