"""Prints, one fact a line, what a program can rely on in jpy and jpyutil. No fact depends on Python's version."""

import contextlib
import inspect
import io
import re
import runpy
import sys
from collections.abc import Iterator

import jpy
import jpyutil

MODULES = ("jpy", "jpyutil", "_gojpy")
ACCIDENTS = {"TYPE_CHECKING", "annotations"}
VARYING = {"PYTHON_LIB_NAME"}
MADE_ONLY_BY_JPY = (jpy.JField, jpy.JMethod, jpy.JOverloadedMethod, jpy.JType)
PROTOCOLS = {f"__{name}__" for name in "call delete enter exit get set lt le gt ge version".split()}


def is_ours(cls: type) -> bool:
    return cls.__module__.partition(".")[0] in MODULES


def describe(path: str, value: object) -> Iterator[str]:
    yield path
    name = path.rpartition(".")[2]
    if inspect.isclass(value):
        yield f"{path} is a class"
        yield from (f"{path} extends {base.__name__}" for base in value.__mro__[1:-1] if base.__name__[0] != "_")
        if value not in MADE_ONLY_BY_JPY and not issubclass(value, BaseException):
            yield from parameters(path, value)
            value = value() if can_be_called_bare(value) else value
        yield from members(path, value)
    elif callable(value):
        yield f"{path} is callable"
        if name not in PROTOCOLS and (inspect.isfunction(value) or inspect.ismethod(value)):
            yield from parameters(path, value)
    elif is_ours(type(value)):
        yield from members(path, value)
    else:
        yield f"{path} is of type {type(value).__name__}"
        if name.isupper() and name not in VARYING:
            if isinstance(value, tuple):
                yield from (f"{path} holds {item!r}" for item in value)
            else:
                yield f"{path} = {value!r}"


def can_be_called_bare(function: object) -> bool:
    try:
        inspect.signature(function).bind()
    except TypeError:
        return False
    return True


def members(path: str, owner: object) -> Iterator[str]:
    """Describe the public attributes of a module, a class or an instance, except those that Python itself gives."""
    if inspect.ismodule(owner):
        names = set(dir(owner))
    else:
        cls = owner if inspect.isclass(owner) else type(owner)
        names = {name for base in cls.__mro__ if is_ours(base) for name in vars(base)}
        names.update(getattr(owner, "__dict__", ()))
    for name in names - ACCIDENTS:
        if name.startswith("_") and name not in PROTOCOLS:
            continue
        declared = inspect.getattr_static(owner, name, None)
        if inspect.isdatadescriptor(declared) or (declared and not hasattr(owner, name)):
            yield f"{path}.{name}"
            if isinstance(declared, property) and declared.fset:
                yield f"{path}.{name} can be set"
            continue
        value = getattr(owner, name)
        if inspect.isclass(owner) and inspect.isfunction(declared):
            value = declared.__get__(owner)  # Programs do not pass self.
        if not inspect.ismodule(value):
            yield from describe(f"{path}.{name}", value)


def parameters(path: str, function: object) -> Iterator[str]:
    """Describe each way to pass each argument, so that a further way is only an addition."""
    for position, p in enumerate(inspect.signature(function).parameters.values()):
        if p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD):
            yield f"{path} takes {'*args' if p.kind is p.VAR_POSITIONAL else '**kwargs'}"
            continue
        ways = [f"argument {position}"] * (p.kind is not p.KEYWORD_ONLY) + [p.name] * (p.kind is not p.POSITIONAL_ONLY)
        yield from (f"{path} takes {way}" for way in ways)
        if len(ways) == 2:
            yield f"{path} takes {p.name} as argument {position}"
        if p.default is p.empty:
            yield f"{path} needs {ways[0]}"
        else:
            yield from (f"{path} defaults {way} to {p.default!r}" for way in ways)


def jpyutil_flags() -> Iterator[str]:
    sys.argv = ["jpyutil", "--help"]
    with contextlib.redirect_stdout(io.StringIO()) as output, contextlib.suppress(SystemExit):
        runpy.run_module("jpyutil", run_name="__main__")
    for short, flag, value in re.findall(r"(?m)^  (?:(-\w)(?: \S+)?, )?(--\w+)( \S+)?", output.getvalue()):
        name = f"python -m jpyutil {flag}"
        yield f"{name} takes a value" if value else f"{name} is a switch"
        if short:
            yield f"{name} has the shorthand {short}"
        if value.startswith(" {"):
            yield from (f"{name} accepts {choice}" for choice in value.strip(" {}").split(","))


def facts() -> Iterator[str]:
    yield from members("jpy", jpy)
    yield from members("jpyutil", jpyutil)
    yield from jpyutil_flags()
    yield from (f"from jpy import * gives {name}" for name in jpy.__all__)
    java_type = jpy.get_type("java.lang.Object")
    yield from (f"a Java type has {name}" for name in ("jclass", "jclassname", "__jinit__") if hasattr(java_type, name))
    for name in ("stats", "collect_cycles"):
        yield from (f"jpy.{name}() has the key {key}" for key in getattr(jpy, name, dict)())


if __name__ == "__main__":
    print(*facts(), sep="\n")
