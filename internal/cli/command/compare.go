package command

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/cli/compare"
	"github.com/gojpy/gojpy/internal/cli/compare/units"
	"github.com/gojpy/gojpy/internal/cli/compare/workloads"
)

func newCompareCommand() *cobra.Command {
	o := compare.Options{Tolerance: 0.1}
	cmd := &cobra.Command{
		Use:                   "compare [flags] [-- java|junit|python ARGS | -- COMMAND]",
		DisableFlagsInUseLine: true,
		Short:                 "Run the cleanup strategies side by side, and say which to use",
		Long: `Run a workload under each cleanup strategy and GIL policy, in fresh processes,
and print a table and a verdict.

After --, put what you would put after gojpy, or any command that starts gojpy,
such as a Gradle or Maven test run. Otherwise built-in workloads run, where
--workloads NAME=SIZE replaces the first number in the description:

` + workloadList() + `
The status is 2 if a limit or the baseline is broken, and 1 if no host started or
a built-in workload went wrong. Leaks and deadlocks as such are results.`,
		Example: `  gojpy compare --quick
  gojpy compare --out report -- junit -cp 'classes:lib/*'
  gojpy compare --workloads large=6000 --python python3 --python python3.14t
  gojpy compare --strategies thread --set PyObject.batch_close_size=256,4096 --set gc=G1,Z
  gojpy compare --from before/results.json --from after/results.json
  gojpy compare --strategies adaptive --gil drop --max-growth 0 --max-rss 512MiB -- python app.py`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkCompareWords(cmd, args); err != nil {
				return fmt.Errorf("compare: %w", err)
			}
			o.Command, o.Arguments = args, os.Args[slices.Index(os.Args, cmd.Name())+1:]
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			if err := compare.Run(ctx, o, os.Stdout, os.Stderr); err != nil {
				return fmt.Errorf("compare: %w", err)
			}
			return nil
		},
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().SortFlags = false
	addMeasuringFlags(cmd.Flags(), &o)
	addReportingFlags(cmd.Flags(), &o)
	return cmd
}

func workloadList() string {
	var list strings.Builder
	for _, w := range workloads.All() {
		fmt.Fprintf(&list, "  %-16s %s\n", w.Name, w.Description())
	}
	return list.String()
}

func addMeasuringFlags(flags *pflag.FlagSet, o *compare.Options) {
	flags.BoolVar(&o.Quick, "quick", false, "run each cell once, and only a few short built-in workloads")
	flags.StringSliceVar(&o.Workloads, "workloads", nil, "a `list` of NAME, NAME=SIZE or all (default "+strings.Join(compare.Usual, ",")+")")
	flags.StringSliceVar(&o.Strategies, "strategies", nil, "a `list` of "+strategy.Choices("", "+")+" (default all but combinations)")
	flags.StringSliceVar(&o.GIL, "gil", nil, "a `list` of GIL policies (default drop,lazy,hold)")
	flags.StringSliceVar(&o.Pythons, "python", nil, "a `list` of Python executables or environment folders")
	flags.StringArrayVar(&o.Set, "set", nil, "one more axis, as `KEY=A,B`: a system property, gc=G1,Z for the collector, or jvm=-Xmx1g,-Xmx4g for any options")
	flags.Func("repeat", fmt.Sprintf("`runs` of each cell (default %d, or %d for your own workload)", compare.BuiltInRepeat, compare.OwnRepeat),
		into(&o.Repeat, func(text string) (int, error) {
			n, err := units.ParseWhole(text, 1, 10_000)
			return int(n), err
		}))
	flags.Func("duration", fmt.Sprintf("the `time` that a timed built-in workload runs for (default %s, and longer for the services)", compare.Duration), into(&o.Duration, units.ParseDuration))
	flags.Func("timeout", fmt.Sprintf("the `time` after which a run is ended (default %.0fm)", compare.Timeout.Minutes()), into(&o.Timeout, units.ParseDuration))
	flags.Func("stall", fmt.Sprintf("the `time` at a standstill after which a wait for the GIL is a deadlock (default %s)", compare.Stall), into(&o.Stall, units.ParseDuration))
	flags.Func("memory-ceiling", "the `size` at which a run is ended as a leak (default half the machine's memory)", into(&o.Ceiling, units.ParseSize))
}

func addReportingFlags(flags *pflag.FlagSet, o *compare.Options) {
	flags.Func("out", "write report.html, summary.md, results.json and the logs to this `folder`", into(&o.Out, units.ParsePath))
	flags.Func("from", "report on this results.json `file` in place of running anything; several stand side by side", func(text string) error {
		path, err := units.ParsePath(text)
		o.From = append(o.From, path)
		return err
	})
	flags.Func("baseline", "fail on regressions from this results.json `file`", into(&o.Baseline, units.ParsePath))
	flags.Func("tolerance", "the `percent` by which a figure may be worse than the baseline's (default 10)", into(&o.Tolerance, units.ParsePercent))
	flags.Func("max-leaked", "fail if a run leaves more `objects` than this, in either direction", limit(&o.Limits.Leaked, func(text string) (int64, error) {
		return units.ParseWhole(text, 0, math.MaxInt32)
	}))
	flags.Func("max-growth", "fail if your workload still grows at its end by more than this `rate`, such as 10MiB/min; 0 allows no growth",
		into(&o.Limits.Growth, func(text string) (*float64, error) {
			rate, err := units.ParseRate(text)
			return &rate, err
		}))
	flags.Func("max-rss", "fail if a run's peak memory is over this `size`, such as 512MiB", limit(&o.Limits.Memory, units.ParseSize))
	flags.Func("max-p99", "fail if a run's p99 call latency is over this `time`", limit(&o.Limits.P99, units.ParseDuration))
}

func checkCompareWords(cmd *cobra.Command, args []string) error {
	flags := cmd.Flags()
	switch {
	case len(args) > 0 && cmd.ArgsLenAtDash() != 0 && flags.Changed("from"):
		return fmt.Errorf("unexpected %q (give each file a --from of its own)", args[0])
	case len(args) > 0 && cmd.ArgsLenAtDash() != 0:
		return fmt.Errorf("unexpected %q (put -- before a command to measure, and name built-in workloads with --workloads)", args[0])
	case len(args) == 0 && cmd.ArgsLenAtDash() == 0:
		return errors.New("nothing follows -- (put java, junit, python or another command there)")
	case flags.Changed("tolerance") && !flags.Changed("baseline"):
		return errors.New("--tolerance needs --baseline")
	case !flags.Changed("from"):
		return nil
	}
	var idle []string
	measuring := pflag.NewFlagSet("", pflag.ContinueOnError)
	addMeasuringFlags(measuring, &compare.Options{})
	flags.Visit(func(flag *pflag.Flag) {
		if measuring.Lookup(flag.Name) != nil {
			idle = append(idle, "--"+flag.Name)
		}
	})
	if len(args) > 0 {
		idle = append(idle, "a command")
	}
	if len(idle) > 0 {
		return fmt.Errorf("--from runs nothing, so it cannot go with %s", units.List(idle))
	}
	return nil
}

func into[T any](place *T, parse func(string) (T, error)) func(string) error {
	return func(text string) (err error) {
		*place, err = parse(text)
		return err
	}
}

func limit[T ~int64](place **int64, parse func(string) (T, error)) func(string) error {
	return into(place, func(text string) (*int64, error) {
		value, err := parse(text)
		return new(int64(value)), err
	})
}
