// Package gocalls holds the benchmarks of Go's calls, which `mage bench` runs, and the bare cgo calls that they are compared with.
package gocalls

/*
#cgo CFLAGS: -O3
#cgo LDFLAGS: -ldl
#include "fused.h"
*/
import "C"

func bindPython() bool { return bool(C.fused_bind_python()) }

func bindJava(vm uintptr) bool { return bool(C.fused_bind_java(C.uintptr_t(vm))) }

func fusedPythonAdd(function uintptr, a, b int64) (sum int64, ok bool) {
	result := C.fused_python_add(C.uintptr_t(function), C.int64_t(a), C.int64_t(b))
	return int64(result.value), bool(result.ok)
}

func fusedPythonEmpty(function uintptr) bool {
	return bool(C.fused_python_empty(C.uintptr_t(function)))
}

func fusedJavaAdd(a, b int64) (sum int64, ok bool) {
	result := C.fused_java_add(C.int64_t(a), C.int64_t(b))
	return int64(result.value), bool(result.ok)
}

func fusedJavaEmpty() bool { return bool(C.fused_java_empty()) }
