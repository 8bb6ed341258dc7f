"""Find, configure and start the JVM, with the API of jpy's module of this name.

Run as a program, it writes the files jpyconfig.py and jpyconfig.properties.
"""

from __future__ import annotations

import os
import sys

# Programs import this module first, so whatever is slow to import is imported on use.
TYPE_CHECKING = False
if TYPE_CHECKING:
    import ctypes
    import logging
    from collections.abc import Iterable, Iterator, Mapping
    from typing import Any

    _Path = str | os.PathLike[str]

__version__ = "2.2.0"  # the release of jpy whose API this is

JDK_HOME_VARS = ("JPY_JAVA_HOME", "JPY_JDK_HOME", "JAVA_HOME", "JDK_HOME")
JRE_HOME_VARS = (*JDK_HOME_VARS[:2], "JPY_JRE_HOME", *JDK_HOME_VARS[2:], "JRE_HOME", "JAVA_JRE")
JVM_LIB_NAME = "jvm"
PYTHON_64BIT = sys.maxsize > 2**32
PYTHON_LIB_NAME = f"python{sys.version_info.major}.{sys.version_info.minor}{sys.abiflags}"
PYTHON_LIB_DIR_CONFIG_VAR_NAMES = ("LIBDIR", "LIBPL")

log_level = os.environ.get("JPY_LOG_LEVEL", "INFO")


class Config:
    """The variables of a Python configuration file, as attributes."""

    def load(self, path: _Path) -> None:
        """Run the file and take over what it defines."""
        with open(path, "rb") as file:
            code = compile(file.read(), os.fspath(path), "exec")
        variables: dict[str, Any] = {"__file__": os.fspath(path)}
        exec(code, variables)
        vars(self).update({k: v for k, v in variables.items() if not k.startswith("__")})

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...


class Properties:
    """A Java properties file of `key = value` lines, in order."""

    def __init__(self, values: Mapping[str, str] | None = None) -> None:
        self.values = dict(values or {})

    @property
    def keys(self) -> list[str]:
        """The keys, in the order in which they were first set."""
        return list(self.values)

    def set_property(self, key: str, value: str | None) -> None:
        """Set a property; None or the empty string removes it."""
        if value:
            self.values[key] = value
        else:
            self.values.pop(key, None)

    def get_property(self, key: str, default_value: str | None = None) -> str | None:
        """Return a property's value, or default_value."""
        return self.values.get(key, default_value)

    def store(self, path: _Path, comments: Iterable[str] = ()) -> None:
        """Write the comments, then the properties."""
        escapes = str.maketrans({"\\": r"\\", "\n": r"\n", "\r": r"\r"})
        key_escapes = escapes | {ord(c): "\\" + c for c in " =:#!"}
        lines = [f"# {line}\n" for comment in comments for line in comment.splitlines()]
        for key, value in self.values.items():
            lines.append(f"{key.translate(key_escapes)} = {str(value).translate(escapes)}\n")
        with open(path, "w", encoding="utf-8") as file:
            file.writelines(lines)

    def load(self, path: _Path) -> None:
        """Replace the properties with the file's. A bad line is a ValueError, and changes none."""
        import re

        def unescape(text: str) -> str:
            return re.sub(r"\\(.)", lambda m: {"n": "\n", "r": "\r"}.get(m[1], m[1]), text.strip())

        values = {}
        with open(path, encoding="utf-8") as file:
            for number, line in enumerate(map(str.strip, file), 1):
                if not line or line.startswith(("#", "!")):
                    continue
                pair = re.fullmatch(r"((?:\\.|[^\\=])+)=(.*)", line)
                if not pair:
                    raise ValueError(f"{path}, line {number}: expected key = value, not {line!r}")
                values[unescape(pair[1])] = unescape(pair[2])
        self.values = values


def init_jvm(
    java_home: _Path | None = None,
    jvm_dll: _Path | None = None,
    jvm_maxmem: str | None = None,
    jvm_classpath: Iterable[_Path] | None = None,
    jvm_properties: Mapping[str, object] | None = None,
    jvm_options: Iterable[str] | None = None,
    config_file: _Path | None = None,
    config: object = None,
) -> tuple[ctypes.CDLL | None, list[str] | None]:
    """Start the JVM unless there is one, and return its library and options.

    The options are None if the JVM existed. Arguments left empty are filled from `config`,
    else from `config_file`, else from the module jpyconfig, else from the file that
    JPY_PY_CONFIG names.
    """
    import jpy

    config = config or _find_config(config_file)
    library = preload_jvm_dll(jvm_dll, java_home, config=config, fail=False)
    if jpy.has_jvm():
        return library, None
    options = get_jvm_options(jvm_maxmem, jvm_classpath, jvm_properties, jvm_options, config)
    jpy.create_jvm(options)
    initializer = jpy.get_type("org.jpy.PyLibInitializer")
    if not (initializer.isPyLibInitialized() or initializer.isDlInitialized()):
        given = dict(o[2:].split("=", 1) for o in options if o.startswith("-Djpy.") and "=" in o)
        keys = ("jpy.pythonLib", "jpy.jpyLib", "jpy.jdlLib")
        initializer.initPyLib(*(given.get(key, "") for key in keys))
    return library, options


def get_jvm_options(
    jvm_maxmem: str | None = None,
    jvm_classpath: Iterable[_Path] | None = None,
    jvm_properties: Mapping[str, object] | None = None,
    jvm_options: Iterable[str] | None = None,
    config: object = None,
) -> list[str]:
    """Return the options for jpy.create_jvm: heap size, class path, properties, then the rest.

    Arguments left empty are filled from `config`, then from JPY_JVM_MAXMEM and JPY_JVM_CLASSPATH.
    """
    maxmem = jvm_maxmem or getattr(config, "jvm_maxmem", None) or os.environ.get("JPY_JVM_MAXMEM")
    entries = _as_list(jvm_classpath or getattr(config, "jvm_classpath", None))
    classpath = os.pathsep.join(entries) or os.environ.get("JPY_JVM_CLASSPATH")
    properties = {**_locations(), **(jvm_properties or getattr(config, "jvm_properties", {}) or {})}
    return [
        *([f"-Xmx{maxmem}"] if maxmem else []),
        *([f"-Djava.class.path={classpath}"] if classpath else []),
        *(f"-D{key}={value}" for key, value in properties.items()),
        *_as_list(jvm_options or getattr(config, "jvm_options", None)),
    ]


def preload_jvm_dll(
    jvm_dll_file: _Path | None = None,
    java_home_dir: _Path | None = None,
    config_file: _Path | None = None,
    config: object = None,
    fail: bool = True,
) -> ctypes.CDLL | None:
    """Load the JVM's library and choose its JDK for the JVM that is created next.

    If none is found, raise RuntimeError or, with fail=False, return None.
    If a JVM runs already, return its library: a process cannot hold two.
    """
    import ctypes

    import jpy

    if jpy.has_jvm():
        return ctypes.CDLL(_loaded_library("libjvm.so") or "libjvm.so", mode=ctypes.RTLD_GLOBAL)
    config = config or _find_config(config_file)
    path = jvm_dll_file or getattr(config, "jvm_dll", None)
    path = path or find_jvm_dll_file(java_home_dir or getattr(config, "java_home", None), fail)
    if not path:
        return None
    library = ctypes.CDLL(os.fspath(path), mode=ctypes.RTLD_GLOBAL)
    # The library is HOME/lib/server/libjvm.so, but it may have been given by its bare name.
    found = path if os.path.dirname(path) else _loaded_library("libjvm.so") or path
    jpy._set_java_home(os.path.normpath(os.path.join(os.path.realpath(found), "../../..")))
    return library


def find_jvm_dll_file(java_home_dir: _Path | None = None, fail: bool = False) -> str | None:
    """Return the path of the JVM's library.

    Look under java_home_dir, then at JPY_JVM_DLL, then under each of JRE_HOME_VARS, then ask
    the optional module java_utilities, then follow `java` on PATH. If all fail, return None or,
    with fail=True, raise RuntimeError.
    """
    if java_home_dir:
        if path := _jvm_dll_under(java_home_dir):
            return path
        _logger().warning("no libjvm.so under %s: looking for another JDK", java_home_dir)
    if path := os.environ.get("JPY_JVM_DLL"):
        return path
    for home in _java_homes(JRE_HOME_VARS):
        if path := _jvm_dll_under(home):
            return path
    if fail:
        raise RuntimeError("can't find any JVM shared library: set JAVA_HOME to a JDK 17 or later")
    return None


def find_jdk_home_dir() -> str | None:
    """Return the first JDK among JDK_HOME_VARS and `java` on PATH, or None."""
    homes = _java_homes(JDK_HOME_VARS)
    return next((home for home in homes if os.path.isfile(os.path.join(home, "bin/javac"))), None)


def write_config_files(
    out_dir: _Path = ".",
    java_home_dir: _Path | None = None,
    jvm_dll_file: _Path | None = None,
    install_dir: _Path | None = None,
    req_java_api_conf: bool = True,
    req_py_api_conf: bool = True,
    jvm_properties: Mapping[str, object] | None = None,
    jvm_options: Iterable[str] | None = None,
) -> int:
    """Write jpyconfig.py and jpyconfig.properties into out_dir, and return 0.

    A failure is logged. If the file is required, it adds 1 (Python's) or 2 (Java's) to the result.
    """

    def write_python(path: str) -> None:
        variables = {
            "java_home": java_home_dir and os.fspath(java_home_dir),
            "jvm_dll": os.fspath(jvm_dll_file or find_jvm_dll_file(java_home_dir, fail=True) or ""),
            "jvm_maxmem": None,
            "jvm_classpath": [],
            "jvm_properties": {key: str(value) for key, value in (jvm_properties or {}).items()},
            "jvm_options": _as_list(jvm_options),
        }
        with open(path, "w", encoding="utf-8") as file:
            file.write("# Written by jpyutil, which reads it when it starts the JVM.\n")
            file.writelines(f"{name} = {value!r}\n" for name, value in variables.items())

    def write_java(path: str) -> None:
        Properties(_locations(install_dir)).store(path, ["Written by jpyutil for org.jpy.PyLib."])

    status = 0
    for name, write, penalty in (
        ("jpyconfig.py", write_python, 1 if req_py_api_conf else 0),
        ("jpyconfig.properties", write_java, 2 if req_java_api_conf else 0),
    ):
        path = os.path.join(out_dir, name)
        try:
            write(path)
        except (OSError, RuntimeError) as error:
            _logger().error("cannot write %s: %s", path, error)
            status += penalty
        else:
            _logger().info("wrote %s", path)
    return status


def _as_list(values: _Path | Iterable[_Path] | None) -> list[str]:
    """Take a lone string for one value, not for its characters."""
    if isinstance(values, str | os.PathLike):
        values = [values]
    return [os.fspath(value) for value in values or () if value]


def _find_config(config_file: _Path | None) -> object:
    if not config_file:
        try:
            return __import__("jpyconfig")
        except ModuleNotFoundError as error:
            if error.name != "jpyconfig":
                raise
    config = Config()
    if path := config_file or os.environ.get("JPY_PY_CONFIG"):
        config.load(path)
    return config


def _java_homes(variables: Iterable[str]) -> Iterator[str]:
    yield from filter(None, map(os.environ.get, variables))
    try:
        home = __import__("java_utilities").lookup_property("java.home", use_env=False)
    except ImportError:
        home = None
    if home:
        yield home
    import shutil

    if java := shutil.which("java"):
        yield os.path.dirname(os.path.dirname(os.path.realpath(java)))


def _jvm_dll_under(home: _Path) -> str | None:
    paths = (os.path.join(home, "lib", kind, "libjvm.so") for kind in ("server", "client"))
    return next(filter(os.path.isfile, paths), None)


def _loaded_library(prefix: str) -> str | None:
    """Return the path of the library in this process whose file name starts with prefix."""
    with open("/proc/self/maps", "rb") as maps:
        paths = (os.fsdecode(line.split(maxsplit=5)[-1].rstrip(b"\n")) for line in maps)
        return next((path for path in paths if os.path.basename(path).startswith(prefix)), None)


def _find_python_dll_file(fail: bool = False) -> str | None:
    """Return this Python's shared library. Java launchers, such as Deephaven's, call this and the next by name."""
    import sysconfig

    name = f"lib{PYTHON_LIB_NAME}.so"
    if path := _loaded_library(name):
        return path
    # The executable has Python linked in. A moved installation still records its old folders.
    recorded = map(sysconfig.get_config_var, PYTHON_LIB_DIR_CONFIG_VAR_NAMES)
    folders = [os.path.join(sys.base_prefix, sys.platlibdir), *filter(None, recorded)]
    multiarch = sysconfig.get_config_var("MULTIARCH") or ""
    paths = (os.path.join(f, sub, name + end) for f in folders for sub in ("", multiarch) for end in (".1.0", ""))
    path = next(filter(os.path.isfile, paths), None)
    if fail and not path:
        raise RuntimeError(f"no {name} in {', '.join(folders)}: install it, or use a Python built with --enable-shared")
    return path


def _get_module_path(name: str, fail: bool = False, install_path: _Path | None = None) -> str | None:
    """Return a module's file without importing it, or what that would be under install_path.

    gojpy has no module jdl, which loads jpy's libraries, so jpy stands for it.
    """
    import importlib.util

    spec = importlib.util.find_spec("jpy" if name == "jdl" else name)
    if not (spec and spec.has_location and spec.origin):
        if fail:
            raise ImportError(f"module {name!r} is not installed, or has no file", name=name)
        return None
    if not install_path:
        return spec.origin
    parts = 1 if spec.submodule_search_locations is None else 2
    return os.path.join(install_path, *spec.origin.split(os.sep)[-parts:])


def _locations(install_dir: _Path | None = None) -> dict[str, str]:
    """Return the five properties in which jpy records its files. The host needs none of them."""
    module = os.path.join(install_dir or os.path.dirname(__file__), "jpy", "__init__.py")
    return {
        "jpy.jpyLib": module,
        "jpy.jdlLib": module,
        "jpy.pythonLib": _loaded_library(f"lib{PYTHON_LIB_NAME}.so") or sys.executable,
        "jpy.pythonPrefix": sys.prefix,
        "jpy.pythonExecutable": sys.executable,
    }


def _logger() -> logging.Logger:
    import logging

    log = logging.getLogger("jpyutil")
    if "logger" not in globals():
        handler = logging.StreamHandler()
        handler.setFormatter(logging.Formatter("%(name)s - %(levelname)s - %(message)s"))
        globals().update(logger=log, ch=handler, formatter=handler.formatter)
        log.addHandler(handler)
        if log.level == logging.NOTSET:
            try:
                log.setLevel(log_level.strip().upper())
            except ValueError:
                log.setLevel(logging.INFO)
                log.warning("JPY_LOG_LEVEL=%r is not DEBUG, INFO, WARNING or ERROR", log_level)
    return log


if TYPE_CHECKING:
    logger: logging.Logger
else:
    _MADE_ON_USE = ("logger", "ch", "formatter")

    def __dir__() -> list[str]:
        return list({*globals(), *_MADE_ON_USE})

    def __getattr__(name: str) -> object:
        if name not in _MADE_ON_USE:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        _logger()
        return globals()[name]


def _main() -> int:
    import argparse
    import logging

    parser = argparse.ArgumentParser(description="Write jpyconfig.py and jpyconfig.properties.")
    add = parser.add_argument
    add("-o", "--out", default=".", help="the folder to write into (default: the current one)")
    add("--java_home", help="the JDK to use")
    add("--jvm_dll", help="the JVM's library, if it is not to be found under --java_home")
    add("--log_file", help="also log to this file")
    add("--log_level", type=str.upper, choices=["DEBUG", "INFO", "WARNING", "ERROR"])
    add("-j", "--req_java", action="store_true", help="fail without jpyconfig.properties")
    add("-p", "--req_py", action="store_true", help="fail without jpyconfig.py")
    add("--install_dir", help="the folder to record as holding the jpy module")
    args = parser.parse_args()
    if args.log_level:
        _logger().setLevel(args.log_level)
    if args.log_file:
        _logger().addHandler(logging.FileHandler(args.log_file))
    return write_config_files(args.out, args.java_home, args.jvm_dll, args.install_dir, args.req_java, args.req_py)


if __name__ == "__main__":
    sys.exit(_main())
