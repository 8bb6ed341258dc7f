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
	due    time.Time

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
	a := &Alarm{target: cpy.Self(), thread: cpy.Ident(), run: cpy.Run(), due: deadline}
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
		if Assist(fireAlarms) != nil {
			for _, due := range takeDueAlarms() {
				due.again(func() time.Duration { return alarmRepeat }) // its thread has yet to end it
			}
		}
		dueAlarms.Lock()
		served = len(dueAlarms.list) == 0
		dueAlarms.served = !served
		dueAlarms.Unlock()
	}
}

func takeDueAlarms() []*Alarm {
	dueAlarms.Lock()
	defer dueAlarms.Unlock()
	list := dueAlarms.list
	dueAlarms.list = nil
	return list
}

func fireAlarms() {
	list := takeDueAlarms()
	threads := make([]uint64, len(list))
	for i, a := range list {
		threads[i] = a.thread
	}
	for i, importing := range areImporting(threads...) {
		list[i].again(func() time.Duration { return list[i].fire(importing) })
	}
}

// again runs a step, which says when to ring next, unless the alarm is over.
func (a *Alarm) again(step func() time.Duration) {
	a.lock.Lock()
	defer a.lock.Unlock()
	if !a.over {
		a.timer.Reset(step())
	}
}

func (a *Alarm) fire(importing bool) time.Duration {
	const retry = 5 * time.Millisecond
	if a.run != cpy.Run() {
		return alarmRepeat
	}
	if importing && time.Since(a.due) < importPatience || time.Now().Before(a.spared) || !a.target.Interrupt() {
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
	recuperate := func() {
		pay()
		cpy.Settle(Support(), "do_nothing")
		Support().Call("drop_import_lock").Discard()
		cpy.ClearError() // an outer alarm has rung, which will do the same
	}
	if Assist(recuperate) != nil {
		pay() // the exception goes with the thread's state
	}
}
