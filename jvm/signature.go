package jvm

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/gojpy/gojpy/internal/abi"
)

const maxDimensions = 255

func isReference(kind byte) bool { return kind == 'L' || kind == '[' }

// parseSignature splits a method's signature into the descriptors of its parameters and result.
func parseSignature(signature string) (parameters []string, result string, err error) {
	rest, ok := strings.CutPrefix(signature, "(")
	for ok && !strings.HasPrefix(rest, ")") {
		var parameter string
		if parameter, rest, ok = cutDescriptor(rest); ok {
			parameters = append(parameters, parameter)
		}
	}
	if ok {
		if result = rest[1:]; result == "V" || isDescriptor(result) {
			return parameters, result, nil
		}
	}
	return nil, "", fmt.Errorf("%q is not a method signature (one is (ILjava/lang/String;)V, and javap -s prints them)", signature)
}

// cutDescriptor takes one type from the front of s.
func cutDescriptor(s string) (descriptor, rest string, ok bool) {
	element := strings.TrimLeft(s, "[")
	dimensions := len(s) - len(element)
	length := 1
	switch {
	case element == "" || dimensions > maxDimensions:
		return "", s, false
	case element[0] == 'L':
		name, _, ended := strings.Cut(element[1:], ";")
		if !ended || !isClassName(name) {
			return "", s, false
		}
		length = len(name) + 2
	case strings.IndexByte(abi.Primitives, element[0]) < 0:
		return "", s, false
	}
	return s[:dimensions+length], s[dimensions+length:], true
}

func isDescriptor(s string) bool {
	_, rest, ok := cutDescriptor(s)
	return ok && rest == ""
}

func isClassName(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || strings.ContainsAny(part, ".;[") {
			return false
		}
	}
	return utf8.ValidString(name)
}

// internalName returns a class's name as FindClass wants it.
func internalName(class string) (string, error) {
	name := strings.ReplaceAll(class, ".", "/")
	if isClassName(name) || strings.HasPrefix(name, "[") && isDescriptor(name) {
		return name, nil
	}
	return "", fmt.Errorf("%q is not a class name (two are java.util.Map$Entry and [I)", class)
}
