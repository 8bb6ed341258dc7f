package conformance

import (
	"path/filepath"
	"regexp"

	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

const differencesPage = "docs/jpy-differences.md"

var differenceRow = regexp.MustCompile("(?m)^\\| `([a-z-]+)` \\|")

// listedDifferences returns the names that begin the rows of the page's tables.
func listedDifferences(root string) ([]string, error) {
	return toolchain.Matches(differenceRow, filepath.Join(root, differencesPage))
}
