package dist_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
)

func TestAnotherModuleBuildsWithOnlyAReplaceLine(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "go.mod"), `module example.com/user
go 1.26.0
require github.com/gojpy/gojpy v0.0.0
replace github.com/gojpy/gojpy => `+strconv.Quote(testenv.Path(t))+"\n")
	testenv.WriteFile(t, filepath.Join(dir, "main.go"), `package main

import (
	"fmt"

	"github.com/gojpy/gojpy/bridge"
	"github.com/gojpy/gojpy/jvm"
	"github.com/gojpy/gojpy/py"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func main() {
	vm := must(bridge.Start(bridge.Config{Java: jvm.Config{Options: []string{"-Dword=four"}}}))
	word := must(vm.CallStatic("java.lang.System", "getProperty", "(Ljava/lang/String;)Ljava/lang/String;", "word"))
	fmt.Println(must(py.Call[int](must(py.Eval("len")), word.String())))
}
`)
	env := []string{"GOFLAGS", "CGO_CFLAGS", "CGO_LDFLAGS", "LD_LIBRARY_PATH", "GOPROXY=off"}
	goTool := func(args ...string) string {
		return output(t, testenv.Command{Args: append([]string{"go"}, args...), Dir: dir, Env: env, Limit: 6 * time.Minute})
	}
	assert.Equal(t, "4\n", goTool("run", "."))

	// Nothing but gojpy comes along.
	for module := range strings.FieldsSeq(goTool("list", "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}")) {
		assert.Contains(t, []string{"example.com/user", "github.com/gojpy/gojpy"}, module)
	}
	_, err := os.Stat(filepath.Join(dir, "go.sum"))
	require.ErrorIs(t, err, os.ErrNotExist)
}
