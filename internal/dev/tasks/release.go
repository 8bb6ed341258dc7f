package tasks

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gojpy/gojpy/internal/dev/child"
	"github.com/gojpy/gojpy/internal/dev/dist"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

const (
	sparkExample = "examples/spark"
	sparksArrow  = "org.apache.arrow:arrow-c-data:18.1.0"
	sparkLimit   = 30 * time.Minute
)

// Dist writes a release to dist.
func Dist() error {
	release, err := dist.WriteRelease("dist", dist.Processors...)
	if err == nil {
		fmt.Println(strings.Join(release.All, "\n"))
	}
	return err
}

// PublishLocal puts the jar, its sources and its Javadoc in the local Maven repository.
func PublishLocal() error {
	repository, err := dist.LocalRepository()
	if err != nil {
		return err
	}
	return withPackages(func(packages dist.Packages) error {
		path, err := dist.Publish(packages.Jar, repository)
		if err != nil {
			return err
		}
		fmt.Println(path)
		return dist.PublishSourcesAndJavadoc(repository)
	})
}

// Spark runs the Spark example.
func Spark() error {
	python, errPython := toolchain.Spark()
	arrow, err := toolchain.ClassPath(sparksArrow)
	if err := errors.Join(errPython, err); err != nil {
		return err
	}
	// Spark has the rest of Arrow.
	jars := slices.DeleteFunc(filepath.SplitList(arrow), func(jar string) bool { return !strings.HasPrefix(filepath.Base(jar), "arrow-c-data") })
	return withPackages(func(packages dist.Packages) error {
		fmt.Println("running six Spark jobs, which takes some minutes")
		result, err := child.Run(child.Command{
			Args: append([]string{python, filepath.Join(sparkExample, "run.py"), packages.Jar}, jars...), Env: ownSettings, Limit: sparkLimit,
		})
		fmt.Print(result.Output())
		if err == nil && !result.OK() {
			err = fmt.Errorf("%s %s", sparkExample, result.Ending())
		}
		return err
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
