package dist

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gojpy/gojpy/internal/dev/toolchain"
	"github.com/gojpy/gojpy/internal/host/version"
)

// packSourcesAndJavadoc makes the two jars that an IDE looks for beside the main one.
func packSourcesAndJavadoc() ([]file, error) {
	root, err := toolchain.Root()
	if err != nil {
		return nil, err
	}
	pages, err := os.MkdirTemp("", "gojpy-javadoc")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(pages)
	src := filepath.Join(root, "java", "src")
	// The stubs lie outside the packages that are named, so they get no pages.
	if err := toolchain.JDKTool("javadoc", "-J-XX:TieredStopAtLevel=1", "-J-Duser.language=en", "--release", "17", "-encoding", "UTF-8",
		"-quiet", "-notimestamp", "-Xdoclint:all,-missing", "-windowtitle", "gojpy "+version.Number(), "-d", pages,
		"-sourcepath", toolchain.PathList(src, filepath.Join(root, "java", "stubs")),
		"-subpackages", "org.jpy:org.gojpy", "-exclude", "org.gojpy.internal"); err != nil {
		return nil, err
	}
	sources, errSources := packFolder("sources", src)
	javadoc, errJavadoc := packFolder("javadoc", pages)
	return []file{sources, javadoc}, errors.Join(errSources, errJavadoc)
}

func packFolder(classifier, dir string) (file, error) {
	var jar bytes.Buffer
	archive, folder := zip.NewWriter(&jar), os.DirFS(dir)
	err := addToZip(archive, file{"META-INF/MANIFEST.MF", []byte("Manifest-Version: 1.0\r\n\r\n")})
	errWalk := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(folder, name)
		return errors.Join(err, addToZip(archive, file{name, data}))
	})
	err = errors.Join(err, errWalk, archive.Close())
	return file{mavenArtifact + "-" + version.Number() + "-" + classifier + ".jar", jar.Bytes()}, err
}
