package toolchain

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/cli/junit"
	"github.com/gojpy/gojpy/internal/java/jdk"
)

// Maven coordinates of the Java tools.
const (
	JUnitConsole  = junit.Console
	JUnit4        = "junit:junit:4.13.2"
	JavaFormatter = "com.google.googlejavaformat:google-java-format:1.28.0"
)

const (
	gradleVersion     = "9.3.1"
	oldestGradleMajor = 9
)

var coordinate = regexp.MustCompile(`^([\w.-]+):([\w.-]+):([\w.-]+)$`)

// JDKTool runs a program of the JDK, such as java or jar.
func JDKTool(name string, args ...string) error {
	kit, err := jdk.Find("")
	if err != nil {
		return err
	}
	return run(nil, append([]string{filepath.Join(kit.Home, "bin", name)}, args...)...)
}

// Javac compiles files for Java 17 into the folder classes. Annotation processors run only from a -processorpath.
func Javac(classes, classPath string, files []string, options ...string) error {
	if !slices.Contains(options, "-processorpath") {
		options = append(options, "-proc:none")
	}
	return JDKTool("javac", slices.Concat([]string{
		"-J-XX:TieredStopAtLevel=1", "--release", "17", "-encoding", "UTF-8", "-g", "-d", classes, "-cp", classPath,
	}, options, files)...)
}

// Gradle returns a recent Gradle from PATH, else conda-forge's, else the checkout's wrapper.
func Gradle() (string, error) {
	if path, err := exec.LookPath("gradle"); err == nil && isRecentGradle(path) {
		return path, nil
	}
	dir, err := CondaEnv("gradle", "--no-deps", "gradle="+gradleVersion)
	if !errors.Is(err, ErrNoConda) {
		return filepath.Join(dir, "bin", "gradle"), err
	}
	root, err := Root()
	return filepath.Join(root, "gradlew"), err
}

func isRecentGradle(path string) bool {
	output, err := Run(nil, path, "--version")
	_, version, _ := strings.Cut("\n"+output, "\nGradle ")
	var major int
	_, _ = fmt.Sscanf(version, "%d.", &major) // without a banner it stays zero
	return err == nil && major >= oldestGradleMajor
}

// Maven returns mvn from PATH, else conda-forge's, or ErrNoConda.
func Maven() (string, error) {
	if path, err := exec.LookPath("mvn"); err == nil {
		return path, nil
	}
	dir, err := CondaEnv("maven", "--no-deps", "maven=3.9")
	return filepath.Join(dir, "bin", "mvn"), err
}

// ClassPath returns the jars of Maven Central's artifacts, given as group:name:version, and of all that they need.
func ClassPath(coordinates ...string) (string, error) {
	if len(coordinates) == 0 {
		return "", nil
	}
	for _, c := range coordinates {
		if !coordinate.MatchString(c) {
			return "", fmt.Errorf("toolchain: %q is not of the form group:name:version", c)
		}
	}
	dir, err := install(strings.Split(coordinates[0], ":")[1], coordinates, func(dir string) error {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return err
		}
		gradleErr := resolveWithGradle(dir, coordinates)
		if gradleErr == nil {
			return nil
		}
		// Maven may know a mirror that Gradle does not.
		if err := resolveWithMaven(dir, coordinates); err != nil {
			return errors.Join(gradleErr, err)
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	entries, err := os.ReadDir(filepath.Join(dir, "jars"))
	jars := make([]string, len(entries))
	for i, entry := range entries {
		jars[i] = filepath.Join(dir, "jars", entry.Name())
	}
	return PathList(jars...), err
}

func resolveWithGradle(dir string, coordinates []string) error {
	gradle, err := Gradle()
	if err != nil {
		return err
	}
	script := fmt.Sprintf(`plugins { id 'java' }
repositories { mavenCentral() }
dependencies { runtimeOnly '%s' }
tasks.register('fetch', Sync) { from configurations.runtimeClasspath; into 'jars' }
`, strings.Join(coordinates, "', '"))
	if err := errors.Join(
		os.WriteFile(filepath.Join(dir, "build.gradle"), []byte(script), 0o644),
		os.WriteFile(filepath.Join(dir, "settings.gradle"), nil, 0o644),
	); err != nil {
		return err
	}
	return run([]string{quickJVM}, gradle, "--no-daemon", "--quiet", "--project-dir", dir, "fetch")
}

func resolveWithMaven(dir string, coordinates []string) error {
	var pom strings.Builder
	pom.WriteString("<project><modelVersion>4.0.0</modelVersion>" +
		"<groupId>local</groupId><artifactId>fetch</artifactId><version>0</version><dependencies>")
	for _, c := range coordinates {
		pom.WriteString(coordinate.ReplaceAllString(c,
			"<dependency><groupId>$1</groupId><artifactId>$2</artifactId><version>$3</version></dependency>"))
	}
	pom.WriteString("</dependencies></project>")
	path := filepath.Join(dir, "pom.xml")
	if err := os.WriteFile(path, []byte(pom.String()), 0o644); err != nil {
		return err
	}
	return run([]string{quickJVM}, "mvn", "--batch-mode", "--quiet", "--file", path,
		"dependency:copy-dependencies", "-DincludeScope=runtime", "-DoutputDirectory="+filepath.Join(dir, "jars"))
}

// quickJVM spares a short-lived JVM its optimising compiler.
const quickJVM = "JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1"
