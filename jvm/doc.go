// Package jvm runs a Java virtual machine inside a Go program, and calls between the two.
//
// [Start] finds JDK 17 or newer at run time, so building needs only a C compiler. Any goroutine may use a
// [VM], an [Object] or a [Method] without locking its thread. A [Frame] groups calls whose intermediate
// results all die together.
//
// [Call], [New], [Get] and [Set] use a class's public members by name, and [BindStruct] turns them into typed Go
// functions. Classes have names such as "java.util.Map$Entry", with dots or slashes. A Java exception arrives as
// an [*Exception].
//
// The methods of VM, Object and Frame take a JNI signature instead, such as "(ILjava/lang/String;)V", which
// `javap -s` prints. They also reach members that are not public. Arguments are checked against the signature,
// so a wrong one is an error and not a crash.
//
// # Overloads
//
// The types of the arguments choose the overload, and their values never do. A Go value counts as the first Java
// type of its row below, and a Java object as its class. Java's rules follow: first the overloads that need no
// boxing, then those that do, then those with varargs; and among them the most specific. Besides:
//
//   - Go's int is a long, or else an int, so list.remove(1) takes an index.
//   - A slice is a List, or else an array. So as the last argument it stands for all the varargs.
//   - A time.Duration is never a long, whose unit nobody knows.
//   - Only if nothing else fits may a number be narrowed, a slice become a Set, or a string an enum constant or a Class.
//
// A tie is an error. To choose yourself, add the parameters as that error lists them: "append(char)".
//
// # Many goroutines
//
// A call occupies an OS thread. Calls by name, through BindStruct and in FrameContext are let in about 40 at a time,
// more on a machine with over 16 processors, and the other goroutines wait in Go. The limit rises while processors
// are idle or no call ends, so it causes no deadlock. A bound function of primitives alone is not counted.
//
// # Dropped objects
//
// Go's collector cannot see the Java memory behind an [Object]. So when the number of open Objects and Java's
// heap have both grown a good deal, the call that makes the next one runs [runtime.GC] and waits until the
// dropped ones are released. That takes a third of the heap's free room and over 16 Objects, or two thirds and
// over two. After a collection that finds nothing, the next waits for a fuller heap, up to 78% of -Xmx.
// Close an Object that holds more than about a twentieth of the heap: a few of those can fill it first.
//
// # Conversion
//
// A Go value is converted to the Java type that is wanted, and a Java value to the Go type that is wanted.
// When that is Object, or any, the first type of the row is chosen.
//
//	bool                 Boolean, boolean
//	int8, byte           Byte, byte (a Go byte keeps its bits: 255 is -1)
//	uint16               Character, char
//	int16, int32         Short, short; Integer, int
//	int64, other ints    Long, long
//	float32, float64     Float, float; Double, double
//	*big.Int             BigInteger, BigDecimal (to Java only); so may any integer
//	time.Time            OffsetDateTime, ZonedDateTime, Instant, java.sql.Timestamp, Date
//	time.Duration        Duration; a number of nanoseconds, which comes first with a signature or from a func
//	string               String, an enum constant, the Class of that name (to Java only)
//	[]byte               byte[]
//	slices, arrays       ArrayList, any array, Set; back from any Collection
//	maps                 LinkedHashMap; back from any Map
//	structs              LinkedHashMap, a record, a class with a constructor that takes nothing
//	iter.Seq[T]          Iterable, Iterator, Stream, all lazy; as a slice. So is iter.Seq2[T, error]. See [Items]
//	funcs                a functional interface, as by [VM.Implement]
//	nil                  null (but a nil slice or map is an empty one)
//	*Object              any other object
//
// An integer converts to any numeric type that holds it exactly, and otherwise fails with [ErrOverflow].
// A floating-point number never converts to an integer; it is rounded to 32 bits if need be, unless it is
// too large. Into any, a primitive array gives a slice of its own type, and a Map gives a map[string]any if
// all its keys are strings and a map[any]any if not.
//
// A time keeps its offset but not the name of its zone, and one that would lose digits is an error. Into any,
// times, durations and big numbers stay Objects. An Optional gives its value or nil to any other Go type.
// In calls by name and in fields, items get the declared type arguments: a List<Integer> holds Integers.
//
// An exported struct field matches the Java field of the same name in any letter case, and the map key that
// is its name in Java's style (UserID is userID). The tag `java:"name"` renames it and `java:"-"` skips it.
//
// Containers are copied; [View] shares memory instead. A value that contains itself, or is nested more than
// 200 deep, is refused.
//
// Text crosses as UTF-16, so NUL and all of Unicode survive. A lone surrogate is kept in a Go string as the
// three bytes of WTF-8. Any other invalid byte of a Go string becomes U+FFFD.
package jvm
