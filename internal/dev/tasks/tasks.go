// Package tasks is the substance of the mage targets. All of it expects to run in the checkout's top folder.
package tasks

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

// Build writes the command and its jar to build/bin.
func Build() error {
	binary := filepath.Join("build", "bin", "gojpy")
	jar, err := BuildCommand(binary)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(jar)
	if err != nil {
		return err
	}
	fmt.Println(binary)
	return os.WriteFile(filepath.Join(filepath.Dir(binary), filepath.Base(jar)), data, 0o644)
}

// Host makes build/host: bin/java is the command, and python is an environment with NumPy.
func Host() error {
	host := filepath.Join("build", "host")
	if _, err := BuildCommand(filepath.Join(host, "bin", "gojpy")); err != nil {
		return err
	}
	python, err := toolchain.Python()
	if err != nil {
		return err
	}
	return errors.Join(
		link("gojpy", filepath.Join(host, "bin", "java")),
		link(filepath.Dir(filepath.Dir(python)), filepath.Join(host, "python")))
}

func link(target, name string) error {
	if current, err := os.Readlink(name); err == nil && current == target {
		return nil
	}
	_ = os.Remove(name)
	return os.Symlink(target, name)
}

// BuildCommand builds gojpy as the file binary, and returns the jar that it uses.
func BuildCommand(binary string) (jar string, err error) {
	if _, err := Tool("go", "build", "-o", binary, "./cmd/gojpy"); err != nil {
		return "", err
	}
	jar, err = Tool(binary, "classpath")
	return strings.TrimSpace(jar), err
}

// Tool runs a program, as toolchain.Run does, in the usual environment.
func Tool(args ...string) (string, error) { return toolchain.Run(nil, args...) }
