// Package jvm runs a Java virtual machine inside a Go program, and calls between the two.
//
// [Start] finds JDK 17 or newer at run time, so building needs only a C compiler. Any goroutine may use a
// [VM], an [Object] or a [Method] without locking its thread. A [Frame] groups calls whose intermediate
// results all die together.
//
// Classes have names such as "java.util.Map$Entry", with dots or slashes. Methods are picked by their JNI
// signature, such as "(ILjava/lang/String;)V", which `javap -s` prints. Arguments are checked against it, so
// a wrong one is an error and not a crash. A Java exception arrives as an [*Exception].
//
// # Dropped objects
//
// Go's collector cannot see the Java memory behind an [Object]. So when the number of open Objects and Java's
// heap have both grown a good deal, the call that makes the next one runs [runtime.GC] and waits until the
// dropped ones are released.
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
//	string               String
//	[]byte               byte[]
//	slices, arrays       ArrayList, any array, Set; back from any Collection
//	maps                 LinkedHashMap; back from any Map
//	structs              LinkedHashMap, a record, a class with a constructor that takes nothing
//	funcs                a functional interface, as by [VM.Implement]
//	nil                  null (but a nil slice or map is an empty one)
//	*Object              any other object
//
// An integer converts to any numeric type that holds it exactly, and otherwise fails with [ErrOverflow].
// A floating-point number never converts to an integer; it is rounded to 32 bits if need be, unless it is
// too large. Into any, a primitive array gives a slice of its own type, and a Map gives a map[string]any if
// all its keys are strings and a map[any]any if not.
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
