package command

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/gojpy/gojpy/internal/cli/junit"
)

func newJUnitCommand() *cobra.Command {
	return withHelp(passThrough(runJUnit, &cobra.Command{
		Use:   "junit [java options] [CLASS]... [JUnit console options]",
		Short: "Run JUnit 4, 5 and 6 suites that call Python",
		Long: `Run JUnit suites through the JUnit Platform's console launcher, which must be on
the class path. Its options, exit status and XML reports (--reports-dir) are JUnit's.
A name with # selects a method. -p and -m are JUnit's; write --module-path for Java's.
With no class and no selector, the folders on the class path are scanned.

With only JUnit 4's jar on the class path, named classes are run by JUnit 4 itself.`,
		Example: `  gojpy junit -cp classes:junit-platform-console-standalone.jar --reports-dir reports
  gojpy junit -DPyObject.cleanup=init -cp 'classes:lib/*' com.example.ModelTest`,
	}))
}

func runJUnit(args []string) (int, error) {
	java, rest := junit.Split(args)
	config, err := parseJavaOptions("junit", java)
	if err != nil {
		return 1, err
	}
	main, err := junit.Main(config.ClassPath, rest)
	if err != nil {
		return 1, err
	}
	return runJava(slices.Concat(java, main))
}
