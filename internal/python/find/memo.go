package find

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gojpy/gojpy/internal/platform"
	"github.com/gojpy/gojpy/internal/platform/usercache"
)

// memo is the file that keeps an executable's answer, since asking takes as long as starting
// Python. It is empty if there is no place for one.
type memo string

// memoFor names the file after all that the answer depends on.
func memoFor(executable string) memo {
	dir, err := usercache.Dir()
	if err != nil {
		return ""
	}
	sum := sha256.New()
	sum.Write([]byte(probe))
	for _, name := range []string{"PYTHONHOME", "PYTHONEXECUTABLE", "PYTHONPLATLIBDIR", "__PYVENV_LAUNCHER__", "LD_LIBRARY_PATH"} {
		fmt.Fprintf(sum, "%q\n", os.Getenv(name))
	}
	folder := filepath.Dir(executable)
	for _, path := range []string{executable, filepath.Join(folder, "pyvenv.cfg"), filepath.Join(folder, "..", "pyvenv.cfg")} {
		fmt.Fprintln(sum, path, platform.Stamp(path))
	}
	return memo(filepath.Join(dir, fmt.Sprintf("probe-%x", sum.Sum(nil)[:16])))
}

func (m memo) read() (answer, bool) {
	output, err := os.ReadFile(string(m))
	if err != nil {
		return answer{}, false
	}
	a, err := parse(output)
	return a, err == nil
}

// write does nothing if it cannot: the next start then asks again.
func (m memo) write(output []byte) {
	if m != "" {
		_ = platform.ReplaceFile(string(m), output, 0o600)
	}
}

// isProgram reports whether a file is machine code. A script, such as pyenv's, may pick another
// Python each time.
func isProgram(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var magic [4]byte
	_, err = file.Read(magic[:])
	return err == nil && string(magic[:]) == "\x7fELF"
}
