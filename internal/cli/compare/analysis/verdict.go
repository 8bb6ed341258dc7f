package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/cli/compare/units"
	"github.com/gojpy/gojpy/internal/settings"
)

// Verdict says which setting to use, and why.
type Verdict struct {
	Sentences []string
	// Choice is nil if no setting can be recommended.
	Choice *results.Setting
}

// Properties returns the JVM options that select the choice.
func (v Verdict) Properties() string {
	if v.Choice == nil {
		return ""
	}
	return strings.TrimSpace(fmt.Sprintf("-D%s=%s -D%s=%s %s", settings.CleanupKey, v.Choice.Strategy, settings.GILKey, v.Choice.GIL, v.Choice.Options))
}

// rows returns the row that stands for a setting in each group. Where a built-in workload never
// calls Java, only drop is run, and its row stands for the other policies too.
func (a *Analysis) rows(setting results.Setting) []*Row {
	rows := make([]*Row, len(a.Groups))
	for i, group := range a.Groups {
		rows[i] = group.row(setting)
		hasOthers := slices.ContainsFunc(group.Rows, func(r Row) bool { return r.GIL != results.Drop })
		if rows[i] == nil && group.Workload.BuiltIn && !hasOthers && !a.Interrupted {
			dropped := setting
			dropped.GIL = results.Drop
			rows[i] = group.row(dropped)
		}
	}
	return rows
}

func (g Group) row(setting results.Setting) *Row {
	if index := slices.IndexFunc(g.Rows, func(r Row) bool { return r.Setting == setting }); index >= 0 {
		return &g.Rows[index]
	}
	return nil
}

// candidates returns the settings that were measured in every group, the defaults first.
func (a *Analysis) candidates() []results.Setting {
	var all []results.Setting
	for _, cell := range a.Cells {
		unmeasured := func(r *Row) bool { return r == nil || r.Worst().Outcome == results.Error }
		if !slices.Contains(all, cell.Setting) && !slices.ContainsFunc(a.rows(cell.Setting), unmeasured) {
			all = append(all, cell.Setting)
		}
	}
	oddity := func(s results.Setting) (n int) {
		if s.Strategy != settings.Default().Strategy {
			n = len(results.Policies())
		}
		return n + slices.Index(results.Policies(), s.GIL)
	}
	slices.SortStableFunc(all, func(x, y results.Setting) int { return oddity(x) - oddity(y) })
	return all
}

// faults counts what went wrong under a setting, the gravest kind first, so that counts compare in order.
func (a *Analysis) faults(setting results.Setting) []int {
	var stopped, failed, tests, ceiling, leaked, bloated, pausing int
	for _, row := range a.rows(setting) {
		switch worst := row.Worst(); {
		case worst.Outcome == results.Failed && didItsWork(worst):
			failed++
			tests += len(slices.DeleteFunc(slices.Clone(worst.Tests), func(t results.Test) bool { return t.Status != results.TestFailed }))
		case worst.Outcome == results.Leak && worst.Stopped:
			ceiling++
		case worst.Outcome == results.Leak:
			leaked++
		case worst.Outcome != results.OK:
			stopped++
		}
		if row.Bloated {
			bloated++
		}
		if row.Pausing {
			pausing++
		}
	}
	return []int{stopped, ceiling, failed, tests, leaked, bloated, pausing}
}

// beats reports whether x is clearly faster than y in some group, and clearly slower in none.
func (a *Analysis) beats(x, y results.Setting) bool {
	won, others := false, a.rows(y)
	for i, row := range a.rows(x) {
		if others[i].Beats(*row) {
			return false
		}
		won = won || row.Beats(*others[i])
	}
	return won
}

func (a *Analysis) verdict() Verdict {
	all := a.candidates()
	if len(all) == 0 {
		return Verdict{Sentences: []string{"There is no verdict, because no setting was measured in full."}}
	}
	fewest := a.faults(slices.MinFunc(all, func(x, y results.Setting) int { return slices.Compare(a.faults(x), a.faults(y)) }))
	best := slices.DeleteFunc(slices.Clone(all), func(s results.Setting) bool { return !slices.Equal(a.faults(s), fewest) })
	trouble := a.trouble()
	if fewest[0] > 0 {
		return Verdict{Sentences: []string{"No setting can be recommended, because under each some run failed or hung.", trouble}}
	}

	// The first that nothing beats. If they beat each other in a ring, that is the first of all.
	choice := best[max(0, slices.IndexFunc(best, func(s results.Setting) bool {
		return !slices.ContainsFunc(best, func(other results.Setting) bool { return a.beats(other, s) })
	}))]
	verdict := Verdict{Choice: &choice}
	reason := a.reason(choice, best, len(all), slices.Max(fewest) == 0)
	if len(all) == 1 {
		verdict.Sentences = []string{fmt.Sprintf("Only %s was measured, and %s.", describe(choice)+variant(choice), reason)}
	} else {
		verdict.Sentences = []string{fmt.Sprintf("Use %s: %s.", describe(choice)+variant(choice), reason)}
	}
	for _, sentence := range []string{trouble, a.speed(choice, best)} {
		if sentence != "" {
			verdict.Sentences = append(verdict.Sentences, sentence)
		}
	}
	return verdict
}

func describe(s results.Setting) string {
	return s.Label() + " with the GIL " + map[results.GIL]string{results.Drop: "dropped", results.Lazy: "dropped lazily", results.Hold: "held"}[s.GIL]
}

func variant(s results.Setting) (text string) {
	if s.Tuning != "" {
		text = " and " + s.Tuning
	}
	if s.Source != "" {
		text += ", as in " + s.Source
	}
	return text
}

func (a *Analysis) reason(choice results.Setting, best []results.Setting, measured int, faultless bool) string {
	switch {
	case measured == 1 && faultless:
		return "it ran without a fault"
	case measured == 1:
		return "it had faults"
	case faultless && len(best) == 1:
		return "it alone ran without a fault"
	case faultless && len(best) == measured:
		return "every setting ran without a fault" + a.tieBreak(choice, best)
	case faultless:
		return fmt.Sprintf("it is one of %d settings that ran without a fault%s", len(best), a.tieBreak(choice, best))
	case len(best) == 1:
		return "no setting was free of faults, and it had the fewest"
	default:
		return "no setting was free of faults, and none had fewer"
	}
}

func (a *Analysis) tieBreak(choice results.Setting, best []results.Setting) string {
	if a.wins(choice, best) {
		return ", and it was the fastest"
	}
	if choice == (results.Setting{Strategy: settings.Default().Strategy, GIL: results.Drop}) {
		return ", and it is the default"
	}
	return ", and none was clearly faster"
}

func (a *Analysis) wins(choice results.Setting, best []results.Setting) bool {
	return !slices.ContainsFunc(best, func(other results.Setting) bool { return other != choice && !a.beats(choice, other) })
}

// speed says what is known about the speed of the settings that are otherwise equal.
func (a *Analysis) speed(choice results.Setting, best []results.Setting) string {
	rows := a.rows(choice)
	switch {
	case len(best) == 1:
		return a.price(rows)
	case slices.ContainsFunc(rows, func(r *Row) bool { return r.Speed().Confidence == 0 }):
		return fmt.Sprintf("Speed was not judged, since that takes --repeat %d or more.", FewestRuns)
	case !a.wins(choice, best):
		return "No setting wins on speed, because the intervals of the fastest overlap or the workloads disagree."
	}
	return fmt.Sprintf("Its lead in speed lies outside the %.0f%% confidence intervals.", 100*rows[0].Speed().Confidence)
}

// price says where a choice that won on its faults was clearly slower than a strategy that ended well.
func (a *Analysis) price(rows []*Row) string {
	var sentence string
	lowest := 1.0
	for i, row := range rows {
		g := a.Groups[i]
		if share := g.Share(*row); share > 0 && share < lowest {
			lowest = share
			sentence = fmt.Sprintf("It is not always the fastest: at worst, on %s, it reached %.0f%% of the best speed.", a.Title(g), 100*share)
		}
	}
	return sentence
}

// trouble says in one sentence what went wrong, and under which settings.
func (a *Analysis) trouble() string {
	outcome := func(o results.Outcome) func(Row) bool { return func(r Row) bool { return r.Worst().Outcome == o } }
	kinds := []struct {
		what string
		has  func(Row) bool
	}{
		{"crashed", outcome(results.Crash)},
		{"deadlocked", outcome(results.Deadlock)},
		{"ran out of time", outcome(results.Timeout)},
		{"failed", outcome(results.Failed)},
		{"leaked", outcome(results.Leak)},
		{"needed more than twice the memory", func(r Row) bool { return r.Bloated }},
		{"stood still more than twice as long", func(r Row) bool { return r.Pausing }},
	}
	var clauses, before []string
	for _, kind := range kinds {
		var unders []string
		hit := map[string][]string{}
		for _, group := range a.Groups {
			if rows := group.where(kind.has); len(rows) > 0 {
				under := " under " + which(rows, group.Rows)
				if hit[under] == nil {
					unders = append(unders, under)
				}
				hit[under] = append(hit[under], a.Title(group))
			}
		}
		for _, under := range unders {
			switch last := len(clauses) - 1; {
			case len(a.Groups) > 1:
				clauses = append(clauses, few(hit[under])+" "+kind.what+under)
			case slices.Equal(unders, before):
				clauses[last] = strings.TrimSuffix(clauses[last], under) + " and " + kind.what + under
			default:
				clauses, before = append(clauses, kind.what+under), unders
			}
		}
	}
	switch {
	case len(clauses) == 0:
		return ""
	case len(a.Groups) > 1:
		return "Among the workloads, " + strings.Join(clauses, "; ") + "."
	}
	return "The workload " + strings.Join(clauses, "; it ") + "."
}

// few lists names, and only counts those that would make a sentence too long.
func few(names []string) string {
	const most = 4
	if len(names) > most {
		names = append(names[:most-1:most-1], fmt.Sprint(len(names)-most+1, " more"))
	}
	return units.List(names)
}

func (g Group) where(has func(Row) bool) []Row {
	return slices.DeleteFunc(slices.Clone(g.Rows), func(r Row) bool { return !has(r) })
}
