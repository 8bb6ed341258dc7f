package platform

/*
#include <langinfo.h>
#include <locale.h>
*/
import "C"

import (
	"path/filepath"
	"strings"
	"unicode"
)

// LocaleCanName reports whether the environment's locale has letters for a path, and for what it leads to.
// The JVM cannot open any other.
func LocaleCanName(path string) bool {
	target, _ := filepath.EvalSymlinks(path) // what is missing leads nowhere
	if !strings.ContainsFunc(path+target, func(r rune) bool { return r > unicode.MaxASCII }) {
		return true
	}
	var fromEnvironment C.char
	locale := C.newlocale(C.LC_ALL_MASK, &fromEnvironment, nil)
	if locale == nil {
		return false // one that is not installed counts as C
	}
	defer C.freelocale(locale)
	return C.GoString(C.nl_langinfo_l(C.CODESET, locale)) != "ANSI_X3.4-1968"
}
