package jni

import "C"

import (
	"sync"
	"unsafe"
)

func at[T any](address unsafe.Pointer, offset uintptr) T { return *(*T)(unsafe.Add(address, offset)) }

// field looks a C++ field up in the table that HotSpot exports for debuggers. A static one has an address, others an offset.
func field(class, name string) (address unsafe.Pointer, offset uintptr, ok bool) {
	var columns [5]uintptr
	for i, column := range [...]string{"ArrayStride", "TypeNameOffset", "FieldNameOffset", "AddressOffset", "OffsetOffset"} {
		symbol := Symbol("gHotSpotVMStructEntry" + column)
		if symbol == nil {
			return nil, 0, false
		}
		columns[i] = at[uintptr](symbol, 0)
	}
	for row := at[unsafe.Pointer](Symbol("gHotSpotVMStructs"), 0); at[*C.char](row, columns[1]) != nil; row = unsafe.Add(row, columns[0]) {
		if C.GoString(at[*C.char](row, columns[1])) == class && C.GoString(at[*C.char](row, columns[2])) == name {
			return at[unsafe.Pointer](row, columns[3]), at[uintptr](row, columns[4]), true
		}
	}
	return nil, 0, false
}

// HeapRange returns the addresses that a running JVM has reserved for its heap, or zeros if it does not tell.
var HeapRange = sync.OnceValues(func() (start, size uintptr) {
	heap, _, ok1 := field("Universe", "_collectedHeap")
	_, reserved, ok2 := field("CollectedHeap", "_reserved")
	_, first, ok3 := field("MemRegion", "_start")
	_, words, ok4 := field("MemRegion", "_word_size")
	if !ok1 || !ok2 || !ok3 || !ok4 {
		return 0, 0
	}
	region := unsafe.Add(at[unsafe.Pointer](heap, 0), reserved)
	return at[uintptr](region, first), at[uintptr](region, words) * unsafe.Sizeof(start)
})

// bufferOffsets says where in a thread its allocation buffer's two pointers are.
var bufferOffsets = sync.OnceValues(func() (top, end uintptr) {
	_, buffer, ok1 := field("Thread", "_tlab")
	_, top, ok2 := field("ThreadLocalAllocBuffer", "_top")
	_, end, ok3 := field("ThreadLocalAllocBuffer", "_end")
	if !ok1 || !ok2 || !ok3 {
		return 0, 0
	}
	return buffer + top, buffer + end
})

// AllocationBuffer returns a ByteBuffer, for reading only. Its first and last long enclose the room that is left in the calling
// thread's allocation buffer. It is zero if the JVM does not tell, and an exception may then be pending.
func (e Env) AllocationBuffer() Ref {
	top, end := bufferOffsets()
	if end <= top {
		return 0
	}
	class := e.FindClass("java/lang/Thread")
	if class == 0 {
		return 0
	}
	native := e.FieldID(class, "eetop", "J")
	if native == 0 {
		return 0
	}
	current, _ := e.Routine(class, "currentThread", "()Ljava/lang/Thread;")
	thread, _ := current.Call(e)
	address := e.GetField('J', thread.Ref(), native)
	return e.NewDirectBuffer(unsafe.Add(at[unsafe.Pointer](unsafe.Pointer(&address), 0), top), int(end-top)+8)
}
