package command

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gojpy/gojpy/python"
)

func newStubsCommand() *cobra.Command {
	return withHelp(passThrough(runStubs, &cobra.Command{
		Use:   "stubs [-cp PATH] [--out DIR] PACKAGE...",
		Short: "Write .pyi files, so that mypy and editors know Java's packages",
		Long: `Write Python's type stubs for Java packages, those below them, and the classes that
they mention. No code of theirs is run.

  -cp PATH    the class path
  --out DIR   where to write (default typings)`,
		Example: "  gojpy stubs -cp 'lib/*' java.sql org.h2\n  MYPYPATH=typings mypy app.py",
	}))
}

func runStubs(args []string) (int, error) {
	var options, packages []string
	out := "typings"
	for len(args) > 0 {
		java, rest, err := splitJavaOptions("stubs", args)
		if err != nil {
			return 1, err
		}
		if options, args = append(options, java...), rest; len(args) == 0 {
			break
		}
		switch value, joined := strings.CutPrefix(args[0], "--out="); {
		case joined:
			out = value
		case args[0] == "--out" && len(args) > 1:
			out, args = args[1], args[1:]
		case strings.HasPrefix(args[0], "-"):
			return 1, fmt.Errorf("stubs: %s is no option, or lacks its value (see gojpy stubs --help)", args[0])
		default:
			packages = append(packages, args[0])
		}
		args = args[1:]
	}
	if len(packages) == 0 {
		return 1, errors.New("stubs: name a package, such as java.util (see gojpy stubs --help)")
	}
	if status, err := runJava(slices.Concat(options, []string{"org.jpy.Stubs", out}, packages)); status != 0 || err != nil {
		return status, err
	}
	return 0, writeOwnStub(out)
}

// writeOwnStub is for programs that run under the command, whose Python does not have jpy.
func writeOwnStub(out string) error {
	const name = "jpy/__init__.pyi"
	stub, err := python.Files.ReadFile(name)
	file := filepath.Join(out, name)
	return errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, stub, 0o644))
}
