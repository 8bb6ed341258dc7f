package tasks

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/gojpy/gojpy/internal/dev/dist"
)

// newcomer is what somebody does who has only the release, and then only the repository's address.
// Each half starts from an empty home.
const newcomer = `set -eux
test "$(id -u)" != 0
top=$PWD

export HOME=$top/unpacker
mkdir "$HOME"
(cd release && sha256sum --check SHA256SUMS)
tar -xzf release/*.tar.gz -C "$HOME"
cd "$HOME"/gojpy-*
sha256sum --check SHA256SUMS
bin/java -version
test "$(./gojpy classpath)" -ef gojpy-*.jar
./gojpy compare --quick

export HOME=$top/installer
mkdir "$HOME"
cd "$HOME"
git clone --quiet "file://$top/origin.git" gojpy
(cd gojpy && go install -modcacherw ./cmd/gojpy)
rm -rf gojpy
go/bin/gojpy compare --quick
`

// personal starts the names of the variables that would lead to this user's own caches, tools or settings.
var personal = strings.Fields("XDG_ GOPATH= GOBIN= GOCACHE= GOMODCACHE= GOJPY_ JAVA_TOOL_OPTIONS= VIRTUAL_ENV= CONDA_PREFIX= TMPDIR=")

// DistCheck tries the release and the last commit as a newcomer would. Started by root, it does so as nobody.
func DistCheck() error {
	dir, err := os.MkdirTemp("", "gojpy-newcomer")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	_, errRelease := dist.WriteRelease(filepath.Join(dir, "release"))
	_, errClone := Tool("git", "clone", "--bare", "--no-hardlinks", ".", filepath.Join(dir, "origin.git"))
	if err := errors.Join(errRelease, errClone); err != nil {
		return err
	}
	cmd := exec.Command("sh", "-c", newcomer)
	cmd.Dir = dir
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		return slices.ContainsFunc(personal, func(start string) bool { return strings.HasPrefix(entry, start) })
	})
	if os.Geteuid() == 0 {
		const nobody = 65534
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			return errors.Join(err, os.Lchown(path, nobody, nobody))
		})
		if err != nil {
			return err
		}
	}
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the newcomer's last command failed: %w", err)
	}
	return nil
}
