package roots

import (
	"math"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/leaks"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// sized lists the compiled types whose __sizeof__ is known to run no Python code.
var sized = strings.Fields(`int str bytes bytearray tuple list dict set frozenset array.array _io.BytesIO
	collections.deque collections.OrderedDict collections.defaultdict numpy.ndarray`)

// kind is what the walk needs of a type. Its functions are those of the compiled base, which no subclass overrides.
type kind struct {
	held   func() string
	sizeOf cpy.Ptr
	buffer bool // jpy._roots knows the memory that an instance holds

	base, dtype, toList cpy.Ptr // of a NumPy array
}

func (p *pythonHeap) kindOf(class cpy.Ptr) *kind {
	if k := p.kinds[class]; k != nil {
		return k
	}
	compiled, held := class.CompiledBase(p.sample), "<"+class.Name()+" that compiled code holds>"
	name := compiled.Name()
	k := &kind{held: func() string { return held }}
	k.buffer = strings.HasPrefix(name, "pyarrow.lib.") || strings.HasPrefix(name, "torch._C.") && strings.HasSuffix(name, "TensorBase")
	if slices.Contains(sized, name) {
		k.sizeOf = p.own(compiled.Attr("__sizeof__"))
	}
	if name == "numpy.ndarray" {
		k.base, k.dtype = p.own(p.own(compiled.Attr("base")).Attr("__get__")), p.own(p.own(compiled.Attr("dtype")).Attr("__get__"))
		k.toList = p.own(compiled.Attr("tolist"))
	}
	cpy.ClearError()
	p.kinds[class] = k
	return k
}

// hiddenIn returns what a NumPy array refers to, which it does not tell Python's collector: the array that it is a view of,
// or a list of its items if those are objects, or records with objects.
func (p *pythonHeap) hiddenIn(object cpy.Ptr) cpy.Ptr {
	k := p.kindOf(object.Type())
	if k.base == 0 {
		return 0
	}
	defer cpy.ClearError()
	args := []cpy.Ptr{object}
	base := k.base.CallWith(args, 0)
	if base.Release(); base != cpy.None {
		return base
	}
	dtype := k.dtype.CallWith(args, 0)
	defer dtype.Release()
	hasObjects := dtype.Attr("hasobject")
	defer hasObjects.Release()
	if letter, _ := dtype.Attr("kind").TakeText(); hasObjects != cpy.True || letter == "T" { // which is text
		return 0
	}
	return p.own(k.toList.CallWith(args, 0))
}

func (p *pythonHeap) measure(index int32, object cpy.Ptr) {
	const header = 16 // the collector's, or the allocator's rounding
	k, size := p.kindOf(object.Type()), object.Type().BasicSize()+8*len(p.walked.Referents(index-1))
	if k.sizeOf != 0 {
		if told := k.sizeOf.CallWith([]cpy.Ptr{object}, 0); told != 0 {
			size = int(told.Classify().Bits)
			told.Release()
		} else {
			cpy.ClearError()
		}
	}
	if p.grow(index, int64(header+size)); k.buffer {
		p.own(object.Retain())
		p.buffers = append(p.buffers, index)
	}
}

// measureBuffers adds the memory behind tensors and Arrow's arrays, once Python runs again.
func (p *pythonHeap) measureBuffers() {
	for _, index := range p.buffers {
		if size := p.namer.Call("unseen_bytes", p.object(index).Retain()); size != 0 {
			p.grow(index, size.Classify().Bits)
			size.Release()
		} else {
			cpy.ClearError() // a sparse tensor, say, has no one buffer
		}
	}
}

func (p *pythonHeap) grow(index int32, bytes int64) {
	object := p.graph.Object(leaks.InPython.Node(index))
	object.Words = uint32(min(int64(object.Words)+bytes/8, math.MaxUint32))
}
