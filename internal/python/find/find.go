// Package find finds a Python executable and its shared library.
package find

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gojpy/gojpy/internal/platform"
)

// The versions whose memory layout has been tested.
const (
	OldestMinor = 10
	NewestMinor = 15
)

// Installation describes a Python or one of its environments.
type Installation struct {
	Executable   string // absolute, with links kept, since they make a venv what it is
	Library      string // the shared libpython
	Prefix       string
	Version      string // such as 3.14.2
	Banner       string // sys.version
	Minor        int
	FreeThreaded bool
}

const (
	probeLimit = 30 * time.Second
	remedy     = "set GOJPY_PYTHON or -Dgojpy.python to a Python executable or environment folder"
)

// probeVariable marks the child that is asked, in case that child leads back to gojpy and would ask again.
const probeVariable = "GOJPY_PYTHON_PROBE"

// probe runs on any Python, old ones too, so that they get a proper refusal.
const probe = `
import sys
sys.path[:] = [folder for folder in sys.path if folder]  # nothing from the current folder
import sysconfig
values = [sys.executable, sys.prefix, sys.version, "%d.%d.%d" % sys.version_info[:3],
          getattr(getattr(sys, "implementation", None), "name", "cpython"),
          getattr(sys, "abiflags", ""), getattr(sys, "base_prefix", sys.prefix)]
values += [sysconfig.get_config_var(name) or "" for name in ("LIBDIR", "MULTIARCH", "LIBPL")]
text = "\0gojpy\0" + "\0".join(values)
if sys.version_info[0] > 2:
    text = text.encode(sys.getfilesystemencoding(), "surrogateescape")
getattr(sys.stdout, "buffer", sys.stdout).write(text)
`

// answer holds what probe prints, in its order.
type answer struct {
	executable, prefix, banner, version, implementation, abiFlags string
	basePrefix, libDir, multiarch, configDir                      string
}

// Python describes the Python at choice, which is an executable or an environment folder.
// An empty choice means GOJPY_PYTHON, VIRTUAL_ENV, CONDA_PREFIX, then python3 on PATH.
func Python(choice string) (Installation, error) {
	if os.Getenv(probeVariable) != "" {
		return Installation{}, errors.New("py: this is gojpy, which needs a real Python to host")
	}
	choice, origin := chosen(choice)
	executable, err := locate(choice)
	if err != nil {
		return Installation{}, fmt.Errorf("py: %s, %q: %w (%s)", origin, choice, err, remedy)
	}
	found, err := describe(executable)
	if err != nil {
		return Installation{}, fmt.Errorf("py: %s: %w", executable, err)
	}
	return found, nil
}

func chosen(choice string) (python, origin string) {
	origin = "the chosen Python"
	for _, variable := range []string{"GOJPY_PYTHON", "VIRTUAL_ENV", "CONDA_PREFIX"} {
		if choice == "" {
			choice, origin = strings.TrimSpace(os.Getenv(variable)), variable
		}
	}
	if choice == "" {
		return "python3", "the default Python"
	}
	return choice, origin
}

func locate(choice string) (string, error) {
	tried := []string{choice}
	if info, err := os.Stat(choice); err == nil && info.IsDir() {
		folder, err := filepath.Abs(choice)
		if err != nil {
			return "", err
		}
		tried = nil
		for _, name := range []string{"bin/python", "bin/python3", "python3", "python"} {
			tried = append(tried, filepath.Join(folder, name))
		}
	}
	candidates := tried
	if !strings.Contains(tried[0], "/") {
		candidates = nil
		for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
			if filepath.IsAbs(dir) {
				candidates = append(candidates, filepath.Join(dir, choice))
			}
		}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil && !platform.IsSelf(path) {
			return filepath.Abs(path)
		}
	}
	if !strings.Contains(tried[0], "/") {
		return "", errors.New("no such executable on PATH")
	}
	return "", fmt.Errorf("no Python executable found; tried %s", strings.Join(tried, ", "))
}

func describe(executable string) (Installation, error) {
	a, err := ask(executable)
	if err != nil {
		return Installation{}, fmt.Errorf("does not answer as a Python does: %w (%s)", err, remedy)
	}
	minor, err := supportedMinor(a.implementation, a.version)
	if err != nil {
		return Installation{}, fmt.Errorf("%w (%s)", err, remedy)
	}
	library, err := a.library(minor)
	return Installation{
		Executable: a.executable, Library: library, Prefix: a.prefix, Version: a.version, Banner: a.banner,
		Minor: minor, FreeThreaded: strings.Contains(a.abiFlags, "t"),
	}, err
}

// FromBanner describes the Python that is already in the process, as far as its sys.version tells.
func FromBanner(banner string) (Installation, error) {
	version, _, _ := strings.Cut(banner, " ")
	minor, err := supportedMinor("cpython", version)
	if err != nil {
		return Installation{}, fmt.Errorf("py: %w", err)
	}
	return Installation{Version: version, Banner: banner, Minor: minor, FreeThreaded: strings.Contains(banner, "free-threading")}, nil
}

func supportedMinor(implementation, version string) (int, error) {
	var major, minor int
	_, err := fmt.Sscanf(version, "%d.%d", &major, &minor)
	if err != nil || implementation != "cpython" || major != 3 || minor < OldestMinor || minor > NewestMinor {
		return 0, fmt.Errorf("%s %s is not supported: need CPython 3.%d to 3.%d", implementation, version, OldestMinor, NewestMinor)
	}
	return minor, nil
}

func ask(executable string) (answer, error) {
	kept := memoFor(executable)
	if a, found := kept.read(); found {
		return a, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), probeLimit)
	defer cancel()
	command := exec.CommandContext(ctx, executable, "-c", probe)
	command.Env = append(os.Environ(), probeVariable+"=1")
	var complaints bytes.Buffer
	command.Stderr = &complaints
	command.WaitDelay = time.Second
	output, err := command.Output()
	if err != nil {
		return answer{}, fmt.Errorf("%w: %s", err, bytes.TrimSpace(complaints.Bytes()))
	}
	a, err := parse(output)
	if err == nil && a.executable == executable && isProgram(executable) {
		kept.write(output)
	}
	return a, err
}

func parse(output []byte) (answer, error) {
	_, text, _ := strings.Cut(string(output), "\x00gojpy\x00")
	f := strings.Split(text, "\x00")
	if len(f) != 10 {
		return answer{}, errors.New("unexpected output")
	}
	return answer{f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7], f[8], f[9]}, nil
}

// library goes by the conventional name, because sysconfig may name a static archive
// although the shared library lies beside it.
func (a answer) library(minor int) (string, error) {
	name := fmt.Sprintf("libpython3.%d%s.so", minor, a.abiFlags)
	var tried []string
	for _, folder := range []string{
		filepath.Join(a.basePrefix, "lib"), a.libDir, filepath.Join(a.libDir, a.multiarch), a.configDir,
	} {
		for _, suffix := range []string{".1.0", ""} {
			path := filepath.Join(folder, name+suffix)
			if _, err := os.Stat(path); err == nil && filepath.IsAbs(path) {
				return path, nil
			}
			tried = append(tried, path)
		}
	}
	return "", fmt.Errorf("no shared libpython; tried %s (install libpython3.%d, or use a Python built with --enable-shared)",
		strings.Join(slices.Compact(tried), ", "), minor)
}
