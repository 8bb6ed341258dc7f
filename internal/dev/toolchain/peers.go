package toolchain

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gojpy/gojpy/internal/java/jdk"
	"github.com/gojpy/gojpy/internal/python/find"
)

// The releases of the other bridges that gojpy is measured against, besides JpyVersion.
const (
	JepVersion   = "4.3.2"
	JPypeVersion = "1.8.1"
	PemJaVersion = "0.6.3"
	// PemJaJarVersion is that of PemJa's Java half, which only Maven Central has.
	PemJaJarVersion = "0.6.0"
)

// PeerVenv returns the executable and the site-packages folder of a virtual environment, made from base, with
// at most the one requirement. A package without a wheel is compiled against kit.
func PeerVenv(base find.Installation, kit jdk.JDK, requirement string) (python, packages string, err error) {
	name, _, _ := strings.Cut(requirement, "=")
	dir, err := install(strings.TrimSuffix("bench-"+name, "-"), []string{requirement, base.Library, base.Banner}, func(dir string) error {
		return makeVenv(dir, base.Executable, []string{"JAVA_HOME=" + kit.Home, quickJVM}, strings.Fields(requirement)...)
	})
	library := fmt.Sprintf("python3.%d", base.Minor)
	if base.FreeThreaded {
		library += "t"
	}
	return filepath.Join(dir, "bin", "python"), filepath.Join(dir, "lib", library, "site-packages"), err
}
