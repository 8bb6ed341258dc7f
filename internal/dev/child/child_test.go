package child

import (
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestStatusOutputAndEnvironment(t *testing.T) {
	t.Setenv("GONE", "here")
	result, err := Run(Command{
		Args: []string{"sh", "-c", `cat; echo "$SET ${GONE-unset}" >&2; exit 3`},
		Env:  []string{"SET=a=b", "GONE"}, Stdin: "in",
	})
	require.NoError(t, err)
	assert.Equal(t, []any{"in", "a=b unset\n", 3}, []any{result.Stdout, result.Stderr, result.Status})

	result, err = Run(Command{Args: []string{"sh", "-c", "kill -TERM $$"}})
	require.NoError(t, err)
	assert.Equal(t, syscall.SIGTERM, result.Signal)
	assert.Equal(t, 143, result.Status)
}

func TestTimeLimitEndsTheWholeGroup(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	require.NoError(t, syscall.Mkfifo(pipe, 0o600))
	grandchild, err := os.OpenFile(pipe, os.O_RDONLY|syscall.O_NONBLOCK, 0) // or this would wait for a shell that the limit has ended
	require.NoError(t, err)
	p, err := Start(Command{Args: []string{"sh", "-c", `trap "" QUIT; sleep 600 >"$0" & wait`, pipe}, Limit: 2 * time.Second})
	require.NoError(t, err)
	defer grandchild.Close()

	result := p.Wait()
	assert.True(t, result.TimedOut)
	assert.False(t, result.OK())
	require.NoError(t, grandchild.SetDeadline(time.Now().Add(time.Minute)))
	_, err = io.ReadAll(grandchild) // ends when the last writer is dead
	assert.NoError(t, err)
}
