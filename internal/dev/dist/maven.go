package dist

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gojpy/gojpy/internal/host/version"
)

const (
	mavenGroup    = "org.gojpy"
	mavenArtifact = "gojpy"
)

func pom() []byte {
	return fmt.Appendf(nil, `<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>%s</groupId>
  <artifactId>%s</artifactId>
  <version>%s</version>
  <description>%s</description>
</project>
`, mavenGroup, mavenArtifact, version.Number(), summary)
}

// Publish puts a jar and its POM into a Maven repository's folder, and returns the jar's new path.
func Publish(jar, repository string) (string, error) {
	data, err := os.ReadFile(jar)
	if err != nil {
		return "", err
	}
	dir, name := folderIn(repository), mavenArtifact+"-"+version.Number()
	_, errPOM := file{name + ".pom", pom()}.writeIn(dir)
	path, err := file{name + ".jar", data}.writeIn(dir)
	return path, errors.Join(errPOM, err)
}

// PublishSourcesAndJavadoc puts those two jars where Publish puts the main one.
func PublishSourcesAndJavadoc(repository string) error {
	jars, err := packSourcesAndJavadoc()
	if err != nil {
		return err
	}
	for _, jar := range jars {
		if _, err := jar.writeIn(folderIn(repository)); err != nil {
			return err
		}
	}
	return nil
}

func folderIn(repository string) string {
	return filepath.Join(repository, strings.ReplaceAll(mavenGroup, ".", "/"), mavenArtifact, version.Number())
}

var (
	repositoryOption = regexp.MustCompile(`(?:^|\s)-Dmaven\.repo\.local=(\S+)`)
	placeholder      = regexp.MustCompile(`\$\{(?:user\.home|env\.(\w+))\}`)
)

// LocalRepository returns the user's Maven repository: the one that MAVEN_OPTS or ~/.m2/settings.xml names, or the default.
func LocalRepository() (string, error) {
	if matches := repositoryOption.FindAllStringSubmatch(os.Getenv("MAVEN_OPTS"), -1); matches != nil {
		return matches[len(matches)-1][1], nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("dist: find the Maven repository: %w", err)
	}
	var settings struct {
		Repository string `xml:"localRepository"`
	}
	path := filepath.Join(home, ".m2", "settings.xml")
	text, err := os.ReadFile(path)
	if err == nil {
		err = xml.Unmarshal(text, &settings)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("dist: read %s: %w (mend it, or set MAVEN_OPTS=-Dmaven.repo.local=FOLDER)", path, err)
	}
	if named := strings.TrimSpace(settings.Repository); named != "" {
		return placeholder.ReplaceAllStringFunc(named, func(text string) string {
			if variable := placeholder.FindStringSubmatch(text)[1]; variable != "" {
				return os.Getenv(variable)
			}
			return home
		}), nil
	}
	return filepath.Join(home, ".m2", "repository"), nil
}
