// Package child runs a program for the tests and the build: in its own process group,
// with a time limit, and with its output captured.
package child

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/gojpy/gojpy/internal/platform"
)

// DefaultLimit is the time limit of a Command that sets none.
const DefaultLimit = 2 * time.Minute

// dumpTime is how long a program that ran out of time gets to print its stacks.
const dumpTime = 2 * time.Second

// Command says what to run.
type Command struct {
	Args  []string      // the program and its arguments
	Env   []string      // changes to the environment: NAME=value sets, NAME alone removes
	Dir   string        // the working directory, if not the current one
	Stdin string        // the whole of standard input
	Limit time.Duration // zero means DefaultLimit
}

// Result says how a program ended.
type Result struct {
	Args           []string
	Stdout, Stderr string
	Status         int            // the exit status, or 128 plus Signal
	Signal         syscall.Signal // what killed it, or zero
	TimedOut       bool
	Elapsed        time.Duration
}

// OK reports whether the program ended in time with status zero.
func (r Result) OK() bool { return r.Status == 0 && !r.TimedOut }

// Output returns standard output followed by standard error.
func (r Result) Output() string { return r.Stdout + r.Stderr }

// Ending says in a few words how the program ended.
func (r Result) Ending() string {
	switch {
	case r.TimedOut:
		return fmt.Sprintf("timed out after %s", r.Elapsed.Round(time.Second))
	case r.Signal != 0:
		return fmt.Sprintf("was killed by signal %d (%s)", int(r.Signal), r.Signal)
	default:
		return fmt.Sprintf("ended with status %d", r.Status)
	}
}

// String gives all that is known, for a failure message.
func (r Result) String() string {
	return fmt.Sprintf("%q %s\n--- stdout ---\n%s\n--- stderr ---\n%s", r.Args, r.Ending(), withoutHandlerNotices(r.Stdout), withoutHandlerNotices(r.Stderr))
}

// Process is a running Command.
type Process struct {
	cmd            *exec.Cmd
	stdout, stderr buffer
	timedOut       atomic.Bool
	done           chan struct{}
	elapsed        time.Duration
}

// Run runs the command to its end. The error is for a program that could not be started.
func Run(c Command) (Result, error) {
	p, err := Start(c)
	if err != nil {
		return Result{Args: c.Args}, err
	}
	return p.Wait(), nil
}

// Output runs a command that must succeed, and returns its standard output. The error holds all that it printed.
func Output(c Command) (string, error) {
	result, err := Run(c)
	if err == nil && !result.OK() {
		// A linter's list of files would push its complaints out of sight.
		err = fmt.Errorf("%.300s %s\n%s", strings.Join(c.Args, " "), result.Ending(), strings.TrimSpace(result.Output()))
	}
	return result.Stdout, err
}

// Start starts the command. When it ends or runs out of time, all of its process group is killed.
func Start(c Command) (*Process, error) {
	if len(c.Args) == 0 {
		return nil, errors.New("child: no program to run")
	}
	p := &Process{cmd: exec.Command(c.Args[0], c.Args[1:]...), done: make(chan struct{})}
	p.cmd.Dir = c.Dir
	p.cmd.Env = environment(p.cmd.Environ(), c.Env)
	p.cmd.Stdin = strings.NewReader(c.Stdin)
	p.cmd.Stdout, p.cmd.Stderr = &p.stdout, &p.stderr
	p.cmd.WaitDelay = dumpTime // a grandchild may keep the pipes open
	p.cmd.SysProcAttr = platform.Tethered()
	if c.Limit == 0 {
		c.Limit = DefaultLimit
	}
	started := make(chan error)
	go p.supervise(c.Limit, started)
	if err := <-started; err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Process) supervise(limit time.Duration, started chan<- error) {
	// Pdeathsig fires when the starting thread ends, so that thread must outlive the child.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	begin := time.Now()
	err := p.cmd.Start()
	started <- err
	if err != nil {
		return
	}
	quit := time.AfterFunc(limit, func() {
		p.timedOut.Store(true)
		_ = p.Signal(syscall.SIGQUIT)
	})
	kill := time.AfterFunc(limit+dumpTime, p.Kill)
	_ = p.cmd.Wait() // ProcessState tells how it ended
	p.elapsed = time.Since(begin)
	quit.Stop()
	kill.Stop()
	p.Kill()
	close(p.done)
}

// PID returns the number of the program.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Stdout returns what the program has printed so far.
func (p *Process) Stdout() string { return p.stdout.String() }

// Signal sends a signal to the program itself.
func (p *Process) Signal(signal os.Signal) error { return p.cmd.Process.Signal(signal) }

// Kill ends the program and all that it started.
func (p *Process) Kill() {
	select {
	case <-p.done: // the group's number may belong to somebody else by now
	default:
		_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL)
	}
}

// Await waits until text appears in either output. It returns false if the program ends without printing it.
func (p *Process) Await(text string) bool {
	seen := func() bool {
		return strings.Contains(p.stdout.String(), text) || strings.Contains(p.stderr.String(), text)
	}
	for !seen() {
		select {
		case <-p.done:
			return seen()
		case <-time.After(5 * time.Millisecond):
		}
	}
	return true
}

// Wait waits for the program's end.
func (p *Process) Wait() Result {
	<-p.done
	r := Result{
		Args: p.cmd.Args, Stdout: p.stdout.String(), Stderr: p.stderr.String(),
		Status: p.cmd.ProcessState.ExitCode(), TimedOut: p.timedOut.Load(), Elapsed: p.elapsed,
	}
	if status, ok := p.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		r.Signal, r.Status = status.Signal(), 128+int(status.Signal())
	}
	return r
}

func environment(env, changes []string) []string {
	for _, change := range changes {
		name, _, sets := strings.Cut(change, "=")
		env = slices.DeleteFunc(env, func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
		if sets {
			env = append(env, change)
		}
	}
	return env
}

// buffer can be read while it is written.
type buffer struct {
	mutex sync.Mutex
	bytes bytes.Buffer
}

func (b *buffer) Write(data []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.bytes.Write(data)
}

func (b *buffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.bytes.String()
}
