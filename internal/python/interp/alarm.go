package interp

import (
	"sync"
	"time"

	"github.com/gojpy/gojpy/internal/python/cpy"
)

// alarmRepeat is how long Python code may go on after it has caught an alarm's exception.
const alarmRepeat = 100 * time.Millisecond

// Alarm makes one thread raise KeyboardInterrupt from a deadline on, again and again until End.
// Only that thread calls its methods.
type Alarm struct {
	target cpy.Target
	thread uint64
	run    uint32 // the start of a later one must not be cut short
	outer  *Alarm

	// The lock is taken with the GIL, and nothing blocks under it.
	lock       sync.Mutex
	timer      *time.Timer
	spared     time.Time // it keeps quiet until then
	owed       int       // calls of Withdraw
	rang, over bool
}

var (
	innermostAlarms sync.Map // a thread's ident → *Alarm

	// One goroutine fires all that are due. If each waited for the GIL, each would need a thread.
	dueAlarms struct {
		sync.Mutex
		list   []*Alarm
		served bool
	}
)

// SetAlarm starts the calling thread's clock. Unless the alarm rings, neither this nor End waits
// for the GIL, except at a thread's first use of Python.
func SetAlarm(limit time.Duration) (*Alarm, error) {
	deadline := time.Now().Add(limit)
	if !cpy.HasState() { // which the exception is aimed at
		if err := Hold(cpy.Caller, 0, func() {}); err != nil {
			return nil, err
		}
	}
	a := &Alarm{target: cpy.Self(), thread: cpy.Ident(), run: cpy.Run()}
	a.outer = innermostAlarm()
	innermostAlarms.Store(a.thread, a)
	a.lock.Lock()
	defer a.lock.Unlock()
	a.timer = time.AfterFunc(time.Until(deadline), a.ring)
	return a, nil
}

func innermostAlarm() *Alarm {
	found, _ := innermostAlarms.Load(cpy.Ident())
	a, _ := found.(*Alarm)
	return a
}

func (a *Alarm) ring() {
	dueAlarms.Lock()
	dueAlarms.list = append(dueAlarms.list, a)
	served := dueAlarms.served
	dueAlarms.served = true
	dueAlarms.Unlock()
	for !served {
		if Hold(cpy.Cleaner, 0, func() { serveAlarms((*Alarm).fire) }) != nil {
			serveAlarms((*Alarm).postpone) // a stop that times out opens the gate again
		}
		dueAlarms.Lock()
		served = len(dueAlarms.list) == 0
		dueAlarms.served = !served
		dueAlarms.Unlock()
	}
}

func serveAlarms(serve func(*Alarm) time.Duration) {
	dueAlarms.Lock()
	list := dueAlarms.list
	dueAlarms.list = nil
	dueAlarms.Unlock()
	for _, a := range list {
		a.lock.Lock()
		if !a.over {
			a.timer.Reset(serve(a))
		}
		a.lock.Unlock()
	}
}

func (*Alarm) postpone() time.Duration { return alarmRepeat }

// fire returns when it is to be called next.
func (a *Alarm) fire() time.Duration {
	const retry = 5 * time.Millisecond
	if a.run != cpy.Run() {
		return alarmRepeat
	}
	if time.Now().Before(a.spared) || !a.target.Interrupt() {
		return retry
	}
	a.owed++
	a.rang = true
	return alarmRepeat
}

// SpareAlarms keeps the calling thread's alarms quiet for a time, and withdraws what they have
// not raised yet. It returns what was left of the last such time. Zero ends it.
func SpareAlarms(span time.Duration) (left time.Duration) {
	for a := innermostAlarm(); a != nil; a = a.outer {
		a.lock.Lock()
		left = max(left, time.Until(a.spared))
		a.spared = time.Now().Add(span)
		withdraw := a.owed > 0 && span > 0
		a.lock.Unlock()
		if withdraw {
			a.withdraw()
		}
	}
	return left
}

// End makes sure that the alarm reaches no later call.
func (a *Alarm) End() {
	if a.outer == nil {
		innermostAlarms.Delete(a.thread)
	} else {
		innermostAlarms.Store(a.thread, a.outer)
	}
	a.lock.Lock()
	a.over = true
	a.timer.Stop()
	rang := a.rang
	a.lock.Unlock()
	if rang {
		a.withdraw()
	}
}

// withdraw goes round the queue for the GIL, since the thread is late already.
func (a *Alarm) withdraw() {
	pay := func() {
		a.lock.Lock()
		defer a.lock.Unlock()
		for ; a.owed > 0; a.owed-- {
			a.target.Withdraw()
		}
	}
	for Hold(cpy.Cleaner, 0, func() { pay(); cpy.Settle(Support(), "do_nothing") }) != nil {
		if cpy.CurrentGate() != cpy.Closing && cpy.CurrentGate() != cpy.Open {
			pay() // the exception goes with the thread's state
			return
		}
		time.Sleep(time.Millisecond) // the stop may yet time out
	}
}
