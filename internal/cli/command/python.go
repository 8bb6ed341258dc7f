package command

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gojpy/gojpy/bridge"
)

func newPythonCommand() *cobra.Command {
	return passThrough(runPython, &cobra.Command{
		Use:   "python [-Dkey=value | -JOPTION | -cp PATH]... [python options] FILE | -m MODULE | -c CODE [args]",
		Short: "Run a Python program that can call Java",
		Long: `Run a Python program as python does, with "import jpy" at hand.
The JVM starts at jpyutil.init_jvm or jpy.create_jvm, or else on first use.

These come first, and the rest goes to Python:
  -Dkey=value   a system property, such as -DPyObject.cleanup=deferred
  -JOPTION      any option of java, such as -J-Xmx2g
  -cp PATH      the class path (also -classpath and --class-path)

Started through a link named python or python3, gojpy is this command.`,
		Example: "  gojpy python -cp 'lib/*' -J-Xmx2g -m pytest",
	})
}

func runPython(args []string) (int, error) {
	const usageError = 2 // as in python
	options, rest, err := splitJavaOptions("python", args)
	if err != nil {
		return usageError, err
	}
	config, err := parseJavaOptions("python", options)
	if err != nil {
		return usageError, err
	}
	return bridge.RunPython(config, rest)
}

// splitJavaOptions takes the options for Java from the front.
func splitJavaOptions(command string, args []string) (java, rest []string, err error) {
	for ; len(args) > 0; args = args[1:] {
		switch word := args[0]; {
		case word == "-D" || word == "-J":
			return nil, nil, fmt.Errorf("%s: %s needs its value in the same word, as in -Dkey=value or -J-Xmx2g", command, word)
		case word == "-cp" || word == "-classpath" || word == "--class-path":
			if len(args) == 1 {
				return nil, nil, fmt.Errorf("%s: %s needs a class path after it", command, word)
			}
			java, args = append(java, word, args[1]), args[1:]
		case strings.HasPrefix(word, "-D") || strings.HasPrefix(word, "--class-path="):
			java = append(java, word)
		case strings.HasPrefix(word, "-J"):
			java = append(java, word[len("-J"):])
		default:
			return java, args, nil
		}
	}
	return java, nil, nil
}
