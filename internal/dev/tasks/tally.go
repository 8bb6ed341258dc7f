package tasks

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/dev/child"
)

// Tally counts the tests of one or more suites.
type Tally struct {
	Passed, Skipped int
	Failures        []string // one line each
	Log             string   // what to show if there are any
	Notes           []string // what to show in any case
}

// Failure is the Tally of a suite that could not be run.
func Failure(err error) Tally {
	headline, _, _ := strings.Cut(err.Error(), "\n")
	return Tally{Failures: []string{headline}, Log: err.Error()}
}

func (t Tally) String() string { return fmt.Sprintf("%d passed, %d failed", t.Passed, len(t.Failures)) }

// judge adds the failures that a suite's own report cannot show.
func (t *Tally) judge(result child.Result) {
	const testsFailed = 1 // the status of go test, pytest and JUnit alike
	switch {
	case result.TimedOut, !result.OK() && (result.Status != testsFailed || len(t.Failures) == 0):
		t.Failures = append(t.Failures, "the suite "+result.Ending())
	case t.Passed+len(t.Failures) == 0:
		t.Failures = append(t.Failures, "no test ran")
	}
	if warning := result.JNIMisuse(); warning != "" {
		t.Failures = append(t.Failures, "JNI misuse: "+warning)
	}
}

// TallyReports counts the JUnit-style XML reports that a run of JUnit or pytest left in dir.
// A crash, a time-out, a warning of JNI misuse and a run without tests each count as a failure.
func TallyReports(result child.Result, dir string) Tally {
	t := Tally{Log: result.Output()}
	entries, _ := os.ReadDir(dir) // with no reports, judge finds that no test ran
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".xml" {
			continue
		}
		var report xmlSuite
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err == nil {
			err = xml.Unmarshal(data, &report)
		}
		if err != nil {
			t.Failures = append(t.Failures, fmt.Sprintf("report %s: %v", entry.Name(), err))
		}
		t.addSuite(report)
	}
	t.judge(result)
	return t
}

type xmlSuite struct {
	Suites []xmlSuite `xml:"testsuite"`
	Cases  []struct {
		Class   string    `xml:"classname,attr"`
		Name    string    `xml:"name,attr"`
		Failure *xmlFault `xml:"failure"`
		Error   *xmlFault `xml:"error"`
		Skipped *struct{} `xml:"skipped"`
	} `xml:"testcase"`
}

type xmlFault struct {
	Message string `xml:"message,attr"`
}

// fail counts a test with the start of its reason, since a CI server may keep only a log's last lines.
func (t *Tally) fail(test, reason string) {
	if words := strings.Fields(reason); len(words) > 0 {
		test += fmt.Sprintf(": %.600s", strings.Join(words, " "))
	}
	t.Failures = append(t.Failures, test)
}

func (t *Tally) addSuite(suite xmlSuite) {
	for _, inner := range suite.Suites {
		t.addSuite(inner)
	}
	for _, c := range suite.Cases {
		switch {
		case c.Failure != nil || c.Error != nil:
			t.fail(c.Class+"."+c.Name, cmp.Or(c.Failure, c.Error).Message)
		case c.Skipped != nil:
			t.Skipped++
		default:
			t.Passed++
		}
	}
}

// slowPackage is the number of seconds from which a Go package's time is shown.
const slowPackage = 30

// goFraming matches the lines that go test puts around a test's own output.
var goFraming = regexp.MustCompile(`(?m)^\s*(===|---) [A-Z]+\b.*$`)

// tallyGo counts the events of go test -json. A test with subtests counts only through them, unless it alone failed.
func tallyGo(result child.Result) Tally {
	var t Tally
	var log strings.Builder
	outputs, endings := map[string]string{}, map[string]string{}
	isParent, hasFailedChild := map[string]bool{}, map[string]bool{}
	for line := range strings.Lines(result.Stdout) {
		var event struct {
			Action, Package, Test, Output string
			Elapsed                       float64 // seconds
		}
		if err := json.Unmarshal([]byte(line), &event); err != nil {
			log.WriteString(line)
			continue
		}
		name := event.Package + " " + event.Test
		switch event.Action {
		case "build-output":
			log.WriteString(event.Output)
		case "output":
			outputs[name] += event.Output
		case "run":
			endings[name] = "fail" // until it says otherwise: its process may die first
		case "pass", "fail", "skip":
			endings[name] = event.Action
			if event.Test == "" && event.Elapsed >= slowPackage {
				t.Notes = append(t.Notes, fmt.Sprintf("%s: %.0f s", event.Package, event.Elapsed))
			}
		}
	}
	for name, ending := range endings {
		pkg, test, _ := strings.Cut(name, " ")
		for test != "" {
			test = test[:max(0, strings.LastIndex(test, "/"))]
			parent := pkg + " " + test
			isParent[parent] = true
			hasFailedChild[parent] = hasFailedChild[parent] || ending == "fail"
		}
	}
	for _, name := range slices.Sorted(maps.Keys(endings)) {
		switch {
		case endings[name] == "fail":
			log.WriteString(outputs[name])
			if !hasFailedChild[name] {
				t.fail(strings.TrimSpace(name), goFraming.ReplaceAllString(outputs[name], ""))
			}
		case isParent[name] || strings.HasSuffix(name, " "): // a package is no test
		case endings[name] == "skip":
			t.Skipped++
		default:
			t.Passed++
		}
	}
	t.Log = log.String() + result.Stderr
	t.judge(result)
	return t
}
