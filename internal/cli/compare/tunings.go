package compare

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/gojpy/gojpy/internal/cli/compare/units"
	"github.com/gojpy/gojpy/internal/settings"
)

// mostTunings keeps a few long lists from planning more runs than memory holds.
const mostTunings = 1000

// lastOptions names the variable whose options a JVM reads after those of its command line, so that they win.
const lastOptions = "_JAVA_OPTIONS"

// tuning is a value for each --set.
type tuning struct {
	labels []string
	// options are those that a user would give java for the same effect.
	options []string
	// overrides are the bridge's own properties among them, as key=value, and java is what the JVM must be told.
	overrides, java []string
}

func (t tuning) with(other tuning) tuning {
	return tuning{
		slices.Concat(t.labels, other.labels), slices.Concat(t.options, other.options),
		slices.Concat(t.overrides, other.overrides), slices.Concat(t.java, other.java),
	}
}

// tunings returns every combination of the values of --set, or else one that changes nothing.
func (o Options) tunings() ([]tuning, error) {
	var keys []string
	var axes [][]string
	for _, word := range o.Set {
		key, list, found := strings.Cut(word, "=")
		if key = strings.TrimSpace(key); !found || key == "" || strings.HasPrefix(key, "-") || strings.ContainsFunc(key, unicode.IsSpace) {
			return nil, fmt.Errorf("--set %q: need KEY=A,B, as in %s=256,4096, gc=G1,Z or jvm=-Xmx1g,-Xmx4g", word, settings.BatchKey)
		}
		// A key that is set twice gains values. Only options of the JVM can make several axes.
		if i := slices.Index(keys, key); i >= 0 && key != "jvm" {
			axes[i] = append(axes[i], strings.Split(list, ",")...)
		} else {
			keys, axes = append(keys, key), append(axes, strings.Split(list, ","))
		}
	}
	all := []tuning{{}}
	for i, key := range keys {
		values, err := parseList("--set "+key, axes[i], func(value string) (tuning, error) { return parseTuning(key, value) },
			func(t tuning) string { return t.labels[0] })
		if err != nil {
			return nil, err
		}
		if len(all)*len(values) > mostTunings {
			return nil, fmt.Errorf("--set: the values make more than %d combinations", mostTunings)
		}
		var next []tuning
		for _, t := range all {
			for _, value := range values {
				next = append(next, t.with(value))
			}
		}
		all = next
	}
	return all, nil
}

// ownFlags are the properties that have a flag of their own.
var ownFlags = map[string]string{
	settings.CleanupKey: "--strategies", settings.OnInitKey: "--strategies", settings.OnThreadKey: "--strategies",
	settings.GILKey: "--gil", settings.PythonKey: "--python",
}

func parseTuning(key, value string) (tuning, error) {
	switch {
	case strings.ContainsFunc(key+value, unicode.IsControl):
		return tuning{}, fmt.Errorf("%q has a control character", key+"="+value)
	case key == "gc":
		return parseCollector(value)
	case key == "jvm":
		return parseJavaOptions(value)
	case ownFlags[key] != "":
		return tuning{}, fmt.Errorf("choose that with %s", ownFlags[key])
	}
	property := key + "=" + value
	if wrong := settings.Misspelt([]string{key}); len(wrong) > len(settings.Misspelt(nil)) {
		i := slices.IndexFunc(wrong, func(message string) bool { return strings.Contains(message, fmt.Sprintf("%q", key)) })
		return tuning{}, errors.New(strings.Replace(wrong[max(i, 0)], ", and is ignored", "", 1))
	}
	t := tuning{labels: []string{property}, options: []string{"-D" + property}}
	if _, ours := settings.Default().Properties()[key]; !ours {
		t.java = t.options
		return t, nil
	}
	_, short, _ := strings.Cut(property, ".")
	t.labels, t.overrides = []string{short}, []string{property}
	return t, settings.Check(key, value)
}

var collectors = []string{"G1", "Parallel", "Serial", "Z", "Shenandoah"}

func parseCollector(value string) (tuning, error) {
	chosen := slices.IndexFunc(collectors, func(name string) bool { return strings.EqualFold(name, value) || strings.EqualFold(name+"GC", value) })
	if chosen < 0 {
		return tuning{}, fmt.Errorf("unknown collector %q (choose from %s)", value, strings.Join(collectors, ", "))
	}
	option := "-XX:+Use" + collectors[chosen] + "GC"
	return tuning{labels: []string{"gc=" + collectors[chosen]}, options: []string{option}, java: alone(option)}, nil
}

// alone returns an option, after those that switch the other collectors off if it selects one. A JVM refuses to have two.
func alone(option string) (options []string) {
	if slices.ContainsFunc(collectors, func(name string) bool { return option == "-XX:+Use"+name+"GC" }) {
		for _, name := range collectors {
			options = append(options, "-XX:-Use"+name+"GC")
		}
		options = slices.DeleteFunc(options, func(off string) bool { return off == strings.Replace(option, "+", "-", 1) })
	}
	return append(options, option)
}

func parseJavaOptions(value string) (tuning, error) {
	t := tuning{options: strings.Fields(value)}
	for _, option := range t.options {
		if !strings.HasPrefix(option, "-") {
			return t, fmt.Errorf("%q is not an option of the JVM, such as -Xmx1g (commas separate the rows, and spaces the options of one)", option)
		}
		t.java = append(t.java, alone(option)...)
	}
	t.labels = []string{strings.Join(t.options, " ")}
	return t, nil
}

// tuned lays a tuning over a job's setting.
func (j *job) tuned(t tuning) *job {
	j.Tuning, j.Options = strings.Join(t.labels, " "), units.Command(t.options)
	j.spec.Env = withOverrides(j.spec.Env, t.overrides...)
	if len(t.java) > 0 {
		words := []string{os.Getenv(lastOptions)}
		for _, option := range t.java {
			words = append(words, `"`+strings.ReplaceAll(option, `"`, `"'"'"`)+`"`)
		}
		j.spec.Env = append(j.spec.Env, lastOptions+"="+strings.TrimSpace(strings.Join(words, " ")))
	}
	return j
}

// withOverrides returns a job's environment with more properties that beat the workload's own.
func withOverrides(env []string, properties ...string) []string {
	env = slices.Clone(env)
	i := slices.IndexFunc(env, func(entry string) bool { return strings.HasPrefix(entry, settings.OverrideVariable+"=") })
	env[i] = strings.Join(slices.Concat(env[i:i+1], properties), "\n")
	return env
}
