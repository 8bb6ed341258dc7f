package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gojpy/gojpy/bridge"
	"github.com/gojpy/gojpy/internal/cli/launcher"
	"github.com/gojpy/gojpy/internal/java/jdk"
	"github.com/gojpy/gojpy/jvm"
)

func newJavaCommand() *cobra.Command {
	return passThrough(runJava, &cobra.Command{
		Use:   "java [java options] CLASS | -jar FILE [args]",
		Short: "Run a Java program that can call Python",
		Long: `Run a Java program as java does, with org.jpy first on the class path.
Python starts when the program calls PyLib.startPython().

Started through a link named java, gojpy is this command.`,
		Example: "  gojpy java -DPyObject.cleanup=deferred -cp classes com.example.Main",
	})
}

func runJava(args []string) (int, error) {
	command, err := launcher.Parse(args)
	if err != nil {
		return 1, err
	}
	return command.Run(bridge.StartJava)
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
