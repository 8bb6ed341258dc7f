package cleanup

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// count returns size numbers from first upwards.
func count(first uintptr, size int) []uintptr {
	refs := make([]uintptr, size)
	for i := range refs {
		refs[i] = first + uintptr(i)
	}
	return refs
}

func TestQueueIsFirstInFirstOut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var q queue
		q.init()
		var pushed, taken uintptr
		t.Repeat(map[string]func(*rapid.T){
			"push": func(t *rapid.T) {
				size := rapid.IntRange(0, 5).Draw(t, "size")
				q.push(&batch{refs: count(pushed, size)})
				pushed += uintptr(size)
			},
			"take": func(t *rapid.T) {
				limit := rapid.IntRange(1, 7).Draw(t, "limit")
				refs, from := q.take(limit)
				require.Equal(t, taken == pushed, len(refs) == 0)
				require.LessOrEqual(t, len(refs), limit)
				if len(refs) > 0 {
					require.Equal(t, count(taken, len(refs)), refs)
					require.Subset(t, from.refs, refs)
				}
				taken += uintptr(len(refs))
			},
		})
	})
}

func TestQueueHandsEachReferenceToOneTaker(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		producers := rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, 9), 1, 100), 1, 4).Draw(t, "batch sizes")
		limits := rapid.SliceOfN(rapid.IntRange(1, 12), 1, 4).Draw(t, "limits")
		var q queue
		q.init()

		var pushing, taking sync.WaitGroup
		var allPushed atomic.Bool
		taken := make([][]uintptr, len(limits))
		for i, limit := range limits {
			taking.Go(func() {
				for {
					last := allPushed.Load()
					refs, _ := q.take(limit)
					if taken[i] = append(taken[i], refs...); len(refs) == 0 && last {
						return
					}
					runtime.Gosched()
				}
			})
		}
		total := 0
		for _, sizes := range producers {
			var batches []*batch
			for _, size := range sizes {
				batches = append(batches, &batch{refs: count(uintptr(total), size)})
				total += size
			}
			pushing.Go(func() {
				for _, b := range batches {
					q.push(b)
				}
			})
		}
		pushing.Wait()
		allPushed.Store(true)
		taking.Wait()

		all := slices.Concat(taken...)
		slices.Sort(all)
		require.True(t, slices.Equal(count(0, total), all), "taken: %v", all)
	})
}
