package api_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
)

// propertyValues gives each property's choices, or the ends of its range.
var propertyValues = map[string][]string{
	"PyObject.cleanup":              {"init", "thread", "manual", "deferred", "adaptive", "init,thread", "thread,init", " Init "},
	"PyObject.cleanup_on_init":      {"true", "false"},
	"PyObject.cleanup_on_thread":    {"true", "false"},
	"PyObject.batch_close_size":     {"1", "2147483647"},
	"PyObject.active_sleep_millis":  {"0", "2147483647"},
	"PyObject.passive_sleep_millis": {"0", "2147483647"},
	"gojpy.gil":                     {"drop", "hold", " Hold "},
	"gojpy.collect":                 {"auto", "never"},
	"gojpy.cycles":                  {"auto", "manual"},
	"gojpy.leaks":                   {"true", "false"},
	"gojpy.leaks.sample":            {"0", "2147483647"},
	"gojpy.stop_wait_millis":        {"0", "2147483647"},
	"gojpy.python":                  {"python3", "$EXECUTABLE", "$ENVIRONMENT"},
}

func propertyFacts(t *testing.T, s subject) []string {
	if s.commit != "" {
		checkNoPropertyIsLeftOut(t, s)
	}
	executable := testenv.Python(t)
	paths := strings.NewReplacer("$EXECUTABLE", executable, "$ENVIRONMENT", filepath.Dir(filepath.Dir(executable)))
	var facts []string
	// An unknown property is ignored, so only a refusal shows that one is still read.
	tryRefusal := func(fact string, command testenv.Command) {
		result := testenv.Run(t, command)
		facts = append(facts, s.try(t, fact, result, !result.OK() && strings.Contains(result.Stderr, "no-such"))...)
	}
	for key, values := range propertyValues {
		tryRefusal(key+" is read", s.gojpy("python", "-D"+key+"=no-such", "-c", "pass"))
		program := "pass"
		if strings.HasPrefix(key, "PyObject.cleanup") {
			program = `import jpy; print(" and selects", jpy.get_type("org.gojpy.Bridge").strategy(), end="")`
		}
		for _, value := range values {
			result := testenv.Run(t, s.gojpy("python", "-D"+key+"="+paths.Replace(value), "-c", program))
			facts = append(facts, s.try(t, fmt.Sprintf("%s accepts %q%s", key, value, result.Stdout), result, result.OK())...)
		}
	}
	for variable, value := range map[string]string{"JAVA_TOOL_OPTIONS": "-Dgojpy.gil=no-such", "GOJPY_OVERRIDE": "gojpy.gil=no-such"} {
		command := s.gojpy("python", "-c", "pass")
		command.Env = append(slices.DeleteFunc(command.Env, func(name string) bool { return name == variable }), variable+"="+value)
		tryRefusal("properties are read from "+variable, command)
	}
	return facts
}

func checkNoPropertyIsLeftOut(t *testing.T, s subject) {
	page, err := os.ReadFile(filepath.Join(s.root, "docs", "strategies.md"))
	require.NoError(t, err)
	_, table, _ := strings.Cut(string(page), "\n## Settings\n")
	table, _, _ = strings.Cut(table, "\n## ")
	documented := regexp.MustCompile("`((?:gojpy|PyObject)\\.[a-z_.]+)`").FindAllStringSubmatch(table, -1)
	require.NotEmpty(t, documented, "docs/strategies.md has no table of settings")
	for _, match := range documented {
		assert.NotEmpty(t, propertyValues[match[1]], "add %q to propertyValues", match[1])
	}
}
