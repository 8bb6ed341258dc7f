// Package abi is the one source of the numbers and layouts that Go, C, Java and Python share.
//
// go generate writes the copies: abi.h, org.jpy.Abi and jpy._abi. KindInt is ABI_KIND_INT in C and
// KIND_INT in the other two. A struct is a typedef in C, and the offsets of its fields in Java.
package abi

//go:generate go run ../dev/abigen

import "sync/atomic"

// Ref is a jobject: a local, global or weak reference. Zero is null.
type Ref uintptr

// Kind sorts the values that cross without a handle.
type Kind int32

// The kinds.
const (
	KindObject Kind = iota // Bits is a borrowed object
	KindNone
	KindBool
	KindInt
	KindFloat
	KindText   // Bits is the address of Length units of UTF-16
	KindStr    // Bits is a borrowed str
	KindBigInt // Bits is a borrowed int that needs more than 64 bits
	KindJava   // Length is a class, and Bits indexes the call's references
	// These four take the place of KindObject in a result that Java keeps as a handle.
	KindList
	KindTuple
	KindDict
	KindOther
)

// Value is an argument or a result.
type Value struct {
	Kind   Kind
	Length int32
	Bits   int64
}

// The room in a call. These also bound arrays on C's stack.
const (
	ShortText = 512 // code points that C converts by itself
	TextRoom  = 2 * ShortText
)

// Frame is a call from Java. Values runs on past the end of the struct.
type Frame struct {
	Run     uint32
	Count   int32
	Want    int32 // a class, or WantPointer or WantNothing
	Plain   Kind  // the kind of result that Java takes as it lies in the frame; with KindOther, one that jpy's rules refuse
	Limit   int64 // the largest such int
	Name    uintptr
	Status  int32
	Pointer uintptr
	Result  Value
	Text    [TextRoom]uint16
	Values  [1]Value
}

// What a Frame may hold in place of a name or a class.
const (
	NameSelf    = 1 // asks for the first value itself, not for a call
	NameStr     = 2 // for its str
	NameHash    = 3 // for its hash
	WantPointer = -1
	WantNothing = -2
)

// How a call ended. Those above zero are the gate's refusals.
const (
	StatusConverted = iota - 2
	StatusFailed
	StatusEntered
	StatusNotRunning
	StatusShuttingDown
	StatusStale
)

// The structs of Arrow's C data interface.
const (
	ArrowSchema = iota
	ArrowArray
	ArrowStream
)

// Signals is what a thread reads as it leaves a bridge call, to learn whether the strategy wants it.
type Signals struct {
	Backlog  atomic.Int64
	OuterAt  atomic.Int64 // the backlog from which the outermost call is wanted
	NestedAt atomic.Int64 // the backlog from which nested calls are too
	Polling  atomic.Int64 // the nanoseconds between callers' looks at memory; 0 for none
}

// Stripe is the counters of one org.jpy.Stripe, on cache lines of their own.
type Stripe struct {
	Made, Closed, Noticed atomic.Int64
	InLoops               atomic.Int64 // the noticed handles that had a mirror
	_                     [12]int64
}

// Stripes is how many there are. It is a power of two.
const Stripes = 64

// A histogram splits each power of two into 2^BucketBits buckets, which cover all of int64.
const (
	BucketBits = 4
	Buckets    = 64 << BucketBits
)

// Primitives lists the descriptor letters of the primitive types, in the order of JNI's typed families.
const Primitives = "ZBCSIJFD"

// The classes with fixed numbers. The primitives and their boxes are each in JNI's order.
const (
	ClassVoid       = 0
	ClassPrimitives = 1
	ClassBoxes      = ClassPrimitives + 8
	ClassString     = ClassBoxes + 8
	ClassObject     = ClassString + 1
	ClassHandle     = ClassString + 2
	ClassClass      = ClassString + 3
	ClassLoose      = ClassString + 4 // takes any value: a handle stands in where nothing else can
)

// Traits describe a class.
type Traits uint32

// The traits. Those from IsArray on choose the protocols of its Python type.
const (
	IsInterface Traits = 1 << iota
	IsFinal
	MayBeProxy
	IsHandle
	TakesString
	TakesBoolean
	TakesInteger
	TakesDouble
	TakesNarrowest
	IsByteBuffer
	IsArray
	IsIterable
	IsCollection
	IsList
	IsMap
	IsIterator
	IsCloseable
	IsThrowable
	MayBeNumber
	IsFuture
)

// The forms of the values that org.jpy.Conversions converts. Zero is a value that it has no rule for.
const (
	FormOther = iota
	FormNone
	FormJava
	FormBool
	FormInt
	FormBigInt
	FormFloat
	FormReal // any other number, which unlike a float is never rounded
	FormDecimal
	FormStr
	FormBytes
	FormDate
	FormTime
	FormAwareTime
	FormDatetime
	FormAwareDatetime
	FormTimedelta
	FormPath
	FormUUID
	FormEnum
	FormList
	FormTuple
	FormSet
	FormIterable
	FormDict
	FormDataclass
	FormNamedTuple
	FormArray
	FormHeld // a handle whose content is fetched if it is needed
	Forms
)

// An array's form also has the place of its items in Primitives, and its dimensions.
const (
	ShiftItem       = 8
	ShiftDimensions = 16
)

// DeepestValue is how deep containers may nest in a value that is converted.
const DeepestValue = 100

// FewestRows is how many dicts or records with the same names it takes for them to cross by column.
const FewestRows = 8

// The flags of a constructor, method or field.
const (
	MemberStatic = 1 << iota
	MemberFinal
	MemberVarargs
	MemberField
	MemberConstructor
)

// Keywords lists those of Python's that Java allows as names. Python writes such a name with an underscore after it.
const Keywords = "False None True and as async await def del elif except from global in is lambda nonlocal not or pass raise with yield"

// What jpy.JMethod can say of a parameter.
const (
	MarkMutable = 1 << iota
	MarkOutput
	MarkReturn
	MarkCopied // it was expressly marked as not mutable
)

// The flags of PyLib.Diag and jpy.diag, as jpy fixes them.
const (
	TraceTypes = 1 << iota
	TraceMethods
	TraceExecution
	TraceMemory
	TraceJVM
	TraceErrors
)

// The flags of org.jpy.DL, as jpy fixes them.
const (
	LoadLazy = 1 << iota
	LoadNow
	LoadLocal
	LoadGlobal
)

// CPython's numbers that Java or Python needs. tests/layout compares them with its headers.
const (
	InputSingle     = 256
	InputFile       = 257
	InputEval       = 258
	CodeVarargs     = 0x4
	CodeSuspendable = 0x2A0 // generators, coroutines and asynchronous generators
)

// What Java can ask of Go through Natives.ask.
const (
	AskStart = iota
	AskStop
	AskIsRunning
	AskVersion
	AskHasGIL
	AskWithGIL
	AskInterruptibly
	AskInterrupt
	AskAllocate
	AskAddress
	AskFree
	AskIncrement
	AskDecrement
	AskNoticed
	AskConstructed
	AskCleanup
	AskDiagnostics
	AskStats
	AskStrategy
	AskCollectCycles
	AskLeakReport
	AskSettle
	AskPeek
	AskTighten
	AskRelease
	AskLastHook
	AskRecordEvents
	AskOpenLibrary
	AskCloseLibrary
	AskLibraryError
	AskTrustedLookup
	AskOuterStack
	AskWatch
	AskLeaksSince
	AskStacks
	AskWithin
	AskSpare
	AskAssist
)

// SiteFrames is how many frames of the program's a sampled handle or wrapper records.
const SiteFrames = 8

// NoticerName is the name of the Java thread that lives from Python's first start on. It shows that a JVM runs gojpy.
const NoticerName = "PyObject-notice"

// WorkerName is the name of the cleanup worker's thread, in Java and in the kernel.
const WorkerName = "PyObject-cleanup"
