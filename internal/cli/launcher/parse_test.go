package launcher

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func clearVariables(t *testing.T) {
	for _, name := range []string{optionsVariable, "CLASSPATH"} {
		t.Setenv(name, "")
		require.NoError(t, os.Unsetenv(name))
	}
}

func TestABadCommandLineIsExplained(t *testing.T) {
	clearVariables(t)
	for line, want := range map[string]string{
		"-ea":                    "nothing to run",
		"-jar":                   "nothing to run",
		"-cp":                    "-cp needs a value",
		"--add-opens -ea Main":   "--add-opens needs a value",
		"--module= Main":         "the name of the program to run is empty",
		"@/no/such/file.txt Foo": "no such file or directory (write @@ for a literal @)",
	} {
		_, err := Parse(strings.Fields(line))
		assert.ErrorContains(t, err, want)
	}
	t.Setenv(optionsVariable, "-jar")
	_, err := Parse([]string{"Main"})
	assert.ErrorContains(t, err, `JDK_JAVA_OPTIONS: "-jar" is not allowed there`)
}

func TestParseOptionsStopsAtTheFirstWordThatIsNotJavas(t *testing.T) {
	clearVariables(t)
	config, rest, err := ParseOptions(strings.Fields("-ea -cp a:b --add-opens x/y=z -Dk=v -p tests -Dlate"))
	require.NoError(t, err)
	assert.Equal(t, []string{"-ea", "--add-opens=x/y=z", "-Dk=v"}, config.Options)
	assert.Equal(t, []string{"a", "b"}, config.ClassPath)
	assert.Equal(t, []string{"-p", "tests", "-Dlate"}, rest)
}

func TestOldSpellingsAreTranslated(t *testing.T) {
	clearVariables(t)
	command, err := Parse(strings.Fields("-mx64m -ss1m -client -verbosegc Main"))
	require.NoError(t, err)
	assert.Equal(t, []string{"-Xmx64m", "-Xss1m", "-verbose:gc"}, command.Config.Options)
}

func TestMainGetsTheStackThatTheLastOptionAsksFor(t *testing.T) {
	for options, want := range map[string]int{
		"": defaultStack, "-Xss1m -Xss512K": 512 << 10, "-Xss1g": 1 << 30, "-Xss300000": 300_000, "-Xss1k": leastStack,
		"-Xss1m -Xss0": defaultStack, "-Xss": defaultStack, "-Xssm": defaultStack, "-Xss9g": defaultStack,
	} {
		assert.Equal(t, want, stackSize(strings.Fields(options)), options)
	}
}

func FuzzArguments(f *testing.F) {
	for _, seed := range []string{
		"-cp a:b -ea Main x", "-jar app.jar -cp", "-p m --add-opens a/b=c -m m/M", "--source 17 A.java", "-mx1g -Xss1m -version", "@@x", "",
	} {
		f.Add(seed, "-Da='b c'")
	}
	f.Fuzz(func(t *testing.T, line, variable string) {
		// Only literal @s, so that no file of the machine is read.
		line, variable = strings.ReplaceAll(line, "@", "@@"), strings.NewReplacer("@", "@@", "\x00", "").Replace(variable)
		t.Setenv(optionsVariable, variable)
		args := strings.Split(line, " ")
		command, err := Parse(slices.Clone(args))
		if err != nil {
			require.Regexp(t, "^java: .", err.Error())
		} else {
			require.True(t, command.Main != "" || command.help != nowhere || command.version != nowhere, "there is something to do")
			require.True(t, slices.Equal(args[len(args)-len(command.Args):], command.Args), "the program's arguments are untouched")
			for _, option := range command.Config.Options {
				require.True(t, strings.HasPrefix(option, "-"), "option %q", option)
			}
			require.GreaterOrEqual(t, stackSize(command.Config.Options), leastStack)
		}
		if _, rest, err := ParseOptions(slices.Clone(args)); err == nil && len(rest) > 0 {
			require.True(t, slices.Equal(args[len(args)-len(rest)+1:], rest[1:]), "what follows the options is untouched")
		}
	})
}

func FuzzArgumentFile(f *testing.F) {
	for _, seed := range []string{"", "a b\r\n#c\n'd e'", "\ufeff\"a\\\n  b\\t\" \"\" x#y\nz", `"open\`, "\x00\xff"} {
		f.Add(seed)
	}
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	f.Fuzz(func(t *testing.T, text string) {
		words := splitArgfile(text)
		require.LessOrEqual(t, len(strings.Join(words, "")), len(text))

		// Whatever the words, quoting them gives a file that holds just those.
		words = append(words, text)
		var file strings.Builder
		for _, word := range words {
			file.WriteString(`"` + quote.Replace(word) + "\"\r\n")
		}
		require.Equal(t, words, splitArgfile(file.String()))
	})
}
