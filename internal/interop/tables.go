package interop

import "sync"

// table numbers the things that Python refers to.
type table[T any] struct {
	sync.RWMutex
	items []T
}

func (t *table[T]) add(item T) int {
	t.Lock()
	defer t.Unlock()
	t.items = append(t.items, item)
	return len(t.items) - 1
}

func (t *table[T]) all() []T {
	t.RLock()
	defer t.RUnlock()
	return t.items
}

// cache keeps the first value that it is given for a key.
type cache[K comparable, V any] struct{ entries sync.Map }

func (c *cache[K, V]) load(key K) (V, bool) {
	known, _ := c.entries.Load(key)
	value, ok := known.(V)
	return value, ok
}

func (c *cache[K, V]) keep(key K, value V) V {
	winner, _ := c.entries.LoadOrStore(key, value)
	return winner.(V)
}
