package cpy

// #include "cpy.h"
import "C"

// Local returns the variable at an index of a frame, which has that name, or None. Other threads must be stopped.
func (p Ptr) Local(index int, name Ptr) Ptr {
	return Ptr(C.cpy_local(p.c(), C.ssize_t(index), name.c()))
}

// Frame is a place in Python code.
type Frame struct {
	Function, File string
	Line           int
}

// Frames yields this thread's frames, innermost first. It runs no Python code.
func Frames(yield func(Frame) bool) {
	frame := Ptr(C.PyEval_GetFrame()).Retain()
	defer func() { frame.Release() }()
	for frame != 0 {
		code := Ptr(C.PyFrame_GetCode(frame.c()))
		function, _ := code.Attr("co_name").TakeText()
		file, _ := code.Attr("co_filename").TakeText()
		if code.Release(); !yield(Frame{function, file, int(C.PyFrame_GetLineNumber(frame.c()))}) {
			return
		}
		back := Ptr(C.PyFrame_GetBack(frame.c()))
		frame.Release()
		frame = back
	}
}
