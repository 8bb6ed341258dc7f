package layout

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

// shipped returns the text of the Go and C files that end up in the product, by their paths in the checkout.
func shipped(t *testing.T) map[string]string {
	root, texts := testenv.Path(t), map[string]string{}
	for _, top := range []string{"bridge", "cmd", "internal", "jvm", "py"} {
		files, err := toolchain.Sources(filepath.Join(root, top), ".go", ".c", ".h")
		require.NoError(t, err)
		for _, file := range files {
			name := strings.TrimPrefix(file, root+"/")
			if !strings.HasPrefix(name, "internal/dev/") && !strings.HasSuffix(name, "_test.go") && !strings.Contains(name, "/testdata/") {
				data, err := os.ReadFile(file)
				require.NoError(t, err)
				texts[name] = string(data)
			}
		}
	}
	return texts
}

func TestOnlyThePlatformLayerKnowsLinux(t *testing.T) {
	linux := regexp.MustCompile(`"/(proc|sys|usr/lib)/|_GNU_SOURCE|__x86_64__|__aarch64__|GOARCH [=!]=|RTLD_|malloc_trim|x/sys/unix|` +
		`syscall\.(Gettid|Madvise|Stat_t|SysProcAttr|RawSyscall|Syscall)`)
	inLayer := 0
	for name, text := range shipped(t) {
		if found := linux.FindAllString(text, -1); strings.HasPrefix(name, "internal/platform/") {
			inLayer += len(found)
		} else {
			assert.Empty(t, found, "%s: move this to internal/platform", name)
		}
	}
	assert.Positive(t, inLayer)
}

// Each function that C can call starts by deferring a recovery, or says why it needs none.
func TestNoPanicReachesAForeignFrame(t *testing.T) {
	entry := regexp.MustCompile(`(?s)((?://[^\n]*\n)*)//export (\w+)\n(func [^\n]*\}\n|func .*?\n\}\n)`)
	guarded := regexp.MustCompile(`defer (cpy\.)?[Rr]ecover|recover\(\)|\b(tell|serve)\(|cannot panic|no foreign frame`)
	entries := 0
	for name, text := range shipped(t) {
		for _, match := range entry.FindAllStringSubmatch(text, -1) {
			entries++
			assert.True(t, guarded.MatchString(match[0]), "%s: %s does not recover", name, match[2])
		}
	}
	assert.Greater(t, entries, 15)
}

// Go's build cache knows nothing of a header in another folder, and would keep objects that were compiled for an older layout.
func TestAPackageImportsThoseWhoseHeadersItIncludes(t *testing.T) {
	texts, packages, includes := shipped(t), map[string]string{}, 0
	for name, text := range texts {
		packages[filepath.Dir(name)] += text
	}
	for dir, text := range packages {
		for _, match := range regexp.MustCompile(`#include "(.+)/\w+\.h"`).FindAllStringSubmatch(text, -1) {
			includes++
			owner := filepath.Join(dir, match[1])
			assert.True(t, strings.Contains(text, `gojpy/`+owner+`"`), "%s must import %s", dir, owner)
		}
	}
	assert.Positive(t, includes)
}
