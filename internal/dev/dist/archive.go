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
func packArchive(t target, packages []file) (file, error) {
	binary, err := t.build("./cmd/gojpy")
	if err != nil {
		return file{}, err
	}
	command, top := file{"gojpy", binary}, "gojpy-"+version.Number()+"-"+t.platform()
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
	err = add(tar.Header{Mode: 0o755}, command)
	for _, f := range packages {
		err = errors.Join(err, add(tar.Header{Mode: 0o644}, f))
	}
	err = errors.Join(err,
		add(tar.Header{Mode: 0o644}, checksums(append([]file{command}, packages...)...)),
		add(tar.Header{Mode: 0o777, Typeflag: tar.TypeSymlink, Linkname: "../gojpy"}, file{name: "bin/java"}),
		archive.Close(),
		compressor.Close())
	return file{top + ".tar.gz", data.Bytes()}, err
}
