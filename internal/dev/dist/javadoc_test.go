package dist

import (
	"archive/zip"
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/host/version"
)

func TestSourcesAndJavadocArePublishedUnderMavensNames(t *testing.T) {
	repository := t.TempDir()
	require.NoError(t, PublishSourcesAndJavadoc(repository))
	for classifier, extension := range map[string]string{"sources": ".java", "javadoc": ".html"} {
		number := version.Number()
		jar, err := zip.OpenReader(filepath.Join(repository, "org/gojpy/gojpy", number, "gojpy-"+number+"-"+classifier+".jar"))
		require.NoError(t, err)
		for _, class := range []string{"org/jpy/PyObject", "org/gojpy/Bridge", "org/gojpy/arrow/Batches"} {
			text, err := fs.ReadFile(jar, class+extension)
			require.NoError(t, err)
			assert.Contains(t, string(text), filepath.Base(class))
		}
		_, err = fs.Stat(jar, "org/apache")
		require.ErrorIs(t, err, fs.ErrNotExist, "stubs stay out")
		require.NoError(t, jar.Close())
	}
}
