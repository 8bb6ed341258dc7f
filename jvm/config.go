package jvm

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/java/jdk"
)

// Config says how to create the JVM. The zero Config works.
type Config struct {
	// Home is the JDK's folder. Empty means JAVA_HOME, then the java on PATH.
	Home string
	// ClassPath lists folders and jars. An entry "dir/*" stands for the jars in dir.
	ClassPath []string
	// Options are JVM options of one word each, such as "-Xmx1g" or "--add-opens=java.base/java.io=ALL-UNNAMED".
	// The last -Djava.class.path among them is added to ClassPath. Thread stacks default to -Xss8m.
	Options []string
	// Signals gives SIGINT, SIGTERM, SIGHUP and SIGQUIT to the JVM, as under the java command.
	// Otherwise they stay with Go (-Xrs).
	Signals bool
}

// options returns what to pass to the JVM. Defaults come first, as the last wins.
func (c Config) options() ([]string, error) {
	// Unless a launcher is named, HotSpot cuts the stack of the process's first thread to -Xss.
	options := []string{"-Dsun.java.launcher=gojpy"}
	// The JVM reads JAVA_TOOL_OPTIONS before these, so a default would beat it.
	if tool := os.Getenv("JAVA_TOOL_OPTIONS"); !strings.Contains(tool, "-Xss") && !strings.Contains(tool, "-XX:ThreadStackSize=") {
		options = append(options, "-Xss8m") // native code that Java calls expects a C thread's stack
	}
	if !c.Signals {
		options = append(options, "-Xrs")
	}

	var fromOptions []string
	for _, option := range c.Options {
		if path, ok := strings.CutPrefix(option, "-Djava.class.path="); ok {
			fromOptions = filepath.SplitList(path)
			continue
		}
		// JNI reads a few bare words, such as exit, as hooks that come with a function pointer.
		if !strings.HasPrefix(option, "-") {
			return nil, fmt.Errorf("the JVM option %q does not start with - (join an option and its value with =)", option)
		}
		options = append(options, option)
	}
	if path := jdk.ExpandClassPath(slices.Concat(c.ClassPath, fromOptions)); len(path) > 0 {
		options = append(options, "-Djava.class.path="+strings.Join(path, string(filepath.ListSeparator)))
	}
	return options, nil
}
