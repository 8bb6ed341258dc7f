package host

import (
	"errors"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/gojpy/gojpy/internal/interop"
	"github.com/gojpy/gojpy/internal/java/classpath"
	"github.com/gojpy/gojpy/internal/java/jdk"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
	"github.com/gojpy/gojpy/internal/stats"
)

// natives returns the host's share of the module _gojpy.
func (h *Host) natives() map[string]cpy.Native {
	return map[string]cpy.Native{
		"create_jvm": h.createJVM, "destroy_jvm": h.destroyJVM, "set_java_home": h.setJavaHome,
		"python_command": h.pythonCommand, "stats": statsDict, "collect_cycles": h.cyclesTuple,
		"lists_package": h.packageTest(),
		"has_jvm":       func([]cpy.Ptr) cpy.Ptr { return cpy.Bool(h.border.Linked()) },
		"leak_report":   func(args []cpy.Ptr) cpy.Ptr { return textOrError(h.leakText(args[0] == cpy.True)) },
		"watch_leaks":   func([]cpy.Ptr) cpy.Ptr { return cpy.Int(h.Watch()) },
		"leaks_since":   func(args []cpy.Ptr) cpy.Ptr { return textOrError(h.LeaksSince(int32(args[0].Classify().Bits))) },
		"hold_gil": func(args []cpy.Ptr) cpy.Ptr {
			cpy.HoldGIL(int(args[0].Classify().Bits))
			return cpy.None.Retain()
		},
	}
}

// packageTest returns a function that says whether a class path has a package. None is that of the JVM which has yet to start.
func (h *Host) packageTest() cpy.Native {
	var mutex sync.Mutex
	var entries []string
	has := classpath.Packages(nil)
	return func(args []cpy.Ptr) cpy.Ptr {
		name, ok := args[0].Text()
		path, given := "", args[1] != cpy.None
		if ok && given {
			path, ok = args[1].Text()
		}
		if !ok {
			return 0
		}
		cpy.WithoutGIL(func() {
			now := strings.Split(path, string(os.PathListSeparator))
			if !given {
				now = h.configForPython().ClassPath
			}
			mutex.Lock()
			defer mutex.Unlock()
			if !slices.Equal(now, entries) {
				entries, has = now, classpath.Packages(jdk.ExpandClassPath(now))
			}
			ok = has(name)
		})
		return cpy.Bool(ok)
	}
}

func textOrError(text string, err error) cpy.Ptr {
	if err != nil {
		return interop.Outcome(err)
	}
	return cpy.Str(text)
}

func (h *Host) createJVM(args []cpy.Ptr) cpy.Ptr {
	options := make([]string, len(args))
	for i, arg := range args {
		var ok bool
		if options[i], ok = arg.Text(); !ok {
			return 0
		}
	}
	var err error
	if !h.border.Linked() {
		cpy.WithoutGIL(func() { err = h.startJavaForPython(options) })
	}
	return interop.Outcome(err)
}

func (h *Host) destroyJVM([]cpy.Ptr) cpy.Ptr {
	var err error
	inCall := cpy.InCall()
	cpy.WithoutGIL(func() {
		switch {
		case !h.createdJava() || !h.border.Linked():
		case inCall:
			err = errors.New("the JVM cannot be destroyed from inside a call between Java and Python")
		default:
			err = jni.Destroy()
		}
	})
	return interop.Outcome(err)
}

func (h *Host) setJavaHome(args []cpy.Ptr) cpy.Ptr {
	home, ok := args[0].Text()
	if !ok {
		return 0
	}
	cpy.WithoutGIL(func() {
		h.starting.Lock()
		defer h.starting.Unlock()
		h.config.Home = home
	})
	return cpy.None.Retain()
}

func statsDict([]cpy.Ptr) cpy.Ptr {
	dict, ok := cpy.Dict(), true
	stats.Each(interp.Stats(), func(name string, value int64) { ok = ok && dict.SetItem(cpy.Str(name), cpy.Int(value)) })
	if !ok {
		dict.Release()
		return 0
	}
	return dict
}

func (h *Host) cyclesTuple([]cpy.Ptr) cpy.Ptr {
	freed, err := h.FreeCycles()
	if err != nil {
		return interop.Outcome(err)
	}
	return cpy.Tuple(cpy.Int(freed.Handles), cpy.Int(freed.Wrappers), cpy.Int(freed.JavaCollections), cpy.Str(freed.Reason))
}
