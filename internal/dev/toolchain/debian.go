package toolchain

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// aptGet runs apt-get in dir on one suite of Debian, from the machine's own mirror. Its state stays in dir,
// and so do the files that it downloads.
func aptGet(dir, suite, arch string, args ...string) error {
	const keyring = "/usr/share/keyrings/debian-archive-keyring.gpg"
	mirrors, err := Run(nil, "apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian")
	mirror, _, _ := strings.Cut(mirrors, "\n")
	if err != nil || mirror == "" {
		return errors.Join(errors.New("this needs a Debian machine on which apt-get update has been run"), err)
	}
	list := filepath.Join(dir, "sources.list")
	if err := errors.Join(
		os.MkdirAll(filepath.Join(dir, "lists", "partial"), 0o755),
		os.MkdirAll(filepath.Join(dir, "partial"), 0o755),
		os.WriteFile(list, fmt.Appendf(nil, "deb [signed-by=%s target-=DEP-11] %s %s main\n", keyring, mirror, suite), 0o644),
	); err != nil {
		return err
	}
	apt := []string{"env", "--chdir", dir, "apt-get", "--yes", "--quiet"}
	for _, option := range []string{
		"Dir::Etc::SourceList=" + list, "Dir::Etc::SourceParts=-", "Dir::State=" + dir, "Dir::State::Status=/dev/null",
		"Dir::Cache=" + dir, "Dir::Cache::Archives=" + dir, "Debug::NoLocking=true", "Acquire::Languages=none",
		"APT::Architecture=" + arch, "APT::Architectures=" + arch, "APT::Install-Recommends=false",
	} {
		apt = append(apt, "--option", option)
	}
	if err := run(nil, append(apt, "update")...); err != nil {
		return err
	}
	return run(nil, slices.Concat(apt, args)...)
}

// DebianRoot returns a folder with these packages of a suite of Debian, and all that they need.
// They are only unpacked, so it takes no privilege, and they may be for any processor.
func DebianRoot(suite, arch string, packages ...string) (string, error) {
	return install("debian-"+suite+"-"+arch, packages, func(dir string) error {
		work := filepath.Join(dir, "work")
		defer os.RemoveAll(work)
		if err := aptGet(work, suite, arch, append([]string{"install", "--download-only"}, packages...)...); err != nil {
			return err
		}
		files, err := Sources(work, ".deb")
		for _, file := range files {
			err = errors.Join(err, run(nil, "dpkg-deb", "--extract", file, dir))
		}
		return err
	})
}

// Isolated returns the start of a command that runs a shell script with mounts of its own. The words that are added
// become the script's arguments. With ownUsers it needs no privilege, and has root as its only user.
func Isolated(script string, ownUsers bool) []string {
	unshare := []string{"unshare", "--mount"}
	if ownUsers {
		unshare = append(unshare, "--map-root-user")
	}
	return append(unshare, "sh", "-euc", script, "sh")
}

// UnstablePython returns a Python of Debian's unstable suite, such as 3.15, and the start of a command under which it
// is installed. It needs a newer glibc than most machines have, so that command sees its packages laid over /usr.
func UnstablePython(version string) (python string, under []string, err error) {
	root, err := DebianRoot("sid", runtime.GOARCH, "python"+version+"-venv", "libpython"+version)
	const overlay = `mount -t overlay -o "lowerdir=$1/usr:/usr" overlay /usr; shift; exec "$@"`
	return "/usr/bin/python" + version, append(Isolated(overlay, os.Geteuid() != 0), root), err
}
