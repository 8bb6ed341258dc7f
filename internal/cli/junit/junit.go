// Package junit turns the words of `gojpy junit` into a command line for java.
package junit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/java/classpath"
)

// Console is the Maven artifact that holds the launcher and the engines for JUnit 4, 5 and 6.
const Console = "org.junit.platform:junit-platform-console-standalone:6.1.3"

// ConsoleMain is that launcher's main class.
const ConsoleMain = "org.junit.platform.console.ConsoleLauncher"

const (
	junit4Main = "org.junit.runner.JUnitCore"

	remedy = "get it with: mvn dependency:copy -DoutputDirectory=. -Dartifact=" + Console + "\nthen add that jar to -cp"
)

// Options of java. Its -p and -m are missing, since they are JUnit's here.
var (
	javaWithValue = strings.Fields(`-cp -classpath --class-path --module-path --upgrade-module-path --patch-module
		--add-modules --limit-modules --add-reads --add-exports --add-opens --enable-native-access`)
	javaAlone = strings.Fields(`-ea -da -esa -dsa -enableassertions -disableassertions -enablesystemassertions
		-disablesystemassertions -javaagent -agentlib -agentpath -verbose -server -client -showversion --show-version
		--enable-preview --finalization --illegal-access --illegal-native-access --sun-misc-unsafe-memory-access`)
)

// Split separates java's options, wherever they stand, from JUnit's words. An @file before JUnit's first word is java's.
func Split(args []string) (java, junit []string) {
	for i := 0; i < len(args); i++ {
		word := args[i]
		if word == "--classpath" || strings.HasPrefix(word, "--classpath=") { // JUnit's spelling
			word = strings.Replace(word, "--classpath", "--class-path", 1)
		}
		name := word
		if end := strings.IndexAny(word, "=:"); end >= 0 {
			name = word[:end]
		}
		switch {
		case slices.Contains(javaWithValue, word) && i+1 < len(args):
			i++
			java = append(java, word, args[i])
		case slices.Contains(javaWithValue, name), slices.Contains(javaAlone, name),
			strings.HasPrefix(word, "-D"), strings.HasPrefix(word, "-X"), strings.HasPrefix(word, "@") && junit == nil:
			java = append(java, word)
		default:
			junit = append(junit, word)
		}
	}
	return java, junit
}

// Main returns the main class that runs the tests which words select, followed by its arguments.
func Main(classPath, words []string) ([]string, error) {
	if console := classpath.Find(classPath, ConsoleMain); console != "" {
		// Subcommands came with version 1.10 and are required from 6. Their package changed on the way.
		hasSubcommands := classpath.Find([]string{console},
			"org.junit.platform.console.command.ExecuteTestsCommand",
			"org.junit.platform.console.options.ExecuteTestsCommand") != ""
		return consoleArgs(words, hasSubcommands), nil
	}
	if classpath.Find(classPath, junit4Main) != "" {
		return junit4Args(words)
	}
	return nil, errors.New("junit: no JUnit launcher is on the class path; " + remedy)
}

func consoleArgs(words []string, hasSubcommands bool) []string {
	args := []string{ConsoleMain}
	subcommand := "execute"
	if len(words) > 0 && slices.Contains([]string{"execute", "discover", "engines"}, words[0]) {
		subcommand, words = words[0], words[1:]
	}
	if hasSubcommands || subcommand != "execute" {
		args = append(args, subcommand)
	}
	for ; len(words) > 0 && isName(words[0]); words = words[1:] {
		if strings.Contains(words[0], "#") {
			args = append(args, "--select-method="+words[0])
		} else {
			args = append(args, "--select-class="+words[0])
		}
	}
	args = append(args, words...)
	if subcommand != "engines" && !slices.ContainsFunc(args, isSelector) {
		args = append(args, "--scan-classpath")
	}
	return args
}

func isName(word string) bool { return !strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "@") }

// isSelector reports whether a word selects tests or, being a file of arguments, may do so.
func isSelector(word string) bool {
	return slices.ContainsFunc(strings.Fields("--select --scan- --uid @ -u -f -d -o -p -c -m -r -i"),
		func(start string) bool { return strings.HasPrefix(word, start) })
}

// junit4Args serves JUnit 4's own runner, which takes nothing but classes.
func junit4Args(words []string) ([]string, error) {
	const cause = "junit: only JUnit 4 is on the class path, and %s needs the JUnit Platform's launcher; %s"
	args := []string{junit4Main}
	for _, word := range words {
		if word == "-c" || word == "--select-class" {
			continue
		}
		class := strings.TrimPrefix(strings.TrimPrefix(word, "--select-class="), "-c=")
		if !isName(class) || strings.Contains(class, "#") {
			return nil, fmt.Errorf(cause, word, remedy)
		}
		args = append(args, class)
	}
	if len(args) == 1 {
		return nil, fmt.Errorf(cause, "running tests without naming their classes", remedy)
	}
	return args, nil
}
