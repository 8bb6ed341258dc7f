// Package deephaven runs tests/deephaven in both of Deephaven's servers, on jpy and on gojpy, and compares the results.
package deephaven

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

// Folder holds the checks and the two main programs.
const Folder = "tests/deephaven"

// Main expects to run in the checkout's top folder. It leaves each server's log and results in build/deephaven.
func Main() error {
	if _, err := toolchain.Run(nil, append(isolated, "true")...); err != nil {
		return fmt.Errorf("deephaven: no network namespace to keep the servers in (allow user namespaces): %w", err)
	}
	out, errOut := filepath.Abs(filepath.Join("build", "deephaven"))
	scratch, err := os.MkdirTemp("", "gojpy-deephaven")
	defer os.RemoveAll(scratch)
	if err := errors.Join(errOut, err, os.RemoveAll(filepath.Join("build", "deephaven"))); err != nil {
		return err
	}
	theirs, ours, err := install(scratch)
	if err != nil {
		return err
	}
	var failures []error
	for _, s := range servers {
		fmt.Printf("\nDeephaven %s, %s\n", toolchain.DeephavenVersion, s.title)
		want, errTheirs := s.run(theirs, out)
		got, errOurs := s.run(ours, out)
		err := errors.Join(errTheirs, errOurs)
		if err == nil {
			err = compare(os.Stdout, want, got)
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", s.title, err))
		}
	}
	return errors.Join(failures...)
}
