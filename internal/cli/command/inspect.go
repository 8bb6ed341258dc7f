package command

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/gojpy/gojpy/internal/cli/inspect"
)

func newInspectCommand() *cobra.Command {
	var options inspect.Options
	cmd := &cobra.Command{
		Use:   "inspect PID",
		Short: "Show the counters, leaks or stacks of a running program",
		Long: `Look into a program of yours that runs under the command, the jar or the wheel.
It needs no option and opens no port. Without flags this shows the counters, and
in a terminal refreshes them every second.`,
		Example:           "  gojpy inspect 4711\n  gojpy inspect 4711 --leaks   # a second time, it says what is still growing",
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("inspect: name one process, by its number (see gojpy inspect --help)")
			}
			pid, err := strconv.ParseInt(args[0], 10, 32)
			if err != nil || pid < 1 {
				return fmt.Errorf("inspect: %q is not the number of a process", args[0])
			}
			return inspect.Run(int(pid), options, os.Stdout, os.Stderr)
		},
	}
	cmd.Flags().BoolVar(&options.Leaks, "leaks", false, "name what holds the live handles and wrappers; this pauses the program")
	cmd.Flags().BoolVar(&options.Stacks, "stacks", false, "print the stacks of Java, Python and Go, even in a deadlock")
	cmd.Flags().BoolVar(&options.JSON, "json", false, "print one JSON object")
	return cmd
}
