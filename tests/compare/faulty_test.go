package compare_test

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojpy/gojpy/internal/dev/testenv"
)

func TestTheReportAloneNamesThreePlantedFaults(t *testing.T) {
	classes := testenv.CompileFiles(t, "", testenv.Path(t, "examples/faulty/Dashboard.java"))
	t.Setenv("PYTHONDONTWRITEBYTECODE", "1")
	// Without lazy, which a pause that the machine has stretched under drop would make the choice.
	c := compare(t, 0, "--quick", "--stall=1s", "--strategies=thread,adaptive", "--gil=drop,hold", "--",
		"java", "-cp", classes, "Dashboard", testenv.Path(t, "examples/faulty"))

	page := html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(c.file(t, "report.html"), ""))
	for name, report := range map[string]string{"terminal": c.Stdout, "summary": c.file(t, "summary.md"), "page": page} {
		for _, diagnosis := range []string{
			`Use adaptive with the GIL dropped`,
			`-DPyObject\.cleanup=adaptive -Dgojpy\.gil=drop`,

			`Reference loops between Java and Python`,
			`3,000 × \S*Listener\S* → java\.util\.ArrayList ⇒ \S*Listener`,

			`Large dropped objects pile up under thread`,
			`× Frame, dropped`,

			`Deadlock under gil=hold`,
			`thread "main" \(tid \d+\) holds the GIL`,
			`thread "translator" \(tid \d+\) waits for the GIL`,
		} {
			assert.True(t, regexp.MustCompile(diagnosis).MatchString(report), "the %s lacks %s: %s", name, diagnosis, c.Result)
		}
	}
	assert.Len(t, c.findings(), 3, "nothing else is blamed")
	for _, frame := range []string{"at Dashboard.translate(", " in greet", "goroutine "} {
		assert.True(t, strings.Contains(page, frame), "the page's stacks lack %q", frame)
	}
}
