package conformance

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/gojpy/gojpy/internal/dev/tasks"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

// Overloads generates overload sets and calls from seed, and finds the calls that end differently.
func (p *Pair) Overloads(seed int) (Finding, error) {
	generator, number := p.path("overloads.py"), strconv.Itoa(seed)
	folder, err := os.MkdirTemp(p.dir, "overloads")
	if err != nil {
		return Finding{}, err
	}
	if _, err := tasks.Tool(p.theirs.pythonCommand(generator, "write", number, folder)...); err != nil {
		return Finding{}, err
	}
	if err := p.compile(folder, folder); err != nil {
		return Finding{}, err
	}
	ours, theirs, err := onBoth(p, func(s side) ([]string, error) {
		return p.lines(s, s.pythonCommand(generator, "call", number), "JPY_JVM_CLASSPATH="+toolchain.PathList(p.classPath, folder))
	})
	finding := unequalCalls(ours, theirs)
	finding.Summary += " (seed " + number + ")"
	return finding, err
}

const widerMark, specificMark = "more-values", "most-specific"

func unmarked(line string) string {
	return strings.TrimSuffix(strings.TrimSuffix(line, widerMark), specificMark)
}

// unequalCalls takes lines that hold a call, its outcome and perhaps a mark, between tabs.
// A call with widerMark may fail on jpy alone, and one with specificMark may be ambiguous there.
func unequalCalls(ours, theirs []string) Finding {
	var f Finding
	if len(ours) != len(theirs) {
		f.Faults = append(f.Faults, fmt.Sprintf("gojpy made %d calls and jpy %d", len(ours), len(theirs)))
	}
	alike, wider := 0, 0
	for i := range min(len(ours), len(theirs)) {
		if unmarked(ours[i]) == unmarked(theirs[i]) {
			alike++
			continue
		}
		call, expected, _ := strings.Cut(theirs[i], "\t")
		_, actual, _ := strings.Cut(ours[i], "\t")
		if outcome := strings.TrimLeft(expected, `'"`); strings.HasPrefix(outcome, "raises ") && strings.HasSuffix(actual, widerMark) ||
			strings.HasPrefix(outcome, "raises RuntimeError: ambiguous") && strings.HasSuffix(actual, specificMark) {
			wider++
			continue
		}
		f.Faults = append(f.Faults, fmt.Sprintf("%s\n  jpy:   %s\n  gojpy: %s", call, expected, actual))
	}
	f.Summary = fmt.Sprintf("%d generated calls, %d alike, %d that jpy refuses and a listed difference allows", len(theirs), alike, wider)
	return f
}
