//go:build linux && !android && (amd64 || arm64)

package supported

/*
#include <features.h>
#ifndef __GLIBC__
#error "gojpy needs glibc, and this C compiler has another C library, such as Alpine's musl"
#endif
*/
import "C"
