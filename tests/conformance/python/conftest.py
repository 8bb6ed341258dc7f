"""Isolates the tests that would crash jpy, and records every outcome for the comparison."""

import os

import pytest
from support import ON_JPY, run_python

IN_CHILD = "CONFORMANCE_CHILD" in os.environ


def pytest_configure(config):
    config.addinivalue_line("markers", "differs(name, on_jpy): a deliberate difference from jpy")


def difference(item):
    mark = item.get_closest_marker("differs")
    return mark.args if mark else ("", "shared")


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    place = difference(pyfuncitem)[1]
    if not ON_JPY or IN_CHILD or place == "shared":
        return None
    if place == "not run":
        pytest.skip("jpy would hang")
    options = ["-q", "-p", "no:cacheprovider", "-p", "no:faulthandler", "--assert=plain", "--tb=line"]
    test = f"{pyfuncitem.path}::{pyfuncitem.name}"
    run_python("-m", "pytest", *options, test, CONFORMANCE_CHILD="1", CONFORMANCE_OUTCOMES=None)
    return True


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    path = os.environ.get("CONFORMANCE_OUTCOMES")
    if path and (report.when == "call" or not report.passed):
        detail = " ".join(call.excinfo.exconly().split()) if call.excinfo else ""
        with open(path, "a", encoding="utf-8", errors="backslashreplace") as file:
            print(f"{item.path.stem}.{item.name}", difference(item)[0], report.outcome, detail, sep="\t", file=file)
    return report
