package tasks

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/gojpy/gojpy/internal/dist"
	"github.com/gojpy/gojpy/internal/toolchain"
)

const sparkExample = "examples/spark"

// Dist writes a release to dist.
func Dist() error {
	paths, err := dist.WriteRelease("dist")
	if err == nil {
		fmt.Println(strings.Join(paths, "\n"))
	}
	return err
}

// PublishLocal puts the jar in the local Maven repository.
func PublishLocal() error {
	repository, err := dist.LocalRepository()
	if err != nil {
		return err
	}
	return withPackages(func(packages dist.Packages) error {
		path, err := dist.Publish(packages.Jar, repository)
		if err == nil {
			fmt.Println(path)
		}
		return err
	})
}

// Spark runs the Spark example.
func Spark() error {
	python, err := toolchain.Spark()
	if err != nil {
		return err
	}
	return withPackages(func(packages dist.Packages) error {
		return show(exec.Command(python, filepath.Join(sparkExample, "run.py"), packages.Jar))
	})
}

func withPackages(use func(dist.Packages) error) error {
	dir, err := os.MkdirTemp("", "gojpy-packages")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	packages, err := dist.WritePackages(dir)
	if err != nil {
		return err
	}
	return use(packages)
}

// show runs a program on this process's own output.
func show(cmd *exec.Cmd) error {
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", filepath.Base(cmd.Path), err)
	}
	return nil
}
