package inspect

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/host/visit"
	"github.com/gojpy/gojpy/internal/platform"
)

// patience bounds each wait for the JVM to let us in.
const patience = 10 * time.Second

var errSilent = fmt.Errorf("its JVM did not answer within %v (it may be in a long pause; try again)", patience)

// connect sends nothing to a process before it has seen that it is a JVM of this user's that runs gojpy.
func connect(pid int) (platform.Socket, error) {
	process, _ := os.FindProcess(pid) // it cannot fail, and pins the process so that no signal goes to a later one of its number
	defer process.Release()           //nolint:errcheck // nor can this
	peer, found := platform.FindPeer(pid)
	if !found {
		return -1, errors.New("there is no such process")
	}
	if err := check(pid, peer); err != nil {
		return -1, err
	}
	jvm, err := attach(process, peer)
	if err != nil {
		return -1, err
	}
	defer jvm.Close()
	if other, _ := jvm.Other(); other != pid {
		return -1, fmt.Errorf("process %d has taken the socket of its JVM", other)
	}
	return knock(jvm, pid, peer)
}

func check(pid int, peer platform.Peer) error {
	switch {
	case peer.Leader != pid:
		return fmt.Errorf("it is a thread of process %d (inspect that)", peer.Leader)
	case peer.User != os.Geteuid():
		name := "#" + strconv.Itoa(peer.User)
		if owner, err := user.LookupId(name[1:]); err == nil {
			name = owner.Username
		}
		return fmt.Errorf("it belongs to user %s, and lets in no other (run gojpy inspect as that user)", name)
	case !slices.Contains(peer.Threads, "VM Thread"):
		return fmt.Errorf("%q runs no JVM (under gojpy, a Python program starts one when it first uses Java)", peer.Name)
	case !slices.Contains(peer.Threads, abi.NoticerName):
		return errors.New("it is a JVM without gojpy, or one that has not started Python yet")
	case peer.Stopped:
		return errors.New("it is stopped (let it continue first)")
	}
	return nil
}

// attach connects to the JVM's attach listener, which a file and SIGQUIT start.
func attach(process *os.Process, peer platform.Peer) (platform.Socket, error) {
	path := filepath.Join(peer.Temp, fmt.Sprint(".java_pid", peer.InnerPID))
	if jvm, err := platform.Dial(path); err == nil {
		return jvm, nil
	}
	if strings.Contains(peer.Options, "-XX:+DisableAttachMechanism") {
		return -1, errors.New("its JVM was started with -XX:+DisableAttachMechanism")
	}
	// A JVM that leaves the signals to another language listens from its start. The signal might end that process.
	if !slices.Contains(peer.Threads, "Signal Dispatch") || !peer.Catches(syscall.SIGQUIT) {
		return -1, fmt.Errorf("its JVM does not listen at /tmp/%s, and cannot be asked to (was that file removed?)", filepath.Base(path))
	}
	request := filepath.Join(peer.Temp, fmt.Sprint(".attach_pid", peer.InnerPID))
	file, err := os.OpenFile(request, os.O_CREATE|os.O_WRONLY|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return -1, err
	}
	defer os.Remove(request)
	if err := errors.Join(file.Close(), process.Signal(syscall.SIGQUIT)); err != nil {
		return -1, err
	}
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if jvm, err := platform.Dial(path); err == nil {
			return jvm, nil
		}
	}
	return -1, errSilent
}

// knock has the JVM call gojpy, as it does all that use its tool interface, and waits for gojpy to connect.
func knock(jvm platform.Socket, pid int, peer platform.Peer) (platform.Socket, error) {
	path := filepath.Join(peer.Temp, visit.Prefix(peer.InnerPID)+rand.Text())
	listener, err := platform.Listen(path)
	if err != nil {
		return -1, err
	}
	defer listener.Close()
	defer os.Remove(path)
	// A version, a command and three arguments. The command datadump would also print the threads.
	if _, err := io.WriteString(jvm, "1\x00jcmd\x00JVMTI.data_dump\x00\x00\x00"); err != nil {
		return -1, err
	}
	hosts := make(chan platform.Socket, 1)
	go func() {
		_, _ = io.Copy(io.Discard, jvm) // the JVM's answer says nothing of gojpy's
		for host, err := listener.Accept(); err == nil; host, err = listener.Accept() {
			if other, _ := host.Other(); other == pid {
				hosts <- host
				return
			}
			host.Close()
		}
	}()
	select {
	case host := <-hosts:
		return host, nil
	case <-time.After(patience):
		return -1, errSilent
	}
}
