// Package visit is the conversation between gojpy inspect and a running host.
//
// The visitor listens on a socket in the host's /tmp, and knocks through the JVM's attach mechanism. The host then
// connects. So a host never listens, and talks only to its own user.
package visit

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gojpy/gojpy/internal/platform"
)

// Prefix begins the name of the socket of each visitor to a host.
func Prefix(pid int) string { return fmt.Sprintf(".gojpy_inspect%d-", pid) }

type reply struct{ Text, Error string }

// Answer starts to serve the visitors that wait, and reports whether there were any.
func Answer(ask func(question string) (string, error)) (found bool) {
	paths, _ := filepath.Glob("/tmp/" + Prefix(os.Getpid()) + "*") // the pattern is valid
	for _, path := range paths {
		socket, err := platform.Dial(path)
		if err != nil {
			continue // its visitor was killed
		}
		if _, user := socket.Other(); user != os.Geteuid() {
			socket.Close()
			continue
		}
		found = true
		go serve(socket, ask)
	}
	return found
}

func serve(socket platform.Socket, ask func(string) (string, error)) {
	runtime.LockOSThread() // so that the thread ends, and with it what Java and Python keep for it
	defer socket.Close()
	for in, out := json.NewDecoder(socket), json.NewEncoder(socket); ; {
		var question string
		if in.Decode(&question) != nil {
			return
		}
		var r reply
		var err error
		if r.Text, err = ask(question); err != nil {
			r.Error = err.Error()
		}
		if out.Encode(r) != nil {
			return
		}
	}
}

// ErrEnded means that the host has gone.
var ErrEnded = errors.New("it has ended")

// Ask puts a question to a host: "attributes", or the name of an operation of its JMX bean.
func Ask(host platform.Socket, question string) (string, error) {
	var r reply
	if json.NewEncoder(host).Encode(question) != nil || json.NewDecoder(host).Decode(&r) != nil {
		return "", ErrEnded
	}
	if r.Error != "" {
		return "", errors.New(r.Error)
	}
	return r.Text, nil
}
