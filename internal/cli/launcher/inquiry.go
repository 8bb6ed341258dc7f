package launcher

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/jvm"
)

// inquiry is an option that java answers instead of running a program.
type inquiry struct{ option, module string }

// makesJVMReport reports whether the JVM prints or writes something for an option as it starts.
func makesJVMReport(option string) bool {
	return slices.Contains([]string{"-Xinternalversion", "-Xshare:dump", "-Xlog:help"}, option) || strings.HasPrefix(option, "-XX:+Print")
}

func (q inquiry) answer(vm *jvm.VM) (err error) {
	switch q.option {
	case "-X", "--help-extra":
		_, err = vm.CallStatic(helperClass, "printXUsageMessage", "(Z)V", streamFor(q.option) == standardError)
	case "-fullversion", "--full-version":
		err = printFullVersion(vm, streamFor(q.option))
	case "--list-modules":
		_, err = vm.CallStatic(helperClass, "listModules", "()V")
	case "--describe-module":
		_, err = vm.CallStatic(helperClass, "describeModule", "(Ljava/lang/String;)V", q.module)
	case "--validate-modules": // the JVM has done that, or it would not have started
	}
	return err
}

func printFullVersion(vm *jvm.VM, to stream) error {
	return vm.Frame(func(f *jvm.Frame) error {
		name, errName := jvm.As[string](f.StaticField("java.lang.VersionProps", "launcher_name", "Ljava/lang/String;"))
		version, err := jvm.As[string](f.StaticField("java.lang.VersionProps", "java_runtime_version", "Ljava/lang/String;"))
		if err = errors.Join(errName, err); err != nil {
			return err
		}
		if to == standardError {
			_, err = fmt.Fprintf(os.Stderr, "%s full version %q\n", name, version)
		} else {
			_, err = fmt.Println(name, version)
		}
		return err
	})
}
