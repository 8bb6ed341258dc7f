"""Java's packages in import statements."""

import importlib

import pytest
from support import differs, jpy, run_script

imports = differs("java-imports")


@imports
def test_classes_are_imported_from_their_packages():
    from java.util import ArrayList
    from javax.script import SimpleBindings
    from org.jpy import PyLib

    assert ArrayList is jpy.get_type("java.util.ArrayList")
    assert (SimpleBindings.jclassname, PyLib.jclassname) == ("javax.script.SimpleBindings", "org.jpy.PyLib")


@imports
def test_a_package_is_a_module():
    import java.util.concurrent

    assert java.util.concurrent.TimeUnit is jpy.get_type("java.util.concurrent.TimeUnit")
    assert not hasattr(java.util, "NoSuchClass")


@imports
def test_what_is_missing_is_an_import_error():
    importlib.import_module("java.util")
    with pytest.raises(ImportError, match="NoSuchClass"):
        from java.util import NoSuchClass  # noqa: F401
    with pytest.raises(ImportError, match="nosuchpackage"):
        importlib.import_module("java.nosuchpackage")


@imports
def test_an_import_starts_the_jvm():
    run_script("""
        import jpy
        from java.lang import Math
        assert Math.abs(-1) == 1
    """)


def test_a_python_package_of_the_same_name_wins(tmp_path):
    (tmp_path / "org").mkdir()
    (tmp_path / "org/mine.py").write_text("value = 1")
    run_script("jpyutil.init_jvm(); import jpy, org.mine; assert org.mine.value == 1", cwd=tmp_path)


def test_probing_for_jython_neither_succeeds_nor_starts_the_jvm():
    run_script("""
        jpyutil.preload_jvm_dll()
        import jpy
        raises(ImportError, __import__, "org.python.core")
        raises(ImportError, __import__, "no_such_module")
        assert not jpy.has_jvm()
    """)
