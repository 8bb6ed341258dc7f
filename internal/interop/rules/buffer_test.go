package rules

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"
)

func TestFloatingKnowsWhenItIsExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.Int64().Draw(t, "digits") >> rapid.IntRange(0, 63).Draw(t, "cut") << rapid.IntRange(0, 63).Draw(t, "shift")
		bits, exact := Floating(n < 0, Magnitude(n), 'D')
		want, accuracy := new(big.Float).SetInt64(n).Float64()
		assert.Equal(t, []any{want, accuracy == big.Exact}, []any{math.Float64frombits(bits), exact})
		bits, exact = Floating(n < 0, Magnitude(n), 'F')
		narrow, accuracy := new(big.Float).SetInt64(n).Float32()
		assert.Equal(t, []any{narrow, accuracy == big.Exact}, []any{math.Float32frombits(uint32(bits)), exact})
	})
}

func TestMergeCopiesJustTheChangedItems(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.SampledFrom([]int{1, 2, 4, 8}).Draw(t, "size")
		length := size * rapid.IntRange(0, 20).Draw(t, "items")
		memory := rapid.SliceOfN(rapid.ByteRange(0, 3), length, length)
		dst, changed, original := memory.Draw(t, "dst"), memory.Draw(t, "changed"), memory.Draw(t, "original")
		want := slices.Clone(dst)
		for at := 0; at < length; at += size {
			if !slices.Equal(changed[at:at+size], original[at:at+size]) {
				copy(want[at:at+size], changed[at:])
			}
		}
		Merge(dst, changed, original, size)
		assert.Equal(t, want, dst)
	})
}
