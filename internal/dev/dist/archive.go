package dist

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"path"

	"github.com/gojpy/gojpy/internal/host/version"
)

// packArchive puts the jar beside the command, which then needs no javac.
// The link named java has a folder of its own, so that it does not come onto PATH with the command.
func packArchive(command []byte, b built) (file, error) {
	top := "gojpy-" + version.Number() + "-" + platform
	var data bytes.Buffer
	compressor := gzip.NewWriter(&data)
	archive := tar.NewWriter(compressor)
	add := func(header tar.Header, f file) error {
		header.Name, header.Size, header.ModTime = path.Join(top, f.name), int64(len(f.data)), fixedDate
		if err := archive.WriteHeader(&header); err != nil {
			return err
		}
		_, err := archive.Write(f.data)
		return err
	}
	err := errors.Join(
		add(tar.Header{Mode: 0o755}, file{"gojpy", command}),
		add(tar.Header{Mode: 0o644}, b.jar),
		add(tar.Header{Mode: 0o644}, b.wheel),
		add(tar.Header{Mode: 0o644}, b.standIn),
		add(tar.Header{Mode: 0o644}, checksums(file{"gojpy", command}, b.jar, b.wheel, b.standIn)),
		add(tar.Header{Mode: 0o777, Typeflag: tar.TypeSymlink, Linkname: "../gojpy"}, file{name: "bin/java"}),
		archive.Close(),
		compressor.Close())
	return file{top + ".tar.gz", data.Bytes()}, err
}
