package platform

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// Peer is another process, as it was at one moment.
type Peer struct {
	Name     string
	User     int
	Leader   int    // the process's number, if it was asked for by that of one of its threads
	InnerPID int    // its number in its own container
	Temp     string // leads to its /tmp
	Stopped  bool
	Threads  []string // their names, cut to 15 bytes
	// Options is its command line and its environment.
	Options string

	caught uint64
}

// FindPeer reports false if there is no such process, or it has ended.
func FindPeer(pid int) (Peer, bool) {
	status := read(processFile(pid, "status"))
	number := func(name string, place int) int {
		words := strings.Fields(field(status, name))
		if len(words) == 0 {
			return pid
		}
		n, _ := strconv.Atoi(words[min(place, len(words)-1)])
		return n
	}
	const effective, innermost = 1, 32
	p := Peer{
		Name: field(status, "Name"), User: number("Uid", effective), Leader: number("Tgid", 0), InnerPID: number("NSpid", innermost),
		Temp: processFile(pid, "root/tmp"), Stopped: strings.HasPrefix(strings.ToUpper(field(status, "State")), "T"),
		Options: read(processFile(pid, "cmdline")) + read(processFile(pid, "environ")),
	}
	p.caught, _ = strconv.ParseUint(field(status, "SigCgt"), 16, 64)
	names, _ := filepath.Glob(processFile(pid, "task/*/comm")) // the pattern is valid
	for _, name := range names {
		p.Threads = append(p.Threads, read(name))
	}
	return p, status != "" && (len(names) > 1 || !strings.HasPrefix(field(status, "State"), "Z"))
}

// Catches reports whether it has a handler for a signal.
func (p Peer) Catches(signal syscall.Signal) bool { return p.caught>>(signal-1)&1 != 0 }

// Socket is a blocking Unix-domain socket. It spares the bridge package net, and never raises SIGPIPE.
type Socket int

func newSocket(path string, use func(fd int, address syscall.Sockaddr) error) (Socket, error) {
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err == nil {
		if err = use(fd, &syscall.SockaddrUnix{Name: path}); err == nil {
			return Socket(fd), nil
		}
		_ = syscall.Close(fd)
	}
	return -1, &os.PathError{Op: "open socket", Path: path, Err: err}
}

// Dial connects to a socket's file. It fails rather than waits if the listener's queue is full.
func Dial(path string) (Socket, error) {
	return newSocket(path, func(fd int, address syscall.Sockaddr) error {
		return errors.Join(syscall.SetNonblock(fd, true), syscall.Connect(fd, address), syscall.SetNonblock(fd, false))
	})
}

// Listen makes a socket's file, which only this user can connect to.
func Listen(path string) (Socket, error) {
	return newSocket(path, func(fd int, address syscall.Sockaddr) error {
		return errors.Join(syscall.Fchmod(fd, 0o600), syscall.Bind(fd, address), syscall.Listen(fd, 1))
	})
}

// Accept waits for a connection.
func (s Socket) Accept() (Socket, error) {
	fd, err := uninterrupted(func() (int, error) {
		fd, _, err := syscall.Accept4(int(s), syscall.SOCK_CLOEXEC)
		return fd, err
	})
	return Socket(fd), err
}

// Other returns the process and the user at the other end, as the kernel knows them, or -1 for both.
func (s Socket) Other() (pid, user int) {
	other, err := syscall.GetsockoptUcred(int(s), syscall.SOL_SOCKET, syscall.SO_PEERCRED)
	if err != nil {
		return -1, -1
	}
	return int(other.Pid), int(other.Uid)
}

func (s Socket) Read(to []byte) (int, error) {
	n, err := uninterrupted(func() (int, error) { return syscall.Read(int(s), to) })
	if n == 0 && err == nil && len(to) > 0 {
		err = io.EOF
	}
	return max(n, 0), err
}

func (s Socket) Write(data []byte) (done int, err error) {
	for done < len(data) && err == nil {
		var n int
		n, err = uninterrupted(func() (int, error) { return syscall.SendmsgN(int(s), data[done:], nil, nil, syscall.MSG_NOSIGNAL) })
		done += max(n, 0)
	}
	return done, err
}

// Close ends its use.
func (s Socket) Close() error { return syscall.Close(int(s)) }

func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, syscall.EINTR) {
			return n, err
		}
	}
}
