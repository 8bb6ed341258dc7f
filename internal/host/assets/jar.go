package assets

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/host/version"
	"github.com/gojpy/gojpy/internal/java/jdk"
	"github.com/gojpy/gojpy/internal/platform"
)

// JarName returns the jar's file name, in the cache and in a release.
func JarName() string { return "gojpy-" + version.Number() + ".jar" }

// shippedDir returns the folder in which a release keeps its jar.
var shippedDir = func() (string, error) {
	executable, err := os.Executable()
	return filepath.Dir(executable), err
}

// ShippedIn makes Jar look in dir, and not beside the executable. Call it before anything else.
func ShippedIn(dir string) { shippedDir = func() (string, error) { return filepath.Abs(dir) } }

// Jar returns the jar that holds org.jpy and org.gojpy. It takes one made from the same
// sources that lies beside the executable; otherwise kit compiles it, once for all JDKs.
func Jar(kit jdk.JDK) (string, error) {
	sources, err := javaTree()
	if err != nil {
		return "", err
	}
	if dir, err := shippedDir(); err == nil {
		if shipped := filepath.Join(dir, JarName()); endsWith(shipped, stamp(sources)) {
			if !platform.LocaleCanName(shipped) {
				return cachedCopy(shipped, "java-"+sources.hash)
			}
			return shipped, nil
		}
	}
	return cachedJar(kit, "java-"+sources.hash, JarName(), sources, "")
}

// Program returns the jar of a program that is compiled against Jar. Its files are laid out as src, stubs (only
// compiled against) and resources (copied), where META-INF/MANIFEST.MF replaces the default manifest.
func Program(kit jdk.JDK, name string, files fs.FS) (string, error) {
	library, err := Jar(kit)
	if err != nil {
		return "", err
	}
	librarySources, errLibrary := javaTree()
	sources, err := readTree(files)
	if err := errors.Join(errLibrary, err); err != nil {
		return "", err
	}
	return cachedJar(kit, name+"-"+sources.hash+"-"+librarySources.hash, name+".jar", sources, library)
}

// cachedCopy is for a jar that Java cannot open where it lies.
func cachedCopy(jar, folder string) (string, error) {
	dir, err := Folder(folder, func(dir string) error {
		data, err := os.ReadFile(jar)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, JarName()), data, 0o644)
	}, JarName())
	if err != nil {
		return "", fmt.Errorf("copy %s: %w", jar, err)
	}
	return filepath.Join(dir, JarName()), nil
}

func cachedJar(kit jdk.JDK, folder, name string, sources tree, library string) (string, error) {
	dir, err := Folder(folder, func(dir string) error {
		classes, err := compile(kit, sources, library, filepath.Join(dir, "work"))
		if err != nil {
			return err
		}
		return writeJar(filepath.Join(dir, name), slices.Concat(classes, sources.under("resources")), stamp(sources))
	}, name)
	if err != nil {
		return "", fmt.Errorf("build %s: %w", name, err)
	}
	return filepath.Join(dir, name), nil
}

// stamp is the jar's zip comment. A comment ends the file, so one short read checks it.
func stamp(sources tree) string { return "gojpy sources " + sources.hash }

func endsWith(path, suffix string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	if _, err := f.Seek(-int64(len(suffix)), io.SeekEnd); err != nil {
		return false
	}
	tail, err := io.ReadAll(f)
	return err == nil && string(tail) == suffix
}

// compile returns the class files. It uses the folder work, and removes it.
func compile(kit jdk.JDK, sources tree, library, work string) ([]file, error) {
	javac := filepath.Join(kit.Home, "bin", "javac")
	if _, err := exec.LookPath(javac); err != nil {
		return nil, fmt.Errorf("the Java in %s has no javac, which is needed once (set JAVA_HOME to a full JDK)", kit.Home)
	}
	defer os.RemoveAll(work)
	if err := errors.Join(sources.write(work), os.MkdirAll(filepath.Join(work, "classes"), 0o755)); err != nil {
		return nil, err
	}
	cmd := exec.Command(javac, "-J-XX:TieredStopAtLevel=1", "--release", "17", "-encoding", "UTF-8", "-g", "-nowarn",
		"-proc:none", "-implicit:none", "-sourcepath", "stubs", "-cp", cmp.Or(library, "classes"), "-d", "classes")
	for _, f := range sources.under("src") {
		if strings.HasSuffix(f.name, ".java") {
			cmd.Args = append(cmd.Args, filepath.Join("src", f.name))
		}
	}
	cmd.Dir = work
	// These hold options for the user's program, such as agents, which must not run inside javac.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "JAVA_TOOL_OPTIONS" || name == "_JAVA_OPTIONS" || name == "JDK_JAVAC_OPTIONS"
	})
	if output, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", javac, err, bytes.TrimSpace(output))
	}
	classes, err := readTree(os.DirFS(filepath.Join(work, "classes")))
	return classes.files, err
}

// writeJar stores the files uncompressed, which loads faster, and with a fixed date, so that builds repeat.
func writeJar(path string, files []file, comment string) error {
	manifest := file{"META-INF/MANIFEST.MF", []byte("Manifest-Version: 1.0\r\n" +
		"Automatic-Module-Name: org.gojpy\r\n" +
		"Implementation-Title: gojpy\r\n" +
		"Implementation-Version: " + version.Number() + "\r\n\r\n")}
	// It must come first, for JarInputStream to find it.
	if i := slices.IndexFunc(files, func(f file) bool { return f.name == manifest.name }); i >= 0 {
		manifest = files[i]
		files = slices.Delete(files, i, i+1)
	}
	var jar bytes.Buffer
	archive := zip.NewWriter(&jar)
	for _, f := range slices.Concat([]file{manifest}, files) {
		const february1980 = 2<<5 | 1 // as an MS-DOS date
		size := uint64(len(f.data))
		// CreateHeader would put the sizes after the data, which JarInputStream refuses for stored files.
		entry, err := archive.CreateRaw(&zip.FileHeader{
			Name: f.name, Method: zip.Store, ReaderVersion: 10, ModifiedDate: february1980,
			CRC32: crc32.ChecksumIEEE(f.data), CompressedSize64: size, UncompressedSize64: size,
		})
		if err != nil {
			return err
		}
		if _, err := entry.Write(f.data); err != nil {
			return err
		}
	}
	if err := errors.Join(archive.SetComment(comment), archive.Close()); err != nil {
		return err
	}
	return os.WriteFile(path, jar.Bytes(), 0o644)
}
