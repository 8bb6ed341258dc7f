package interp

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/imports"
)

// importsModule is never released. The program may drop it from sys.modules.
var importsModule cpy.Ptr

// compiled names what earlier runs loaded, and can therefore not be loaded afresh. It is guarded by life.
var compiled []string

func watchImports() bool {
	importsModule = cpy.AddModule(imports.Module)
	if !importsModule.Attr("watch").Discard() { // the wheel has imported its own copy
		cpy.ClearError()
		if !importsModule.Execute(imports.Source) {
			return false
		}
	}
	return importsModule.Call("watch", cpy.Str(strings.Join(compiled, " "))).Discard()
}

func noteCompiled() {
	names, ok := importsModule.Call("compiled").TakeText()
	if !ok {
		cpy.ReportError()
	}
	compiled = slices.Compact(slices.Sorted(slices.Values(append(compiled, strings.Fields(names)...))))
}

// warnOfRestart is about https://github.com/python/cpython/issues/122334.
var warnOfRestart = sync.OnceFunc(func() {
	python, _ := Python()
	if slices.Contains([]string{"3.12.0", "3.12.1", "3.12.2", "3.12.3", "3.12.4"}, python.Version) {
		fmt.Fprintf(os.Stderr, "gojpy: after a restart, CPython %s crashes in standard modules such as ssl and hashlib (use 3.12.5 or newer)\n",
			python.Version)
	}
})
