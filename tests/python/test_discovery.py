"""dir, imports, help, repr and await."""

import asyncio
import importlib.util
import inspect
import pydoc
import rlcompleter
import threading

import pytest

import jpy

from java.io import IOException
from java.lang import ClassLoader, Integer, Object, StringBuilder, Thread
from java.util import ArrayList, Collections, HashMap, List
from java.util.concurrent import CompletableFuture, FutureTask


def test_a_package_lists_its_public_classes_and_the_packages_below_it():
    import java.util

    names = dir(java.util)
    assert {"ArrayList", "Map", "concurrent"} <= set(names)
    assert not {"RegularEnumSet", "Entry", "Map$Entry"} & set(names)
    assert java.util.zip.CRC32 is jpy.get_type("java.util.zip.CRC32")
    assert "internal" not in dir(importlib.import_module("jdk"))


def test_a_star_imports_the_classes_of_a_package():
    names = {}
    exec("from java.util.function import *", names)
    assert names["Supplier"] is jpy.get_type("java.util.function.Supplier")
    offered = set(importlib.import_module("java.lang").__all__)
    assert "String" in offered and not {"Exception", "reflect"} & offered


def test_static_members_are_imported_from_their_class():
    from java.lang.Math import PI, floorMod

    assert (floorMod(-1, 3), round(PI, 2)) == (2, 3.14)


def test_other_threads_import_while_java_is_asked_for_a_package():
    stuck = []

    class Loader(ClassLoader):
        def findResource(self, name):
            other = threading.Thread(target=importlib.util.find_spec, args=("tabnanny",))
            other.start()
            other.join(10)
            stuck.append(other.is_alive())

    thread = Thread.currentThread()
    usual = thread.getContextClassLoader()
    thread.setContextClassLoader(Loader())
    try:
        assert importlib.util.find_spec("net") is None
    finally:
        thread.setContextClassLoader(usual)
    assert stuck == [False]


def test_names_complete():
    import java.util

    completer = rlcompleter.Completer({"java": java, "items": ArrayList()})
    assert completer.attr_matches("java.util.ArrayL")[0].startswith("java.util.ArrayList")
    assert completer.attr_matches("items.ensureC")[0].startswith("items.ensureCapacity")


def test_help_shows_the_declarations():
    assert ArrayList.add.__doc__ == ArrayList().add.__doc__ == "boolean add(E)\nvoid add(int, E)"
    assert "static List<E> of(E...)" in List.of.__doc__.splitlines()
    assert "static int parseInt(String) throws NumberFormatException" in inspect.getdoc(Integer.parseInt)
    page = pydoc.render_doc(ArrayList, renderer=pydoc.plaintext)
    assert "public class java.util.ArrayList<E> extends AbstractList<E> implements List<E>" in page
    assert "ArrayList(Collection<? extends E>)" in page and "void ensureCapacity(int)" in page
    assert "IOException(String, Throwable)" in pydoc.render_doc(IOException, renderer=pydoc.plaintext)


def test_a_python_subclass_keeps_its_own_documentation():
    class Mine(IOException):
        """Mine."""

    assert Mine.__doc__ == "Mine."
    Mine.__doc__ = "Changed."
    assert Mine.__doc__ == "Changed."


def shown(value):
    start, _, text = repr(value).partition(", text=")
    assert start == f"{type(value).jclassname}(objectRef={id(value):#x}"
    return eval(text[:-1])


def test_repr_shows_the_value():
    assert shown(HashMap({"a": [1, None]})) == "{a=[1, null]}"
    assert shown(jpy.array("int", [1, 2])) == "[1, 2]"
    assert shown(StringBuilder("line\n")) == "line\n"
    assert shown(Object()).startswith("java.lang.Object@")


def test_repr_is_short_whatever_the_object():
    itself = ArrayList()
    itself.add(itself)
    for value in (Collections.nCopies(2**31 - 1, "x"), itself, StringBuilder("a" + "\U0001f600" * 999)):
        assert len(shown(value)) <= 123 and shown(value).endswith("...")
        shown(value).encode()


def test_repr_never_fails():
    items = ArrayList([1])
    stale = items.subList(0, 1)
    items.clear()
    for value in (stale, ArrayList.__new__(ArrayList)):
        assert repr(value) == f"{type(value).jclassname}(objectRef={id(value):#x})"


def test_a_type_takes_arguments_for_annotations():
    assert ArrayList[str] is ArrayList and HashMap[str, List[int]] is HashMap


def run(coroutine):
    return asyncio.run(asyncio.wait_for(coroutine, 60))


def test_await_gives_the_result_and_lets_other_tasks_run():
    async def main():
        future = CompletableFuture()
        asyncio.get_running_loop().call_soon(threading.Thread(target=future.complete, args=("done",)).start)
        many = [CompletableFuture.supplyAsync(lambda n=n: n) for n in range(50)]
        return await future, await asyncio.gather(*many), await CompletableFuture.completedStage(None)

    assert run(main()) == ("done", list(range(50)), None)


def test_await_raises_what_java_threw():
    with pytest.raises(IOException, match="lost"):
        run(CompletableFuture.failedFuture(IOException("lost")).thenApply(lambda value: value))


def test_cancelling_either_side_cancels_the_other():
    async def main():
        first, second = CompletableFuture(), CompletableFuture()
        tasks = [asyncio.ensure_future(future) for future in (first, second.thenApply(lambda value: value))]
        await asyncio.sleep(0)
        tasks[0].cancel()
        second.cancel(False)
        await asyncio.wait(tasks)
        return first.isCancelled(), [task.cancelled() for task in tasks]

    assert run(main()) == (True, [True, True])


def test_a_future_that_cannot_call_back_names_the_remedy():
    with pytest.raises(TypeError, match="to_thread"):
        run(FutureTask(lambda: 1))
