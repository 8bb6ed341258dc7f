"""Runs under pytest with its default options, which switch faulthandler on and capture file descriptors."""

import multiprocessing

import jobs
import pytest

import jpy


def test_hot_null_checks():
    lengths = jpy.get_type("java.util.Objects")
    for _ in range(20_000):
        lengths.requireNonNull("text")
    with pytest.raises(RuntimeError, match="NullPointerException"):
        lengths.requireNonNull(None)


def test_capture_sees_java(capfd):
    jpy.get_type("java.lang.System").out.println("from Java")
    assert "from Java\n" in capfd.readouterr().out


def test_children_call_java():
    with multiprocessing.Pool(2) as pool:
        assert pool.starmap(jobs.scaled, [([1.0], 2.0), ([3.0], 2.0)]) == [[2.0], [6.0]]
