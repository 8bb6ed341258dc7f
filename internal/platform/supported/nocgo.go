//go:build linux && !android && (amd64 || arm64) && !cgo

package supported

var _ int = "gojpy needs cgo: install a C compiler such as gcc, and set CGO_ENABLED=1"
