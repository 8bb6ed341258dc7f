package platform

import (
	"fmt"
	"math/rand/v2"
	"os"
)

// ReplaceFile is os.WriteFile in one step: nobody sees the file half written, whoever has the old one
// open keeps it, and after an error the old one is still whole.
func ReplaceFile(path string, data []byte, mode os.FileMode) error {
	draft := fmt.Sprint(path, ".part", rand.Uint32())
	defer os.Remove(draft)
	if err := os.WriteFile(draft, data, mode); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
