package compare

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/settings"
)

func TestListsIgnoreCaseSpacesAndRepeats(t *testing.T) {
	strategies, err := Options{Strategies: []string{" Manual", "thread+init", "", "manual"}}.strategies()
	require.NoError(t, err)
	assert.Equal(t, []strategy.Name{strategy.Manual, strategy.InitThread}, strategies)
}

func TestEachRoundRunsEveryCellInAnOrderOfItsOwn(t *testing.T) {
	const cells = 30
	p := &plan{repeat: 3}
	for i := range cells {
		p.jobs = append(p.jobs, &job{Cell: results.Cell{Workload: strconv.Itoa(i)}})
	}
	steps, orders := p.steps(), map[string]bool{}
	require.Len(t, steps, p.repeat*(cells+1))
	for round := range p.repeat {
		var order []*job
		var names string
		for _, s := range steps[round*(cells+1):][:cells+1] {
			if !s.unrecorded {
				order, names = append(order, s.job), names+" "+s.Workload
			}
		}
		assert.ElementsMatch(t, p.jobs, order)
		orders[names] = true
	}
	assert.Len(t, orders, p.repeat)
}

func TestTheChoiceIsLaidOverTheUsersOwnOverrides(t *testing.T) {
	t.Setenv(settings.OverrideVariable, "PyObject.cleanup=manual\ngojpy.collect=never")
	j := Options{}.newJob(program{}, python{executable: "/a b/python"}, results.Setting{Strategy: strategy.Init, GIL: results.Hold})
	require.Len(t, j.spec.Env, 1)
	t.Setenv(settings.OverrideVariable, j.spec.Env[0][len(settings.OverrideVariable+"="):])
	s, err := settings.Read(settings.FromMap(nil))
	require.NoError(t, err)
	assert.Equal(t, []any{strategy.Init, true, false, "/a b/python"}, []any{s.Strategy, s.HoldGIL, s.Collect, s.Python})
}

func TestABuiltInWorkloadsOwnCountDecidesOnALeak(t *testing.T) {
	run := results.Run{Outcome: results.OK}
	useReport(&run, "noise\n"+`gojpy-workload {"operations":500,"elapsed_ns":250000000,"left":2,"latency":[{"ns":900,"count":500}]}`)
	assert.Equal(t, results.Leak, run.Outcome)
	assert.InDelta(t, 2000, *run.Throughput, 1e-9)
	assert.EqualValues(t, 900, run.Latency.P99)

	run = results.Run{Outcome: results.OK}
	useReport(&run, "noise")
	assert.Equal(t, results.Failed, run.Outcome)
}
