package bench

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gojpy/gojpy/internal/cli/compare/units"
)

const (
	defaultRounds  = 5
	defaultSeconds = 0.25
)

// options is what the environment asks for.
type options struct {
	rows    []row
	bridges []bridge
	rounds  int
	seconds float64  // the length of one of Python's measures; the others are multiples of it
	wrapper []string // a command, such as a profiler, that runs each process
	write   bool
	command string // repeats the run
}

// variables are those that change the figures.
var variables = []string{
	"BENCH_ROWS", "BENCH_BRIDGES", "BENCH_ROUNDS", "BENCH_SECONDS", "BENCH_WRAPPER", "JAVA_TOOL_OPTIONS", "GOJPY_OVERRIDE",
}

func readOptions(getenv func(string) string) (o options, err error) {
	o = options{rounds: defaultRounds, seconds: defaultSeconds, wrapper: strings.Fields(getenv("BENCH_WRAPPER"))}
	if o.rows, err = choose(rows, func(r row) string { return r.name }, "BENCH_ROWS", getenv); err != nil {
		return o, err
	}
	if o.bridges, err = choose(bridges, bridge.word, "BENCH_BRIDGES", getenv); err != nil {
		return o, err
	}
	if text := getenv("BENCH_ROUNDS"); text != "" {
		if o.rounds, err = strconv.Atoi(text); err != nil || o.rounds < 1 {
			return o, fmt.Errorf("BENCH_ROUNDS=%s: it must be a whole number above zero", text)
		}
	}
	if text := getenv("BENCH_SECONDS"); text != "" {
		if o.seconds, err = strconv.ParseFloat(text, 64); err != nil || !(o.seconds >= 0.01 && o.seconds <= 600) {
			return o, fmt.Errorf("BENCH_SECONDS=%s: it must be a number from 0.01 to 600", text)
		}
	}
	if text := getenv("BENCH_WRITE"); text != "" {
		if o.write, err = strconv.ParseBool(text); err != nil {
			return o, fmt.Errorf("BENCH_WRITE=%s: it must be 1 or 0", text)
		}
	}
	if o.write && (len(o.rows) < len(rows) || len(o.bridges) < len(bridges)) {
		return o, fmt.Errorf("BENCH_WRITE: %s holds all rows and bridges (unset BENCH_ROWS and BENCH_BRIDGES)", documentPath)
	}
	for _, name := range variables {
		if value := getenv(name); value != "" {
			o.command += name + "=" + units.Command([]string{value}) + " "
		}
	}
	o.command += "go tool mage bench"
	return o, nil
}

// word is the bridge's name in variables and folders.
func (b bridge) word() string { return strings.ToLower(string(b)) }

// choose returns the items that match the variable's patterns, or all if it is empty.
func choose[T any](all []T, nameOf func(T) string, variable string, getenv func(string) string) ([]T, error) {
	text := getenv(variable)
	if text == "" {
		return all, nil
	}
	var names []string
	for _, item := range all {
		names = append(names, nameOf(item))
	}
	chosen := map[string]bool{}
	for pattern := range strings.SplitSeq(text, ",") {
		found := false
		for _, name := range names {
			if matched, _ := path.Match(strings.ToLower(strings.TrimSpace(pattern)), name); matched {
				chosen[name], found = true, true
			}
		}
		if !found {
			return nil, fmt.Errorf("%s: nothing matches %q (choose from %s)", variable, pattern, strings.Join(names, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !chosen[nameOf(item)] }), nil
}
