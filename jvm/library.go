package jvm

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"time"

	"github.com/gojpy/gojpy/internal/java/jni"
)

// This file converts the types of Go's library and of Java's that stand for one value.

const (
	objectClass     = "java.lang.Object"
	classClass      = "java.lang.Class"
	optionalClass   = "java.util.Optional"
	durationClass   = "java.time.Duration"
	bigIntegerClass = "java.math.BigInteger"
	bigDecimalClass = "java.math.BigDecimal"
	timestampClass  = "java.sql.Timestamp"
	dateClass       = "java.util.Date"
)

var (
	timeType     = reflect.TypeFor[time.Time]()
	durationType = reflect.TypeFor[time.Duration]()
	bigIntType   = reflect.TypeFor[big.Int]()
)

var (
	instantOf       = static("java/time/Instant", "ofEpochSecond", "(JJ)Ljava/time/Instant;")
	instantSeconds  = virtual("java/time/Instant", "getEpochSecond", "()J")
	instantNanos    = virtual("java/time/Instant", "getNano", "()I")
	offsetOf        = static("java/time/ZoneOffset", "ofTotalSeconds", "(I)Ljava/time/ZoneOffset;")
	offsetSeconds   = virtual("java/time/ZoneOffset", "getTotalSeconds", "()I")
	offsetTimeOf    = static("java/time/OffsetDateTime", "ofInstant", "(Ljava/time/Instant;Ljava/time/ZoneId;)Ljava/time/OffsetDateTime;")
	offsetTimeZone  = virtual("java/time/OffsetDateTime", "getOffset", "()Ljava/time/ZoneOffset;")
	offsetInstant   = virtual("java/time/OffsetDateTime", "toInstant", "()Ljava/time/Instant;")
	zonedTimeOf     = static("java/time/ZonedDateTime", "ofInstant", "(Ljava/time/Instant;Ljava/time/ZoneId;)Ljava/time/ZonedDateTime;")
	zonedToOffset   = virtual("java/time/ZonedDateTime", "toOffsetDateTime", "()Ljava/time/OffsetDateTime;")
	timestampFrom   = static("java/sql/Timestamp", "from", "(Ljava/time/Instant;)Ljava/sql/Timestamp;")
	dateFrom        = static("java/util/Date", "from", "(Ljava/time/Instant;)Ljava/util/Date;")
	dateInstant     = virtual("java/util/Date", "toInstant", "()Ljava/time/Instant;")
	durationOfNanos = static("java/time/Duration", "ofNanos", "(J)Ljava/time/Duration;")
	durationSeconds = virtual("java/time/Duration", "getSeconds", "()J")
	durationNanos   = virtual("java/time/Duration", "getNano", "()I")
	newBigInteger   = constructor("java/math/BigInteger", "(I[B)V")
	bigIntegerBytes = virtual("java/math/BigInteger", "toByteArray", "()[B")
	newBigDecimal   = constructor("java/math/BigDecimal", "(Ljava/math/BigInteger;)V")
	enumOf          = static("java/lang/Enum", "valueOf", "(Ljava/lang/Class;Ljava/lang/String;)Ljava/lang/Enum;")
	enumName        = virtual("java/lang/Enum", "name", "()Ljava/lang/String;")
	optionalOrElse  = virtual("java/util/Optional", "orElse", "(Ljava/lang/Object;)Ljava/lang/Object;")
)

// timeMakers make what a time.Time can become, best first.
var timeMakers = []*builtin{offsetTimeOf, zonedTimeOf, instantOf, timestampFrom, dateFrom}

// timeMaker returns the index of the one for a class, or -1.
func (e env) timeMaker(to *class) int {
	return slices.IndexFunc(timeMakers, func(maker *builtin) bool {
		if maker == timestampFrom {
			return to.name == timestampClass // its module may be absent
		}
		return e.accepts(to, maker)
	})
}

func (c *encoder) time(from reflect.Value, to *class) (jni.Ref, error) {
	t, _ := reflect.TypeAssert[time.Time](from)
	i := c.timeMaker(to)
	switch {
	case i < 0:
		return 0, mismatch("time.Time", to.name)
	case to.name == dateClass && t.Nanosecond()%1e6 != 0:
		return 0, errors.New("a java.util.Date would lose digits of the time (use Truncate(time.Millisecond))")
	case to.name == timestampClass && time.UnixMilli(t.UnixMilli()).Unix() != t.Unix():
		return 0, fmt.Errorf("%w: %v as %s", ErrOverflow, t, to.name)
	}
	s := script{env: c.env}
	made := s.call(instantOf, 0, jni.Value(t.Unix()), jni.Value(t.Nanosecond()))
	switch maker := timeMakers[i]; maker {
	case offsetTimeOf, zonedTimeOf:
		_, offset := t.Zone()
		made = s.call(maker, 0, made, s.call(offsetOf, 0, jni.Value(offset)))
	case timestampFrom, dateFrom:
		made = s.call(maker, 0, made)
	}
	return made.Ref(), s.err
}

func (d *decoder) time(ref jni.Ref, from *class, to reflect.Value) error {
	s := script{env: d.env}
	zone := time.UTC
	if s.is(ref, zonedToOffset) {
		ref = s.ref(zonedToOffset, ref)
	}
	switch {
	case s.is(ref, offsetInstant):
		if offset := int32(s.call(offsetSeconds, s.ref(offsetTimeZone, ref))); offset != 0 {
			zone = time.FixedZone("", int(offset))
		}
		ref = s.ref(offsetInstant, ref)
	case s.is(ref, dateInstant):
		ref = s.ref(dateInstant, ref)
	case !s.is(ref, instantOf) && s.err == nil:
		return mismatch(from.name, "time.Time, which needs an instant")
	}
	to.Set(reflect.ValueOf(time.Unix(int64(s.call(instantSeconds, ref)), int64(int32(s.call(instantNanos, ref)))).In(zone)))
	return s.err
}

func (d *decoder) duration(ref jni.Ref, to reflect.Value) error {
	s := script{env: d.env}
	seconds, nanos := int64(s.call(durationSeconds, ref)), int64(int32(s.call(durationNanos, ref)))
	length := big.NewInt(seconds)
	if length.Mul(length, big.NewInt(1e9)).Add(length, big.NewInt(nanos)); !length.IsInt64() {
		return fmt.Errorf("%w: %d seconds as time.Duration", ErrOverflow, seconds)
	}
	to.SetInt(length.Int64())
	return s.err
}

func isBigNumber(c *class) bool { return c.name == bigIntegerClass || c.name == bigDecimalClass }

// asBigInt takes a big.Int or any other integer.
func asBigInt(from reflect.Value) *big.Int {
	switch {
	case from.CanInt():
		return big.NewInt(from.Int())
	case from.CanUint():
		return new(big.Int).SetUint64(from.Uint())
	}
	n, _ := reflect.TypeAssert[big.Int](from)
	return &n
}

// narrowed returns an int64 or a uint64.
func narrowed(n *big.Int, to string) (reflect.Value, error) {
	switch {
	case n.IsInt64():
		return reflect.ValueOf(n.Int64()), nil
	case n.IsUint64():
		return reflect.ValueOf(n.Uint64()), nil
	}
	return reflect.Value{}, fmt.Errorf("%w: an integer of %d bits as %s", ErrOverflow, n.BitLen(), to)
}

func (c *encoder) smallInteger(from reflect.Value, to *class) (jni.Value, error) {
	small, err := narrowed(asBigInt(from), "Java "+to.name)
	if err != nil {
		return 0, err
	}
	return c.encode(small, to)
}

func (c *encoder) bigNumber(from reflect.Value, to *class) (jni.Ref, error) {
	n := asBigInt(from)
	switch {
	case to.name != bigDecimalClass && !c.accepts(to, newBigInteger):
		return 0, mismatch(from.Type().String(), to.name)
	case n.BitLen() > math.MaxInt32:
		return 0, errTooLong
	}
	magnitude, err := c.primitiveArray(reflect.ValueOf(n.Bytes()), &class{kind: 'B', name: "byte"})
	s := script{c.env, err}
	made := s.call(newBigInteger, 0, jni.Value(n.Sign()), jni.Value(magnitude))
	if to.name == bigDecimalClass {
		made = s.call(newBigDecimal, 0, made)
	}
	return made.Ref(), s.err
}

func (d *decoder) bigInteger(ref jni.Ref, from *class, to reflect.Value) error {
	if from.boxes != 0 {
		bits, err := d.unbox(from.boxes, ref)
		if err != nil {
			return err
		}
		return decodePrimitive(from.boxes, bits, to)
	}
	s := script{env: d.env}
	if !s.is(ref, bigIntegerBytes) && s.err == nil {
		return mismatch(from.name, to.Type().String())
	}
	var complement []byte
	if array := s.ref(bigIntegerBytes, ref); s.err == nil {
		s.err = d.decode(array, reflect.ValueOf(&complement).Elem())
	}
	if s.err != nil {
		return s.err
	}
	n := new(big.Int).SetBytes(complement)
	if len(complement) > 0 && complement[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), 8*uint(len(complement))))
	}
	if to.Type() == bigIntType {
		to.Set(reflect.ValueOf(n).Elem())
		return nil
	}
	small, err := narrowed(n, to.Type().String())
	if err != nil {
		return err
	}
	return assign(to, small, from.name, to.Type().String())
}

func (c *encoder) constant(name string, to *class) (jni.Ref, error) {
	text, err := c.made(c.NewString(name))
	s := script{c.env, err}
	constant := s.ref(enumOf, 0, jni.Value(to.ref), jni.Value(text))
	return constant, s.err
}

func (d *decoder) constant(ref jni.Ref, from *class, to reflect.Value) error {
	s := script{env: d.env}
	if !s.is(ref, enumName) && s.err == nil {
		return mismatch(from.name, to.Type().String())
	}
	to.SetString(s.text(enumName, ref))
	return s.err
}

func (d *decoder) optional(ref jni.Ref, to reflect.Value) error {
	to.SetZero()
	return d.inside(ref, func() error {
		s := script{env: d.env}
		value := s.ref(optionalOrElse, ref, 0)
		if s.err != nil {
			return s.err
		}
		return d.decode(value, to)
	})
}
