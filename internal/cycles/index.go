package cycles

// An entry of the index is 0 for an object not seen, rootEntry, or the object's node plus one.
const rootEntry = -1

const (
	pageShift    = 12
	granuleShift = 4 // no Python object is smaller than 16 bytes
)

type page [1 << (pageShift - granuleShift)]int32

// index maps addresses to entries. Objects made together lie together, so a table for each page of
// memory stays in the cache where one large hash table would not, and the walk stays linear.
type index struct {
	pages  map[uintptr]*page
	number uintptr
	last   *page
}

func newIndex() *index { return &index{pages: map[uintptr]*page{}} }

func (x *index) place(object uintptr) *int32 {
	if number := object >> pageShift; number != x.number || x.last == nil {
		if x.number, x.last = number, x.pages[number]; x.last == nil {
			x.last = new(page)
			x.pages[number] = x.last
		}
	}
	return &x.last[object>>granuleShift%uintptr(len(x.last))]
}
