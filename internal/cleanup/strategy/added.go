package strategy

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
)

// Hooks is the part of Strategy that a program's own provides.
type Hooks interface {
	Leaving(Queue, Call)
	Work(context.Context, Queue)
}

// addedRank puts a program's strategies after ours, and before the combinations.
const addedRank = 50

// Add registers a program's own strategy. Neither runtime may have started.
func Add(name string, build func(Tuning) Hooks) error {
	if !regexp.MustCompile(`^[a-z][a-z0-9_-]{0,31}$`).MatchString(name) {
		return fmt.Errorf("%q cannot name a strategy (use up to 32 lower-case letters, digits, - and _, and start with a letter)", name)
	}
	if slices.Contains(All(), Name(name)) {
		return fmt.Errorf("the name %q is taken", name)
	}
	register(Name(name), addedRank, func(t Tuning) Strategy {
		// Some are made only to be asked for their occasions.
		return added{name: name, hooks: sync.OnceValue(func() Hooks { return build(t) })}
	})
	return nil
}

// Added lists the strategies that Add registered.
func Added() (names []Name) {
	for _, e := range registry {
		if e.rank == addedRank {
			names = append(names, e.name)
		}
	}
	return names
}

type added struct {
	Base
	name  string
	hooks func() Hooks
}

func (added) Occasions() Occasions { return Occasions{Work: true, Outermost: 1, Nested: 1} }

func (s added) Leaving(q Queue, call Call) {
	defer s.endOnPanic()
	if q.Len() > 0 {
		s.hooks().Leaving(q, call)
	}
}

func (s added) Work(ctx context.Context, q Queue) {
	defer s.endOnPanic()
	s.hooks().Work(ctx, q)
}

// Blame starts the sentence that says which strategy panicked.
const Blame = "the cleanup strategy "

// endOnPanic does what Go would, if it could unwind the frames of Java and Python. To go on would leak in silence.
func (s added) endOnPanic() {
	if cause := recover(); cause != nil {
		fmt.Fprintf(os.Stderr, "\ngojpy: %s%s panicked: %v\n\n%s", Blame, s.name, cause, debug.Stack())
		os.Exit(2)
	}
}

// Panicked finds in a process's output the line that says so, and returns it with all that follows.
func Panicked(output string) (lastWords string, found bool) {
	_, rest, found := strings.Cut(output, "\ngojpy: "+Blame)
	return Blame + rest, found
}

// Blocking returns the method of an added strategy that holds a process up, as its goroutines' stacks show, or nothing.
func Blocking(stacks string) string {
	switch {
	case strings.Contains(stacks, "/strategy.added.Leaving("):
		return "Leaving"
	case strings.Contains(stacks, "/strategy.added.Work(") && strings.Contains(stacks, "/cleanup.(*Engine).Halt("):
		return "Work"
	}
	return ""
}
