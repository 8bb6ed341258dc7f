// Package command lets a Go program be the gojpy command, after it has added something of its own,
// such as a cleanup strategy. It is apart from package bridge, which stays free of the command's libraries.
package command

import "github.com/gojpy/gojpy/internal/cli/command"

// Main runs the gojpy command on the process's arguments, and ends the process with its status.
// Call it from main's own goroutine, before either runtime has started.
//
// Subcommands such as compare start this executable again, so whatever precedes Main runs in those processes too.
func Main() { command.Main() }
