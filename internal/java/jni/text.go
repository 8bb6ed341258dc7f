package jni

import (
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	_ "github.com/gojpy/gojpy/internal/platform/supported" // elsewhere the build ends there
)

// AppendUTF16 appends the UTF-16 form of s. It reads WTF-8: the three bytes that UTF-8's scheme would give
// a surrogate stand for that surrogate. Any other invalid byte becomes U+FFFD.
func AppendUTF16(units []uint16, s string) []uint16 {
	units = slices.Grow(units, len(s))
	for i := 0; i < len(s); {
		switch {
		case s[i] < utf8.RuneSelf:
			units = append(units, uint16(s[i]))
			i++
		case s[i] == 0xED && i+2 < len(s) && s[i+1]&0xE0 == 0xA0 && s[i+2]&0xC0 == 0x80:
			units = append(units, 0xD000|uint16(s[i+1]&0x3F)<<6|uint16(s[i+2]&0x3F))
			i += 3
		default:
			r, width := utf8.DecodeRuneInString(s[i:])
			units = utf16.AppendRune(units, r)
			i += width
		}
	}
	return units
}

// FromUTF16 returns units as WTF-8, which is UTF-8 unless there is a lone surrogate. AppendUTF16 undoes it.
func FromUTF16(units []uint16) string {
	var room [shortString]byte
	text := slices.Grow(room[:0], len(units))
	for i := 0; i < len(units); i++ {
		r := rune(units[i])
		switch {
		case !utf16.IsSurrogate(r):
			text = utf8.AppendRune(text, r)
		case r < 0xDC00 && i+1 < len(units) && units[i+1]&0xFC00 == 0xDC00:
			i++
			text = utf8.AppendRune(text, utf16.DecodeRune(r, rune(units[i])))
		default:
			text = appendThreeBytes(text, units[i])
		}
	}
	return string(text)
}

func appendThreeBytes(text []byte, unit uint16) []byte {
	return append(text, 0xE0|byte(unit>>12), 0x80|byte(unit>>6)&0x3F, 0x80|byte(unit)&0x3F)
}

// modifiedUTF8 encodes each UTF-16 unit by itself, and NUL in two bytes.
func modifiedUTF8(s string) string {
	text := make([]byte, 0, len(s))
	for _, unit := range AppendUTF16(nil, s) {
		switch {
		case unit != 0 && unit < 0x80:
			text = append(text, byte(unit))
		case unit < 0x800:
			text = append(text, 0xC0|byte(unit>>6), 0x80|byte(unit)&0x3F)
		default:
			text = appendThreeBytes(text, unit)
		}
	}
	return string(text)
}
