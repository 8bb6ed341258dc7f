// Command java is the launcher on a bare JVM.
package main

import (
	"fmt"
	"os"

	"github.com/gojpy/gojpy/internal/launcher"
	"github.com/gojpy/gojpy/jvm"
)

func main() {
	status := 1
	command, err := launcher.Parse(os.Args[1:])
	if err == nil {
		status, err = command.Run(jvm.Start)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(status)
}
