package bench

import "slices"

// A cell is one job on one bridge.
type cell struct {
	job      job
	bridge   bridge
	measures []string
	aside    bool // no goal depends on it
}

// plan returns, for each job, the cells that the rows need.
func plan(rows []row, chosen []bridge) (groups [][]cell) {
	var jobs []job
	for _, r := range rows {
		if !slices.Contains(jobs, r.measure.job) {
			jobs = append(jobs, r.measure.job)
		}
	}
	for _, j := range jobs {
		var group []cell
		for _, b := range chosen {
			if measures := measuresOf(rows, j, b); len(measures) > 0 {
				group = append(group, cell{j, b, measures, b != gojpy && !decides(rows, j, b)})
			}
		}
		if len(group) > 0 {
			groups = append(groups, group)
		}
	}
	return groups
}

func measuresOf(rows []row, j job, b bridge) (names []string) {
	need := func(name string) {
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, r := range rows {
		if r.measure.job != j || !r.able(b) {
			continue
		}
		if b == gojpy {
			need(r.against.measure)
		}
		need(r.measure.name)
	}
	return names
}

func decides(rows []row, j job, peer bridge) bool {
	return slices.ContainsFunc(rows, func(r row) bool {
		return r.measure.job == j && r.goal.bound != 0 && r.able(peer) && slices.Contains(r.against.peers, peer)
	})
}

// schedule divides one round into heats: a job on each bridge. The bridges take turns to go first.
// The cells on which no goal depends run only in every third round, to save time.
func schedule(groups [][]cell, round int) (heats [][]cell) {
	for _, group := range groups {
		first := round % len(group)
		heat := slices.DeleteFunc(slices.Concat(group[first:], group[:first]), func(c cell) bool { return c.aside && round%3 != 0 })
		heats = append(heats, slices.Repeat([][]cell{heat}, 1+group[0].job.repeats)...)
	}
	return heats
}
