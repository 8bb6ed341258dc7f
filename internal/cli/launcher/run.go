package launcher

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/jvm"
)

const usage = `Usage: gojpy java [options] CLASS [args...]
       gojpy java [options] -jar FILE [args...]
       gojpy java [options] -m MODULE[/CLASS] [args...]
       gojpy java [options] FILE.java [args...]

Runs a Java program as java does, in a process that can also host Python.

  -cp, -classpath, --class-path PATH   folders, jars and dir/*, joined by : (default: CLASSPATH, then .)
  -DNAME[=VALUE]                       sets a system property
  -p, --module-path PATH               also --add-modules, --add-opens and the other module options
  --source VERSION                     the language version of a source file
  @FILE                                reads arguments from a file
  -version, --version, -showversion    prints the version of Java
  -XshowSettings[:KIND]                prints the JVM's settings
  --list-modules, -d MODULE            lists the modules, or describes one; also --validate-modules
  -X, --help-extra                     lists the JVM's further options
  --dry-run                            loads the main class, but does not run it

Other options, such as -Xmx2g, -ea and -javaagent:FILE, go to the JVM. JDK_JAVA_OPTIONS is read first.
`

const (
	helperClass  = "sun.launcher.LauncherHelper"
	defaultStack = 8 << 20
	// Enough for the JVM to get as far as refusing a size that is too small.
	leastStack = 128 << 10
)

// Run gets a JVM from start and runs the program on a new thread named main. It then waits for the threads
// that are not daemons, runs the shutdown hooks and returns java's exit status. If the program calls
// System.exit, or the JDK rejects its main class, the process ends there.
func (c *Command) Run(start func(jvm.Config) (*jvm.VM, error)) (status int, err error) {
	if c.note != "" {
		fmt.Fprintln(os.Stderr, c.note)
	}
	if c.help != nowhere {
		out := map[stream]*os.File{standardOutput: os.Stdout, standardError: os.Stderr}[c.help]
		_, err := out.WriteString(usage)
		return 0, err
	}
	if c.mode == jarMode && c.Main != "" {
		if _, err := os.Stat(c.Main); err != nil {
			return 1, fmt.Errorf("java: Unable to access jarfile %s: %w", c.Main, errors.Unwrap(err))
		}
	}

	config := c.Config
	config.Options = slices.Concat(config.Options, []string{"-Dsun.java.launcher=SUN_STANDARD",
		"-Dsun.java.command=" + strings.Join(append([]string{c.Main}, c.Args...), " ")})
	var vm *jvm.VM
	var threw bool
	threadErr := jni.RunMain(stackSize(config.Options), func() {
		jni.Attach("main", false) // in case a JVM runs already, before start attaches this thread as a daemon
		if vm, err = start(config); err == nil {
			threw, err = c.runMain(vm)
		}
	})
	err = errors.Join(threadErr, err)
	if vm != nil {
		err = errors.Join(err, vm.Stop())
	}
	if threw || err != nil {
		return 1, err
	}
	return 0, nil
}

// stackSize returns the size that the last -Xss asks for. The JVM is left to complain of a malformed one.
func stackSize(options []string) int {
	size := defaultStack
	for _, option := range options {
		text, ok := strings.CutPrefix(option, "-Xss")
		if !ok || text == "" {
			continue
		}
		shift := 10 * (strings.Index("kmg", strings.ToLower(text[len(text)-1:])) + 1)
		if shift > 0 {
			text = text[:len(text)-1]
		}
		size = defaultStack
		if n, err := strconv.ParseUint(text, 10, 31); err == nil && n > 0 && n<<shift <= 1<<30 {
			size = max(int(n<<shift), leastStack)
		}
	}
	return size
}

// runMain leaves an exception that main throws pending, for the thread's uncaught-exception handler.
func (c *Command) runMain(vm *jvm.VM) (threw bool, err error) {
	switch err := c.report(vm); {
	case err != nil:
		return false, err
	case c.inquiry.option != "":
		return false, c.inquiry.answer(vm)
	case c.idle:
		return false, fmt.Errorf("java: %w", errNothingToRun)
	case c.Main == "":
		return false, nil
	}
	class, args, err := c.load(vm)
	if err != nil || c.dryRun {
		return false, err
	}
	array, err := vm.Convert(args, "[Ljava.lang.String;")
	if err != nil {
		return false, err
	}
	noParameters := mainHasNoParameters()
	err = class.Borrow(func(class uintptr) error {
		return array.Borrow(func(array uintptr) error {
			threw = callMain(jni.Current(), jni.Ref(class), jni.Ref(array), noParameters)
			return nil
		})
	})
	return threw, err
}

func callMain(e jni.Env, class, args jni.Ref, noParameters bool) (threw bool) {
	signature := "([Ljava/lang/String;)V"
	if noParameters {
		signature = "()V"
	}
	missing := e.FindClass("java/lang/NoSuchMethodError")
	if missing == 0 {
		return true
	}
	// This lookup initialises the class, which may throw.
	if main := e.StaticMethodID(class, "main", signature); main != 0 {
		_, threw = e.Call(jni.Static, 'V', class, main, jni.Value(args))
		return threw
	}
	thrown := e.TakeException()
	var main jni.Method
	if e.IsInstanceOf(thrown, missing) {
		main = e.MethodID(class, "main", signature)
	}
	if main == 0 {
		e.TakeException()
		e.Throw(thrown)
		return true
	}

	create := e.MethodID(class, "<init>", "()V")
	if create == 0 {
		return true
	}
	instance, threw := e.Call(jni.Constructor, 'L', class, create)
	if !threw {
		_, threw = e.Call(jni.Virtual, 'V', instance.Ref(), main, jni.Value(args))
	}
	return threw
}

func (c *Command) report(vm *jvm.VM) error {
	if c.settings != "" {
		if _, err := vm.CallStatic(helperClass, "showSettings", "(ZLjava/lang/String;JJJ)V", true, c.settings, 0, 0, 0); err != nil {
			return err
		}
	}
	if c.version == nowhere {
		return nil
	}
	_, err := vm.CallStatic("java.lang.VersionProps", "print", "(Z)V", c.version == standardError)
	return err
}

// load has the JDK's own helper find and check the main class, which also applies a jar's manifest.
func (c *Command) load(vm *jvm.VM) (class *jvm.Object, args []string, err error) {
	what, args := c.Main, c.Args
	switch c.mode {
	case classMode:
		err = c.checkClass(vm)
	case sourceMode:
		args = append([]string{c.Main}, args...)
		what, err = sourceLauncher(vm)
	case jarMode, moduleMode:
	}
	if err != nil {
		return nil, nil, err
	}
	loaded, err := vm.CallStatic(helperClass, "checkAndLoadMain", "(ZILjava/lang/String;)Ljava/lang/Class;", true, int(c.mode), what)
	return loaded.Object(), args, err
}

// checkClass says where a missing class was looked for, which the JDK's message does not.
func (c *Command) checkClass(vm *jvm.VM) error {
	return vm.Frame(func(f *jvm.Frame) error {
		loader, err := f.CallStatic("java.lang.ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;")
		if err != nil {
			return err
		}
		_, err = f.Call(loader, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;", strings.ReplaceAll(c.Main, "/", "."))
		if thrown, ok := errors.AsType[*jvm.Exception](err); !ok || thrown.Class != "java.lang.ClassNotFoundException" {
			return nil // the helper explains any other fault
		}
		if strings.HasSuffix(c.Main, ".java") {
			return fmt.Errorf("java: there is no source file %s", c.Main)
		}
		return fmt.Errorf("java: Could not find or load main class %s: it is not on the class path %q (name its folder or jar with -cp)",
			c.Main, strings.Join(c.Config.ClassPath, string(os.PathListSeparator)))
	})
}

// sourceLauncher names the JDK's program that compiles and runs a source file.
func sourceLauncher(vm *jvm.VM) (string, error) {
	text, err := jvm.As[string](vm.CallStatic("java.lang.System", "getProperty", "(Ljava/lang/String;)Ljava/lang/String;", "java.specification.version"))
	if version, _ := strconv.Atoi(text); version < 22 {
		return "jdk.compiler/com.sun.tools.javac.launcher.Main", err
	}
	return "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher", nil
}

// JDK 21 and older have no such field, nor, outside previews, a main without parameters. Package jvm would take
// milliseconds to describe that failure.
func mainHasNoParameters() (none bool) {
	_ = jni.InFrame(4, func(env jni.Env) bool {
		if helper := env.FindClass(strings.ReplaceAll(helperClass, ".", "/")); helper != 0 {
			if field := env.StaticFieldID(helper, "noArgMain", "Z"); field != 0 {
				none = env.GetStaticField('Z', helper, field).Bool()
			}
		}
		env.TakeException()
		return true
	})
	return none
}
