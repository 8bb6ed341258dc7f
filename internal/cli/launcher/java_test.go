package launcher_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/gojpy/gojpy/internal/cli/launcher"
	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/jvm"
)

const standInVariable = "GOJPY_TEST_AS_JAVA"

// TestMain lets the test binary be the launcher on a bare JVM.
func TestMain(m *testing.M) {
	if os.Getenv(standInVariable) == "" {
		os.Exit(m.Run())
	}
	status := 1
	command, err := launcher.Parse(os.Args[1:])
	if err == nil {
		status, err = command.Run(jvm.Start)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(status)
}

// folder is a working directory with the class Show, a jar of it, a module and some argument files.
type folder struct {
	*testing.T
	dir string
}

func newFolder(t *testing.T) folder {
	f := folder{t, t.TempDir()}
	for name, content := range map[string]string{
		"src/Hello.java":          "class Hello { public static void main(String[] a) { System.out.println(java.util.List.of(a)); } }",
		"mod/module-info.java":    "module demo {}",
		"mod/demo/Main.java":      "package demo; public class Main { public static void main(String[] a) { System.out.println(Main.class.getModule() + a[0]); } }",
		"options.txt":             "# a comment\n-cp lib/show.jar\n\"-Dmy.a=two words\" '-Dmy.b=\\t'\n",
		"windows.txt":             "-Dmy.a=1\r\n# a comment\r\n\"-Dmy.b=joined \\\r\n   line\"\r\nShow first\r\n",
		"nested.txt":              "Show @options.txt",
		"value.txt":               "lib/show.jar",
		"empty.txt":               "",
		"lib/not a jar.txt":       "",
		"with a byte order mark!": "\ufeff-Dmy.a=1\r\nShow",
	} {
		testenv.WriteFile(t, filepath.Join(f.dir, name), content)
	}
	f.tool("javac", "-d", ".", testenv.Path(t, "internal/cli/launcher/testdata/Show.java"))
	return f
}

func (f folder) tool(name string, args ...string) {
	path := filepath.Join(testenv.JDK(f).Home, "bin", name)
	testenv.MustRun(f, testenv.Command{Args: slices.Concat([]string{path, "-J-XX:TieredStopAtLevel=1"}, args), Dir: f.dir})
}

func (f folder) run(program string, env, args []string) testenv.Result {
	env = slices.Concat([]string{standInVariable + "=1", "CLASSPATH", "JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "LC_ALL=C.UTF-8"}, env)
	return testenv.Run(f, testenv.Command{Args: slices.Concat([]string{program}, args), Env: env, Dir: f.dir})
}

func (f folder) ours(env []string, args ...string) testenv.Result {
	self, err := os.Executable()
	require.NoError(f, err)
	return f.run(self, env, args)
}

func (f folder) java(env []string, args ...string) testenv.Result {
	return f.run(filepath.Join(testenv.JDK(f).Home, "bin", "java"), env, args)
}

func TestProgramsRunAsUnderJava(t *testing.T) {
	f := newFolder(t)
	f.tool("javac", "-d", "mod", "mod/module-info.java", "mod/demo/Main.java")
	f.tool("jar", "--create", "--file", "lib/show.jar", "--main-class", "Show", "Show.class")

	// The words of a line are joined by |. Those in capitals before the first = set the environment.
	for line, status := range map[string]int{
		"Show":                               0,
		"Show||-cp|é 😀|@options.txt|--help":  0,
		"Show|exit":                          7,
		"Show|throw":                         1,
		"Show|linger":                        0,
		"Show$Broken":                        1,
		"Show$Instance":                      map[bool]int{false: 1}[testenv.JDK(t).Version >= 25],
		"-ea|-Xmx64m|-server|-Xss2m|Show":    0,
		"-Dmy.a|-Dmy.b=1|-Dmy.b==2|Show":     0,
		"-cp|none|--class-path=lib/*:.|Show": 0,
		"-cp|none|-Djava.class.path=.|Show":  0,
		"-cp||Show":                          0,
		"CLASSPATH=lib/*|Show":               0,
		"CLASSPATH=none|-classpath|.|Show":   0,
		"--add-opens|java.base/java.io=ALL-UNNAMED|Show": 0,
		"-cp|none|-jar|-Dmy.a=1|lib/show.jar|x":          0,
		"-p|mod|-m|demo/demo.Main|x":                     0,
		"--module-path=mod|--module=demo/demo.Main|x":    0,
		"src/Hello.java|x":                               0,
		"--dry-run|Show":                                 0,
		"--version":                                      0,
		"--full-version":                                 0,
		"-fullversion":                                   0,
		"--help-extra":                                   0,
		"-p|mod|--list-modules":                          0,
		"-p|mod|-d|demo":                                 0,
		"--describe-module=absent":                       1,
		"-p|mod|--validate-modules":                      0,
		"--limit-modules|java.base|--show-module-resolution|--dry-run|Show": 0,
		"-Xinternalversion":                  0,
		"-XshowSettings:vm":                  1,
		"-splash:none.png|Show":              0,
		"--show-version|Show":                0,
		"@options.txt|@empty.txt|Show":       0,
		"@windows.txt|second":                0,
		"@nested.txt":                        0,
		"-cp|@value.txt|Show":                0,
		"-cp|@@:.|Show":                      0,
		"--disable-@files|@options.txt|Show": 1,
		"JDK_JAVA_OPTIONS=@options.txt -Dmy.c='x y'|-Dmy.a=wins|Show": 0,
		"JDK_JAVA_OPTIONS=Show|Show":                                  1,
		"JDK_JAVA_OPTIONS=-Dmy.a='open|Show":                          1,
		"Missing":                                                     1,
		"-jar|missing.jar":                                            1,
		"@missing.txt|Show":                                           1,
		"-cp":                                                         1,
		"--no-such-option|Show":                                       1,
		"-Xss1k|Show":                                                 1,
	} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			f := folder{t, f.dir}
			var env []string
			args := strings.Split(line, "|")
			if name, _, sets := strings.Cut(args[0], "="); sets && name == strings.ToUpper(name) {
				env, args = args[:1], args[1:]
			}
			want, got := f.java(env, args...), f.ours(env, args...)
			require.Equal(t, status, want.Status, want)
			assert.Equal(t, status, got.Status, got)
			assert.Equal(t, want.Stdout, got.Stdout, got.Stderr)
			assert.NotContains(t, got.Stderr, "goroutine ")
			assert.Equal(t, want.Stderr == "", got.Stderr == "", "java said %q, and we said %q", want.Stderr, got.Stderr)
		})
	}

	t.Run("a byte order mark is skipped", func(t *testing.T) {
		assert.Contains(t, folder{t, f.dir}.ours(nil, "@with a byte order mark!").Stdout, "my.a=1")
	})
}

func TestArgumentFilesAreSplitAsByJava(t *testing.T) {
	f := newFolder(t)
	path := filepath.Join(f.dir, "random.txt")
	pieces := rapid.SampledFrom([]string{"a", "n", "t", "é", "@", " ", " ", "\t", "\f", "\n", "\r\n", "\r", `"`, `"`, "'", `\`, `\`, "#"})
	// Each run of java is slow, so each file is long.
	files := rapid.SliceOfN(pieces, 600, 700)
	for seed := range 8 {
		content := "Show " + strings.Join(files.Example(seed), "")
		testenv.WriteFile(t, path, content)
		command, err := launcher.Parse([]string{"@" + path})
		require.NoError(t, err)
		var got strings.Builder
		for _, arg := range command.Args {
			fmt.Fprintf(&got, "arg %x\n", arg)
		}
		want, _, _ := strings.Cut(f.java(nil, "@"+path).Stdout, "java.class.path=")
		require.Equal(t, want, got.String(), "%q", content)
	}
}
