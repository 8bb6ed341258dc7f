package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/cli/compare/growth"
	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/cli/compare/units"
	"github.com/gojpy/gojpy/internal/leaks"
)

// explanation says where a growth lies, in a few words and in full, and what to do next.
type explanation struct{ title, detail, remedy string }

func explain(g *results.Growth) explanation {
	const noStrategy = " No strategy frees what the program still holds."
	k := g.Gained
	switch crosses := k.Handles+k.Wrappers+k.Owned > 0; {
	case g.LetGo && len(g.Roots) > 0:
		return explanation{"Held until the end: " + g.Roots[0].Path, "The program let go of it all before its exit, so this is no leak.",
			"Its memory grows with its input. If that may be large, let go of each object sooner."}
	case crosses && len(g.Roots) > 0:
		e := explanation{"Still growing: " + g.Roots[0].Path, "The program keeps ever more Python objects through their handles.",
			"Remove each entry when you are done with it, and close its handle; or bound the collection." + noStrategy}
		if g.Roots[0].Held == leaks.Java {
			e.detail, e.remedy = "Python keeps ever more Java objects.", "Remove each entry when you are done with it, or bound the collection."+noStrategy
			if k.Owned > k.Wrappers {
				e.detail = "Go keeps ever more Java objects."
			}
		}
		return e
	case crosses:
		return explanation{"Still growing, from a root that was not found", "The program keeps ever more objects of the other language.",
			"Run it with -Dgojpy.leaks=true -Dgojpy.leaks.sample=16, to see their types and where they are made." + noStrategy}
	}
	var places, tools []string
	for _, heap := range []struct {
		gained     int64
		name, tool string
	}{
		{k.Python, "Python", "For Python, compare two snapshots of tracemalloc; memray also sees native libraries, whose memory counts as Python's here."},
		{k.Java, "Java", "For Java, run jcmd PID GC.class_histogram twice, or open a heap dump (jcmd PID GC.heap_dump FILE) in Eclipse MAT."},
		{k.Go, "Go", "For Go, compare two heap profiles of pprof."},
	} {
		if heap.gained > 0 {
			places, tools = append(places, heap.name), append(tools, heap.tool)
		}
	}
	e := explanation{"Still growing, wholly inside " + strings.Join(places, " and inside "),
		"Handles and wrappers did not grow.", strings.Join(tools, " ")}
	if len(g.Roots) > 0 {
		e.title += ", behind " + g.Roots[0].Path
		e.detail = "Handles and wrappers did not grow in number, but what lies behind one did."
	}
	return e
}

// growthFinders returns one for each way in which the group's rows grew, the fastest leak first.
func growthFinders(g Group) (all []func(Group) *Finding) {
	rows := g.where(func(r Row) bool { return r.Growth.Grew() })
	slices.SortStableFunc(rows, func(a, b Row) int {
		return cmp.Or(strings.Compare(fmt.Sprint(a.Growth.LetGo), fmt.Sprint(b.Growth.LetGo)), cmp.Compare(b.Growth.Rate, a.Growth.Rate))
	})
	var titles []string
	for _, row := range rows {
		if title := explain(row.Growth).title; !slices.Contains(titles, title) {
			titles = append(titles, title)
			all = append(all, func(g Group) *Finding { return grown(g, row.Growth) })
		}
	}
	return all
}

func grown(g Group, worst *results.Growth) *Finding {
	e := explain(worst)
	rows := g.where(func(r Row) bool { return r.Growth.Grew() && explain(r.Growth).title == e.title })
	finding := &Finding{
		Outcome: results.Leak, Title: e.title, Remedy: e.remedy,
		Detail: fmt.Sprintf("Under %s, and with all garbage freed, %s. %s", which(rows, g.Rows), growth.Gains(worst), e.detail),
	}
	state := ", still growing"
	if worst.LetGo {
		finding.Outcome, state = results.OK, ""
	}
	for _, root := range worst.Roots[:min(len(worst.Roots), mostEvidence)] {
		finding.Evidence = append(finding.Evidence,
			fmt.Sprintf("%s × %s, %s%s", units.Count(float64(root.Count)), root.Type, units.Bytes(float64(root.Bytes)), state), "  "+root.Path)
		for _, line := range SiteLines(root.Sites) {
			finding.Evidence = append(finding.Evidence, "  "+line)
		}
	}
	if len(worst.Unseen) > 0 && len(worst.Roots) == 0 && worst.Gained.Handles+worst.Gained.Wrappers > 0 {
		finding.Detail += " " + strings.Join(worst.Unseen, " ")
	}
	return finding
}

// SiteLines says where the sampled objects were made: the commonest sites, each with its callers.
func SiteLines(sites []leaks.Site) (lines []string) {
	const mostSites, mostFrames = 2, 5
	for _, site := range sites[:min(len(sites), mostSites)] {
		lines = append(lines, "made at "+site.Site)
		frames := site.Stack.Frames()
		callers := frames[slices.Index(frames, site.Site)+1:]
		for _, frame := range callers[:min(len(callers), mostFrames-1)] {
			lines = append(lines, "   from "+frame)
		}
	}
	return lines
}

func unjudged(r Row) bool { return r.Growth != nil && r.Growth.Unknown != "" }

func growthNotes(g Group, place string) []string {
	rows := g.where(unjudged)
	if len(rows) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Whether the program keeps growing is unknown%s under %s: %s. A few seconds of steady work are enough to tell.",
		place, which(rows, g.Rows), rows[0].Growth.Unknown)}
}

// withGrowth puts before a verdict that the choice of strategy is beside the point, or after it that a leak may have gone unseen.
func (a *Analysis) withGrowth(sentences []string) []string {
	for _, g := range a.Groups {
		leaking := g.where(func(r Row) bool { return r.Growth.Leaks() })
		level := g.where(func(r Row) bool { return r.Growth != nil && !unjudged(r) && !r.Growth.Leaks() })
		if len(leaking) == 0 {
			continue
		}
		title := explain(slices.MaxFunc(leaking, func(a, b Row) int { return cmp.Compare(a.Growth.Rate, b.Growth.Rate) }).Growth).title
		leaking = slices.DeleteFunc(leaking, func(r Row) bool { return explain(r.Growth).title != title })
		// A tuning or another file may well be spared, but no strategy that ran the same program.
		if slices.ContainsFunc(level, func(r Row) bool { return r.Variant() == leaking[0].Variant() }) {
			continue
		}
		lead := "The program is the cause of the leak, not the strategy: it leaks alike under " + which(leaking, g.Rows) + "."
		if len(leaking) == 1 {
			lead = "The program is the cause of the leak, not the strategy: under " + leaking[0].Setting.String() + " it keeps growing with all garbage freed."
		}
		if len(leaking) == len(g.Rows) && len(a.Groups) == 1 {
			sentences = slices.DeleteFunc(sentences, func(s string) bool { return s == "The workload leaked under "+which(leaking, g.Rows)+"." })
		}
		return slices.Concat([]string{lead, title + "."}, sentences)
	}
	if slices.ContainsFunc(a.Groups, func(g Group) bool { return slices.ContainsFunc(g.Rows, unjudged) }) && a.Verdict.Choice != nil {
		i := slices.IndexFunc(a.Cells, func(c results.Cell) bool { return unjudged(Row{Cell: c}) })
		return append(sentences, "Whether it keeps growing is unknown: "+a.Cells[i].Growth.Unknown+".")
	}
	return sentences
}
