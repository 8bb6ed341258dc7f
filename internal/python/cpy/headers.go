package cpy

import "embed"

// headers makes a change to an inline function rebuild the packages that include it, even if this one has no use for it.
//
//go:embed *.h
var headers embed.FS //nolint:unused // the linker drops it
