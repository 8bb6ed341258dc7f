package bench

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/cli/compare/units"
	"github.com/gojpy/gojpy/internal/dev/child"
	"github.com/gojpy/gojpy/internal/dev/tasks"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
	"github.com/gojpy/gojpy/internal/host/version"
)

const outputDir = "build/bench"

// Run measures what the environment selects, and prints the table. A missed goal is no error; a failed process is.
func Run() error {
	o, err := readOptions(os.Getenv)
	if err != nil {
		return err
	}
	groups := plan(o.rows, o.bridges)
	if len(groups) == 0 {
		return errors.New("none of the chosen bridges can do the work of the chosen rows")
	}
	if o.write {
		if _, err := documents("", nil); err != nil {
			return err
		}
	}
	dir, err := filepath.Abs(outputDir)
	if err == nil {
		err = os.MkdirAll(dir, 0o755)
	}
	if err != nil {
		return err
	}
	s, err := prepare(dir, groups)
	if err != nil {
		return err
	}
	began := time.Now()
	times, failures, err := s.measure(groups, o)
	if err != nil {
		return err
	}
	notes, err := s.describe(o, time.Since(began))
	if len(failures) > 0 {
		notes = append(notes, "Failed: "+strings.Join(failures, "; "))
		err = errors.Join(err, fmt.Errorf("%s failed, as printed above", units.Plural(len(failures), "cell")))
	}
	text := report(o, times, notes)
	fmt.Print(text)
	if o.write {
		err = errors.Join(err, writeDocuments(text, standings(times)))
	}
	return errors.Join(err, os.WriteFile(filepath.Join(outputDir, "table.md"), []byte(text), 0o644))
}

// measure runs all rounds, and keeps what each process printed in log.txt.
func (s *stage) measure(groups [][]cell, o options) (times samples, failures []string, err error) {
	log, err := os.Create(filepath.Join(s.dir, "log.txt"))
	if err != nil {
		return nil, nil, err
	}
	defer log.Close()
	times = samples{}
	for round := range o.rounds {
		fmt.Fprintf(os.Stderr, "round %d of %d\n", round+1, o.rounds)
		for _, heat := range schedule(groups, round) {
			var commands []func() child.Command
			for _, c := range heat {
				commands = append(commands, func() child.Command { return s.command(c, o) })
			}
			results, err := takeTurns(commands)
			if err != nil {
				return nil, nil, fmt.Errorf("%s in round %d: %w", heat[0].job.name, round+1, err)
			}
			for i, result := range results {
				name := fmt.Sprintf("%s on %s in round %d", heat[i].job.name, heat[i].bridge, round+1)
				fmt.Fprintf(log, "== %s, %.1f s\n%s", name, result.Elapsed.Seconds(), result.Output())
				if err = errors.New(result.Ending()); result.OK() {
					err = times.add(heat[i], round, result.Stdout)
				}
				if err != nil {
					fmt.Fprintf(os.Stderr, "%s: %v\n%s\n", name, err, result.Output())
					failures = append(failures, name)
				}
			}
		}
	}
	return times, failures, nil
}

// describe says how the table came about.
func (s *stage) describe(o options, took time.Duration) ([]string, error) {
	java, err := tasks.Tool(filepath.Join(s.kit.Home, "bin", "java"), "--version")
	java, _, _ = strings.Cut(java, "\n")
	software := []string{java}
	if python, used := s.pythons[false]; used {
		software = append(software, "CPython "+python.Version)
	}
	if python, used := s.pythons[true]; used {
		software = append(software, "free-threaded CPython "+python.Version)
	}
	var releases []string
	for _, b := range o.bridges {
		releases = append(releases, string(b)+" "+map[bridge]string{
			gojpy: version.Number(), jpy: toolchain.JpyVersion, jep: toolchain.JepVersion, jpype: toolchain.JPypeVersion,
			pemja: toolchain.PemJaVersion + " (its jar " + toolchain.PemJaJarVersion + ")",
		}[b])
	}
	machine := results.ThisMachine()
	return []string{
		fmt.Sprintf("Command: `%s`; %s in %s", o.command, units.Plural(o.rounds, "round"), took.Round(time.Second)),
		fmt.Sprintf("Machine: %s, %s, %s, %s",
			machine.CPU, units.Plural(machine.Cores, "core"), units.Bytes(float64(machine.Memory)), machine.System),
		"Bridges: " + strings.Join(releases, ", "),
		"Runtimes and tools: " + strings.Join(slices.Concat(software, []string{runtime.Version(), "JMH " + jmhVersion}), ", "),
	}, err
}
