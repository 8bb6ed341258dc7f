package dist

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLocalRepositoryFollowsMavensSettings(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("MAVEN_OPTS", "")
	t.Setenv("FLAVOUR", "mint")
	settings := filepath.Join(home, ".m2", "settings.xml")
	require.NoError(t, os.Mkdir(filepath.Dir(settings), 0o755))
	is := func(want string) {
		t.Helper()
		got, err := LocalRepository()
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}

	is(filepath.Join(home, ".m2", "repository"))

	require.NoError(t, os.WriteFile(settings,
		[]byte("<settings><localRepository> ${user.home}/${env.FLAVOUR} </localRepository></settings>"), 0o644))
	is(filepath.Join(home, "mint"))

	require.NoError(t, os.WriteFile(settings, []byte("<settings>"), 0o644))
	_, err := LocalRepository()
	assert.ErrorContains(t, err, settings)

	t.Setenv("MAVEN_OPTS", "-Dmaven.repo.local=/first -Xmx1g -Dmaven.repo.local=/last")
	is("/last")
}
