package command_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

// The snippets are added to the first program's main. Each Println must print what its comment says.
func TestTheGoGuideRunsAndPrintsWhatItSays(t *testing.T) {
	t.Parallel()
	guide, err := os.ReadFile(testenv.Path(t, "docs/go.md"))
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)```\\w+\n(.*?)```").FindAllStringSubmatch(string(guide), -1)
	require.Greater(t, len(blocks), 2)
	var snippets, want strings.Builder
	for _, block := range blocks[2:] {
		snippets.WriteString("{\n" + block[1] + "}\n")
	}
	program := strings.Replace(blocks[1][1], "}\n\nfunc must", snippets.String()+"}\n\nfunc must", 1)
	program = strings.Replace(program, `"fmt"`, `"context"; "errors"; "fmt"; "time"`, 1)
	for _, line := range regexp.MustCompile(`Println.* // (.*)`).FindAllStringSubmatch(string(guide), -1) {
		want.WriteString(line[1] + "\n")
	}

	module := t.TempDir()
	testenv.WriteFile(t, filepath.Join(module, "go.mod"), strings.Replace(blocks[0][1], "PATH/TO/CLONE", testenv.Path(t), 1))
	testenv.WriteFile(t, filepath.Join(module, "main.go"), program)
	result := testenv.MustRun(t, testenv.Command{Args: []string{"go", "run", "."}, Dir: module, Limit: toolchain.Limit})
	assert.Equal(t, want.String(), result.Stdout)
}
