// Package jdk finds a Java installation and the JVM library inside it.
package jdk

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/gojpy/gojpy/internal/platform"
)

// Oldest is the oldest feature release of Java that is supported.
const Oldest = 17

const remedy = "install JDK 17 or newer and set JAVA_HOME to it"

// JDK is a Java installation.
type JDK struct {
	Home    string // absolute, with links resolved
	Library string // libjvm.so
	Version int    // the feature release, such as 17
}

// Find examines the installation at home. An empty home means JAVA_HOME, then java on PATH.
func Find(home string) (JDK, error) {
	source := "Java home"
	if home == "" {
		source, home = "JAVA_HOME", os.Getenv("JAVA_HOME")
	}
	// Given this program as its java, Maven's Surefire points JAVA_HOME at the folder above the link.
	if home == "" || platform.IsSelf(filepath.Join(home, "bin", "java")) {
		return onPath()
	}
	found, err := examine(home)
	if err != nil {
		return JDK{}, fmt.Errorf("jdk: %s %q: %w (%s)", source, home, err, remedy)
	}
	return found, nil
}

// onPath follows the first java on PATH that is not this program, which may itself be linked as java.
func onPath() (JDK, error) {
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		java, err := exec.LookPath(filepath.Join(dir, "java"))
		if err != nil || !filepath.IsAbs(java) || platform.IsSelf(java) {
			continue
		}
		found, err := behind(java)
		if err != nil {
			return JDK{}, fmt.Errorf("jdk: %s, found on PATH: %w (%s)", java, err, remedy)
		}
		return found, nil
	}
	return JDK{}, fmt.Errorf("jdk: no Java found: JAVA_HOME is not set and java is not on PATH (%s)", remedy)
}

// probeVariable marks the child that is asked for its home, in case that child leads back here.
const probeVariable = "GOJPY_JDK_PROBE"

var homeSetting = regexp.MustCompile(`(?m)^\s*java\.home = (.+)$`)

// behind finds the installation that a java executable belongs to.
func behind(java string) (JDK, error) {
	target, err := filepath.EvalSymlinks(java)
	if err != nil {
		return JDK{}, err
	}
	found, err := examine(filepath.Dir(filepath.Dir(target)))
	if !errors.Is(err, errNoLibrary) || os.Getenv(probeVariable) != "" {
		return found, err
	}

	// Version managers put a script on PATH, and only running it tells where it leads.
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	probe := exec.CommandContext(ctx, java, "-XshowSettings:properties", "-version")
	probe.Env = append(os.Environ(), probeVariable+"=1")
	probe.WaitDelay = time.Second
	output, err := probe.CombinedOutput()
	if err != nil {
		return JDK{}, fmt.Errorf("asking it for its home: %w: %s", err, bytes.TrimSpace(output))
	}
	match := homeSetting.FindSubmatch(output)
	if match == nil {
		return JDK{}, errors.New("it does not report a java.home")
	}
	return examine(string(match[1]))
}

var errNoLibrary = errors.New("it holds no lib/server/libjvm.so")

func examine(home string) (JDK, error) {
	home, err := filepath.Abs(home)
	if err == nil {
		home, err = filepath.EvalSymlinks(home)
	}
	if errors.Is(err, os.ErrNotExist) {
		return JDK{}, errors.New("no such folder")
	} else if err != nil {
		return JDK{}, err
	}

	// The version comes first: Java 8 keeps its library elsewhere, and its age is the real fault.
	version, versionErr := featureRelease(home)
	if versionErr == nil && version < Oldest {
		return JDK{}, fmt.Errorf("it is Java %d, which is too old", version)
	}
	for _, kind := range []string{"server", "client", "zero"} {
		library := filepath.Join(home, "lib", kind, "libjvm.so")
		if _, err := os.Stat(library); err != nil {
			continue
		}
		if versionErr != nil {
			return JDK{}, versionErr
		}
		return JDK{Home: home, Library: library, Version: version}, nil
	}
	return JDK{}, errNoLibrary
}

var versionSetting = regexp.MustCompile(`(?m)^JAVA_VERSION="?(?:1\.)?(\d+)`)

func featureRelease(home string) (int, error) {
	release, err := os.ReadFile(filepath.Join(home, "release"))
	if err != nil {
		return 0, fmt.Errorf("its version is unknown: %w", err)
	}
	match := versionSetting.FindSubmatch(release)
	if match == nil {
		return 0, errors.New("its version is unknown: the release file has no JAVA_VERSION")
	}
	return strconv.Atoi(string(match[1]))
}
