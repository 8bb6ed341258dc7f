"""Names the roots and references of a leak report. It asks only compiled types, and so runs no code of the user's."""

import sys
import types
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from _gojpy import JType

_ITEM = "[…]"
_COLLECTIONS = (dict, list, tuple, set, frozenset, deque)
_RECORD_SIZE = 8  # The keys of a larger dict are data.
_LONGEST_KEY = 40
_OPTIMIZED = 1  # The flag of code whose variables are in no dict.
_FRAMES = {"generator": "gi_frame", "coroutine": "cr_frame", "async_generator": "ag_frame"}
_WHOLES = {"_lru_cache_wrapper": ".<cache>" + _ITEM, "_local": ".<thread local>", "ndarray": _ITEM, "cell": ""}

_bases: Callable[[type], tuple[type, ...]] = vars(type)["__mro__"].__get__
_members: Callable[[type], dict[str, Any]] = vars(type)["__dict__"].__get__
_Named = Iterator[tuple[str, object]]


def _name(kind: type) -> str:
    return str.__str__(vars(type)["__name__"].__get__(kind))


def _is(value: object, kinds: type | tuple[type, ...]) -> bool:
    return issubclass(type(value), kinds)  # isinstance would ask the value for its __class__.


def _entries(mapping: Any) -> list[tuple[str, object]]:
    return [(key, value) for key, value in list(dict.items(mapping)) if type(key) is str]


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
        """List the roots, each as three items: its text, whether it is a module's namespace, and the object."""
        found: list[object] = []
        # A name that __main__ has imported is better known by the module that it came from.
        modules, main = _entries(sys.modules), sys.modules.get("__main__")
        for name, module in [*(entry for entry in modules if entry[1] is not main), ("__main__", main)]:
            if _is(module, types.ModuleType):
                found += "global " + name, True, self._namespace(module)
        for innermost in sys._current_frames().values():
            frames: list[types.FrameType] = []
            frame: types.FrameType | None = innermost
            while frame is not None:
                if frame.f_globals is not globals():
                    frames.append(frame)
                frame = frame.f_back
            for each in reversed(frames):
                function = getattr(each.f_code, "co_qualname", each.f_code.co_name)
                for name, value in self._locals(each):
                    found += "".join(("local ", function, "().", name)), False, value
        del innermost  # This frame may be among them.
        return found

    def steps(self, holder: object, parent: Any, children: tuple[object, ...]) -> list[str]:
        """Return what tells the parent's type from others, then the text for the reference to each child."""
        kind, owner = self._kind(parent), ""
        names: dict[int, str] = {}
        if type(parent) is dict and (_is(holder, type) or self._namespace(holder) is parent):
            owner, like, named = self._kind(holder).owner, type(holder), self._attributes(parent)
        elif _is(parent, dict):
            like, named = None, self._keys(parent)
        elif type(holder) is types.FunctionType and holder.__closure__ is parent:
            like, named = None, zip((f".<closure {n}>" for n in holder.__code__.co_freevars), parent, strict=False)
        else:
            owner, like, named = kind.owner, type(parent), self._fields(parent, kind, children)
        for text, value in named:
            names.setdefault(id(value), text + "…" if type(value) is like and like is not type else text)
        return [owner, *(names[id(child)] if id(child) in names else self._unnamed(kind, child) for child in children)]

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
        return _ITEM if self._kind(child).whole == _ITEM or _is(child, JType) else f".<{_name(type(child))}>"

    def _kind(self, value: object) -> _Kind:
        kind = type(value)
        return self._kinds.get(id(kind)) or self._kinds.setdefault(id(kind), _Kind(kind))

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
        frame = parent if type(parent) is types.FrameType else kind.frame and kind.frame.__get__(parent)
        if frame is not None:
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
