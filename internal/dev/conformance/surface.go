package conformance

import (
	"fmt"
	"slices"
)

// JavaSurface finds what code compiled against jpy's jar could use and gojpy's jar lacks.
func (p *Pair) JavaSurface() (Finding, error) {
	return p.surface(func(s side) []string {
		classPath := p.classes // without jpy's jar, which would fill gojpy's gaps
		if s.name == p.theirs.name {
			classPath = p.classPath
		}
		return slices.Concat(s.java, []string{"-cp", classPath, "fixtures.Surface", p.jpyJar})
	})
}

// PythonSurface finds what the modules jpy and jpyutil offer and gojpy's lack.
func (p *Pair) PythonSurface() (Finding, error) {
	return p.surface(func(s side) []string { return s.pythonCommand(p.path("surface.py")) })
}

func (p *Pair) surface(command func(side) []string) (Finding, error) {
	ours, theirs, err := onBoth(p, func(s side) ([]string, error) { return p.lines(s, command(s)) })
	return missing(ours, theirs), err
}

func missing(ours, theirs []string) Finding {
	var f Finding
	for _, fact := range theirs {
		if !slices.Contains(ours, fact) {
			f.Faults = append(f.Faults, "missing: "+fact)
		}
	}
	f.Summary = fmt.Sprintf("%d facts about jpy's API, %d missing", len(theirs), len(f.Faults))
	return f
}
