package rules

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
)

// Buffer describes the memory that an object exports.
type Buffer struct {
	ItemSize int
	Format   byte // the struct module's letter, or 0 for a compound item
	Swapped  bool
}

const signedFormats, unsignedFormats = "bhilqn", "BHILQNP?csuw"

func (b Buffer) is(formats string) bool { return strings.IndexByte(formats, b.Format) >= 0 }

// Matches reports whether every item has the same value in an array of that primitive. Bytes count as signed.
func (b Buffer) Matches(letter byte) bool {
	return letter != 'Z' && bufferScore(b, letter) == perfect || letter == 'B' && b.Format == 'B'
}

// Converts reports whether Convert takes such items: floating ones of the same type, integers of the same
// size, which keep their bits as programs expect of unsigned ones, and any integers for a floating type.
func (b Buffer) Converts(letter byte) bool {
	whole := b.is(signedFormats + unsignedFormats)
	return b.Matches(letter) || whole && (b.ItemSize == SizeOf(letter) || letter == 'F' || letter == 'D')
}

// Verbatim reports whether the bytes of items that convert need no change.
func (b Buffer) Verbatim(letter byte) bool {
	return (!b.Swapped || b.ItemSize <= 1) && (b.Matches(letter) || Integral(letter) || letter == 'Z' && b.Format == '?')
}

// Convert writes the items in from to an array's memory. It returns the index of the first that lost digits, or -1.
func (b Buffer) Convert(to, from []byte, letter byte) (inexact int) {
	inexact, size := -1, SizeOf(letter)
	floats := !Integral(letter) && letter != 'Z' && !b.Matches(letter)
	signed, spare := b.is(signedFormats), 64-8*b.ItemSize
	for i := range len(from) / b.ItemSize {
		var word [8]byte
		if copy(word[:], from[i*b.ItemSize:][:b.ItemSize]); b.Swapped {
			slices.Reverse(word[:b.ItemSize])
		}
		item, exact := binary.LittleEndian.Uint64(word[:]), true
		switch n := int64(item) << spare >> spare; {
		case letter == 'Z':
			item = min(item, 1)
		case floats && signed:
			item, exact = Floating(n < 0, Magnitude(n), letter)
		case floats:
			item, exact = Floating(false, item, letter)
		}
		if !exact && inexact < 0 {
			inexact = i
		}
		binary.LittleEndian.PutUint64(word[:], item)
		copy(to[i*size:], word[:size])
	}
	return inexact
}

// Merge copies to dst the items in which changed differs from original, and leaves the rest alone.
func Merge(dst, changed, original []byte, itemSize int) {
	const word = 8
	for at := 0; at < len(dst); {
		// Most words are untouched, or new in every byte.
		if at%word == 0 && at+word <= len(dst) {
			const ones, highs = 0x0101010101010101, 0x8080808080808080
			difference := binary.LittleEndian.Uint64(changed[at:]) ^ binary.LittleEndian.Uint64(original[at:])
			if whole := (difference-ones)&^difference&highs == 0; whole || difference == 0 {
				if whole {
					copy(dst[at:at+word], changed[at:])
				}
				at += word
				continue
			}
		}
		if item := changed[at : at+itemSize]; !bytes.Equal(item, original[at:at+itemSize]) {
			copy(dst[at:], item)
		}
		at += itemSize
	}
}

// Swap reverses the bytes of each item.
func Swap(items []byte, itemSize int) {
	for item := range slices.Chunk(items, itemSize) {
		slices.Reverse(item)
	}
}
