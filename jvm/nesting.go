package jvm

import (
	"errors"
	"fmt"
)

// maxDepth bounds conversions well within the stack that Java's hashCode needs for the same value.
const maxDepth = 200

var (
	errContainsItself = errors.New("the value contains itself")
	errTooDeep        = fmt.Errorf("the value is nested more than %d deep", maxDepth)
)

// checkDepth refuses to go below maxDepth. Only then is it worth comparing the values on the way down.
func checkDepth[T any](path []T, same func(a, b T) bool) error {
	if len(path) <= maxDepth {
		return nil
	}
	for i, outer := range path {
		for _, inner := range path[i+1:] {
			if same(outer, inner) {
				return errContainsItself
			}
		}
	}
	return errTooDeep
}

// placedError says where in a value a conversion failed.
type placedError struct {
	place string
	err   error
}

func (e *placedError) Error() string {
	const longest = 120
	if runes := []rune(e.place); len(runes) > longest {
		return fmt.Sprintf("at %s…: %v", string(runes[:longest]), e.err)
	}
	return fmt.Sprintf("at %s: %v", e.place, e.err)
}

func (e *placedError) Unwrap() error { return e.err }

// at adds an outer step, such as "[3]" or ".Name", to the place of an error that is not nil.
func at(err error, format string, step any) error {
	if err == nil {
		return nil
	}
	if inner, ok := err.(*placedError); ok { //nolint:errorlint // a wrapped one is about another value
		return &placedError{fmt.Sprintf(format, step) + inner.place, inner.err}
	}
	return &placedError{fmt.Sprintf(format, step), err}
}
