package layout

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/python/find"
)

func TestCPythonsLayoutsAreThoseOfEverySupportedVersion(t *testing.T) {
	const firstFreeThreaded = 13
	for minor := find.OldestMinor; minor <= find.NewestMinor; minor++ {
		for _, free := range []bool{false, true} {
			version := fmt.Sprint("3.", minor)
			if free {
				version += "t"
			}
			headers := version
			if minor >= 15 { // both builds have the same headers but for one macro, and not every mirror has both
				headers = strings.TrimSuffix(version, "t")
			}
			if !free || minor >= firstFreeThreaded {
				t.Run(version, func(t *testing.T) { comparePython(t, testenv.CondaPython(t, headers), minor, free) })
			}
		}
	}
}

func comparePython(t *testing.T, python string, minor int, free bool) {
	path := testenv.Path(t, "internal/python/cpy/layout.h")
	h := parse(t, path)
	facts := []fact{
		{"sizeof(pyobj)", "sizeof(PyObject) - offsetof(PyObject, ob_type)"}, // the type ends the header
		{fmt.Sprint(map[bool]int{true: 1}[free]), "sizeof(PyObject) > 2 * sizeof(void *)"},
		{"ABI_INPUT_SINGLE", "Py_single_input"}, {"ABI_INPUT_FILE", "Py_file_input"}, {"ABI_INPUT_EVAL", "Py_eval_input"},
		{"ABI_CODE_VARARGS", "CO_VARARGS"}, {"ABI_CODE_SUSPENDABLE", "CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR"},
	}
	prelude := "#define Py_BUILD_CORE\n" + include("Python.h", "structmember.h")
	if free {
		prelude = "#define Py_GIL_DISABLED 1\n" + prelude
	}
	if minor >= 15 { // which has renumbered four slots, and takes the old numbers too
		prelude += "#undef _Py_SLOT_COMPAT_VALUE\n#define _Py_SLOT_COMPAT_VALUE(old, new) old\n"
	}
	if minor == 12 {
		prelude += include("internal/pycore_obmalloc.h")
	}
	if minor >= 13 {
		prelude += include("internal/pycore_object.h") + "#define FREE_MANAGED_DICT_OFFSET MANAGED_DICT_OFFSET\n"
	}
	if minor == 10 {
		prelude += include("frameobject.h") + "#define FRAME_OBJECT_LOCALS offsetof(PyFrameObject, f_localsplus)\n"
	}
	if minor == 11 {
		prelude += include("internal/pycore_frame.h") +
			"#define FRAME_OBJECT_DATA offsetof(PyFrameObject, f_frame)\n#define FRAME_DATA_LOCALS offsetof(_PyInterpreterFrame, localsplus)\n"
	}
	unused := map[string]bool{
		"FRAME_OBJECT_LOCALS": minor != 10, "FRAME_OBJECT_DATA": minor != 11, "FRAME_DATA_LOCALS": minor != 11,
		"Py_TPFLAGS_INLINE_VALUES": minor < 13, "MANAGED_DICT_OFFSET": minor < 13 || free, "FREE_MANAGED_DICT_OFFSET": !free,
		"ARENA_SIZE": minor != 12, "SMALL_REQUEST_THRESHOLD": minor != 12,
		"_Py_REF_SHARED_SHIFT": !free, "PyObject_free_start": !free,
		"PyObject_start": free || minor >= 14, // which has a function for the count
	}
	for _, name := range h.constants {
		if !unused[name] {
			facts = append(facts, same(name))
		}
	}
	for name, names := range h.structs {
		real, kind, _ := strings.Cut(name, "_")
		switch {
		case unused[name]:
		case kind == "body":
			facts = append(facts, fields(name, real, "sizeof(PyObject)", names)...)
		case strings.HasSuffix(kind, "start"):
			facts = append(facts, fields(name, real, "0", names)...)
		default:
			facts = append(append(facts, same("sizeof("+name+")")), fields(name, name, "0", names)...)
		}
	}
	room := evaluate(t, include(path), []string{"sizeof(PyConfig_start)"}, nil)[0]
	facts = append(facts, fact{"1", "sizeof(PyConfig) <= " + room})

	folder := testenv.MustRun(t, testenv.Command{Args: []string{python, "-c", "import sysconfig; print(sysconfig.get_path('include'), end='')"}})
	assert.Greater(t, len(facts), 100)
	assert.Empty(t, disagreements(t, facts, include(path, testenv.Path(t, "internal/abi/abi.h")), prelude, "-I", folder.Stdout))
}
