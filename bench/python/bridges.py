"""What differs between the bridges, seen from Python."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any, NoReturn


def _lacking(*_: object) -> NoReturn:
    raise NotImplementedError("this bridge has no way to do that")


def _through_array(items: Any) -> list[float]:
    return list(items.toArray())


@dataclass(frozen=True)
class Bridge:
    find_class: Callable[[str], Any]
    to_list: Callable[[Any], list[float]] = _through_array
    hold_gil: Callable[[], Any] = _lacking
    # Each makes a direct ByteBuffer over Python's memory.
    share: Callable[[Any], Any] = _lacking
    share_writable: Callable[[Any], Any] = _lacking
    longs: Callable[[list[int]], Any] = _lacking
    cast: Callable[[Any, Any], Any] = _lacking

    def find(self, name: str) -> Any:
        return self.find_class("org.gojpy.bench." + name)


def connect(name: str) -> Bridge:
    """Start the JVM, if Python is the host, and describe the bridge."""
    class_path = os.environ["CLASSPATH"].split(os.pathsep)
    if name == "gojpy":
        jpy = import_module("jpy")
        return Bridge(
            jpy.get_type,
            jpy.to_list,
            jpy.hold_gil,
            jpy.byte_buffer,
            lambda data: jpy.byte_buffer(data, writable=True),
            partial(jpy.array, "long"),
            jpy.cast,
        )
    if name == "jpy":
        import_module("jpyutil").init_jvm(jvm_classpath=class_path)
        jpy = import_module("jpy")
        return Bridge(jpy.get_type, share=jpy.byte_buffer, longs=partial(jpy.array, "long"), cast=jpy.cast)
    if name == "jpype":
        jpype = import_module("jpype")
        jpype.startJVM(classpath=class_path)
        share = import_module("jpype.nio").convertToDirectBuffer
        return Bridge(jpype.JClass, share=share, share_writable=share, longs=jpype.JLong[:], cast=jpype.JObject)
    return Bridge(import_module(name).findClass)
