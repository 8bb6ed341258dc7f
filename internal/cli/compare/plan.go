package compare

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/cli/compare/cell"
	"github.com/gojpy/gojpy/internal/cli/compare/junit"
	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/cli/compare/units"
	"github.com/gojpy/gojpy/internal/cli/compare/workloads"
	"github.com/gojpy/gojpy/internal/host/assets"
	"github.com/gojpy/gojpy/internal/host/record"
	"github.com/gojpy/gojpy/internal/java/jdk"
	"github.com/gojpy/gojpy/internal/python/find"
	"github.com/gojpy/gojpy/internal/settings"
)

// ownName is what the reports call the user's own workload.
const ownName = "application"

// expectedStall is all the patience that a workload gets which is there to deadlock.
const expectedStall = time.Second

// plan is everything that a comparison will run.
type plan struct {
	workloads []results.Workload
	jobs      []*job
	repeat    int
}

// job is a cell, and the way to give it one more run.
type job struct {
	results.Cell
	workload results.Workload
	spec     cell.Spec
}

// program is a workload that is ready to start.
type program struct {
	results.Workload
	args, env []string
	// policies returns those of the chosen GIL policies to run a strategy under.
	policies func(name strategy.Name, chosen []results.GIL) []results.GIL
}

// python is a choice of interpreter. The zero value leaves the choice to the workload.
type python struct {
	executable, label string
}

func newPlan(o Options) (*plan, error) {
	tunings, err := o.tunings()
	if err != nil {
		return nil, err
	}
	strategies, errStrategies := o.strategies()
	policies, errPolicies := o.policies()
	if err := cmp.Or(errStrategies, errPolicies); err != nil {
		return nil, err
	}
	pythons, err := o.pythons()
	if err != nil {
		return nil, err
	}
	p, prepare := &plan{repeat: BuiltInRepeat}, o.builtIn
	if len(o.Command) > 0 {
		p.repeat, prepare = OwnRepeat, o.own
	}
	if o.Quick {
		p.repeat = 1
	}
	p.repeat = cmp.Or(o.Repeat, p.repeat)
	programs, err := prepare()
	if err != nil {
		return nil, err
	}
	for _, program := range programs {
		p.workloads = append(p.workloads, program.Workload)
		for _, python := range pythons {
			for _, gil := range policies {
				for _, strategy := range strategies {
					if slices.Contains(program.policies(strategy, policies), gil) {
						for _, tuning := range tunings {
							p.jobs = append(p.jobs, o.newJob(program, python, results.Setting{Strategy: strategy, GIL: gil}).tuned(tuning))
						}
					}
				}
			}
		}
	}
	return p, nil
}

func (o Options) newJob(program program, python python, setting results.Setting) *job {
	// Later lines win, so the user's own overrides hold for all other properties.
	override := []string{
		os.Getenv(settings.OverrideVariable),
		settings.CleanupKey + "=" + string(setting.Strategy),
		settings.GILKey + "=" + string(setting.GIL),
	}
	if python.executable != "" {
		override = append(override, settings.PythonKey+"="+python.executable)
	}
	spec := cell.Spec{
		Args:    program.args,
		Env:     append(slices.Clone(program.env), settings.OverrideVariable+"="+strings.TrimSpace(strings.Join(override, "\n"))),
		Timeout: cmp.Or(o.Timeout, Timeout+o.Duration),
		Stall:   cmp.Or(o.Stall, Stall),
		Ceiling: cmp.Or(o.Ceiling, results.ThisMachine().Memory/2),
	}
	if program.ByDesign(setting.GIL, results.Deadlock) {
		spec.Stall = cmp.Or(o.Stall, expectedStall)
	}
	return &job{Cell: results.Cell{Workload: program.Name, Python: python.label, Setting: setting}, workload: program.Workload, spec: spec}
}

func (o Options) pythons() ([]python, error) {
	if o.Pythons == nil && len(o.Command) > 0 {
		return []python{{}}, nil
	}
	find := func(choice string) (python, error) {
		found, err := find.Python(choice)
		if found.FreeThreaded {
			found.Version += "t"
		}
		return python{found.Executable, found.Version}, err
	}
	if o.Pythons == nil {
		found, err := find("")
		return []python{found}, err
	}
	found, err := parseList("--python", o.Pythons, find, func(p python) string { return p.executable })
	labelled := slices.Clone(found)
	for i, one := range found {
		if slices.ContainsFunc(found, func(other python) bool { return other != one && other.label == one.label }) {
			labelled[i].label += " (" + one.executable + ")"
		}
	}
	return labelled, err
}

func (o Options) builtIn() ([]program, error) {
	if o.Limits.Growth != nil {
		return nil, errors.New("--max-growth is for your own workload (put it after --, or use --max-leaked and --max-rss)")
	}
	chosen, err := o.workloads()
	if err != nil {
		return nil, err
	}
	self, kit, err := host()
	if err != nil {
		return nil, err
	}
	jar, err := workloads.Jar(kit)
	if err != nil {
		return nil, err
	}
	var programs []program
	for _, w := range chosen {
		duration := cmp.Or(w.Duration, Duration)
		if o.Quick {
			duration = quickDuration
		}
		p := program{
			Workload: results.Workload{Name: w.Name, Description: w.Description(), BuiltIn: true, DeadlocksUnderHold: w.DeadlocksUnderHold, Paced: w.Paced},
			args:     slices.Concat([]string{self, "java"}, w.Arguments(jar, cmp.Or(o.Duration, duration))),
			policies: func(name strategy.Name, chosen []results.GIL) []results.GIL {
				// Every strategy deadlocks alike, so --quick shows it once.
				once := o.Quick && o.GIL == nil && o.Strategies == nil && w.DeadlocksUnderHold && name != settings.Default().Strategy
				if len(chosen) > 1 && (once || !w.CallsJava) {
					return []results.GIL{results.Drop}
				}
				return chosen
			},
		}
		if !w.MakesLoops {
			p.env = []string{record.NoLeaksVariable + "=1"}
		}
		programs = append(programs, p)
	}
	return programs, nil
}

func (o Options) own() ([]program, error) {
	if o.Workloads != nil || o.Duration != 0 {
		return nil, errors.New("--workloads and --duration are for the built-in workloads, but a command follows -- (leave out one or the other)")
	}
	p := program{
		Workload: results.Workload{Name: ownName, Description: units.Command(o.Command)},
		args:     o.Command,
		policies: func(_ strategy.Name, chosen []results.GIL) []results.GIL { return chosen },
	}
	hosted := slices.Contains([]string{"java", "junit", "python"}, o.Command[0])
	if _, err := exec.LookPath(o.Command[0]); err != nil && !hosted {
		return nil, fmt.Errorf("%w (after --, put java, junit, python or a command that starts one of them on gojpy)", err)
	}
	self, kit, err := host()
	if err != nil {
		return nil, err
	}
	if hosted {
		p.args = slices.Concat([]string{self}, o.Command)
	}
	// An agent slows the JVM's start, so a plain program is spared it.
	if !hosted || o.Command[0] != "python" && strings.Contains(strings.Join(o.Command, " "), "junit") {
		agent, err := junit.Variable(kit)
		if err != nil {
			return nil, err
		}
		p.env = []string{agent}
	}
	return []program{p}, nil
}

// host returns this executable and its JDK. It builds what a host builds at its first start,
// which would otherwise count against whichever setting runs first.
func host() (self string, kit jdk.JDK, err error) {
	if self, err = os.Executable(); err != nil {
		return "", kit, err
	}
	if kit, err = jdk.Find(""); err != nil {
		return "", kit, err
	}
	_, errJar := assets.Jar(kit)
	_, errModule := assets.PythonDir()
	return self, kit, cmp.Or(errJar, errModule)
}
