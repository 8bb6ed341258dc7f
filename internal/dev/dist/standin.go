package dist

import (
	"fmt"

	"github.com/gojpy/gojpy/internal/dev/toolchain"
	"github.com/gojpy/gojpy/internal/host/version"
	"github.com/gojpy/gojpy/python"
)

const standInMetadata = `Metadata-Version: 2.1
Name: jpy
Version: %s
Summary: Not jpy itself: lets gojpy meet a requirement for jpy
Requires-Dist: gojpy==%s
`

// packStandIn makes the wheel that pip counts as jpy. Requirements ignore the part of its version after the plus
// sign, and public registries refuse such a version, so it cannot be published by mistake.
//
// It repeats one file of the main wheel. pip installs that wheel first, and only then removes a jpy that was there,
// with every file that jpy lists: jpyutil.py, by now ours, is among them.
func packStandIn() (file, error) {
	const shared = "jpyutil.py"
	data, err := python.Files.ReadFile(shared)
	if err != nil {
		return file{}, err
	}
	number := toolchain.JpyVersion + "+gojpy." + version.Number()
	return zipWheel("jpy-"+number, "py3-none-any", fmt.Appendf(nil, standInMetadata, number, version.Number()), []file{{shared, data}})
}
