"""Methods that look at their caller, and additions to the class path."""

import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

import jpy

from java.lang import Class, ClassLoader, ClassNotFoundException, Runnable, System, Thread
from java.lang.invoke import MethodHandles
from java.util import MissingResourceException, ResourceBundle, ServiceLoader
from java.util.concurrent.atomic import AtomicLongFieldUpdater
from java.util.logging import Logger
from javax.script import ScriptEngineFactory
from javax.tools import ToolProvider

SOURCE = """package org.%s;
public class Job implements Runnable {
  public volatile long count;
  private String secret = "kept";
  public void run() {}
}"""


def look_around():
    for _ in range(3):  # The later ones follow plans.
        assert Class.forName("values.Declared").getName() == "values.Declared"
        assert Logger.getLogger("a.b").getName() == "a.b"
        assert MethodHandles.lookup().lookupClass().getClassLoader() == ClassLoader.getSystemClassLoader()
        assert Thread.currentThread().getContextClassLoader() == ClassLoader.getSystemClassLoader()
        assert any("jpy" in each.getClass().getName() for each in ServiceLoader.load(ScriptEngineFactory))
        with pytest.raises(ClassNotFoundException):
            Class.forName("no.Such")


def test_there_is_a_caller_on_every_thread():
    look_around()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(look_around).result()


@pytest.mark.parametrize("kind", ["folder", "jar"])
def test_what_is_added_is_found(tmp_path, kind):
    package, classes = f"added{kind}", tmp_path / "my classes"
    (classes / "META-INF/services").mkdir(parents=True)
    (classes / "META-INF/services/java.lang.Runnable").write_text(f"org.{package}.Job")
    (classes / f"{package}.properties").write_text("word=found")
    (tmp_path / "Job.java").write_text(SOURCE % package)
    words = ["-proc:none", "-d", str(classes), str(tmp_path / "Job.java")]
    assert ToolProvider.getSystemJavaCompiler().run(None, None, None, words) == 0
    entry = classes
    if kind == "jar":
        with zipfile.ZipFile(entry := tmp_path / "my.jar", "w") as jar:
            for file in filter(lambda path: path.is_file(), classes.rglob("*")):
                jar.write(file, file.relative_to(classes))
    with pytest.raises(ImportError):
        __import__(f"org.{package}")
    with pytest.raises(MissingResourceException):
        ResourceBundle.getBundle(package)

    jpy.add_class_path(entry, str(entry))

    Job = __import__(f"org.{package}", fromlist=["Job"]).Job
    assert Job is jpy.get_type(f"org.{package}.Job") and Class.forName(f"org.{package}.Job") == Job
    assert Job in [type(each) for each in ServiceLoader.load(Runnable)]
    assert ResourceBundle.getBundle(package).getString("word") == "found"
    assert System.getProperty("java.class.path").split(":").count(str(entry)) == 1
    secret = Job.jclass.getDeclaredField("secret")
    secret.setAccessible(True)
    assert [secret.get(Job()) for _ in range(3)] == ["kept"] * 3
    assert AtomicLongFieldUpdater.newUpdater(Job, "count").incrementAndGet(Job()) == 1


def test_a_faulty_entry_is_refused_with_all_the_others(tmp_path):
    before = System.getProperty("java.class.path")
    (tmp_path / "broken.jar").write_text("no jar")
    (tmp_path / "a:b").mkdir()
    for name, error in [("missing.jar", FileNotFoundError), ("broken.jar", ValueError), ("a:b", ValueError)]:
        with pytest.raises(error, match=name):
            jpy.add_class_path(tmp_path, tmp_path / name)
    with pytest.raises(TypeError):
        jpy.add_class_path(None)
    assert System.getProperty("java.class.path") == before
