package leaks

import (
	"cmp"
	"slices"
	"strings"
)

// Item is the step into a collection. Several in a row count as one.
const Item = "[…]"

const across = " ⇒ "

const (
	mostSteps    = 24
	mostKeys     = 8   // told apart after one path, beyond which they are data
	crossingSize = 100 // about what a handle or wrapper takes, with what the bridge keeps for it
)

// Step is the text for one reference, such as ".field", `["key"]` or Item. It may be empty.
type Step struct {
	Text string
	// Owner is the type that declares a field. A path that takes the same field again is going round a linked structure.
	Owner string
	// Whose names the class or function of the field, unless that belongs to Java or Python itself.
	// A path from a foreign root shows the first of these.
	Whose string
}

func (s Step) isKey() bool { return strings.HasPrefix(s.Text, `["`) }

// Namer names the objects and references of one heap, by index.
type Namer interface {
	Type(object int32) string
	// Steps names the references from parent to each child. The holder is the parent's own parent, or 0.
	Steps(holder, parent int32, children []int32) []Step
}

// shape is a path with the differences between a collection's items left out.
type shape struct {
	before *shape
	step   Step
	after  map[Step]*shape
	depth  int
	keys   int
	// foreign says that nothing on the path has a name of the program's.
	foreign bool

	root  *Root // if counted crossings end here
	sites counts
}

func (s *shape) extend(step Step) *shape {
	switch {
	case step.Text == "" || step.Text == Item && strings.HasSuffix(s.step.Text, Item):
		return s
	case s.after[step] != nil:
		return s.after[step]
	case step.isKey():
		if s.keys++; s.keys > mostKeys {
			return s.extend(Step{Text: Item})
		}
	}
	for earlier := s; step.Owner != "" && earlier != nil; earlier = earlier.before {
		if earlier.step == step {
			return earlier
		}
	}
	if s.depth > mostSteps {
		return s
	}
	if s.depth == mostSteps {
		step = Step{Text: " …"}
	}
	return s.child(step)
}

func (s *shape) child(step Step) *shape {
	if s.after == nil {
		s.after = map[Step]*shape{}
	}
	if s.after[step] == nil {
		s.after[step] = &shape{before: s, step: step, depth: s.depth + 1, foreign: s.foreign && step.Whose == "" && !strings.HasPrefix(step.Text, across)}
	}
	return s.after[step]
}

// cross always ends in the type, however long the path is.
func (s *shape) cross(side Side, typeName string) *shape {
	step := Step{Text: across + typeName[strings.LastIndexByte(typeName, '.')+1:], Owner: side.String() + " " + typeName}
	for earlier := s; earlier != nil; earlier = earlier.before {
		// Crossing to the same type by the same field is going round a chain that changes sides.
		if earlier.step == step && (earlier.before.step == s.step || s.depth > mostSteps) {
			return earlier
		}
	}
	if s.depth > mostSteps+1 {
		return s.before.child(step)
	}
	return s.child(step)
}

func (s *shape) String() string {
	if s.before == nil {
		return ""
	}
	before, text := s.before.String(), s.step.Text
	switch {
	case s.step.isKey() && s.before.keys > mostKeys: // it was among the first, before they turned out to be data
		text = Item
	case s.before.foreign && s.step.Whose != "":
		text = ".<" + s.step.Whose + ">" + text
	}
	if text == Item && strings.HasSuffix(before, Item) {
		return before
	}
	return before + Printable(text)
}

// Roots groups the counted crossings by the shape of their paths, with the most bytes first.
// A group's bytes include those of the groups that hang off it.
func (t *Tree) Roots(namers [2]Namer) []Root {
	ends := t.shapes(namers)
	bytes := make([]int64, len(t.crossings))
	for side, keepers := range t.keepers {
		for i, keeper := range keepers {
			if keeper != 0 {
				bytes[keeper-1] += 8 * int64(t.Heaps[side].Objects[i].Words)
			}
		}
	}
	var groups []*shape
	for i, c := range t.crossings {
		if s := ends[i]; s != nil && c.Counted {
			if s.root == nil {
				name := Printable(namers[c.To.Side()].Type(c.To.Index()))
				s.root, s.sites = &Root{Held: c.To.Side().String(), Type: name, Path: s.String()}, counts{}
				groups = append(groups, s)
			}
			if s.root.Count++; c.Stack != "" {
				s.sites[c.Stack]++
			}
		}
	}
	for i, s := range ends {
		for ; s != nil; s = s.before {
			if s.root != nil {
				s.root.Bytes += bytes[i] + crossingSize
			}
		}
	}
	return merged(groups)
}

// merged joins the groups that read alike, such as those through one field's name in several classes.
func merged(groups []*shape) []Root {
	first := map[string]*shape{}
	for _, s := range groups {
		same := first[s.root.key()]
		if same == nil {
			first[s.root.key()] = s
			continue
		}
		same.root.Count, same.root.Bytes = same.root.Count+s.root.Count, same.root.Bytes+s.root.Bytes
		for stack, count := range s.sites {
			same.sites[stack] += count
		}
	}
	roots := []Root{}
	for _, s := range first {
		s.root.Sites = s.sites.sites()
		roots = append(roots, *s.root)
	}
	slices.SortFunc(roots, func(a, b Root) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), b.Count-a.Count, strings.Compare(a.key(), b.key()))
	})
	return roots
}

// shapes returns the shape that ends with each crossing, if it lies on a path.
func (t *Tree) shapes(namers [2]Namer) []*shape {
	var path []Node
	for _, n := range t.order {
		if t.OnPath(n) {
			path = append(path, n)
		}
	}
	top, ends, shapes := new(shape), make([]*shape, len(t.crossings)), make(map[Node]*shape, len(path))
	var children []int32
	for len(path) > 0 {
		// The children of one object lie together.
		parent, run := *t.parent(path[0]), 1
		side := path[0].Side()
		switch {
		case parent < 0:
			start := t.Starts[-1-parent]
			shapes[path[0]] = top.child(Step{Text: start.Name()})
			shapes[path[0]].foreign = start.Foreign
		case t.keepers[side][path[0].Index()] != t.keepers[parent.Side()][parent.Index()]:
			shapes[path[0]] = ends[t.Object(parent).Crossing-1]
		default:
			children = children[:0]
			for run = 0; run < len(path) && *t.parent(path[run]) == parent && path[run].Side() == side; run++ {
				children = append(children, path[run].Index())
			}
			holder := *t.parent(parent)
			if holder < 0 || holder.Side() != side {
				holder = 0
			}
			for i, step := range namers[side].Steps(holder.Index(), parent.Index(), children) {
				shapes[path[i]] = shapes[parent].extend(step)
			}
		}
		for _, n := range path[:run] {
			if number := t.Object(n).Crossing; number != 0 {
				to := t.crossings[number-1].To
				ends[number-1] = shapes[n].cross(to.Side(), namers[to.Side()].Type(to.Index()))
			}
		}
		path = path[run:]
	}
	return ends
}
