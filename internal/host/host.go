// Package host owns both runtimes of the process: it starts them, joins them and sees them end.
// Package bridge is its public face.
package host

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/host/cyclepass"
	"github.com/gojpy/gojpy/internal/host/record"
	"github.com/gojpy/gojpy/internal/host/roots"
	"github.com/gojpy/gojpy/internal/interop"
	"github.com/gojpy/gojpy/internal/platform"
	"github.com/gojpy/gojpy/internal/python/interp"
	"github.com/gojpy/gojpy/jvm"
)

// language is that of the program's main.
type language int

const (
	goMain language = iota
	javaMain
	pythonMain  // under the command, or bridge.RunPython
	pythonGuest // an ordinary python has loaded the bridge as a library
)

// Host is the state of the bridge. It is the interp.Guest, the interop.Owner and the jni.Watcher.
type Host struct {
	// IsCommand is set by the one executable that can also be run as python.
	IsCommand bool

	// These, and IsCommand, are set before either runtime starts. The last two are a Go program's.
	main          language
	ownProperties map[string]string
	ownPython     string

	// classPathSeen is the value of CLASSPATH that config already accounts for.
	classPathSeen string

	// starting guards what is known of the JVM before there is one. Nobody holds the GIL and waits for it.
	starting sync.Mutex
	config   jvm.Config // for a JVM that Python starts
	created  bool       // by Python
	spent    bool       // it has been linked once
	// started is what the JVM was started with or, until then, what the command line says.
	started atomic.Pointer[jvm.Config]

	border *interop.Border
	cycles *cyclepass.Collector
	roots  *roots.Finder
	java   routines // written once, before the border is linked

	stripes *[abi.Stripes]abi.Stripe // in C's memory, where Java writes to them
	heap    heap

	interruptions sync.Map // token → *interp.Alarm
	lastToken     atomic.Int64

	observing sync.Once
	dumping   sync.Mutex
	recorder  atomic.Pointer[record.Recorder]
	lastLeaks atomic.Pointer[exitLeaks] // taken just before Python stopped or the process began to end
	finished  atomic.Bool
	exiting   atomic.Bool // a Python main program is over
}

// Process is the one Host, by which calls from C find it.
var Process = newHost()

func newHost() *Host {
	h := new(Host)
	h.stripes = (*[abi.Stripes]abi.Stripe)(unsafe.Pointer(&platform.Allocate(int(unsafe.Sizeof(*h.stripes)))[0]))
	clear(h.stripes[:])
	h.border = interop.New(h)
	h.heap.host = h
	h.cycles = cyclepass.New(h.border, &h.heap)
	h.roots = roots.New(h.border, func() bool { return h.IsCommand })
	interp.SetGuest(h)
	return h
}

// Border gives Go programs the conversions.
func (h *Host) Border() *interop.Border { return h.border }

func (h *Host) pythonIsMain() bool { return h.main >= pythonMain }

func (h *Host) createdJava() bool {
	h.starting.Lock()
	defer h.starting.Unlock()
	return h.created
}
