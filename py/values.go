package py

import (
	"math/big"
	"reflect"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
)

// The types of Go's library that have a counterpart in Python's.
var (
	timeType     = reflect.TypeFor[time.Time]()
	durationType = reflect.TypeFor[time.Duration]()
	bigIntType   = reflect.TypeFor[big.Int]()
)

// runWithTimedeltas is the latest run for which Config.Timedeltas was set.
var runWithTimedeltas atomic.Uint32

func tooFine(value any) cpy.Ptr {
	return cpy.Raise(cpy.ValueError, "Python cannot hold the nanoseconds of the Go %T %[1]v (use Truncate(time.Microsecond))", value)
}

func encodeTime(t time.Time) cpy.Ptr {
	if t.Nanosecond()%1000 != 0 {
		return tooFine(t.Round(0))
	}
	_, offset := t.Zone()
	return interp.Support().Call("make_datetime", cpy.Int(offset), cpy.Int(t.Year()), cpy.Int(t.Month()), cpy.Int(t.Day()),
		cpy.Int(t.Hour()), cpy.Int(t.Minute()), cpy.Int(t.Second()), cpy.Int(t.Nanosecond()/1000))
}

func decodeTime(p cpy.Ptr, to reflect.Value) bool {
	var parts []int64
	if !decodeOwned(interp.Support().Call("split_datetime", p.Retain()), reflect.ValueOf(&parts).Elem(), 0) {
		return false
	}
	if parts == nil {
		return mismatch(p, to)
	}
	zone := time.UTC
	if parts[2] != 0 {
		zone = time.FixedZone("", int(parts[2]))
	}
	to.Set(reflect.ValueOf(time.Unix(parts[0], parts[1]).In(zone)))
	return true
}

func encodeDuration(d time.Duration) cpy.Ptr {
	if d%time.Microsecond != 0 {
		return tooFine(d)
	}
	datetime := cpy.Import("datetime")
	if datetime == 0 {
		return 0
	}
	defer datetime.Release()
	return datetime.Call("timedelta", cpy.Int(0), cpy.Int(0), cpy.Int(d.Microseconds()))
}

func decodeDuration(p cpy.Ptr, to reflect.Value) bool {
	length := interp.Support().Call("nanoseconds", p.Retain())
	defer length.Release()
	if length == cpy.None {
		return mismatch(p, to)
	}
	return length != 0 && decodeInteger(length, length.Classify(), to)
}

func encodeBigInt(n *big.Int) cpy.Ptr {
	return interp.Support().Call("make_int", cpy.Bool(n.Sign() < 0), cpy.Bytes(n.Bytes()))
}

func decodeBigInt(p cpy.Ptr, to reflect.Value) bool {
	if !has(p, "__index__") {
		return mismatch(p, to)
	}
	var parts [2][]byte
	if !decodeOwned(interp.Support().Call("split_int", p.Retain()), reflect.ValueOf(&parts).Elem(), 0) {
		return false
	}
	n, _ := reflect.TypeAssert[*big.Int](to.Addr())
	if n.SetBytes(parts[1]); len(parts[0]) > 0 {
		n.Neg(n)
	}
	return true
}

func isNumPyScalar(p cpy.Ptr) bool {
	if !strings.HasPrefix(p.TypeName(), "numpy.") {
		return false
	}
	answer := interp.Support().Call("is_numpy_scalar", p.Retain())
	if !answer.Discard() {
		cpy.ClearError() // it stays an object
	}
	return answer == cpy.True
}

func decodeScalar(p cpy.Ptr, to reflect.Value, depth int) bool {
	item := p.Call("item")
	if item != 0 && item.Classify().Kind == abi.KindBigInt && to.Type() == reflect.TypeFor[any]() {
		unsigned := reflect.New(reflect.TypeFor[uint64]()).Elem()
		defer to.Set(unsigned)
		return decodeOwned(item, unsigned, depth)
	}
	return decodeOwned(item, to, depth)
}
