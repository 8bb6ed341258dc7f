package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gojpy/gojpy/internal/dev/child"
)

// command returns the process for a cell. The programs take their orders from variables, which reach them under any host.
func (s *stage) command(c cell, o options) child.Command {
	h := s.hosts[hostKey{c.bridge, c.job.freeThreaded}]
	java := func(class string) []string {
		return slices.Concat(h.java, []string{"-cp", h.classPath, javaPackage + class})
	}
	python := func(script string) []string {
		args := slices.Clone(h.python)
		if c.bridge == gojpy {
			args = append(args, "-cp", h.classPath)
		}
		return append(args, filepath.Join(pythonSources, script))
	}
	if c.job.resolved && c.bridge == gojpy {
		h.link = "GojpyLink"
	}
	var args []string
	switch program := c.job.program; {
	case program == goProgram:
		args = []string{
			s.goBenchmarks(), "-test.bench=/^(" + strings.Join(c.measures, "|") + ")$", fmt.Sprintf("-test.benchtime=%fs", o.seconds/3),
		}
	case c.job.mainClass != "":
		args = java(c.job.mainClass)
	case program == javaProgram && h.java != nil:
		args = java("Measure")
	case program == javaProgram:
		args = python("java_host.py")
	case h.python != nil:
		args = python("measure.py")
	default:
		args = java("PythonHost")
	}
	env := slices.Concat(h.env, []string{
		"CLASSPATH=" + h.classPath,
		"MEASURE_BRIDGE=" + c.bridge.word(),
		"MEASURE_LINK=" + javaPackage + h.link,
		"MEASURE_NAMES=" + strings.Join(c.measures, " "),
		fmt.Sprint("MEASURE_SECONDS=", o.seconds),
		fmt.Sprint("MEASURE_BEGAN=", time.Now().UnixNano()),
	})
	measures := len(c.measures)
	if c.job.turns {
		measures *= len(bridges) // it also waits through the others' turns
	} else {
		env = append(env, turnsVariable) // a name alone removes the variable
	}
	if c.job.jvmOptions != "" {
		env = append(env, "JAVA_TOOL_OPTIONS="+c.job.jvmOptions+" "+os.Getenv("JAVA_TOOL_OPTIONS"))
	}
	const perMeasure = 10 // no measure takes this many times its seconds
	limit := time.Minute + time.Duration(perMeasure*o.seconds*float64(measures)*float64(time.Second))
	return child.Command{Args: slices.Concat(o.wrapper, args), Env: env, Limit: limit}
}
