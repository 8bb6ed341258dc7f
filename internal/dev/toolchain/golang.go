package toolchain

import (
	"path/filepath"
)

const golangciVersion = "2.12.2"

// GolangciLint returns golangci-lint: conda-forge's build or, far more slowly, one built from source.
func GolangciLint() (string, error) {
	if _, err := findConda(); err == nil {
		dir, err := CondaEnv("golangci-lint", "--no-deps", "golangci-lint="+golangciVersion)
		return filepath.Join(dir, "bin", "golangci-lint"), err
	}
	const command = "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v" + golangciVersion
	dir, err := install("golangci-lint", []string{command}, func(dir string) error {
		return run([]string{"GOBIN=" + dir}, "go", "install", command)
	})
	return filepath.Join(dir, "golangci-lint"), err
}
