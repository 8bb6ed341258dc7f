package toolchain

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/gojpy/gojpy/internal/cli/junit"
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

var (
	gradleBanner = regexp.MustCompile(`(?m)^Gradle (\d+)\.`)
	coordinate   = regexp.MustCompile(`^([\w.-]+):([\w.-]+):([\w.-]+)$`)
)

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
	output, err := exec.Command(path, "--version").Output()
	match := gradleBanner.FindSubmatch(output)
	if err != nil || match == nil {
		return false
	}
	major, err := strconv.Atoi(string(match[1]))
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

// Jars returns the jars of Maven Central's artifacts, given as group:name:version, and of all that they need.
func Jars(coordinates ...string) ([]string, error) {
	if len(coordinates) == 0 {
		return nil, nil
	}
	for _, c := range coordinates {
		if !coordinate.MatchString(c) {
			return nil, fmt.Errorf("toolchain: %q is not of the form group:name:version", c)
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
		return nil, err
	}
	entries, err := os.ReadDir(filepath.Join(dir, "jars"))
	jars := make([]string, len(entries))
	for i, entry := range entries {
		jars[i] = filepath.Join(dir, "jars", entry.Name())
	}
	return jars, err
}

// ClassPath is Jars, joined as a class path.
func ClassPath(coordinates ...string) (string, error) {
	jars, err := Jars(coordinates...)
	return strings.Join(jars, string(os.PathListSeparator)), err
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

// quickJVM spares a short-lived JVM its optimising compiler, and displaces options meant for the tests.
const quickJVM = "JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1"
