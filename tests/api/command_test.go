package api_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

// flagValues stands for the flags' types: the help only hints at those, and most are parsed by a function.
var flagValues = map[string][]string{
	"compare --repeat":         {"1", "10000"},
	"compare --duration":       times,
	"compare --timeout":        times,
	"compare --stall":          times,
	"compare --max-p99":        times,
	"compare --memory-ceiling": sizes,
	"compare --max-rss":        sizes,
	"compare --max-leaked":     {"0", "2147483647"},
	"compare --max-growth":     {"0", "10MiB", "1MiB/s", "10MiB/min", "1g/h"},
	"compare --set":            {"gc=G1,Z"},
	"compare --tolerance":      {"0", "2.5", "150%"},
	"compare --out":            {"some/folder"},
	"compare --from":           {"some/results.json"},
	"compare --baseline":       {"some/results.json"},
}

// listItems is flagValues for the flags that take a list.
var listItems = map[string][]string{
	"compare --strategies": strings.Fields("init thread manual deferred adaptive init+thread"),
	"compare --gil":        {"drop", "hold"},
	"compare --python":     {"python3"},
	"compare --workloads": strings.Fields(
		"all churn callbacks idle handoff large cycles threads closing collector native restart large=6000"),
}

var (
	times = []string{"250us", "500ms", "1.5s", "2m", "1h30m"}
	sizes = []string{"4096B", "512MiB", "1.5GiB", "600MB", "512m", "2g"}

	commandLine = regexp.MustCompile(`(?m)^  (\S+) `)
	flagLine    = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)( \S+)?  `)
)

func commandFacts(t *testing.T, s subject) []string {
	facts := slices.Concat(helpFacts(t, s), javaOptionFacts(t, s))
	for flag, values := range flagValues {
		for _, value := range values {
			// Flags are parsed before the help is printed.
			result := testenv.Run(t, s.gojpy(append(strings.Fields(flag), value, "--help")...))
			facts = append(facts, s.try(t, "gojpy "+flag+" accepts "+value, result, result.OK())...)
		}
	}
	for flag, items := range listItems {
		for _, item := range items {
			// The first bad item is named, and then nothing runs.
			result := testenv.Run(t, s.gojpy(append(strings.Fields(flag), item+",no-such")...))
			facts = append(facts, s.try(t, "gojpy "+flag+" accepts a list with "+item, result,
				!result.OK() && strings.Contains(result.Stderr, `"no-such"`))...)
		}
	}
	return facts
}

// helpFacts lists the flags of a command, and all that lies below it.
func helpFacts(t *testing.T, s subject, path ...string) []string {
	help := testenv.MustRun(t, s.gojpy(slices.Concat([]string{"help"}, path)...)).Stdout
	section := func(title string) string {
		_, text, _ := strings.Cut(help, "\n"+title+":\n")
		text, _, _ = strings.Cut(text, "\n\n")
		return text + "\n"
	}
	name := strings.Join(slices.Concat([]string{"gojpy"}, path), " ")
	facts := []string{name}
	for _, match := range flagLine.FindAllStringSubmatch(section("Flags")+section("Global Flags"), -1) {
		short, flag, takesValue := match[1], name+" "+match[2], match[3] != ""
		if short != "" {
			facts = append(facts, flag+" has the shorthand "+short)
		}
		if !takesValue {
			facts = append(facts, flag+" is a switch")
			continue
		}
		facts = append(facts, flag+" takes a value")
		if key := strings.TrimPrefix(flag, "gojpy "); s.commit != "" {
			assert.NotEmpty(t, slices.Concat(flagValues[key], listItems[key]), "add %q to flagValues or listItems", key)
		}
	}
	for _, match := range commandLine.FindAllStringSubmatch(section("Available Commands"), -1) {
		facts = append(facts, helpFacts(t, s, slices.Concat(path, match[1:])...)...)
	}
	return facts
}

// javaOptionFacts tries the commands that read their own options, which the help therefore does not list.
func javaOptionFacts(t *testing.T, s subject) []string {
	classes := testenv.Compile(t, "", `public class Show {
		public static void main(String[] args) { System.out.println("shown " + System.getProperty("key")); }
	}`)
	dir := t.TempDir()
	testenv.MustRun(t, testenv.Command{Args: []string{
		filepath.Join(testenv.JDK(t).Home, "bin", "jar"), "cfe", filepath.Join(dir, "show.jar"), "Show", "-C", classes, ".",
	}})
	testenv.WriteFile(t, filepath.Join(dir, "show.py"), `import jpy; jpy.get_type("Show").main([])`)
	testenv.WriteFile(t, filepath.Join(dir, "options"), "-Dkey=value -cp show.jar")
	require.NoError(t, os.Symlink(testenv.Maven(t, toolchain.JUnitConsole), filepath.Join(dir, "junit.jar")))
	for _, name := range []string{"gojpy", "java", "python", "python3"} {
		require.NoError(t, os.Symlink(s.binary, filepath.Join(dir, name)))
	}

	var facts []string
	try := func(line, want string) {
		command := s.gojpy()
		command.Args, command.Dir = strings.Fields(dir+"/"+line), dir
		result := testenv.Run(t, command)
		facts = append(facts, s.try(t, "this works: "+line, result, result.OK() && strings.Contains(result.Stdout, want))...)
	}
	for _, option := range []string{"-cp ", "-classpath ", "--class-path ", "--class-path="} {
		try("gojpy java -Dkey=value "+option+"show.jar Show", "shown value")
		try("gojpy python -Dkey=value "+option+"show.jar show.py", "shown value")
	}
	try("gojpy java -Dkey=value -jar show.jar", "shown value")
	try("gojpy java @options Show", "shown value")
	try("gojpy python -J-Dkey=value -cp show.jar -m show", "shown value")
	try("gojpy doctor -Dkey=value -cp missing.jar", "missing.jar")
	for _, option := range []string{"-cp", "--classpath"} {
		try("gojpy junit engines -Dkey=value "+option+" junit.jar", "junit-jupiter")
	}
	// These are links to gojpy.
	try("java -Dkey=value -cp show.jar Show", "shown value")
	try("python -c print(6*7)", "42")
	try("python3 -c print(6*7)", "42")
	return facts
}
