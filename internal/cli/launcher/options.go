package launcher

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/jvm"
)

const optionsVariable = "JDK_JAVA_OPTIONS"

var (
	classPathOptions = []string{"-cp", "-classpath", "--class-path"}

	// The JVM wants these joined to their values by =, and java also takes them as two words.
	valuedOptions = []string{
		"--module-path", "--upgrade-module-path", "--add-modules", "--limit-modules", "--add-exports",
		"--add-opens", "--add-reads", "--patch-module", "--enable-native-access",
	}

	// Old spellings that java translates. An empty translation drops the option.
	aliases = map[string]string{
		"-server": "", "-client": "", "-Xdiag": "-Dsun.java.launcher.diag=true", "-verbosegc": "-verbose:gc",
		"-noclassgc": "-Xnoclassgc", "-noverify": "-Xverify:none", "-verify": "-Xverify:all", "-verifyremote": "-Xverify:remote",
		"-Xfuture": "-Xverify:all", "-debug": "-Xdebug", "--show-module-resolution": "-Djdk.module.showModuleResolution=true",
	}

	// These may be followed by a colon or = and a value.
	otherOptions = []string{
		"-ea", "-da", "-esa", "-dsa", "-enableassertions", "-disableassertions", "-enablesystemassertions",
		"-disablesystemassertions", "-agentlib", "-agentpath", "-javaagent", "-verbose", "--enable-preview",
		"--illegal-access", "--illegal-native-access", "--finalization", "--sun-misc-unsafe-memory-access",
		"--disable-@files", "-splash",
	}
)

// options gathers the options that configure the JVM.
type options struct {
	list      []string
	classPath *string
}

// isOption reports whether a word is known to configure the JVM. It leaves out -p, which is JUnit's too.
func isOption(word string) bool {
	name := word
	if end := strings.IndexAny(word, ":="); end >= 0 {
		name = word[:end]
	}
	_, aliased := aliases[word]
	return aliased || strings.HasPrefix(word, "-D") || strings.HasPrefix(word, "-X") ||
		slices.Contains(classPathOptions, name) || slices.Contains(valuedOptions, name) || slices.Contains(otherOptions, name)
}

// Recognises reports whether a word that starts a command line is one that java knows, other than a class's name.
func Recognises(word string) bool {
	return isOption(word) || choosesProgram(word) || word == "-p" || strings.HasPrefix(word, "@")
}

// take adds an option, with its value if that is the next word. The JVM is left to judge unknown ones.
func (o *options) take(word string, w *words) error {
	if word == "-p" {
		word = "--module-path"
	}
	name, value, joined := strings.Cut(word, "=")
	isClassPath, isValued := slices.Contains(classPathOptions, name), slices.Contains(valuedOptions, name)
	if (isClassPath || isValued) && !joined {
		var err error
		if value, err = w.value(word); err != nil {
			return err
		}
	}
	alias, aliased := aliases[word]
	switch {
	case isClassPath || name == "-Djava.class.path":
		o.classPath = &value
	case isValued && (value == "" || !joined && value[0] == '-'):
		return fmt.Errorf("%s needs a value after it", name)
	case isValued:
		o.list = append(o.list, name+"="+value)
	case word == "--disable-@files":
		w.literal = true
	case aliased && alias == "", strings.HasPrefix(word, "-splash:"): // java too goes on without a screen that it cannot show
	case aliased:
		o.list = append(o.list, alias)
	case len(word) > 3 && slices.Contains([]string{"-ms", "-mx", "-ss"}, word[:3]) && word[3] >= '0' && word[3] <= '9':
		o.list = append(o.list, "-X"+word[1:])
	default:
		o.list = append(o.list, word)
	}
	return nil
}

// takeVariable adds the options in JDK_JAVA_OPTIONS, and returns the note that java prints about them.
func takeVariable(w *words, take func(word string, w *words) error) (note string, err error) {
	text, set := os.LookupEnv(optionsVariable)
	if !set {
		return "", nil
	}
	list, err := splitVariable(text)
	variable := &words{unread: list}
	for err == nil {
		var word string
		var ok bool
		if word, ok, err = variable.next(); !ok {
			break
		}
		if !strings.HasPrefix(word, "-") || choosesProgram(word) {
			err = fmt.Errorf("%q is not allowed there (put it on the command line)", word)
		} else {
			err = take(word, variable)
		}
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", optionsVariable, err)
	}
	w.literal = variable.literal
	return "NOTE: Picked up " + optionsVariable + ": " + text, nil
}

// config returns the JVM's configuration. fallback is the class path if nothing names one.
func (o *options) config(fallback ...string) jvm.Config {
	config := jvm.Config{Options: o.list, ClassPath: fallback, Signals: true}
	path, set := os.LookupEnv("CLASSPATH")
	if o.classPath != nil {
		path, set = *o.classPath, true
	}
	if set {
		config.ClassPath = strings.Split(path, string(os.PathListSeparator))
	}
	return config
}

// ParseOptions reads java's options from the front of args, as Parse does, and returns the words from the
// first that is not one. Unlike Parse, it leaves unknown options, -p, -m and -jar to the caller.
func ParseOptions(args []string) (config jvm.Config, rest []string, err error) {
	var o options
	w := &words{unread: args}
	_, err = takeVariable(w, o.take)
	for err == nil {
		var word string
		var ok bool
		switch word, ok, err = w.next(); {
		case err != nil:
		case !ok:
			return o.config("."), nil, nil
		case !isOption(word):
			return o.config("."), append([]string{word}, w.rest()...), nil
		default:
			err = o.take(word, w)
		}
	}
	return jvm.Config{}, nil, fmt.Errorf("java: %w", err)
}
