// Package python carries the Python half of the bridge.
package python

import "embed"

// Files holds the jpy package and jpyutil. Without "all:", __init__.py would be left out.
//
//go:embed all:*
var Files embed.FS
