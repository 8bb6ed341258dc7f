package dist

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/gojpy/gojpy/internal/host/assets"
)

// packJar adds the libraries, where org.jpy.NativeLibrary looks for them, and the POM, where mvn install:install-file does.
func packJar(classes []byte, libraries []file) (file, error) {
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
	for _, library := range libraries {
		place := "org/jpy/native/" + library.name
		hash := fmt.Appendf(nil, "%x\n", sha256.Sum256(library.data))
		err = errors.Join(err, addToZip(archive, file{place, library.data}, file{place + ".sha256", hash}))
	}
	err = errors.Join(err,
		addToZip(archive, file{"META-INF/maven/" + mavenGroup + "/" + mavenArtifact + "/pom.xml", pom()}),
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
