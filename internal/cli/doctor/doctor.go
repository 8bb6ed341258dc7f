// Package doctor checks everything that a program needs before it can run on gojpy.
package doctor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/host/assets"
	"github.com/gojpy/gojpy/internal/host/version"
	"github.com/gojpy/gojpy/internal/java/classpath"
	"github.com/gojpy/gojpy/internal/java/jdk"
	"github.com/gojpy/gojpy/internal/python/find"
	"github.com/gojpy/gojpy/internal/settings"
)

// Grade says how much a Finding matters.
type Grade string

// The grades. Only Wrong keeps programs from running.
const (
	OK      Grade = "ok"
	Note    Grade = "note"
	Wrong   Grade = "WRONG"
	Skipped Grade = "skip"
)

// Finding is the result of one check. If something is wrong, Text names the remedy.
type Finding struct {
	Grade   Grade
	Subject string
	Text    string
}

type findings []Finding

// add records a check that gave either err or the text.
func (f *findings) add(subject string, err error, format string, args ...any) {
	if err != nil {
		*f = append(*f, Finding{Wrong, subject, err.Error()})
		return
	}
	*f = append(*f, Finding{OK, subject, fmt.Sprintf(format, args...)})
}

func (f *findings) note(subject, format string, args ...any) {
	*f = append(*f, Finding{Note, subject, fmt.Sprintf(format, args...)})
}

// Examine checks what a program with this class path and these JVM options would get from the command gojpy.
func Examine(gojpy string, classPath, options []string) []Finding {
	var f findings
	f.add("gojpy", nil, "%s, built with %s for %s/%s", version.Number(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	jar := f.checkJava()
	f.checkPython(f.checkSettings(options).Python)
	f.checkClassPath(classPath, jar)
	if slices.ContainsFunc(f, isWrong) {
		return append(f, Finding{Skipped, "start", "not tried until the rest is mended"})
	}
	f.checkStart(gojpy, classPath, options)
	return f
}

func isWrong(f Finding) bool { return f.Grade == Wrong }

// Report prints the findings. It returns an error if any is Wrong.
func Report(out io.Writer, all []Finding) error {
	const layout = "%-5s  %-10s  %s\n"
	indent := "\n" + strings.Repeat(" ", 19)
	var wrong []string
	for _, f := range all {
		if _, err := fmt.Fprintf(out, layout, f.Grade, f.Subject, strings.ReplaceAll(f.Text, "\n", indent)); err != nil {
			return err
		}
		if isWrong(f) {
			wrong = append(wrong, f.Subject)
		}
	}
	if len(wrong) > 0 {
		return errors.New("doctor: to be mended: " + strings.Join(wrong, ", "))
	}
	return nil
}

func (f *findings) checkJava() (jar string) {
	kit, err := jdk.Find("")
	f.add("Java", err, "%d in %s\n%s", kit.Version, kit.Home, kit.Library)
	if err != nil {
		return ""
	}
	jar, err = assets.Jar(kit)
	f.add("jar", err, "%s", jar)
	return jar
}

func (f *findings) checkPython(choice string) {
	python, err := find.Python(choice)
	build := ""
	if python.FreeThreaded {
		build = " (free-threaded)"
	}
	f.add("Python", err, "%s%s at %s\n%s", python.Version, build, python.Executable, python.Library)
	dir, err := assets.PythonDir()
	f.add("jpy module", err, "%s", dir)
}

func (f *findings) checkSettings(options []string) settings.Settings {
	s, err := settings.Read(settings.FromOptions(settings.WithEnvironment(options)))
	var shown []string
	for _, key := range []string{settings.CleanupKey, settings.GILKey, settings.CollectKey, settings.CyclesKey} {
		shown = append(shown, key+"="+s.Properties()[key])
	}
	f.add("settings", err, "%s", strings.Join(shown, " "))
	f.add("strategies", nil, "%s", strategy.Choices("or combine ", ","))
	for _, message := range settings.Misspelt(settings.Names(settings.WithEnvironment(options))) {
		f.note("settings", "%s", message)
	}
	if len(s.Overridden) > 0 {
		f.note("settings", "%s displaces %s", settings.OverrideVariable, strings.Join(s.Overridden, ", "))
	}
	return s
}

func (f *findings) checkClassPath(entries []string, jar string) {
	for _, entry := range entries {
		if _, err := os.Stat(entry); err != nil && entry != "" {
			f.note("class path", "%s does not exist, and Java will pass over it", entry)
		}
		switch other := classpath.Find([]string{entry}, "org.jpy.PyLib"); {
		case other == "" || other == jar:
		case classpath.Find([]string{other}, "org.gojpy.Bridge") != "":
			f.note("class path", "%s is another copy of gojpy's classes; the jar above comes first and wins", other)
		default:
			f.note("class path", "%s holds jpy's own classes; gojpy's jar comes first and wins", other)
		}
	}
}

const (
	startLimit = time.Minute
	startMark  = "gojpy doctor: "
)

// roundTrip goes from Python into Java and back into Python, and asks each runtime what it is.
const roundTrip = `
import sys
if sys.path[:1] == [""]:
    del sys.path[0]  # nothing from the current folder
import jpy
try:
    java = jpy.get_type("java.lang.System").getProperty("java.version")
except Exception as error:
    sys.exit(str(error))
import platform
python = jpy.get_type("java.util.Optional").empty().orElseGet(platform.python_version)
print(f"{sys.argv[1]}Python {python} and Java {java} started and called each other")
`

func (f *findings) checkStart(gojpy string, classPath, options []string) {
	args := []string{"python"}
	if len(classPath) > 0 {
		args = append(args, "-cp", strings.Join(classPath, string(os.PathListSeparator)))
	}
	for _, option := range options {
		args = append(args, "-J"+option)
	}
	ctx, cancel := context.WithTimeout(context.Background(), startLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, gojpy, append(args, "-c", roundTrip, startMark)...)
	cmd.Args[0] = "gojpy" // whatever the file is called
	cmd.WaitDelay = time.Second
	output, err := cmd.CombinedOutput()
	_, answer, answered := strings.Cut(string(output), startMark)
	switch {
	case ctx.Err() != nil:
		err = fmt.Errorf("the runtimes did not start within %s:\n%s", startLimit, bytes.TrimSpace(output))
	case err != nil:
		err = fmt.Errorf("the runtimes did not start (%w):\n%s", err, bytes.TrimSpace(output))
	case !answered:
		err = fmt.Errorf("the runtimes ended before they called each other:\n%s", bytes.TrimSpace(output))
	}
	answer, _, _ = strings.Cut(answer, "\n")
	f.add("start", err, "%s", answer)
}
