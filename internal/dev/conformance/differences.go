package conformance

import (
	"os"
	"path/filepath"
	"regexp"
)

const differencesPage = "docs/jpy-differences.md"

var differenceRow = regexp.MustCompile("(?m)^\\| `([a-z-]+)` \\|")

// listedDifferences returns the names that begin the rows of the page's tables.
func listedDifferences(root string) ([]string, error) {
	page, err := os.ReadFile(filepath.Join(root, differencesPage))
	var names []string
	for _, row := range differenceRow.FindAllSubmatch(page, -1) {
		names = append(names, string(row[1]))
	}
	return names, err
}
