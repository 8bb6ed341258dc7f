package platform

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheLimitIsTheLeastOfTheGroupsAbove(t *testing.T) {
	const machine = 1000
	for _, c := range []struct {
		groups string
		files  map[string]string
		want   int64
	}{
		{"0::/", map[string]string{"memory.max": "512\n"}, 512},
		{"0::/a/b", map[string]string{"a/memory.max": "300\n", "a/b/memory.max": "max\n", "c/memory.max": "1\n"}, 300},
		{"5:cpu:/c\n4:memory:/docker/x", map[string]string{"memory/memory.limit_in_bytes": "200\n", "c/memory.max": "1\n"}, 200},
		{"4:blkio,memory:/a\n0::/", map[string]string{"memory/a/memory.limit_in_bytes": "100\n"}, 100},
		{"4:memory:/", map[string]string{"memory/memory.limit_in_bytes": "9223372036854771712\n"}, machine},
		{"", nil, machine},
	} {
		root := t.TempDir()
		for name, text := range c.files {
			require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700))
			require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o600))
		}
		assert.Equal(t, c.want, groupLimit(machine, root, c.groups), c.groups)
	}
}

func TestOnlyTouchedPagesAreResident(t *testing.T) {
	const size = 300 << 20
	memory, err := syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	require.NoError(t, err)
	defer func() { assert.NoError(t, syscall.Munmap(memory)) }()
	_ = syscall.Madvise(memory, syscall.MADV_NOHUGEPAGE) // a kernel without huge pages refuses
	memory[0], memory[size/2], memory[size-1] = 1, 1, 1
	resident, ok := ResidentWithin(uintptr(unsafe.Pointer(&memory[0])), size)
	assert.True(t, ok)
	assert.EqualValues(t, 3*os.Getpagesize(), resident)
}
