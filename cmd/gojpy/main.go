// Command gojpy runs Java and Python programs in one process, joined by jpy's API.
package main

import "github.com/gojpy/gojpy/bridge/command"

func main() { command.Main() }
