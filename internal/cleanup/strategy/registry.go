package strategy

import (
	"fmt"
	"slices"
	"strings"
)

// Name is a value of PyObject.cleanup. That of a combination joins its parts with commas, in alphabetical order.
type Name string

type entry struct {
	name  Name
	rank  int // its place in lists
	build func(Tuning) Strategy
}

// registry is written only before either runtime starts.
var registry []entry

func register(name Name, rank int, build func(Tuning) Strategy) Name {
	registry = append(registry, entry{name, rank, build})
	slices.SortStableFunc(registry, func(a, b entry) int { return a.rank - b.rank })
	return name
}

// New makes the strategy of a registered name.
func (n Name) New(t Tuning) Strategy { return registry[slices.Index(All(), n)].build(t) }

func (n Name) combines() bool { return strings.Contains(string(n), ",") }

// All lists the strategies, and then their combinations.
func All() (names []Name) {
	for _, e := range registry {
		names = append(names, e.name)
	}
	return names
}

// Plain lists the strategies that are not combinations.
func Plain() []Name { return slices.DeleteFunc(All(), Name.combines) }

// Choices lists All for a message. Each combination comes after the words before, and has its parts joined by plus.
func Choices(before, plus string) string {
	var words []string
	for _, name := range All() {
		if name.combines() {
			name = Name(before + strings.ReplaceAll(string(name), ",", plus))
		}
		words = append(words, string(name))
	}
	return strings.Join(words, ", ")
}

// Parse ignores case, spaces and the order of a combination's parts.
func Parse(text string) (Name, error) {
	parts := strings.Split(strings.ToLower(text), ",")
	for i, part := range parts {
		parts[i] = strings.TrimSpace(part)
	}
	slices.Sort(parts)
	if name := Name(strings.Join(slices.Compact(parts), ",")); slices.Contains(All(), name) {
		return name, nil
	}
	return "", fmt.Errorf("unknown cleanup strategy (choose from %s)", Choices("or combine ", ","))
}
