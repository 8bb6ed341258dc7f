package interp

import (
	"math"
	"sync"
	"time"

	"github.com/gojpy/gojpy/internal/python/cpy"
)

const (
	// alarmRepeat is how long Python code may go on after it has caught the exception of a time limit.
	alarmRepeat = 100 * time.Millisecond
	// importPatience is how long an alarm waits for imports. One that is cut short may leave
	// a lock held, or an extension module that cannot be loaded again.
	importPatience = 10 * time.Second
	never          = time.Duration(math.MaxInt64)
)

// Alarm makes one thread raise KeyboardInterrupt at its next Python instruction, outside cleanup and imports.
// Only that thread calls its methods, but for Ring.
type Alarm struct {
	target cpy.Target
	thread uint64
	run    uint32 // the start of a later one must not be cut short
	repeat time.Duration
	outer  *Alarm

	// The lock is taken with the GIL, and nothing blocks under it.
	lock   sync.Mutex
	timer  *time.Timer
	due    time.Time
	spared time.Time // it keeps quiet until then
	owed   int       // calls of Withdraw
	over   bool
}

var (
	innermostAlarms sync.Map // a thread's ident → *Alarm, of those that repeat

	// One goroutine fires all that are due. If each waited for the GIL, each would need a thread.
	dueAlarms struct {
		sync.Mutex
		list   []*Alarm
		served bool
	}
)

// NewAlarm makes one for the calling thread, which rings once when it is told to. Unless it rings,
// neither this nor End waits for the GIL, except at a thread's first use of Python.
func NewAlarm() (*Alarm, error) {
	if !cpy.HasState() { // which the exception is aimed at
		if err := Hold(cpy.Caller, 0, func() {}); err != nil {
			return nil, err
		}
	}
	return &Alarm{target: cpy.Self(), thread: cpy.Ident(), run: cpy.Run(), repeat: never}, nil
}

// SetAlarm is NewAlarm for a time limit, from which on it rings again and again until End.
func SetAlarm(limit time.Duration) (*Alarm, error) {
	deadline := time.Now().Add(limit)
	a, err := NewAlarm()
	if err == nil {
		a.repeat, a.outer = alarmRepeat, innermostAlarm()
		innermostAlarms.Store(a.thread, a)
		a.ringAt(deadline)
	}
	return a, err
}

// Ring makes the alarm due now, unless it has been set or ended. It never blocks.
func (a *Alarm) Ring() { a.ringAt(time.Now()) }

func (a *Alarm) ringAt(due time.Time) {
	a.lock.Lock()
	defer a.lock.Unlock()
	if !a.over && a.timer == nil {
		a.due, a.timer = due, time.AfterFunc(time.Until(due), a.ring)
	}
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
	for i, importing := range areImporting(list) {
		list[i].again(func() time.Duration { return list[i].fire(importing) })
	}
}

// areImporting needs the GIL.
func areImporting(alarms []*Alarm) []bool {
	idents, importing := make([]cpy.Ptr, len(alarms)), make([]bool, len(alarms))
	for i, a := range alarms {
		idents[i] = cpy.Int(int64(a.thread))
	}
	answer := Support().Call("are_importing", idents...)
	defer answer.Release()
	items, holder := answer.Items()
	defer holder.Release()
	cpy.ClearError() // without an answer, none is
	for i, item := range items {
		importing[i] = item == cpy.True
	}
	return importing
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
	return a.repeat
}

// SpareAlarms keeps the calling thread's time limits quiet for a time, and withdraws what they have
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
	if a.outer != nil {
		innermostAlarms.Store(a.thread, a.outer)
	} else if a.repeat != never {
		innermostAlarms.Delete(a.thread)
	}
	a.lock.Lock()
	a.over = true
	if a.timer != nil {
		a.timer.Stop()
	}
	withdraw := a.owed > 0
	a.lock.Unlock()
	if withdraw {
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
		cpy.Settle(Support(), "drop_import_lock") // unless an outer alarm has rung, which will do it
	}
	if Assist(recuperate) != nil {
		pay() // the exception goes with the thread's state
	}
}
