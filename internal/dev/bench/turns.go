package bench

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/gojpy/gojpy/internal/dev/child"
)

// turnsVariable names a socket. A program asks for a turn by writing the id of the thread that will
// work, as a line. The turn begins when it reads a byte, and lasts until it asks again or ends.
const turnsVariable = "MEASURE_TURNS"

// A player is a process that may ask for turns.
type player struct {
	line   net.Conn
	thread int // that waits for a turn; 0 once the process has ended
	result child.Result
	ended  chan struct{}
}

// takeTurns starts the commands one after the other, each when the last has ended or asked for a turn.
// It then gives out turns in that order, all on one core. The speed of a virtual core can halve for
// seconds on end, and this way that slows all alike.
func takeTurns(commands []func() child.Command) (results []child.Result, err error) {
	dir, err := os.MkdirTemp("", "turns")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	core, err := oneCore()
	var players []*player
	for i := 0; i < len(commands) && err == nil; i++ {
		var p *player
		if p, err = join(commands[i], filepath.Join(dir, fmt.Sprint(i))); err == nil {
			players = append(players, p)
		}
	}
	for slices.ContainsFunc(players, func(p *player) bool { return p.thread != 0 }) {
		for _, p := range players {
			if p.thread != 0 {
				err = errors.Join(err, unix.SchedSetaffinity(p.thread, &core))
				_, _ = p.line.Write([]byte{1}) // if it has died, its result says so
				p.await()
			}
		}
	}
	for _, p := range players {
		results = append(results, p.result)
	}
	return results, err
}

func join(command func() child.Command, socket string) (*player, error) {
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	c := command()
	c.Env = append([]string{turnsVariable + "=" + socket}, c.Env...)
	process, err := child.Start(c)
	if err != nil {
		return nil, err
	}
	p := &player{ended: make(chan struct{})}
	go func() {
		p.result = process.Wait()
		_ = listener.Close() // which ends Accept
		close(p.ended)
	}()
	if p.line, err = listener.Accept(); err == nil {
		p.await()
	} else {
		<-p.ended
	}
	return p, nil
}

// await returns when the process asks for a turn, or has ended.
func (p *player) await() {
	if _, err := fmt.Fscanln(p.line, &p.thread); err != nil {
		p.thread = 0
		_ = p.line.Close()
		<-p.ended
	}
}

// oneCore picks the last core that this process may use.
func oneCore() (core unix.CPUSet, err error) {
	var allowed unix.CPUSet
	err = unix.SchedGetaffinity(0, &allowed)
	for cpu := 0; allowed.Count() > 0; cpu++ {
		if allowed.IsSet(cpu) {
			allowed.Clear(cpu)
			core.Zero()
			core.Set(cpu)
		}
	}
	return core, err
}
