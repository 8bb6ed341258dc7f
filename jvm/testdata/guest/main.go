// Command guest is a Go library that joins the JVM of launcher.c.
package main

// #include <stdint.h>
import "C"

import (
	"fmt"

	"github.com/gojpy/gojpy/jvm"
)

func main() {}

//export adopt
func adopt(javaVM C.uintptr_t) C.int { return use(jvm.Adopt(uintptr(javaVM))) }

//export discover
func discover(C.uintptr_t) C.int { return use(jvm.Start(jvm.Config{Home: "not looked at"})) }

func use(vm *jvm.VM, err error) C.int {
	if err == nil {
		err = report(vm) // on the launcher's thread
	}
	if err == nil {
		done := make(chan error)
		go func() { done <- report(vm) }()
		err = <-done
	}
	if err != nil {
		fmt.Println(err)
		return 1
	}
	return 0
}

func report(vm *jvm.VM) error {
	maker, err := jvm.As[string](vm.CallStatic("java.lang.System", "getProperty", "(Ljava/lang/String;)Ljava/lang/String;", "made.by"))
	fmt.Println("made by", maker, "and Go recovers:", recovers())
	return err
}

var nowhere *int

func recovers() (recovered bool) {
	defer func() { recovered = recover() != nil }()
	return *nowhere == 0
}
