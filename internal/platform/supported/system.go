//go:build !linux || android || !(amd64 || arm64)

package supported

var _ int = "gojpy runs only on Linux with glibc, on x86-64 or arm64"
