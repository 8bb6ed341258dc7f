// Package command is the gojpy command: its subcommands, flags and exit statuses.
package command

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/gojpy/gojpy/internal/host"
	"github.com/gojpy/gojpy/internal/host/assets"
	"github.com/gojpy/gojpy/internal/host/version"
	"github.com/gojpy/gojpy/internal/java/jdk"
	"github.com/gojpy/gojpy/internal/platform"
)

// Python's main thread must be the process's first, and only a lock taken in init keeps main there.
func init() { runtime.LockOSThread() }

// Main runs the command on the process's arguments, and ends the process. Call it from main's goroutine.
func Main() {
	host.Process.IsCommand = true
	platform.RestoreFileLimit()
	switch filepath.Base(os.Args[0]) {
	case "java":
		exit(runJava(os.Args[1:]))
	case "python", "python3":
		exit(runPython(os.Args[1:]))
	default:
		root := newRootCommand()
		if relaunched(root, os.Args[1:]) {
			exit(runJava(os.Args[1:]))
		}
		exit(0, root.Execute())
	}
}

// exit ends the process. An error is printed, and never goes with status zero.
func exit(status int, err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "gojpy:", err)
		var coded interface{ ExitCode() int }
		if errors.As(err, &coded) {
			status = coded.ExitCode()
		}
		status = max(status, 1)
	}
	platform.Exit(status)
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "gojpy",
		Short:         "Run Java and Python in one process, joined by jpy's API",
		Version:       version.Number(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("gojpy {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see %s --help)", err, cmd.CommandPath())
	})
	root.AddCommand(newJavaCommand(), newPythonCommand(), newJUnitCommand(), newCompareCommand(),
		newInspectCommand(), newStubsCommand(), newClasspathCommand(), newDoctorCommand(), newVersionCommand())
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		if cmd.Name() == "completion" {
			// Left alone, it answers an unknown shell with its help and status zero.
			cmd.Args = cobra.ArbitraryArgs
			cmd.RunE = func(*cobra.Command, []string) error {
				return errors.New("completion: name the shell (choose from bash, zsh, fish, powershell)")
			}
		}
	}
	return root
}

// passThrough makes a command that hands every word to run, options too, and ends with run's status.
func passThrough(run func(args []string) (int, error), cmd *cobra.Command) *cobra.Command {
	cmd.DisableFlagParsing = true
	cmd.DisableFlagsInUseLine = true
	cmd.Run = func(_ *cobra.Command, args []string) { exit(run(args)) }
	return cmd
}

// withHelp makes a passThrough command answer a lone --help itself.
func withHelp(cmd *cobra.Command) *cobra.Command {
	run := cmd.Run
	cmd.Run = func(cmd *cobra.Command, args []string) {
		if len(args) == 1 && (args[0] == "-h" || args[0] == "--help") {
			exit(0, cmd.Help())
		}
		run(cmd, args)
	}
	return cmd
}

func newClasspathCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "classpath",
		Short:             "Print the jar to compile against",
		Example:           `  javac -cp "$(gojpy classpath)" Main.java`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			kit, err := jdk.Find("")
			if err != nil {
				return err
			}
			jar, err := assets.Jar(kit)
			if err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), jar)
			return err
		},
	}
}

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "version",
		Short:             "Print gojpy's version",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "gojpy", version.Number())
			return err
		},
	}
}
