package tasks

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

var fuzzTarget = regexp.MustCompile(`(?m)^func (Fuzz\w+)\(\w+ \*testing\.F\)`)

// Fuzz runs every fuzz target in turn. go test saves a failing input under testdata, where it becomes a test.
func Fuzz() error {
	files, err := Sources(".", ".go")
	if err != nil {
		return err
	}
	var failures []error
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		for _, match := range fuzzTarget.FindAllSubmatch(text, -1) {
			name, dir := string(match[1]), "./"+filepath.Dir(file)
			fmt.Println(dir, name)
			fuzz := exec.Command("go", "test", "-run=^$", "-fuzz=^"+name+"$", "-fuzztime="+cmp.Or(os.Getenv("FUZZTIME"), "30s"), dir)
			fuzz.Stdout, fuzz.Stderr = os.Stdout, os.Stderr
			if err := fuzz.Run(); err != nil {
				failures = append(failures, fmt.Errorf("%s in %s: %w", name, dir, err))
			}
		}
	}
	return errors.Join(failures...)
}
