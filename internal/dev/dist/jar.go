package dist

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/gojpy/gojpy/internal/host/assets"
)

// packJar adds the library, where org.jpy.NativeLibrary looks for it, and the POM, where mvn install:install-file does.
func packJar(classes, library []byte) (file, error) {
	plain, err := zip.NewReader(bytes.NewReader(classes), int64(len(classes)))
	if err != nil {
		return file{}, err
	}
	var jar bytes.Buffer
	archive := zip.NewWriter(&jar)
	for _, entry := range plain.File {
		if err := archive.Copy(entry); err != nil {
			return file{}, err
		}
	}
	const place = "org/jpy/native/" + platform + "/" + libraryName
	err = errors.Join(
		addToZip(archive,
			file{place, library},
			file{place + ".sha256", fmt.Appendf(nil, "%x\n", sha256.Sum256(library))},
			file{"META-INF/maven/" + mavenGroup + "/" + mavenArtifact + "/pom.xml", pom()}),
		archive.SetComment(plain.Comment), // by which the command knows the jar for its own
		archive.Close())
	return file{assets.JarName(), jar.Bytes()}, err
}

func addToZip(archive *zip.Writer, files ...file) error {
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: fixedDate}
		header.SetMode(0o644)
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(f.data); err != nil {
			return err
		}
	}
	return nil
}
