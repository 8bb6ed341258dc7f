package jni

import (
	"slices"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestAnyJavaStringSurvivesAGoString(t *testing.T) {
	unit := rapid.OneOf(rapid.Uint16(), rapid.Uint16Range(0xD800, 0xDFFF), rapid.Uint16Range(0xDBF0, 0xDC0F))
	rapid.Check(t, func(t *rapid.T) {
		units := rapid.SliceOf(unit).Draw(t, "units")
		require.True(t, slices.Equal(units, AppendUTF16(nil, FromUTF16(units))))
	})
}

func TestValidTextIsEncodedAsTheStandardLibraryDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		units := utf16.Encode([]rune(text))
		require.True(t, slices.Equal(units, AppendUTF16(nil, text)))
		require.Equal(t, text, FromUTF16(units))
	})
}

func TestInvalidBytesBecomeReplacementCharacters(t *testing.T) {
	assert.Equal(t, []uint16{0xFFFD, 'a', 0xFFFD, 0xFFFD}, AppendUTF16(nil, "\xffa\xed\xa0"))
}

func TestNamesAreInModifiedUTF8(t *testing.T) {
	assert.Equal(t, "a\xc0\x80é€\xed\xa0\xbd\xed\xb8\x80", modifiedUTF8("a\x00é€😀"))
}
