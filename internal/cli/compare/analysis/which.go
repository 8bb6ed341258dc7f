package analysis

import (
	"slices"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/cli/compare/units"
)

const everySetting = "every setting"

// which is exactly, but without regard to rows that may have been cut short before they could show the same fault.
func which(hit, among []Row) string {
	if !slices.ContainsFunc(hit, func(r Row) bool { return completed(r.Worst()) }) {
		return exactly(hit, among)
	}
	fair := slices.DeleteFunc(slices.Clone(among), func(r Row) bool { return !completed(r.Worst()) && !has(hit, r.Setting) })
	name := exactly(hit, fair)
	if name == everySetting && slices.ContainsFunc(among, func(r Row) bool { return !has(hit, r.Setting) }) {
		return name + " that ran to the end"
	}
	return name
}

// exactly names the settings of some rows in as few words as tell them from the others.
func exactly(hit, among []Row) string {
	spared := slices.DeleteFunc(slices.Clone(among), func(r Row) bool { return has(hit, r.Setting) })
	first := hit[0].Setting
	if len(spared) == 0 {
		if slices.ContainsFunc(hit, func(r Row) bool { return r.Strategy != first.Strategy || r.Variant() != first.Variant() }) {
			return everySetting
		}
	} else if !slices.ContainsFunc(hit, func(r Row) bool { return r.GIL != first.GIL }) &&
		!slices.ContainsFunc(spared, func(r Row) bool { return r.GIL == first.GIL }) {
		return "gil=" + string(first.GIL)
	} else if same := func(r Row) bool { return r.Variant() == first.Variant() }; !slices.ContainsFunc(spared, same) && len(hit) > 1 &&
		first.Variant() != "" && len(Group{Rows: hit}.where(same)) == len(hit) {
		if first.Tuning == "" {
			return "every setting of " + first.Source
		}
		return "every setting with " + first.Variant()
	}
	var names []string
	for _, row := range hit {
		name := row.Label()
		if slices.ContainsFunc(spared, func(r Row) bool { return r.Strategy == row.Strategy }) {
			name = row.Setting.String()
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return units.List(names)
}

func has(rows []Row, setting results.Setting) bool {
	return slices.ContainsFunc(rows, func(r Row) bool { return r.Setting == setting })
}
