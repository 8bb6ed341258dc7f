package leaks

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojpy/gojpy/internal/cycles"
)

func TestACensusListsTheLargestFirst(t *testing.T) {
	var census Census
	for _, handle := range [][2]string{{"set", ""}, {"list", "B.java:2"}, {"dict", ""}, {"list", "A.java:1"}, {"list", "B.java:2"}} {
		census.Add(handle[0], handle[1])
	}
	types, total := census.Types()
	assert.Equal(t, 5, total)
	assert.Equal(t, []Type{
		{"list", 3, []Site{{"B.java:2", 2, "B.java:2"}, {"A.java:1", 1, "A.java:1"}}}, {"dict", 1, nil}, {"set", 1, nil},
	}, types)
}

func TestAStackIsAListInJSON(t *testing.T) {
	const text = `{"site":"a","count":1,"stack":["a","b"]}`
	var site Site
	assert.NoError(t, json.Unmarshal([]byte(text), &site))
	assert.Equal(t, Site{"a", 1, "a\nb"}, site)
	again, err := json.Marshal(site)
	assert.NoError(t, err)
	assert.Equal(t, text, string(again))
}

func TestTheTextCutsLongListsShort(t *testing.T) {
	var census Census
	for i := range 23 {
		census.Add(fmt.Sprint("type", i), "")
	}
	types, _ := census.Types()
	text := Report{Types: types}.String()
	assert.Equal(t, 20, strings.Count(text, "1  type"))
	assert.Contains(t, text, "and 3 more types")
}

// chains is a heap of chains of objects. A handle holds the first of each, and the last is a wrapper.
type chains struct {
	graph *cycles.Graph
	names []string // objects lie 16 bytes apart
}

func (c chains) TypeName(n cycles.Node) string { return c.names[c.graph.Objects[n]/16] }

func (c chains) Attribute(instance, next cycles.Node) (through, isDict bool) {
	through = c.TypeName(instance) == "View"
	return through, through && c.TypeName(next) == "dict"
}

func (c chains) Trace(wrapper, start cycles.Node) string {
	if c.TypeName(wrapper) == "java.Stray" {
		return ""
	}
	return c.TypeName(start)
}

func loopsOf(paths ...string) []Loop {
	var heap chains
	var handles []uintptr
	var dead []int32
	for i, path := range paths {
		handles, dead = append(handles, uintptr(16*len(heap.names))), append(dead, int32(i))
		heap.names = append(heap.names, strings.Fields(path)...)
	}
	heap.graph = cycles.Walk(handles, nil, func(object uintptr) cycles.Facts {
		if strings.HasPrefix(heap.names[object/16], "java.") {
			return cycles.Facts{References: 1, Wrapper: true}
		}
		return cycles.Facts{References: 1, Referents: []uintptr{object + 16}}
	})
	return Verdict{Heap: heap, Graph: heap.graph, DeadHandles: dead, Dead: heap.graph.Dead(dead)}.Loops()
}

func TestLoopsAreGroupedByTheirShape(t *testing.T) {
	assert.Equal(t, []Loop{{"View.__dict__ → java.Panel ⇒ View", 2}, {"list → java.Panel ⇒ list", 1}},
		loopsOf("list java.Panel", "View dict java.Panel", "View java.Panel", "tuple java.Stray"))
}

func TestALongLoopIsShortenedInTheMiddle(t *testing.T) {
	assert.Equal(t, []Loop{{strings.Repeat("list → ", 8) + "… → java.Panel ⇒ list", 1}}, loopsOf(strings.Repeat("list ", 30)+"java.Panel"))
}
