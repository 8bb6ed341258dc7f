// Package cell runs a workload once, watches over it, and gathers what its hosts recorded.
package cell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/host/record"
	"github.com/gojpy/gojpy/internal/platform"
)

// Spec says what to run, and when to give up on it.
type Spec struct {
	Args []string
	// Env is added to this process's environment.
	Env []string
	// Log is the file to write the output to.
	Log     string
	Timeout time.Duration
	// Stall is how long the hosts may stand still before they are checked for a deadlock. Zero is for ever.
	Stall time.Duration
	// Ceiling is the most resident memory that the hosts may have together. Zero is any amount.
	Ceiling int64
	// Unrecorded runs the workload as it runs outside a comparison. Only its time and output are known then.
	Unrecorded bool
}

// Result is a run, with the output that the log keeps.
type Result struct {
	results.Run
	FullOutput string
	// Recordings has an entry for each host.
	Recordings []*record.Host
}

// Run runs the workload in a process group of its own, and leaves none of its processes running.
// A workload that goes wrong is a result. The error is for one that could not be started, for
// files that could not be written, and for a context that ended.
func Run(ctx context.Context, spec Spec) (Result, error) {
	folder, err := os.MkdirTemp("", "gojpy-record-")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(folder)

	// Pdeathsig fires when the starting thread ends, so that thread must outlive the child.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	p, err := start(spec, folder)
	if err != nil {
		return Result{}, err
	}
	stop, err := p.watch(ctx)
	elapsed := time.Since(p.began)
	p.end()

	output := p.output.String()
	if err = errors.Join(err, os.WriteFile(spec.Log, []byte(output), 0o644)); err != nil {
		return Result{}, err
	}
	run := p.gather(stop, elapsed, output)
	hosts, _ := p.reader.Hosts() // gather has reported the error
	return Result{Run: run, FullOutput: output, Recordings: hosts}, nil
}

// process is a running workload.
type process struct {
	Spec
	cmd    *exec.Cmd
	folder string
	reader *record.Reader
	began  time.Time
	// exited is closed when the command itself has ended, and state then says how.
	exited         chan struct{}
	state          *os.ProcessState
	output         *clip
	stdout, stderr *tap
}

func start(spec Spec, folder string) (*process, error) {
	p := &process{
		Spec: spec, folder: folder, reader: record.NewReader(folder), output: newClip(logHalf),
		cmd: exec.Command(spec.Args[0], spec.Args[1:]...), exited: make(chan struct{}),
	}
	recording := record.Variable + "=" + folder
	if spec.Unrecorded {
		recording = record.Variable + "="
	}
	p.cmd.Env = slices.Concat(os.Environ(), spec.Env, []string{recording, p.mark()})
	platform.AdoptOrphans()
	p.cmd.SysProcAttr = platform.Tethered()
	stdout, errStdout := p.cmd.StdoutPipe()
	stderr, errStderr := p.cmd.StderrPipe()
	if err := cmp.Or(errStdout, errStderr); err != nil {
		return nil, err
	}
	p.began = time.Now()
	if err := p.cmd.Start(); err != nil {
		return nil, fmt.Errorf("cannot start the workload: %w", err)
	}
	p.stdout, p.stderr = newTap(stdout, p.output), newTap(stderr, p.output)
	go func() {
		// The command's own Wait would close the pipes before they have been read to the end.
		p.state, _ = p.cmd.Process.Wait() // it fails only for a process that is not our child
		close(p.exited)
	}()
	return p, nil
}

// mark is the entry in the environment by which this run's processes can be told from all others.
func (p *process) mark() string { return "GOJPY_COMPARE_RUN=" + p.folder }

// end kills whatever of the workload still runs.
func (p *process) end() {
	// A host may have left the group, as the workers of a Gradle daemon do.
	p.signalHosts(syscall.SIGKILL)
	_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL)
	_ = p.cmd.Process.Kill()
	<-p.exited
	platform.EndOrphans(p.mark())
	deadline := time.Now().Add(time.Second)
	p.stdout.close(deadline)
	p.stderr.close(deadline)
}

func (p *process) signalHosts(signal syscall.Signal) {
	for _, pid := range p.runningHosts() {
		_ = syscall.Kill(pid, signal) // it may have just ended
	}
}

// runningHosts checks each process's environment, since the id of a host that died may be in use again.
func (p *process) runningHosts() []int {
	hosts, _ := p.reader.Hosts() // gather reports the error
	var pids []int
	for _, host := range hosts {
		if platform.HasVariable(host.PID, record.Variable+"="+p.folder) {
			pids = append(pids, host.PID)
		}
	}
	return pids
}
