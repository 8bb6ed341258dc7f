package layout

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

func place(table, function string) string {
	return fmt.Sprintf("offsetof(struct %s, %s) / sizeof(void *)", table, function)
}

// families follows the arithmetic by which the code finds a typed function from the first of its family.
func families() (facts []fact) {
	types := strings.Fields("Object Boolean Byte Char Short Int Long Float Double Void")
	for pattern, family := range map[string]struct{ first, last, step int }{
		"Call%sMethodA": {0, 9, 3}, "CallStatic%sMethodA": {0, 9, 3},
		"Get%sField": {0, 8, 1}, "Set%sField": {0, 8, 1}, "GetStatic%sField": {0, 8, 1}, "SetStatic%sField": {0, 8, 1},
		"New%sArray": {1, 8, 1}, "Get%sArrayRegion": {1, 8, 1}, "Set%sArrayRegion": {1, 8, 1},
	} {
		for i := family.first; i <= family.last; i++ {
			facts = append(facts, fact{
				fmt.Sprintf("GOJNI_"+pattern+" + %d", types[family.first], (i-family.first)*family.step),
				place("JNINativeInterface_", fmt.Sprintf(pattern, types[i])),
			})
		}
	}
	return facts
}

func TestJNIAndJVMTIAreAsInEverySupportedJDK(t *testing.T) {
	assert.Equal(t, "ZBCSIJFD", abi.Primitives, "the order of the families")
	path := testenv.Path(t, "internal/java/jni/layout.h")
	h, facts := parse(t, path), families()
	tables := map[string]string{"GOJNI": "JNINativeInterface_", "GOVM": "JNIInvokeInterface_", "GOTI": "jvmtiInterface_1_"}
	for _, name := range h.constants {
		switch prefix, rest, _ := strings.Cut(name, "_"); {
		case tables[prefix] != "":
			facts = append(facts, fact{name, place(tables[prefix], rest)})
		case prefix == "GOCAN":
			facts = append(facts, fact{name, fmt.Sprintf("first_bit(&(jvmtiCapabilities){.can_%s = 1})", rest)})
		case strings.HasPrefix(name, "JVMTI_EVENT_"):
			callback := strings.ReplaceAll(strings.Title(strings.ToLower(strings.ReplaceAll(name[12:], "_", " "))), " ", "") //nolint:staticcheck // ASCII
			facts = append(facts, same(name), fact{
				name + " - JVMTI_MIN_EVENT_TYPE_VAL",
				"offsetof(jvmtiEventCallbacks, " + strings.Replace(callback, "Vm", "VM", 1) + ") / sizeof(void *)",
			})
		default:
			facts = append(facts, same(name))
		}
	}
	for _, name := range h.scalars {
		facts = append(facts, same("sizeof("+name+")"), same("("+name+")-1 < 0"))
	}
	for name, names := range h.structs {
		facts = append(append(facts, same("sizeof("+name+")")), fields(name, name, "0", names)...)
	}
	assert.Greater(t, len(facts), 150)

	const firstBit = "int first_bit(void *p) { int i = 0; while (!(((unsigned *)p)[i / 32] >> i % 32 & 1)) i++; return i; }"
	for _, release := range []int{17, 25} {
		home, err := toolchain.JDKHome(release)
		testenv.SkipWithoutConda(t, err)
		assert.Empty(t, disagreements(t, facts, include(path), include("jvmti.h")+firstBit,
			"-I", filepath.Join(home, "include"), "-I", filepath.Join(home, "include", "linux")), "JDK %d", release)
	}
}
