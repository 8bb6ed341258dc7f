"""Starts the JVM on whichever bridge runs the tests, and gives them their shorthands."""

import contextlib
import gc
import os
import subprocess
import sys
import textwrap
import time

import pytest

import jpyutil

ON_JPY = os.environ.get("CONFORMANCE_SIDE") == "jpy"
THOROUGH = "CONFORMANCE_THOROUGH" in os.environ
PYTHON = [sys.executable] if ON_JPY else [os.environ.get("GOJPY_BIN", "gojpy"), "python"]
QUICK_JVM = ["-XX:TieredStopAtLevel=1", *(["-XX:+SuppressFatalErrorMessage"] if ON_JPY else [])]

# jpy cannot be imported before this.
jpyutil.init_jvm(jvm_maxmem="256m", jvm_options=QUICK_JVM)

import jpy  # noqa: E402

System = jpy.get_type("java.lang.System")

NO_MATCH = "no matching Java method overloads found"
AMBIGUOUS = "ambiguous Java method call, too many matching method overloads found"


def differs(name, on_jpy="shared"):
    """Mark a test of a deliberate difference: it must pass on gojpy and fail on jpy.

    The name is one in docs/jpy-differences.md. On jpy the test runs with the others ("shared"),
    in a process of its own since it crashes or damages jpy ("child"), or nowhere ("not run").
    """
    assert on_jpy in ("shared", "child", "not run")
    return pytest.mark.differs(name, on_jpy)


def fixture_type(name):
    return jpy.get_type("fixtures." + name)


def new(name, *args):
    return jpy.get_type(name)(*args)


@contextlib.contextmanager
def raises_exactly(kind, message):
    with pytest.raises(kind) as caught:
        yield caught
    # exception-classes: a Java exception's type is the subclass that its message names.
    is_javas = kind is RuntimeError and hasattr(caught.value, "java_exception")
    assert (caught.type, str(caught.value)) == (jpy.get_type(message.partition(":")[0]) if is_javas else kind, message)


def run_python(*args, cwd=None, **variables):
    """Run a new Python on the same bridge, and return its standard output. A variable that is None is removed."""
    env = {**os.environ, "JPY_JVM_CLASSPATH": System.getProperty("java.class.path"), **variables}
    env = {name: str(value) for name, value in env.items() if value is not None}
    done = subprocess.run([*PYTHON, *args], cwd=cwd, env=env, capture_output=True, errors="replace", timeout=60)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def run_script(script, cwd=None, **variables):
    """Run the script in a new Python, which has imported only jpyutil, os and raises."""
    prelude = """
        import jpyutil, os
        def raises(kind, call, *args, **kwargs):
            try:
                call(*args, **kwargs)
            except kind as error:
                return str(error)
            raise AssertionError(f"{call} did not raise {kind}")
    """
    source = textwrap.dedent(prelude) + textwrap.dedent(script) + "\nprint('finished', flush=True)"
    output = run_python("-c", source, cwd=cwd, **variables)
    assert "finished" in output
    return output


def collect():
    """Let both collectors run, and release what Java has let go."""
    gc.collect()
    System.gc()
    jpy.get_type("org.jpy.PyObject").cleanup()


def eventually(condition):
    """Collect until the condition holds."""
    limit = time.monotonic() + (1 if ON_JPY else 30)
    while not condition():
        assert time.monotonic() < limit, "timed out"
        collect()
