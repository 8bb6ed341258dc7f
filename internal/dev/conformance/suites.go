package conformance

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// outcome is what a suite recorded of one test on one side.
type outcome struct {
	difference string // its name in the page of differences, if the test shows one
	ending     string // passed, failed or skipped
	detail     string
}

type outcomes map[string]outcome

// JUnit compares the outcomes of the named test classes of org.jpy, or of all.
func (p *Pair) JUnit(classes ...string) (Finding, error) {
	args := []string{"org.junit.platform.console.ConsoleLauncher", "execute", "--disable-banner", "--details=none"}
	for _, class := range classes {
		args = append(args, "--select-class=org.jpy."+class)
	}
	if len(classes) == 0 {
		args = append(args, "--scan-classpath", p.classes)
	}
	return p.suite(func(s side) []string { return p.javaCommand(s, args...) })
}

// Pytest compares the outcomes of the named test files, or of all.
func (p *Pair) Pytest(files ...string) (Finding, error) {
	// faulthandler would take the signals that the JVM needs, and jpy does not prevent that.
	args := []string{"-m", "pytest", "-q", "--tb=no", "-p", "no:cacheprovider", "-p", "no:faulthandler"}
	for _, file := range files {
		args = append(args, p.path("python", file))
	}
	if len(files) == 0 {
		args = append(args, p.path("python"))
	}
	return p.suite(func(s side) []string { return s.pythonCommand(args...) })
}

func (p *Pair) suite(command func(side) []string) (Finding, error) {
	listed, err := listedDifferences(p.root)
	if err != nil {
		return Finding{}, err
	}
	ours, theirs, err := onBoth(p, func(s side) (outcomes, error) {
		file, err := os.CreateTemp(p.dir, "outcomes")
		if err != nil {
			return nil, err
		}
		defer file.Close()
		result, err := p.run(s, command(s), "CONFORMANCE_OUTCOMES="+file.Name())
		if err != nil {
			return nil, err
		}
		const testsFailed = 1
		data, err := os.ReadFile(file.Name())
		if err == nil && (len(data) == 0 || !result.OK() && result.Status != testsFailed) {
			err = fmt.Errorf("the suite %s\n%s", result.Ending(), result.Output())
		}
		return parseOutcomes(string(data)), err
	})
	return judge(ours, theirs, listed), err
}

// parseOutcomes takes lines of four fields between tabs: the test, then those of outcome.
func parseOutcomes(text string) outcomes {
	all := outcomes{}
	for line := range strings.Lines(text) {
		fields := append(strings.SplitN(strings.TrimSuffix(line, "\n"), "\t", 4), "", "", "")
		all[fields[0]] = outcome{fields[1], fields[2], fields[3]}
	}
	return all
}

// judge wants every test to pass on gojpy, and on jpy exactly those that show no listed difference.
func judge(ours, theirs outcomes, listed []string) Finding {
	var f Finding
	var agreeing, differing, unrun, skipped int
	tests := outcomes{}
	maps.Copy(tests, ours)
	maps.Copy(tests, theirs)
	for _, test := range slices.Sorted(maps.Keys(tests)) {
		our, their := ours[test], theirs[test]
		fault := func(format string, args ...any) { f.Faults = append(f.Faults, test+" "+fmt.Sprintf(format, args...)) }
		switch {
		case our.ending == "" || their.ending == "":
			fault("ran on one side only")
		case our.ending == "skipped" && their.ending == "skipped":
			skipped++
		case our.ending != "passed":
			fault("%s on gojpy: %s", our.ending, our.detail)
		case our.difference == "" && their.ending != "passed":
			fault("%s on jpy: %s", their.ending, their.detail)
		case our.difference == "":
			agreeing++
		case !slices.Contains(listed, our.difference):
			fault("shows the difference %q, which is not listed", our.difference)
		case their.ending == "passed":
			fault("passes on jpy too, so it does not show the difference %q", our.difference)
		case their.ending == "skipped":
			unrun++
		default:
			differing++
		}
	}
	f.Summary = fmt.Sprintf("%d tests: %d pass on both, %d show a listed difference, %d would hang jpy or pass by luck, %d skipped",
		len(tests), agreeing, differing, unrun, skipped)
	return f
}
