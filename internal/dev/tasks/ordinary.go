package tasks

import (
	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"time"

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
	under           []string      // the words that go before the program
	limit           time.Duration // for one suite, if not the usual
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
	h := host{program: filepath.Join(dir, "gojpy"), env: ordinaryEnv(kit.Home, packages.Jar, w.Binary)}
	if h.python, err = toolchain.WithWheel(python, packages.Wheel, filepath.Join(dir, "python")); err != nil {
		return host{}, err
	}
	return h, writeScript(h.program, ordinaryScript)
}

// ordinaryEnv returns what ordinary.sh needs.
func ordinaryEnv(jdkHome, jar, command string) []string {
	return []string{"ORDINARY_JAVA=" + filepath.Join(jdkHome, "bin", "java"), "ORDINARY_JAR=" + jar, "ORDINARY_GOJPY=" + command}
}

func writeScript(path string, text []byte) error {
	// A child forked while the file is open for writing would make it "busy" and unrunnable.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, text, 0o755)
}
