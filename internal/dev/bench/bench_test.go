package bench

import (
	"encoding/xml"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func environment(pairs ...string) func(string) string {
	return func(name string) string {
		for _, pair := range pairs {
			if value, ok := strings.CutPrefix(pair, name+"="); ok {
				return value
			}
		}
		return ""
	}
}

func optionsOf(t *testing.T, pairs ...string) options {
	t.Helper()
	o, err := readOptions(environment(pairs...))
	require.NoError(t, err)
	return o
}

func rowNamed(t *testing.T, name string) row {
	t.Helper()
	chosen := optionsOf(t, "BENCH_ROWS="+name).rows
	require.Len(t, chosen, 1, "a name is one row's alone")
	return chosen[0]
}

func describeCells(cells []cell) (texts []string) {
	for _, c := range cells {
		texts = append(texts, fmt.Sprint(c.job.name, " ", c.bridge, " ", c.measures))
	}
	return texts
}

// record stores one time for each round. Zero is a round that failed.
func record(s samples, m measure, b bridge, times ...float64) {
	rounds := series{}
	for round, nanos := range times {
		if nanos != 0 {
			rounds[round] = []float64{nanos}
		}
	}
	s[seriesKey{m, b}] = rounds
}

func TestAWholeRunHasEveryRowOnEveryBridgeThatCanDoIt(t *testing.T) {
	o := optionsOf(t)
	cells := slices.Concat(schedule(plan(o.rows, o.bridges), 0)...)
	runs := func(m measure, b bridge) bool {
		return slices.ContainsFunc(cells, func(c cell) bool {
			return c.job == m.job && c.bridge == b && slices.Contains(c.measures, m.name)
		})
	}
	for _, r := range rows {
		assert.Equal(t, r, rowNamed(t, r.name))
		assert.True(t, r.able(gojpy), r.name)
		for _, b := range bridges {
			assert.Equal(t, r.able(b), runs(r.measure, b), "%s on %s", r.name, b)
		}
		if r.against.measure != "" {
			assert.True(t, runs(measure{r.measure.job, r.against.measure}, gojpy), "the reference of %s", r.name)
		} else if r.against.limit == 0 {
			assert.True(t, slices.ContainsFunc(r.against.peers, r.able), "%s has a peer to compare with", r.name)
		}
	}
}

func TestSelectionRunsOnlyWhatItNeeds(t *testing.T) {
	o := optionsOf(t, "BENCH_ROWS=copy-into-*, Proxy", "BENCH_BRIDGES=PemJa,jpy,gojpy")
	assert.Equal(t, []string{
		"proxy gojpy [proxy]", "proxy jpy [proxy]", "copies gojpy [memcpy into-java into-python]", "copies jpy [into-java]",
	}, describeCells(slices.Concat(schedule(plan(o.rows, o.bridges), 0)...)))
	assert.Equal(t, "BENCH_ROWS='copy-into-*, Proxy' BENCH_BRIDGES=PemJa,jpy,gojpy go tool mage bench", o.command)
}

func TestBridgesTakeTurnsAndOnlyThoseAsideSitOut(t *testing.T) {
	groups := plan([]row{rowNamed(t, "handles")}, bridges)
	order := func(round int) (names []bridge) {
		for _, c := range slices.Concat(schedule(groups, round)...) {
			names = append(names, c.bridge)
		}
		return names
	}
	assert.Equal(t, []bridge{gojpy, jpy, jep}, order(0))
	assert.Equal(t, []bridge{jpy, gojpy}, order(1))
	assert.Equal(t, []bridge{gojpy, jpy}, order(2))
	assert.Equal(t, []bridge{gojpy, jpy, jep}, order(3))
}

func TestBadOptionsAreRefusedByName(t *testing.T) {
	for setting, want := range map[string]string{
		"BENCH_ROWS=add,sub":  `BENCH_ROWS: nothing matches "sub" (choose from add, string,`,
		"BENCH_ROWS=[":        `BENCH_ROWS: nothing matches "["`,
		"BENCH_BRIDGES=py4j":  "choose from gojpy, jpy, jep, pemja, jpype",
		"BENCH_ROUNDS=0":      "BENCH_ROUNDS=0",
		"BENCH_ROUNDS=many":   "BENCH_ROUNDS=many",
		"BENCH_SECONDS=NaN":   "BENCH_SECONDS=NaN",
		"BENCH_SECONDS=-1":    "BENCH_SECONDS=-1",
		"BENCH_WRITE=perhaps": "BENCH_WRITE=perhaps",
	} {
		_, err := readOptions(environment(setting))
		assert.ErrorContains(t, err, want)
	}
	for _, narrowing := range []string{"BENCH_ROWS=add", "BENCH_BRIDGES=gojpy"} {
		_, err := readOptions(environment("BENCH_WRITE=1", narrowing))
		assert.ErrorContains(t, err, "holds all rows and bridges")
	}
}

func TestTimesAreTakenFromOutput(t *testing.T) {
	s := samples{}
	lists := cell{job: listsJob, bridge: jep, measures: []string{"get-2"}}
	require.NoError(t, s.add(lists, 3, "noise\nBenchmark/get-2 1 1.5E3 ns/op\nBenchmark/get-2 1 1700 ns/op\n"))
	assert.Equal(t, series{3: {1500, 1700}}, s[seriesKey{measure{listsJob, "get-2"}, jep}])

	calls := cell{job: goJob, bridge: gojpy, measures: []string{"java-add"}}
	require.NoError(t, s.add(calls, 0, "Benchmark/java-add-16   \t  612345\t       171.5 ns/op\nPASS\n"))
	assert.Equal(t, series{0: {171.5}}, s[seriesKey{measure{goJob, "java-add"}, gojpy}])
}

func TestFaultyOutputLeavesNoTimes(t *testing.T) {
	c := cell{job: callsJob, bridge: gojpy, measures: []string{"static", "instance"}}
	for rest, want := range map[string]string{
		"":                                    "no time for instance",
		"Benchmark/instance 1 0 ns/op":        `"0" is no time`,
		"Benchmark/instance 1 NaN ns/op":      `"NaN" is no time`,
		"Benchmark/instance 1 Infinity ns/op": `"Infinity" is no time`,
	} {
		s := samples{}
		assert.ErrorContains(t, s.add(c, 0, "Benchmark/static 1 200 ns/op\n"+rest), want)
		assert.Empty(t, s)
	}
}

func TestRatiosPairRoundsWithTheFastestPeer(t *testing.T) {
	r, s := rowNamed(t, "proxy"), samples{}
	record(s, r.measure, gojpy, 100, 200, 0, 100)
	record(s, r.measure, jpy, 90, 900, 900, 900)
	record(s, r.measure, jep, 300, 280, 300, 160)
	record(s, r.measure, jpype, 500, 500, 500, 500)
	c := compare(r, s)
	assert.Equal(t, "Jep", c.label)
	assert.Equal(t, []float64{3, 1.4, 1.6}, c.ratios)
	v, agreeing := r.goal.judge(c)
	assert.Equal(t, met, v)
	assert.Equal(t, 2, agreeing)

	delete(s, seriesKey{r.measure, jep})
	v, _ = r.goal.judge(compare(r, s))
	assert.Equal(t, unjudged, v, "the absence of a peer must not meet a goal")
}

func TestGoalsAreJudgedInTheirDirection(t *testing.T) {
	for _, test := range []struct {
		goal   goal
		ratios []float64
		want   verdict
	}{
		{faster(2), []float64{2}, met},
		{faster(2), []float64{1.99, 9, 1}, missed},
		{within(1.1), []float64{1.1}, met},
		{within(1.1), []float64{1.11, 0.1, 2}, missed},
		{within(1.1), nil, unjudged},
		{goal{}, []float64{1}, noGoal},
	} {
		got, _ := test.goal.judge(comparison{ratios: test.ratios})
		assert.Equal(t, test.want, got, "%v %v", test.goal, test.ratios)
	}
}

func TestReportShowsTimesRatiosAndVerdicts(t *testing.T) {
	o, s := optionsOf(t, "BENCH_ROWS=handles,go-java,static", "BENCH_BRIDGES=gojpy,jpy"), samples{}
	record(s, measure{handlesJob, "handles"}, gojpy, 4e8, 5e8, 6e8)
	record(s, measure{handlesJob, "handles"}, jpy, 1e9, 1.5e9, 9e8)
	record(s, measure{callsJob, "static"}, gojpy, 250)
	record(s, measure{goJob, "java-add"}, gojpy, 320, 340)
	record(s, measure{goJob, "java-add-fused"}, gojpy, 200, 200)
	text := report(o, s, []string{"A note"})
	assert.Equal(t, strings.Fields(`
		| Work | gojpy | jpy | Against | Ratio | Goal | Verdict | Row |
		| Make, drop and reclaim 1,000,000 handles | 500 ms ±20% | 1 s ±30% | jpy | 2.50× speed (1.50–3.00) | ≥ 2 | met in 2 of 3 | handles |
		| Python calls a static Java method | 250 ns | failed | | | ≥ 1.3 | not judged | static |
		| Go calls Java add(a, b) | 330 ns ±3% | – | one cgo call: 200 ns ±0% | 1.65× time (1.60–1.70) | ≤ 1.5 | **missed** | go-java |
		- Goals: 1 met, 1 missed, 1 not judged.
		- A note.`),
		strings.Fields(strings.ReplaceAll(strings.Join(slices.Delete(strings.Split(text, "\n"), 1, 2), "\n"), "`", "")))
}

func TestOnlyTheTableOfTheDocumentIsRewritten(t *testing.T) {
	data, err := os.ReadFile("../../../" + documentPath)
	require.NoError(t, err)
	document := string(data)
	first, err := splice(document, "first table\n")
	require.NoError(t, err)
	second, err := splice(first, "second table\n")
	require.NoError(t, err)
	assert.Equal(t, document[:strings.Index(document, beginMark)]+beginMark+"\nsecond table\n\n"+document[strings.Index(document, endMark):], second)

	for _, broken := range []string{"", beginMark, endMark + "\n" + beginMark} {
		_, err := splice(broken, "table")
		assert.ErrorContains(t, err, documentPath)
	}
}

func TestTheShortTableHasTheRatioOfItsOwnTimes(t *testing.T) {
	s, add, start := samples{}, rowNamed(t, "add"), rowNamed(t, "start")
	record(s, add.measure, gojpy, 100, 200, 900)
	record(s, add.measure, jep, 900, 500, 100)
	record(s, add.measure, jpy, 700, 700, 700)
	record(s, start.measure, gojpy, 2e8)
	record(s, start.measure, jpy, 1e8)
	short := strings.Join(strings.Fields(shortTable(standings(s))), " ")
	assert.Contains(t, short, "| 200 ns | Jep, 500 ns | 2.5× |")
	assert.Contains(t, short, "| 200 ms | jpy, 100 ms | 0.5× |")
	assert.Equal(t, []string{"By the medians, a peer is faster in 1 of the 2 rows that have one: `start` (0.50× jpy)"}, lostRows(rows, s))

	var picture struct {
		Bars []struct {
			X     string `xml:"x,attr"`
			Width string `xml:"width,attr"`
		} `xml:"rect"`
	}
	require.NoError(t, xml.Unmarshal([]byte(plot(standings(s))), &picture))
	assert.Equal(t, "[{ 100%} {450.0 92.5} {380.0 70.0}]", fmt.Sprint(picture.Bars))

	t.Chdir("../../..")
	files, err := documents("whole\n", standings(s))
	require.NoError(t, err)
	assert.Contains(t, files["README.md"], "2.5×")
	assert.Contains(t, files[documentPath], "2.5×")
	assert.Equal(t, "whole\n", files[wholePath])
}
