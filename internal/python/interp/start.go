// Package interp runs the process's one CPython interpreter: it starts and stops it, and
// connects it to the cleanup strategies. Packages py and bridge share it.
package interp

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/gojpy/gojpy/internal/platform"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/find"
	"github.com/gojpy/gojpy/internal/settings"
)

//go:embed support.py
var supportSource string

var (
	// life orders starts and stops. No thread that holds the GIL ever waits for it.
	life    sync.Mutex
	loaded  atomic.Pointer[find.Installation]
	current atomic.Pointer[run]
	inForce atomic.Pointer[settings.Settings]
)

// run is one life of the interpreter.
type run struct {
	number  uint32
	starter int             // the thread that may stop it; 0 if Python is the main program
	stops   chan chan error // set if that thread is our own
	exiting atomic.Bool     // Exit has begun
}

// Running reports whether the interpreter is up and accepts calls.
func Running() bool { return current.Load() != nil && cpy.CurrentGate() == cpy.Open }

// Python describes the Python in the process. It reports false before the first start.
func Python() (find.Installation, bool) {
	if python := loaded.Load(); python != nil {
		return *python, true
	}
	return find.Installation{}, false
}

// Support returns the module of support.py, borrowed. The caller holds the GIL.
func Support() cpy.Ptr { return supportModule }

// supportModule is never released, since destructors may need it to the very end.
var supportModule cpy.Ptr

// Settings returns the settings in force.
func Settings() settings.Settings {
	if s := inForce.Load(); s != nil {
		return *s
	}
	return settings.Default()
}

// Configure changes the settings, at once if the interpreter runs.
func Configure(s settings.Settings) {
	inForce.Store(&s)
	if r := current.Load(); r != nil && cpy.CurrentGate() == cpy.Open {
		Engine.Begin(r.number, s)
	}
}

// StartHere starts the interpreter unless it runs. The calling thread, to which the goroutine
// must be locked, becomes Python's main thread, and the only one that can stop it.
func StartHere(s settings.Settings) error {
	return whileDown(func() error { return startEmbedded(s, nil) })
}

// Start is StartHere on a thread of its own, so that anybody can stop the interpreter.
func Start(s settings.Settings) error {
	return whileDown(func() error {
		started, stops := make(chan error), make(chan chan error)
		go func() {
			runtime.LockOSThread() // for good: the thread ends with the goroutine
			err := startEmbedded(s, stops)
			started <- err
			for running := err == nil; running; {
				answer := <-stops
				err = stop(current.Load())
				running = err != nil
				answer <- err
			}
		}()
		return <-started
	})
}

func whileDown(start func() error) error {
	if Running() {
		return nil
	}
	if loaded.Load() != nil && (cpy.InCall() || cpy.HasGIL()) {
		return cpy.ErrShuttingDown
	}
	life.Lock()
	defer life.Unlock()
	if current.Load() != nil {
		if Running() {
			return nil
		}
		return cpy.ErrShuttingDown
	}
	return start()
}

func startEmbedded(s settings.Settings, stops chan chan error) error {
	if err := initialize(s, nil, false); err != nil {
		return err
	}
	if err := begin(&run{starter: platform.ThreadID(), stops: stops}, s); err != nil {
		cpy.SetGate(cpy.Finalising)
		cpy.Finalize()
		end()
		return err
	}
	cpy.SaveThread()
	return nil
}

// RunMain is the python command. Call it on the process's first thread, which is the one
// that the kernel interrupts with signals.
func RunMain(s settings.Settings, args []string) (status int, err error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	started := false
	err = whileDown(func() error {
		started = true
		if err := initialize(s, args, true); err != nil {
			return err
		}
		return begin(&run{}, s)
	})
	if exit, ok := errors.AsType[*cpy.ExitError](err); ok {
		return exit.Status, nil
	} else if err != nil {
		return 1, err
	} else if !started {
		return 1, errors.New("py: cannot run a main program in an interpreter that already runs")
	}
	defer end()
	return cpy.RunMain(), nil
}

// Adopt joins the interpreter of a process whose main program is Python. The caller holds the GIL.
func Adopt(s settings.Settings) error {
	if current.Load() != nil {
		return errors.New("py: gojpy is already loaded, and a process holds one bridge (import jpy, and only in the main interpreter)")
	}
	if err := cpy.Load(""); err != nil {
		return err
	}
	python, err := find.FromBanner(cpy.Banner())
	if err != nil {
		return err
	}
	loaded.Store(&python)
	return begin(&run{}, s)
}

func initialize(s settings.Settings, args []string, asMain bool) error {
	if err := checkSurvivors(); err != nil {
		return err
	}
	python, err := load(s.Python)
	if err != nil {
		return err
	}
	if cpy.Run() > 0 {
		warnOfRestart()
	}
	if asMain {
		platform.YieldSignals() // Python installs its handler for SIGINT only where it finds the default
	}
	return cpy.Initialize(append([]string{python.Executable}, args...), asMain)
}

var lastChoice string

func load(choice string) (find.Installation, error) {
	old, restart := Python()
	if restart && choice == lastChoice {
		return old, nil
	}
	python, err := find.Python(choice)
	switch {
	case err != nil:
	case !restart:
		err = cpy.Load(python.Library)
		// As in python itself, a broken pipe is an error of the write, on whichever thread.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	case !platform.SameFile(python.Library, old.Library):
		err = fmt.Errorf("py: cannot start %s: this process has loaded %s, and can load no other libpython",
			python.Executable, old.Library)
	}
	if err == nil {
		lastChoice = choice
		loaded.Store(&python)
	}
	return python, err
}

// begin opens a run in an initialised interpreter. The caller holds the GIL.
func begin(r *run, s settings.Settings) error {
	inForce.Store(&s)
	r.number = cpy.BeginRun()
	supportModule = cpy.AddModule("_gojpy_support")
	ending := cpy.Function(func([]cpy.Ptr) cpy.Ptr {
		r.ending()
		return cpy.None.Retain()
	})
	if !supportModule.Execute(supportSource) || !watchImports() ||
		!supportModule.Call("prepare", ending, cpy.Function(ownDescriptors), cpy.Bool(r.starter != 0)).Discard() {
		return startError()
	}
	platform.KeepingSignalStack(func() { // faulthandler.register replaces it
		if !supportModule.Call("listen_for_dumps", cpy.Int(platform.SpareSignal)).Discard() {
			cpy.ClearError() // standard error is closed, so there is nowhere to dump to
		}
	})
	if !theGuest().Begin(r.number) {
		return startError()
	}
	Engine.Begin(r.number, s)
	current.Store(r)
	startWatchdog()
	return nil
}

func ownDescriptors([]cpy.Ptr) cpy.Ptr {
	var items []cpy.Ptr
	for _, descriptor := range platform.OwnDescriptors() {
		items = append(items, cpy.Int(int64(descriptor)))
	}
	return cpy.List(items...)
}

func startError() error {
	failure := cpy.TakeError()
	defer failure.Release()
	text, _ := failure.Repr().TakeText()
	cpy.ClearError()
	return fmt.Errorf("py: cannot set the interpreter up: %s", strings.TrimSpace(text))
}

// Banner returns sys.version. If no Python is loaded yet, it loads the chosen one.
func Banner(choice string) (string, error) {
	if loaded.Load() == nil {
		life.Lock()
		defer life.Unlock()
		if _, err := load(choice); err != nil {
			return "", err
		}
	}
	return cpy.Banner(), nil
}
