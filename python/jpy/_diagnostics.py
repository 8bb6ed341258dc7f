"""The switches jpy.diag and jpy.VerboseExceptions."""

import _gojpy

from . import _abi


class Diag:
    """Traces to standard output. Java's PyLib.Diag shares the flags."""

    __slots__ = ()
    F_OFF = 0
    F_TYPE = _abi.TRACE_TYPES
    F_METH = _abi.TRACE_METHODS
    F_EXEC = _abi.TRACE_EXECUTION
    F_MEM = _abi.TRACE_MEMORY
    F_JVM = _abi.TRACE_JVM
    F_ERR = _abi.TRACE_ERRORS
    F_ALL = 255

    @property
    def flags(self) -> int:
        """The sum of the F_ constants in force."""
        return _gojpy.diagnostics(-1)

    @flags.setter
    def flags(self, value: int) -> None:
        if not isinstance(value, int):
            raise ValueError("value for 'flags' must be an integer number")
        _gojpy.diagnostics(value & 0xFFFFFFFF)


class Verbosity:
    """Puts Java's stack and causes into the text of its exceptions."""

    __slots__ = ()

    @property
    def enabled(self) -> bool:
        """Whether it does."""
        return _gojpy.verbosity(None)

    @enabled.setter
    def enabled(self, value: bool) -> None:
        if not isinstance(value, bool):
            raise ValueError("value for 'enabled' must be a boolean")
        _gojpy.verbosity(value)


diag = Diag()
VerboseExceptions = Verbosity()
