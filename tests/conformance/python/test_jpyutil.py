"""Finding, configuring and starting the JVM."""

import ctypes
import os
import sys
import types

import pytest
from support import System, differs, jpy, run_python, run_script

import jpyutil

JAVA_HOME = System.getProperty("java.home")
LOCATIONS = ["jpy.jpyLib", "jpy.jdlLib", "jpy.pythonLib", "jpy.pythonPrefix", "jpy.pythonExecutable"]
HOME_VARIABLES = ["JPY_JAVA_HOME", "JPY_JDK_HOME", "JPY_JRE_HOME", "JAVA_HOME", "JDK_HOME", "JRE_HOME", "JAVA_JRE"]


@pytest.fixture
def bare(monkeypatch, tmp_path):
    """An environment that says nothing about Java."""
    for name in [*HOME_VARIABLES, "JPY_JVM_DLL", "JPY_JVM_CLASSPATH", "JPY_JVM_MAXMEM"]:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    return monkeypatch


def fake_jdk(home):
    for name in ("lib/server/libjvm.so", "bin/javac", "bin/java", "include/jni.h"):
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).touch(0o755)
    return str(home / "lib/server/libjvm.so")


def own_options(*args, **kwargs):
    return [option for option in jpyutil.get_jvm_options(*args, **kwargs) if not option.startswith("-Djpy.")]


def test_init_jvm_starts_the_jvm_with_its_arguments():
    run_script("""
        library, options = jpyutil.init_jvm(jvm_maxmem="64m", jvm_properties={"a": "1"}, jvm_options=["-Db=2"])
        import ctypes, jpy
        assert isinstance(library, ctypes.CDLL) and options[0] == "-Xmx64m" and options[-2:] == ["-Da=1", "-Db=2"]
        assert [jpy.get_type("java.lang.System").getProperty(key) for key in "ab"] == ["1", "2"]
        assert jpy.get_type("java.lang.Runtime").getRuntime().maxMemory() <= 64 << 20
        assert jpy.get_type("org.jpy.PyLibInitializer").isPyLibInitialized()
        assert jpy.get_type("fixtures.Members").twice(2) == 4
    """)


def test_init_jvm_has_no_options_if_a_jvm_exists():
    library, options = jpyutil.init_jvm(jvm_maxmem="1g")
    assert isinstance(library, ctypes.CDLL) and options is None
    assert isinstance(jpyutil.preload_jvm_dll(), ctypes.CDLL)
    assert jpy.has_jvm()


@pytest.mark.parametrize("argument", ["java_home", "jvm_dll"])
def test_an_argument_chooses_the_jdk(argument, tmp_path):
    fake_jdk(tmp_path)
    value = {"java_home": JAVA_HOME, "jvm_dll": JAVA_HOME + "/lib/server/libjvm.so"}[argument]
    run_script(f"""
        os.environ["JPY_JAVA_HOME"] = os.environ["JAVA_HOME"] = {str(tmp_path)!r}
        jpyutil.init_jvm({argument}={value!r})
        import jpy
        assert jpy.get_type("java.lang.System").getProperty("java.home") == {JAVA_HOME!r}
    """)


@pytest.mark.parametrize("winner", ["config", "config_file", "jpyconfig", "variable"])
def test_the_first_configuration_is_used(winner, tmp_path):
    sources = ["config", "config_file", "jpyconfig", "variable"]
    present = sources[sources.index(winner) :]
    for source in present:
        (tmp_path / f"{source}.py").write_text(f"jvm_properties = {{'source': '{source}'}}")
    arguments = {"config": "config=__import__('config')", "config_file": "config_file='config_file.py'"}
    script = f"""
        options = jpyutil.init_jvm({", ".join(arguments[s] for s in present if s in arguments)})[1]
        assert options[-1] == "-Dsource={winner}", options
    """
    run_script(script, cwd=tmp_path, JPY_PY_CONFIG=tmp_path / "variable.py")


def test_a_java_launcher_is_told_of_files_that_exist(tmp_path):
    library = jpyutil._find_python_dll_file(fail=True)
    assert os.path.isfile(library) and os.path.basename(library).startswith("libpython3.")
    for name in ("jpy", "jdl"):
        assert os.path.isfile(jpyutil._get_module_path(name, fail=True))
    assert jpyutil._get_module_path("jpyutil", install_path=str(tmp_path)) == str(tmp_path / "jpyutil.py")


@pytest.mark.parametrize("name", ["no_such_module", "sys"])
def test_a_module_without_a_file_has_no_path(name):
    assert jpyutil._get_module_path(name) is None
    with pytest.raises(ImportError, match=name):
        jpyutil._get_module_path(name, fail=True)


def test_options_come_in_order(bare):
    options = jpyutil.get_jvm_options("1g", ["a", "b"], {"x": "y", "jpy.jpyLib": "mine"}, ["-ea"])
    assert [option.partition("=")[0] for option in options] == [
        "-Xmx1g",
        "-Djava.class.path",
        *("-D" + key for key in LOCATIONS),
        "-Dx",
        "-ea",
    ]
    assert {"-Djava.class.path=a:b", "-Djpy.jpyLib=mine", "-Dx=y", f"-Djpy.pythonPrefix={sys.prefix}"} <= set(options)
    assert own_options() == []


def test_arguments_beat_the_configuration_which_beats_the_environment(bare):
    bare.setenv("JPY_JVM_MAXMEM", "1m")
    bare.setenv("JPY_JVM_CLASSPATH", "e:f")
    config = types.SimpleNamespace(jvm_maxmem="2m", jvm_classpath=["c"], jvm_properties={"p": "c"}, jvm_options=["-c"])
    assert own_options() == ["-Xmx1m", "-Djava.class.path=e:f"]
    assert own_options(config=config) == ["-Xmx2m", "-Djava.class.path=c", "-Dp=c", "-c"]
    assert own_options("3m", ["a"], {"q": "a"}, ["-a"], config) == ["-Xmx3m", "-Djava.class.path=a", "-Dq=a", "-a"]


@differs("jpyutil")
def test_a_lone_string_is_one_entry(bare):
    assert own_options(jvm_classpath="app.jar", jvm_options="-ea") == ["-Djava.class.path=app.jar", "-ea"]


def test_the_library_is_searched_for_in_order(bare, tmp_path):
    for name in reversed(HOME_VARIABLES):
        library = fake_jdk(tmp_path / name)
        bare.setenv(name, str(tmp_path / name))
        assert jpyutil.find_jvm_dll_file() == library
    bare.setenv("JPY_JVM_DLL", "/named/libjvm.so")
    assert jpyutil.find_jvm_dll_file() == "/named/libjvm.so"
    library = fake_jdk(tmp_path / "argument")
    assert jpyutil.find_jvm_dll_file(str(tmp_path / "argument")) == library


def test_java_utilities_is_asked_if_it_is_there(bare, tmp_path):
    library = fake_jdk(tmp_path / "jdk")
    helper = types.SimpleNamespace(lookup_property=lambda key, use_env: {"java.home": str(tmp_path / "jdk")}[key])
    bare.setitem(sys.modules, "java_utilities", helper)
    assert jpyutil.find_jvm_dll_file() == library


@differs("jpyutil")
def test_java_on_the_path_is_followed(bare, tmp_path):
    library = fake_jdk(tmp_path / "jdk")
    (tmp_path / "java").symlink_to(tmp_path / "jdk/bin/java")
    assert jpyutil.find_jvm_dll_file() == library


def test_without_a_jdk_nothing_is_found():
    script = """
        for name in (*jpyutil.JRE_HOME_VARS, "PATH"):
            os.environ[name] = ""
        assert jpyutil.find_jvm_dll_file() is jpyutil.find_jdk_home_dir() is jpyutil.preload_jvm_dll(fail=False) is None
        raises(RuntimeError, jpyutil.find_jvm_dll_file, fail=True)
        raises(RuntimeError, jpyutil.preload_jvm_dll)
    """
    run_script(script)


def test_the_jdk_is_found_by_its_variables(bare, tmp_path):
    fake_jdk(tmp_path)
    bare.setenv("JDK_HOME", str(tmp_path))
    assert jpyutil.find_jdk_home_dir() == str(tmp_path)


def test_written_files_can_be_loaded(tmp_path):
    assert jpyutil.write_config_files(str(tmp_path), JAVA_HOME, jvm_properties={"a": "b"}, jvm_options="-ea") == 0
    config, properties = jpyutil.Config(), jpyutil.Properties()
    config.load(str(tmp_path / "jpyconfig.py"))
    properties.load(str(tmp_path / "jpyconfig.properties"))
    assert (config.jvm_dll, config.jvm_properties, config.jvm_options) == (
        JAVA_HOME + "/lib/server/libjvm.so",
        {"a": "b"},
        ["-ea"],
    )
    assert list(properties.keys) == LOCATIONS
    assert os.path.isfile(properties.get_property("jpy.jpyLib"))


@differs("jpyutil")
def test_a_list_of_options_can_be_written(tmp_path):
    assert jpyutil.write_config_files(str(tmp_path), JAVA_HOME, jvm_options=["-ea", "-Dq='"]) == 0
    config = jpyutil.Config()
    config.load(str(tmp_path / "jpyconfig.py"))
    assert config.jvm_options == ["-ea", "-Dq='"]


def test_only_required_files_count_as_failures(tmp_path):
    missing = str(tmp_path / "no/such")
    assert jpyutil.write_config_files(missing, JAVA_HOME) == 3
    assert jpyutil.write_config_files(missing, JAVA_HOME, req_java_api_conf=False) == 1
    assert jpyutil.write_config_files(missing, JAVA_HOME, req_java_api_conf=False, req_py_api_conf=False) == 0


def test_the_command_writes_the_files(tmp_path):
    run_python("-m", "jpyutil", "--out", str(tmp_path), "--java_home", JAVA_HOME, "-j", "-p")
    assert sorted(os.listdir(tmp_path)) == ["jpyconfig.properties", "jpyconfig.py"]


def test_properties_make_a_round_trip(tmp_path):
    path, properties = tmp_path / "file", jpyutil.Properties()
    properties.set_property("b", "1")
    properties.set_property("a", "c:\\x")
    properties.store(str(path), ["note"])
    assert path.read_text() == "# note\nb = 1\na = c:\\\\x\n"
    loaded = jpyutil.Properties()
    loaded.load(str(path))
    assert [loaded.get_property(key, "default") for key in "abc"] == ["c:\\x", "1", "default"]
    path.write_text("no separator\n")
    with pytest.raises(ValueError):
        loaded.load(str(path))


@differs("jpyutil")
def test_a_property_may_hold_any_text(tmp_path):
    values = {"a key=": "x=y\nz"}
    jpyutil.Properties(values).store(str(tmp_path / "file"))
    loaded = jpyutil.Properties()
    loaded.load(str(tmp_path / "file"))
    assert loaded.values == values


@pytest.mark.parametrize("variable, level", [(None, 20), ("ERROR", 40)])
def test_the_log_level_comes_from_the_environment(variable, level):
    run_script(f"assert (jpyutil.logger.name, jpyutil.logger.level) == ('jpyutil', {level})", JPY_LOG_LEVEL=variable)
