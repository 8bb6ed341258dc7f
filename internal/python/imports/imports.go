// Package imports carries the Python module that watches imports. The wheel has it as a file too, because
// jpy needs it before the library is loaded.
package imports

import _ "embed"

// Module is its name.
const Module = "_gojpy_imports"

// Source is its text.
//
//go:embed imports.py
var Source string
