package docs_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/manual"
	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(testenv.Path(t, name))
	require.NoError(t, err)
	return string(text)
}

// each runs a subtest for every page that has snippets in a language.
func each(t *testing.T, language string, test func(t *testing.T, code []string)) {
	t.Parallel()
	for _, page := range pages(t) {
		if code := page.Code(language, ""); code != nil {
			t.Run(page.Name, func(t *testing.T) {
				t.Parallel()
				test(t, code)
			})
		}
	}
}

func prints(t *testing.T, command testenv.Command, code ...string) {
	t.Helper()
	result := testenv.MustRun(t, command)
	assert.Equal(t, manual.Output(code...), result.Stdout)
	assert.Empty(t, result.Stderr)
}

// Text is output. The target distCheck runs the snippets that name it.
func TestSomethingRunsEverySnippet(t *testing.T) {
	known := []string{"python ", "java ", "go ", "go.mod ", "sh ", "sh ci", "sh distCheck", "groovy ", "xml ", "text "}
	for _, page := range pages(t) {
		assert.NotContains(t, page.Prose, "```", page.Name)
		for _, snippet := range page.Snippets {
			assert.Contains(t, known, snippet.Language+" "+snippet.Target, page.Name)
		}
		for _, code := range page.Code("sh", "ci") {
			for line := range strings.Lines(code) {
				assert.Regexp(t, `^go tool mage (lint|test)\s`, line)
				assert.Contains(t, read(t, ".ci/run"), "for target in lint test;")
			}
		}
	}
}

func TestPython(t *testing.T) {
	each(t, "python", func(t *testing.T, code []string) {
		command := testenv.Gojpy(t, "python", "-c", strings.Join(code, ""))
		command.Env = append(command.Env, "GOJPY_PYTHON="+testenv.Python(t))
		prints(t, command, code...)
	})
}

// The guide's first snippet is a program. Any other is the body of a method that has a namespace.
func TestJava(t *testing.T) {
	t.Parallel()
	all := pages(t)
	first := manual.Named(all, "docs/java.md").Code("java", "")[0]
	main := `import org.gojpy.*; import org.jpy.*; import java.math.*; import java.nio.file.*; import java.time.*;
		import java.util.*; import java.util.concurrent.*; import java.util.function.*; import java.util.stream.*;
		class Guide { public static void main(String[] args) throws Exception { Hello.main(args);`
	for _, code := range others(all, "java", first) {
		main += "try (Namespace python = Bridge.namespace()) {\n" + code + "}\n"
	}
	prints(t, testenv.Gojpy(t, "java", "-ea", "-cp", testenv.Compile(t, "", first, main+"}}"), "Guide"), first, main)
}

// The other snippets are added to the main function of the guide's first.
func TestGo(t *testing.T) {
	t.Parallel()
	all := pages(t)
	guide := manual.Named(all, "docs/go.md")
	first := guide.Code("go", "")[0]
	rest := "{\n" + strings.Join(others(all, "go", first), "}\n{\n") + "}\n"
	program := strings.NewReplacer("}\n\nfunc must", rest+"}\n\nfunc must", `"fmt"`, `"context"; "errors"; "fmt"; "time"`).Replace(first)
	module := t.TempDir()
	testenv.WriteFile(t, filepath.Join(module, "go.mod"), strings.Replace(guide.Code("go.mod", "")[0], "PATH/TO/CLONE", testenv.Path(t), 1))
	testenv.WriteFile(t, filepath.Join(module, "main.go"), program)
	prints(t, testenv.Command{Args: []string{"go", "run", "."}, Dir: module, Limit: toolchain.Limit}, first, rest)
}

func others(all []manual.Page, language, first string) (code []string) {
	for _, page := range all {
		code = append(code, page.Code(language, "")...)
	}
	return slices.DeleteFunc(code, func(text string) bool { return text == first })
}

func TestShell(t *testing.T) {
	each(t, "sh", func(t *testing.T, code []string) {
		dir := t.TempDir()
		require.NoError(t, os.Symlink(testenv.Path(t, "examples"), filepath.Join(dir, "examples")))
		require.NoError(t, os.Symlink(testenv.Binary(t), filepath.Join(dir, "gojpy")))
		testenv.MustRun(t, testenv.Command{
			Args: []string{"sh", "-ec", strings.Join(code, "")}, Dir: dir, Limit: toolchain.Limit,
			Env: []string{"PATH=" + dir + ":" + os.Getenv("PATH"), "GOJPY_PYTHON=" + testenv.Python(t), "PYTHONDONTWRITEBYTECODE=1"},
		})
	})
}

// tests/dist runs the recipes.
func TestBuildFilesAreQuotedFromTheRecipes(t *testing.T) {
	for language, file := range map[string]string{"groovy": "build.gradle", "xml": "pom.xml"} {
		code := others(pages(t), language, "")
		require.NotEmpty(t, code)
		for line := range strings.Lines(strings.Join(code, "")) {
			assert.Contains(t, read(t, "examples/recipes/"+file), strings.TrimSpace(line))
		}
	}
}
