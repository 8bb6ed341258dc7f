// Package version names the release. Gradle reads the same VERSION file.
package version

import (
	_ "embed"
	"strings"
)

//go:embed VERSION
var file string

// Number returns the release's number, such as 1.2.3.
func Number() string { return strings.TrimSpace(file) }
