"""Names the roots and references of a leak report. It asks only compiled types, and so runs no code of the user's."""

import gc
import sys
import types
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from itertools import pairwise
from typing import Any, cast

from _gojpy import JType

_ITEM = "[…]"
_COLLECTIONS = (dict, list, tuple, set, frozenset, deque)
_RECORD_SIZE = 8  # The keys of a larger dict are data.
_LONGEST_KEY = 40
_OPTIMIZED = 1  # The flag of code whose variables are in no dict.
_FRAMES = {"generator": "gi_frame", "coroutine": "cr_frame", "async_generator": "ag_frame"}
_WHOLES = {"_lru_cache_wrapper": ".<cache>" + _ITEM, "_local": ".<thread local>", "ndarray": _ITEM, "cell": ""}
_CONTEXT_PARTS = ("hamt", "hamt_array_node", "hamt_bitmap_node", "hamt_collision_node")

_bases: Callable[[type], tuple[type, ...]] = vars(type)["__mro__"].__get__
_members: Callable[[type], dict[str, Any]] = vars(type)["__dict__"].__get__
_Named = Iterator[tuple[str, object]]


def _name(kind: type) -> str:
    return str.__str__(vars(type)["__name__"].__get__(kind))


def _is(value: object, kinds: type | tuple[type, ...]) -> bool:
    return issubclass(type(value), kinds)  # isinstance would ask the value for its __class__.


def _entries(mapping: Any) -> list[tuple[str, object]]:
    return [(key, value) for key, value in list(dict.items(mapping)) if type(key) is str]


def _is_foreign(module: object) -> bool:
    """Tell whether a module's name is one of Python's own, or ours."""
    if type(module) is not str:
        return True
    package = module.partition(".")[0]
    return package == "jpy" or (package in sys.stdlib_module_names and package != "__main__")


def _class_name(kind: type) -> str:
    return "" if _is_foreign(_members(kind).get("__module__")) else _name(kind)


def _function_name(code: types.CodeType) -> str:
    return "".join((getattr(code, "co_qualname", code.co_name), "()"))


def _own_function(code: types.CodeType, namespace: dict[str, object]) -> str:
    return "" if _is_foreign(dict.get(namespace, "__name__")) else _function_name(code)


class _Kind:
    """The compiled descriptors of a type."""

    def __init__(self, kind: type) -> None:
        self.kind = kind  # Its id stays its own.
        self.owner = str(id(kind))
        members = [member for base in _bases(kind) for member in list(_members(base).items())]
        compiled = [
            (name, m) for name, m in members if _is(m, (types.MemberDescriptorType, types.GetSetDescriptorType))
        ]
        self.namespace = next((m for name, m in compiled if name == "__dict__"), None)
        self.slots = [("." + name, m) for name, m in compiled if _is(m, types.MemberDescriptorType)]
        self.frame = next((m for name, m in compiled if name == _FRAMES.get(_name(kind))), None)
        self.whole = next((_WHOLES[_name(base)] for base in _bases(kind) if _name(base) in _WHOLES), None)
        if issubclass(kind, _COLLECTIONS):
            self.whole = _ITEM


class Namer:
    """Serves one report. internal/host/roots calls it."""

    def __init__(self, locals_of: Callable[[types.FrameType, list[str]], tuple[object, ...]]) -> None:
        self._locals_of = locals_of
        self._kinds: dict[int, _Kind] = {}
        self._buffers: set[int] = set()

    def starts(self) -> list[object]:
        """List the roots, each as four items: its text, whether it is a module, whether foreign, and the object."""
        found: list[object] = []
        # A name that __main__ has imported is better known by the module that it came from.
        modules, main = _entries(sys.modules), sys.modules.get("__main__")
        for name, module in [*(entry for entry in modules if entry[1] is not main), ("__main__", main)]:
            if _is(module, types.ModuleType):
                found += "global " + name, True, _is_foreign(name), self._namespace(module)
        for innermost in sys._current_frames().values():
            frames: list[types.FrameType] = []
            frame: types.FrameType | None = innermost
            while frame is not None:
                if frame.f_globals is not globals():
                    frames.append(frame)
                frame = frame.f_back
            for each in reversed(frames):
                function, foreign = _function_name(each.f_code), not _own_function(each.f_code, each.f_globals)
                for name, value in self._locals(each):
                    found += "".join(("local ", function, ".", name)), False, foreign, value
        del innermost  # This frame may be among them.
        return found

    def steps(self, holder: object, parent: Any, children: tuple[object, ...]) -> list[str]:
        """Return a key for the parent's type, its name if it is the program's, and a text for each child."""
        kind, owner, whose = self._kind(parent), "", ""
        names: dict[int, str] = {}
        if type(parent) is dict and (_is(holder, type) or self._namespace(holder) is parent):
            owner, like, named = self._kind(holder).owner, type(holder), self._attributes(parent)
            whose = _class_name(cast(type, holder) if _is(holder, type) else type(holder))
        elif _is(parent, dict):
            like, named = None, self._keys(parent)
        elif type(holder) is types.FunctionType and holder.__closure__ is parent:
            like, named = None, zip((f".<closure {n}>" for n in holder.__code__.co_freevars), parent, strict=False)
            owner, whose = str(id(holder.__code__)), _own_function(holder.__code__, holder.__globals__)
        else:
            owner, like, named = kind.owner, type(parent), self._fields(parent, kind, children)
            frame = self._frame(parent)
            whose = _class_name(like) if frame is None else _own_function(frame.f_code, frame.f_globals)
        for text, value in named:
            names.setdefault(id(value), text + "…" if text and type(value) is like and like is not type else text)
        texts = (names[id(child)] if id(child) in names else self._unnamed(kind, child) for child in children)
        return [owner, whose, *texts]

    def unseen_bytes(self, value: Any) -> int:
        """Return the size of a tensor's or an Arrow array's buffers, without those that were counted before."""
        buffers: Iterable[tuple[int, int]]
        if _is(value, getattr(sys.modules.get("torch"), "Tensor", ())):
            torch: Any = sys.modules["torch"]
            with torch._C.DisableTorchFunction():
                storage = torch.Tensor.untyped_storage(value)
            buffers = [(storage.data_ptr(), storage.nbytes())]
        else:
            buffers = ((buffer.address, buffer.size) for buffer in self._arrow_buffers(value) if buffer is not None)
        fresh = {address: size for address, size in buffers if address not in self._buffers}
        self._buffers.update(fresh)
        return sum(fresh.values())

    def _arrow_buffers(self, value: Any) -> list[Any]:
        arrow: Any = sys.modules["pyarrow.lib"]
        if _is(value, arrow.Array):
            return list(arrow.Array.buffers(value))
        if type(value) in (arrow.ChunkedArray, arrow.Table, arrow.RecordBatch):
            parts = value.chunks if type(value) is arrow.ChunkedArray else value.columns
            return [buffer for part in parts for buffer in self._arrow_buffers(part)]
        return [value] if type(value) in (arrow.Buffer, arrow.ResizableBuffer) else []

    def _unnamed(self, parent: _Kind, child: object) -> str:
        if parent.whole is not None:
            return parent.whole
        if _name(type(child)) in _CONTEXT_PARTS:
            return ""
        return _ITEM if self._kind(child).whole == _ITEM or _is(child, JType) else f".<{_name(type(child))}>"

    def _kind(self, value: object) -> _Kind:
        kind = type(value)
        return self._kinds.get(id(kind)) or self._kinds.setdefault(id(kind), _Kind(kind))

    def _frame(self, value: object) -> types.FrameType | None:
        descriptor = self._kind(value).frame
        return value if type(value) is types.FrameType else descriptor and descriptor.__get__(value)

    def _namespace(self, value: object) -> Any:
        descriptor = self._kind(value).namespace
        return None if descriptor is None else descriptor.__get__(value)

    def _attributes(self, namespace: object) -> _Named:
        return (("." + key, value) for key, value in _entries(namespace))

    def _keys(self, mapping: Any) -> _Named:
        if dict.__contains__(mapping, "__name__") or dict.__contains__(mapping, "__builtins__"):
            yield from self._attributes(mapping)  # It is some code's globals.
        elif dict.__len__(mapping) <= _RECORD_SIZE:
            yield from ((f'["{key}"]', value) for key, value in _entries(mapping) if len(key) <= _LONGEST_KEY)

    def _fields(self, parent: Any, kind: _Kind, children: tuple[object, ...]) -> _Named:
        if _is(parent, type):
            yield from (("", child) for child in children if type(child) is dict)
            return
        if type(parent) is types.FunctionType:
            yield from (("", parent.__closure__), (".__defaults__", parent.__defaults__))
            yield ".__kwdefaults__", parent.__kwdefaults__
        if _is(parent, BaseException):
            for name in ("__traceback__", "__cause__", "__context__", "args"):
                yield "." + name, vars(BaseException)[name].__get__(parent)
        if type(parent) is types.TracebackType:
            yield "", parent.tb_next
        if _name(type(parent)) in _CONTEXT_PARTS:
            for value, key in pairwise(gc.get_referents(parent)):  # They are listed from the last.
                if type(key) is ContextVar:
                    yield "".join((".<context variable ", key.name, ">")), value
        if (frame := self._frame(parent)) is not None:
            yield "", frame
            yield from ((f".<local {name}>", value) for name, value in self._locals(frame))
        for text, slot in kind.slots:
            try:
                value = slot.__get__(parent)
            except AttributeError:
                continue
            yield "" if text == ".__dict__" else text, value
        if _is(namespace := self._namespace(parent), dict):
            yield "", namespace
            yield from self._attributes(namespace)  # From 3.11, an instance may refer to them itself.
        yield ".__class__", type(parent)

    def _locals(self, frame: types.FrameType) -> _Named:
        code = frame.f_code
        if code.co_flags & _OPTIMIZED:
            # From 3.11, an argument that a closure uses has one place, not two.
            cells = [name for name in code.co_cellvars if sys.version_info < (3, 11) or name not in code.co_varnames]
            names = [*code.co_varnames, *cells, *code.co_freevars]
            yield from zip(names, self._locals_of(frame, names), strict=True)
