package command

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gojpy/gojpy/bridge"
	"github.com/gojpy/gojpy/internal/cli/launcher"
	"github.com/gojpy/gojpy/internal/java/jdk"
	"github.com/gojpy/gojpy/internal/platform"
	"github.com/gojpy/gojpy/jvm"
)

func newJavaCommand() *cobra.Command {
	return passThrough(runJava, &cobra.Command{
		Use:   "java [java options] CLASS | -jar FILE [args]",
		Short: "Run a Java program that can call Python",
		Long: `Run a Java program as java does, with org.jpy first on the class path.
Python starts when the program calls PyLib.startPython().
-splash shows nothing, and options that choose another kind of JVM are refused.

Started through a link named java, gojpy is this command.`,
		Example: "  gojpy java -DPyObject.cleanup=deferred -cp classes com.example.Main",
	})
}

func runJava(args []string) (int, error) {
	command, err := launcher.Parse(args)
	if err != nil {
		return 1, err
	}
	platform.YieldSignals()
	return command.Run(bridge.StartJava)
}

// relaunched recognises a Java program that starts itself again. ProcessHandle gives it this executable as its java,
// with any link resolved, so the arguments are java's and name no command of ours.
func relaunched(root *cobra.Command, args []string) bool {
	// Cobra adds these only as it executes.
	own := []string{"help", "-h", "--help", "-v", "--version", cobra.ShellCompRequestCmd, cobra.ShellCompNoDescRequestCmd}
	if len(args) == 0 || slices.Contains(own, args[0]) {
		return false
	}
	if found, _, _ := root.Find(args); found != root {
		return false
	}
	return launcher.Recognises(args[0]) || platform.ParentIsSelf()
}

// parseJavaOptions reads words that must all be options of java.
func parseJavaOptions(command string, words []string) (jvm.Config, error) {
	config, rest, err := launcher.ParseOptions(words)
	if err == nil && len(rest) > 0 {
		err = fmt.Errorf("%s: %q is not an option for the JVM (see gojpy help %s)", command, rest[0], command)
	}
	config.ClassPath = jdk.ExpandClassPath(config.ClassPath)
	return config, err
}
