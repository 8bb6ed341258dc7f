"""Prints, one fact a line, what a program can rely on in the jpy and jpyutil that it finds."""

import inspect
from collections.abc import Iterator

import jpyutil


def describe(path: str, value: object, depth: int) -> Iterator[str]:
    """Yield the value's name, kind and parameters, then those of its public attributes."""
    yield path
    if callable(value):
        yield f"{path} is callable"
    if inspect.isclass(value):
        yield from (f"{path} is a {base.__name__}" for base in value.__mro__)
    if inspect.isfunction(value):
        for position, parameter in enumerate(inspect.signature(value).parameters.values()):
            yield f"{path} parameter {position}: {parameter.replace(annotation=parameter.empty)}"
    if depth and not isinstance(value, str | int | tuple | dict):
        for name in dir(value):
            member = getattr(value, name, None)
            if not name.startswith("_") and not inspect.ismodule(member):
                yield from describe(f"{path}.{name}", member, depth - 1)


def main() -> None:
    jpyutil.init_jvm()
    import jpy

    point = jpy.get_type("java.awt.Point")
    lines = [
        *describe("jpy", jpy, 2),
        *describe("jpyutil", jpyutil, 2),
        *describe("Properties()", jpyutil.Properties(), 1),
        *describe("Point", point, 2),
        *describe("Point.move.methods[0]", point.move.methods[0], 1),
    ]
    print(*lines, sep="\n")


if __name__ == "__main__":
    main()
