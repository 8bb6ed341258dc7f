package command

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/gojpy/gojpy/internal/cli/doctor"
)

func newDoctorCommand() *cobra.Command {
	return withHelp(passThrough(runDoctor, &cobra.Command{
		Use:   "doctor [java options]",
		Short: "Say what was found, what is wrong and how to mend it",
		Long: `Check the JDK, the jar, Python, the settings and the class path, then start both
runtimes in a child process and call across in both directions.

Give it the options that your program gets. The status is 1 if anything is wrong.`,
		Example: "  gojpy doctor -DPyObject.cleanup=init -cp 'lib/*'",
	}))
}

func runDoctor(args []string) (int, error) {
	config, err := parseJavaOptions("doctor", args)
	if err != nil {
		return 1, err
	}
	self, err := os.Executable()
	if err != nil {
		return 1, err
	}
	return 0, doctor.Report(os.Stdout, doctor.Examine(self, config.ClassPath, config.Options))
}
