package cleanup

import (
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestReleaseFallsToWhoeverEndsTheLastUse(t *testing.T) {
	type model struct {
		uses  int
		ended bool
	}
	rapid.Check(t, func(t *rapid.T) {
		var cells Cells
		var all []*Cell
		models, live := map[*Cell]*model{}, map[uintptr]bool{}
		var closed, noticed int64
		track := func(*rapid.T) {
			c := cells.Track(uintptr(len(all)), 1)
			all, models[c], live[c.Ref] = append(all, c), new(model), true
		}
		track(t)
		pick := func(t *rapid.T) (*Cell, *model) {
			c := all[rapid.IntRange(0, len(all)-1).Draw(t, "cell")]
			return c, models[c]
		}
		ending := func(end func(*Cell) bool, counter *int64) func(*rapid.T) {
			return func(t *rapid.T) {
				c, m := pick(t)
				require.Equal(t, !m.ended && m.uses == 0, end(c))
				if !m.ended {
					*counter++
				}
				m.ended = true
				delete(live, c.Ref)
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"track":  track,
			"close":  ending((*Cell).Close, &closed),
			"notice": ending((*Cell).Notice, &noticed),
			"acquire": func(t *rapid.T) {
				c, m := pick(t)
				if require.Equal(t, !m.ended, c.Acquire()); !m.ended {
					m.uses++
				}
			},
			"done": func(t *rapid.T) {
				c, m := pick(t)
				if m.uses == 0 {
					t.Skip("not in use")
				}
				m.uses--
				require.Equal(t, m.ended && m.uses == 0, c.Done())
			},
			"": func(t *rapid.T) {
				var listed []uintptr
				for _, c := range cells.Live() {
					listed = append(listed, c.Ref)
				}
				slices.Sort(listed)
				require.Equal(t, slices.Sorted(maps.Keys(live)), listed)
				gotMade, gotClosed, gotNoticed := cells.Counts()
				require.Equal(t, [3]int64{int64(len(all)), closed, noticed}, [3]int64{gotMade, gotClosed, gotNoticed})
			},
		})
	})
}

func TestRacingUsesClosesAndNoticesReleaseOnce(t *testing.T) {
	const cellCount = 200
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOfN(rapid.SampledFrom([]string{"use", "close", "notice"}), 1, 5).Draw(t, "parts")
		var cells Cells
		var all [cellCount]*Cell
		var releases [cellCount]atomic.Int32
		var usesAfterRelease atomic.Int32
		for i := range all {
			all[i] = cells.Track(uintptr(i), 1)
		}
		use := func(c *Cell) bool {
			if !c.Acquire() {
				return false
			}
			runtime.Gosched()
			usesAfterRelease.Add(releases[c.Ref].Load())
			return c.Done()
		}
		actions := map[string]func(*Cell) bool{"use": use, "close": (*Cell).Close, "notice": (*Cell).Notice}

		var group sync.WaitGroup
		for _, part := range append(parts, "close") {
			group.Go(func() {
				for _, c := range all {
					if actions[part](c) {
						releases[c.Ref].Add(1)
					}
					runtime.Gosched()
				}
			})
		}
		group.Wait()

		require.Zero(t, usesAfterRelease.Load())
		for i := range releases {
			require.EqualValues(t, 1, releases[i].Load(), "releases of cell %d", i)
		}
		made, closed, noticed := cells.Counts()
		require.Equal(t, made, closed+noticed)
		require.Empty(t, cells.Live())
	})
}
