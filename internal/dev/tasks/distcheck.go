package tasks

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/gojpy/gojpy/internal/dev/dist"
	"github.com/gojpy/gojpy/internal/dev/manual"
)

// newcomer is what somebody does who has only the release, and then only the repository's address.
// Each half starts from an empty home. The folder guides has the manual's snippets.
const newcomer = `set -eux
test "$(id -u)" != 0
top=$PWD
prints() { expected=$1; shift; "$@" | diff "$top/guides/$expected.out" -; }

export HOME=$top/unpacker
mkdir "$HOME"
(cd release && sha256sum --check SHA256SUMS)
tar -xzf release/*-linux-"$(go env GOARCH)".tar.gz -C "$HOME"
cd "$HOME"/gojpy-*
sha256sum --check SHA256SUMS
bin/java -version
jar=$(./gojpy classpath)
test "$(dirname "$jar")" -ef .
./gojpy compare --quick
prints java ./gojpy java "$top/guides/Hello.java"
prints java java -cp "$jar" "$top/guides/Hello.java"
python3 -m venv "$HOME/venv"
. "$HOME/venv/bin/activate"
pip install --no-index --find-links "$top/release" gojpy jpy
for page in python from-jpy leaks; do prints $page python "$top/guides/$page.py"; done
deactivate

export HOME=$top/installer GOFLAGS=-modcacherw
mkdir "$HOME"
cd "$HOME"
git clone --quiet "file://$top/origin.git" gojpy
cd gojpy
began=$(date +%s)
sh -ex "$top/guides/README.sh"
echo "The README's first command took $(($(date +%s) - began)) s."
go install ./cmd/gojpy
PATH=$HOME/go/bin:$PATH
prints java gojpy java "$top/guides/Hello.java"
for page in python from-jpy leaks; do prints $page gojpy python "$top/guides/$page.py"; done
prints go go -C "$top/guides/go" run .
ln -s "$top/release" dist
python3 -m venv "$HOME/venv"
. "$HOME/venv/bin/activate"
sh -ex "$top/guides/others.sh"
`

// writeGuides saves each guide's first program with what it should print, and the shell snippets that name this target.
func writeGuides(dir, clone string) error {
	pages, err := manual.Read(".")
	if err != nil {
		return err
	}
	files := map[string]string{
		"go/go.mod": strings.Replace(manual.Named(pages, "docs/go.md").Code("go.mod", "")[0], "PATH/TO/CLONE", clone, 1),
	}
	for page, file := range map[string]string{"java": "Hello.java", "go": "go/main.go", "python": "python.py", "from-jpy": "from-jpy.py", "leaks": "leaks.py"} {
		language := strings.Replace(filepath.Ext(file)[1:], "py", "python", 1)
		files[file] = manual.Named(pages, "docs/"+page+".md").Code(language, "")[0]
		files[page+".out"] = manual.Output(files[file])
	}
	for _, page := range pages {
		script := map[bool]string{true: "README.sh", false: "others.sh"}[page.Name == "README.md"]
		files[script] += strings.Join(page.Code("sh", "distCheck"), "")
	}
	err = os.MkdirAll(filepath.Join(dir, "go"), 0o755)
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	return err
}

// personal starts the names of the variables that would lead to this user's own caches, tools or settings.
var personal = strings.Fields("XDG_ GOPATH= GOBIN= GOCACHE= GOMODCACHE= GOJPY_ JAVA_TOOL_OPTIONS= VIRTUAL_ENV= CONDA_PREFIX= TMPDIR=")

// DistCheck tries the release and the last commit as a newcomer would. Started by root, it does so as nobody.
func DistCheck() error {
	dir, err := os.MkdirTemp("", "gojpy-newcomer")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	_, errRelease := dist.WriteRelease(filepath.Join(dir, "release"), runtime.GOARCH)
	_, errClone := Tool("git", "clone", "--bare", "--no-hardlinks", ".", filepath.Join(dir, "origin.git"))
	errGuides := writeGuides(filepath.Join(dir, "guides"), filepath.Join(dir, "installer", "gojpy"))
	if err := errors.Join(errRelease, errClone, errGuides); err != nil {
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
