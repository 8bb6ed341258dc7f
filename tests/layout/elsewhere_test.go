package layout

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

const gate = "github.com/gojpy/gojpy/internal/platform/supported"

var otherSystems = map[string]string{
	"GOOS=darwin GOARCH=arm64": "only on Linux", "GOOS=windows GOARCH=amd64": "only on Linux",
	"GOARCH=riscv64": "on x86-64 or arm64", "GOOS=linux": "CGO_ENABLED=1",
}

func goFor(t *testing.T, system string, args ...string) testenv.Result {
	env := append(strings.Fields(system), "CGO_ENABLED=0")
	return testenv.Run(t, testenv.Command{Args: append([]string{"go"}, args...), Env: env, Dir: testenv.Path(t), Limit: toolchain.Limit})
}

// Compiling Go's library for each system would take minutes. So this builds only the package that refuses,
// and checks that all that could fail wait for it.
func TestABuildForAnotherSystemEndsInOneMessage(t *testing.T) {
	const strays = `{{if .Error}}{{.Error}}{{else if and .Module .Module.Main}}{{$risky := .IgnoredGoFiles}}{{$waits := eq .ImportPath "` + gate + `"}}` +
		`{{range .Imports}}{{if eq . "syscall"}}{{$risky = true}}{{end}}{{end}}{{range .Deps}}{{if eq . "` + gate + `"}}{{$waits = true}}{{end}}{{end}}` +
		`{{if and $risky (not $waits)}}{{.ImportPath}} must import ` + gate + `{{end}}{{end}}`
	for system, cause := range otherSystems {
		refusal := goFor(t, system, "build", gate)
		assert.Contains(t, refusal.Stderr, cause, system)
		assert.Equal(t, 2, strings.Count(refusal.Stderr, "\n"), "a heading and one line: %s", refusal)

		listing := goFor(t, system, "list", "-e", "-deps", "-f", strays, "./py", "./jvm", "./bridge", "./bridge/leaktest", "./bridge/strategy")
		assert.True(t, listing.OK(), "%s", listing)
		assert.Empty(t, listing.Stdout, system)
	}
}
