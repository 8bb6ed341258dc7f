package cleanup

import (
	"sync/atomic"
	"time"
)

// batch is a node of the queue. Drainers share it by claiming ranges of refs.
type batch struct {
	run     uint32
	refs    []uintptr
	noticed time.Time
	claimed atomic.Int64
	next    atomic.Pointer[batch]
}

// queue is a lock-free FIFO of batches, after Michael and Scott.
// Nodes are never reused, so the garbage collector rules out ABA.
type queue struct {
	head, tail atomic.Pointer[batch]
}

func (q *queue) init() {
	empty := new(batch)
	q.head.Store(empty)
	q.tail.Store(empty)
}

func (q *queue) push(b *batch) {
	for {
		tail := q.tail.Load()
		if tail.next.CompareAndSwap(nil, b) {
			q.tail.CompareAndSwap(tail, b)
			return
		}
		q.tail.CompareAndSwap(tail, tail.next.Load())
	}
}

// take claims at most limit references, all from the batch that it returns.
// It returns none if the queue is empty.
func (q *queue) take(limit int) ([]uintptr, *batch) {
	for {
		head := q.head.Load()
		from, size := head.claimed.Load(), int64(len(head.refs))
		if from < size {
			to := min(size, from+int64(limit))
			if head.claimed.CompareAndSwap(from, to) {
				return head.refs[from:to], head
			}
			continue
		}
		next := head.next.Load()
		if next == nil {
			return nil, nil
		}
		q.head.CompareAndSwap(head, next)
	}
}
