"""The switches jpy.diag and jpy.VerboseExceptions."""

import _gojpy


class Diag:
    """Traces to standard output. Java's PyLib.Diag shares the flags."""

    __slots__ = ()
    F_OFF = 0
    F_TYPE = 1
    F_METH = 2
    F_EXEC = 4
    F_MEM = 8
    F_JVM = 16
    F_ERR = 32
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
