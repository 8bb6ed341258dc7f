// Package java carries the Java half of the bridge as source, so that a plain go build needs no JDK.
package java

import "embed"

// Files holds src (the sources), resources (copied into the jar) and stubs (only compiled against).
//
//go:embed all:*
var Files embed.FS
