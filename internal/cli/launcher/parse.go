// Package launcher stands in for the java command: it reads java's command line and runs a main class.
package launcher

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/jvm"
)

// mode says what a Command's Main is. The numbers are those of sun.launcher.LauncherHelper.
type mode int

const (
	classMode mode = iota + 1
	jarMode
	moduleMode
	sourceMode
)

// Command is one use of java.
type Command struct {
	Config jvm.Config
	Main   string // a class, a jar, a module or a source file; empty if the command only reports
	Args   []string

	mode     mode
	note     string // about JDK_JAVA_OPTIONS
	help     stream
	version  stream
	settings string // the -XshowSettings option
	dryRun   bool
	inquiry  inquiry
	idle     bool // nothing was named to run, but the JVM may have something to say about its options
}

// stream says where a report goes.
type stream int

const (
	nowhere stream = iota
	standardOutput
	standardError
)

// streamFor follows java's rule that options with two dashes print to standard output.
func streamFor(option string) stream {
	if strings.HasPrefix(option, "--") {
		return standardOutput
	}
	return standardError
}

// New returns the Command that runs a main class.
func New(config jvm.Config, class string, args ...string) *Command {
	return &Command{Config: config, Main: class, Args: args, mode: classMode}
}

var errNothingToRun = errors.New("nothing to run (name a class, a source file, -jar FILE or -m MODULE; --help lists the options)")

type parser struct {
	Command
	options
	done bool // nothing after this point is an option
}

// Parse reads the arguments of java, with JDK_JAVA_OPTIONS, CLASSPATH and any @argfiles.
func Parse(args []string) (*Command, error) {
	p := parser{Command: Command{mode: classMode}}
	if err := p.parse(&words{unread: args}); err != nil {
		return nil, fmt.Errorf("java: %w", err)
	}
	switch p.mode {
	case jarMode:
		p.Config = p.config()
		p.Config.ClassPath = []string{p.Main}
	case moduleMode:
		module, _, _ := strings.Cut(p.Main, "/")
		p.list = append(p.list, "-Djdk.module.main="+module)
		p.Config = p.config()
	case sourceMode:
		p.list = append(p.list, "--add-modules=ALL-DEFAULT")
		p.Config = p.config(".")
	case classMode:
		p.Config = p.config(".")
	}
	return &p.Command, nil
}

func (p *parser) parse(w *words) (err error) {
	if p.note, err = takeVariable(w, p.takeWord); err != nil {
		return err
	}
	for !p.done {
		word, ok, err := w.next()
		if err != nil {
			return err
		}
		if !ok {
			if p.inquiry.option != "" {
				return nil
			}
			if p.idle = p.settings != "" || slices.ContainsFunc(p.list, makesJVMReport); p.idle {
				return nil
			}
			return errNothingToRun
		}
		if err := p.takeWord(word, w); err != nil {
			return err
		}
	}
	if p.Main != "" {
		p.Args = w.rest()
	}
	return nil
}

// choosesProgram reports whether an option says what to run, or that nothing is to be run.
func choosesProgram(word string) bool {
	switch name, _, _ := strings.Cut(word, "="); name {
	case "-jar", "-m", "--module", "--dry-run", "-h", "-help", "--help", "-?", "-version", "--version",
		"-X", "--help-extra", "-fullversion", "--full-version":
		return true
	}
	return false
}

func (p *parser) takeWord(word string, w *words) (err error) {
	name, value, joined := strings.Cut(word, "=")
	if (word == "-m" || name == "--module" || name == "--source" || word == "-d" || name == "--describe-module") && !joined {
		if value, err = w.value(word); err != nil {
			return err
		}
	}
	switch {
	case word == "-m" || name == "--module":
		p.mode = moduleMode
		return p.setMain(value)
	case !strings.HasPrefix(word, "-"):
		return p.setMain(word)
	case name == "--source":
		p.mode, p.list = sourceMode, append(p.list, "-Djdk.internal.javac.source="+value)
	case word == "-jar":
		p.mode = jarMode
	case word == "-h" || word == "-help" || word == "--help" || word == "-?":
		p.help, p.done = streamFor(word), true
	case word == "-version" || word == "--version":
		p.version, p.done = streamFor(word), true
	case word == "-showversion" || word == "--show-version":
		p.version = streamFor(word)
	case word == "-XshowSettings" || strings.HasPrefix(word, "-XshowSettings:"):
		p.settings = word
	case word == "-X" || word == "--help-extra" || word == "-fullversion" || word == "--full-version":
		p.inquiry, p.done = inquiry{option: word}, true
	case word == "-d" || name == "--describe-module":
		p.inquiry = inquiry{"--describe-module", value}
	case word == "--list-modules":
		p.inquiry = inquiry{option: word}
	case word == "--validate-modules":
		p.inquiry, p.list = inquiry{option: word}, append(p.list, "-Djdk.module.validation=true")
	case word == "--dry-run":
		p.dryRun = true
	default:
		return p.take(word, w)
	}
	return nil
}

func (p *parser) setMain(main string) error {
	if main == "" {
		return errors.New("the name of the program to run is empty")
	}
	p.Main, p.done = main, true
	if p.mode == classMode && strings.HasSuffix(main, ".java") {
		if _, err := os.Stat(main); err == nil {
			p.mode = sourceMode
		}
	}
	return nil
}
