package host

import (
	"os"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
	"github.com/gojpy/gojpy/jvm"
)

// pythonCommand returns this executable and the options with which a child gets the same Python
// and sees the same Java classes, or nothing if only the plain Python can be run.
func (h *Host) pythonCommand([]cpy.Ptr) cpy.Ptr {
	executable, err := os.Executable()
	if err != nil || !h.IsCommand {
		return cpy.List()
	}
	python, _ := interp.Python()
	words := slices.Concat([]string{executable}, inherited(*h.started.Load()), []string{"-Dgojpy.python=" + python.Executable})
	items := make([]cpy.Ptr, len(words))
	for i, word := range words {
		items[i] = cpy.Bytes([]byte(word))
	}
	return cpy.List(items...)
}

// inherited leaves out sizes, agents and ports, which are for one process.
func inherited(config jvm.Config) (words []string) {
	classPath, named := slices.Clone(config.ClassPath), ""
	for _, option := range config.Options {
		switch path, isPath := strings.CutPrefix(option, "-Djava.class.path="); {
		case isPath:
			named = path
		case strings.HasPrefix(option, "-Dcom.sun.management."), strings.HasPrefix(option, "-Dsun.java."):
		case strings.HasPrefix(option, "-D"), strings.HasPrefix(option, "--"):
			words = append(words, "-J"+option)
		}
	}
	if path := strings.Trim(strings.Join(append(classPath, named), ":"), ":"); path != "" {
		words = append(words, "-cp", path)
	}
	return words
}
