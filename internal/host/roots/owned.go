package roots

import (
	"sync"

	"github.com/gojpy/gojpy/internal/cleanup"
	"github.com/gojpy/gojpy/internal/java/jni"
)

// owned lists the jvm.Objects that were made since sampling or the first watch began. A report counts them as wrappers.
type owned struct {
	sync.Mutex // keeps the references valid
	notes      map[jni.Ref]note
}

func (f *Finder) listOwned() {
	if keep := f.noteOwned; !f.isCommand() {
		jni.Bookkeeper.Store(&keep)
	}
}

func (f *Finder) noteOwned(global jni.Ref, born bool) {
	n := note{watch: f.watch.Load()}
	if born && sampled() {
		n.stack = join(cleanup.GoStack())
	}
	f.owned.Lock()
	defer f.owned.Unlock()
	if born {
		f.owned.notes[global] = n
	} else {
		delete(f.owned.notes, global)
	}
}

// OwnedSince counts the listed jvm.Objects that are younger than a watch.
func (f *Finder) OwnedSince(watch int32) (count int) {
	f.owned.Lock()
	defer f.owned.Unlock()
	for _, n := range f.owned.notes {
		if n.watch >= watch {
			count++
		}
	}
	return count
}

// addOwned makes each a wrapper that Go holds.
func (j *javaHeap) addOwned(python *pythonHeap) {
	j.owned.Lock()
	defer j.owned.Unlock()
	for global, n := range j.owned.notes {
		from := python.inGo(func() string { return "a jvm.Object in Go" })
		python.wrappers = append(python.wrappers, wrapper{index: from.Index(), stack: n.stack, counted: n.watch >= j.since, target: j.walked.Number(global)})
	}
}
