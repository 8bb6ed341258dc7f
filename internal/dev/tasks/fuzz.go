package tasks

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/magefile/mage/sh"

	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

var fuzzTarget = regexp.MustCompile(`(?m)^func (Fuzz\w+)\(\w+ \*testing\.F\)`)

// Fuzz runs every fuzz target in turn. go test saves a failing input under testdata, where it becomes a test.
func Fuzz() error {
	files, err := toolchain.Sources(".", ".go")
	if err != nil {
		return err
	}
	var failures []error
	for _, file := range files {
		names, err := toolchain.Matches(fuzzTarget, file)
		failures = append(failures, err)
		for _, name := range names {
			dir := "./" + filepath.Dir(file)
			fmt.Println(dir, name)
			failures = append(failures, sh.RunV("go", "test", "-run=^$", "-fuzz=^"+name+"$", "-fuzztime="+cmp.Or(os.Getenv("FUZZTIME"), "30s"), dir))
		}
	}
	return errors.Join(failures...)
}
