package tasks

import (
	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gojpy/gojpy/internal/dev/dist"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
	"github.com/gojpy/gojpy/internal/java/jdk"
)

//go:embed ordinary.sh
var ordinaryScript []byte

// host is what runs a suite: a program that takes the gojpy command's words, and what it needs.
type host struct {
	program, python string
	env             []string
}

// ordinaryHost builds the jar and the wheel, for the JDK's own java and for python.
func (w *Workspace) ordinaryHost(python string) (host, error) {
	dir, err := os.MkdirTemp(w.Dir, "ordinary")
	if err != nil {
		return host{}, err
	}
	kit, errKit := jdk.Find("")
	packages, err := dist.WritePackages(dir)
	if err := errors.Join(errKit, err); err != nil {
		return host{}, err
	}
	h := host{program: filepath.Join(dir, "gojpy"), env: []string{
		"ORDINARY_JAVA=" + filepath.Join(kit.Home, "bin", "java"), "ORDINARY_JAR=" + packages.Jar, "ORDINARY_GOJPY=" + w.Binary,
	}}
	if h.python, err = toolchain.WithWheel(python, packages.Wheel, filepath.Join(dir, "python")); err != nil {
		return host{}, err
	}
	// A child forked while the file is open for writing would make it "busy" and unrunnable.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return h, os.WriteFile(h.program, ordinaryScript, 0o755)
}
