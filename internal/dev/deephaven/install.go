package deephaven

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gojpy/gojpy/internal/dev/dist"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

// installation is Deephaven on one bridge.
type installation struct {
	bridge    string
	venv      string
	classPath string // of the Java-hosted server
	options   []string
}

// install switches a copy of an installation on jpy, by the steps of docs/from-jpy.md.
func install(scratch string) (theirs, ours installation, err error) {
	python, errPython := toolchain.Deephaven()
	packages, errPackages := dist.WritePackages(scratch)
	if err := errors.Join(errPython, errPackages); err != nil {
		return theirs, ours, err
	}
	theirs = installation{bridge: "jpy", venv: filepath.Dir(filepath.Dir(python))}
	ours = installation{bridge: "gojpy", venv: filepath.Join(scratch, "venv"), options: []string{"-Dgojpy.overflow=wrap", "-Dgojpy.stop_wait_millis=0"}}

	if _, err := toolchain.Run(nil, "cp", "-a", theirs.venv, ours.venv); err != nil {
		return theirs, ours, err
	}
	_, errPip := toolchain.Run(nil, ours.python(), "-m", "pip", "install", "--no-index", packages.Wheel, packages.StandIn)

	jars, _ := filepath.Glob(filepath.Join(theirs.venv, "lib", "python3.*", "site-packages", "deephaven_server", "jars", "jpy-*.jar"))
	if len(jars) != 1 {
		return theirs, ours, fmt.Errorf("deephaven: found %d jars of jpy under %s, not one", len(jars), theirs.venv)
	}
	// The embedded server keeps jpy's jar, so the other gets its own folder. Ours takes the name of jpy's, since a
	// manifest of Deephaven's puts that name on the class path.
	lib, classes := filepath.Join(scratch, "lib"), filepath.Join(scratch, "classes")
	_, errLib := toolchain.Run(nil, "cp", "-a", filepath.Dir(jars[0]), lib)
	errJar := os.Rename(packages.Jar, filepath.Join(lib, filepath.Base(jars[0])))
	theirs.classPath = toolchain.PathList(filepath.Join(filepath.Dir(jars[0]), "*"), classes)
	ours.classPath = toolchain.PathList(filepath.Join(lib, "*"), classes)

	// Deephaven's jars name other jars and annotations that it does not ship.
	errHost := toolchain.Javac(classes, theirs.classPath, []string{filepath.Join(Folder, "JavaHost.java")}, "-Xlint:all,-path,-classfile", "-Werror")
	return theirs, ours, errors.Join(errPip, errLib, errJar, errHost)
}

func (i installation) python() string { return filepath.Join(i.venv, "bin", "python") }
