package rules

import (
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/abi"
)

var (
	takeKeys = strings.Fields(`get getOrDefault containsKey remove put putIfAbsent replace compute computeIfAbsent computeIfPresent merge
		floorKey floorEntry ceilingKey ceilingEntry lowerKey lowerEntry higherKey higherEntry headMap tailMap`)
	takeItems = strings.Fields(`contains remove indexOf lastIndexOf removeFirstOccurrence removeLastOccurrence
		floor ceiling lower higher headSet tailSet`)
)

// Seeker names the method of Java's Keys that boxes the first argument, if that is an int which a container
// will look for. Otherwise it is empty.
func (m Match) Seeker(args []Argument) string {
	takesObject := len(m.Parameters) > 0 && m.Parameters[0].ID == abi.ClassObject
	if !takesObject || m.Is(abi.MemberStatic|abi.MemberConstructor) || args[1].Kind != abi.KindInt {
		return ""
	}
	switch isMap, isCollection := m.Owner.Is(abi.IsMap), m.Owner.Is(abi.IsCollection); {
	case isMap && slices.Contains(takeKeys, m.Name), isCollection && slices.Contains(takeItems, m.Name):
		return "key"
	case isMap && (m.Name == "containsValue" || m.Name == "contains"):
		return "value"
	case isCollection && !m.Owner.Is(abi.IsList) && m.Name == "add":
		return "added"
	}
	return ""
}
