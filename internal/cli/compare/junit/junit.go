// Package junit gets figures for each test out of a JUnit run, whatever starts that run.
//
// A Java agent, named in JAVA_TOOL_OPTIONS, adds a listener to every host that has the JUnit
// Platform on its class path. The listener writes beside the host's own recording.
package junit

import (
	"archive/zip"
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/host/assets"
	"github.com/gojpy/gojpy/internal/java/jdk"
	"github.com/gojpy/gojpy/internal/stats"
)

//go:embed java
var files embed.FS

// Variable returns the entry for the environment that attaches the listener.
func Variable(kit jdk.JDK) (string, error) {
	sources, err := fs.Sub(files, "java")
	if err != nil {
		return "", err
	}
	agent, err := assets.Program(kit, "test-recorder", sources)
	if err != nil {
		return "", err
	}
	folder, err := assets.Folder("test-recorder-service-1", writeService, serviceJar)
	if err != nil {
		return "", err
	}
	if strings.ContainsAny(agent, `"=`) {
		return "", fmt.Errorf(`Java cannot load the agent %s, whose path has a " or = (set XDG_CACHE_HOME to another folder)`, agent)
	}
	const name = "JAVA_TOOL_OPTIONS"
	return fmt.Sprintf(`%s=%s "-javaagent:%s=%s"`, name, os.Getenv(name), agent, filepath.Join(folder, serviceJar)), nil
}

const serviceJar = "service.jar"

// writeService writes the jar that names the listener. The agent's own jar must not, for it
// joins the class path of every JVM.
func writeService(folder string) error {
	var jar bytes.Buffer
	archive := zip.NewWriter(&jar)
	entry, err := archive.Create("META-INF/services/org.junit.platform.launcher.TestExecutionListener")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(entry, "org.gojpy.compare.TestRecorder")
	if err = errors.Join(err, archive.Close()); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, serviceJar), jar.Bytes(), 0o644)
}

// event is a line that the listener wrote, at a test's start or end.
type event struct {
	ID      string         `json:"id"`
	Name    string         `json:"name"`
	Status  string         `json:"status"`
	Message string         `json:"message"`
	Pages   int64          `json:"pages"`
	Stats   stats.Snapshot `json:"stats"`
	Clock   time.Duration  `json:"clock_ns"`
}

// Read returns the tests that were recorded in a folder. A line that a crash cut short is left out.
func Read(folder string) ([]results.Test, error) {
	names, err := fs.Glob(os.DirFS(folder), "tests-*.jsonl")
	if err != nil {
		return nil, err
	}
	var tests []results.Test
	places, starts := map[string]int{}, map[string]event{}
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			return nil, err
		}
		for line := range bytes.Lines(data) {
			var now event
			if json.Unmarshal(line, &now) != nil {
				continue
			}
			if _, known := places[now.ID]; !known {
				places[now.ID] = len(tests)
				tests = append(tests, results.Test{})
			}
			start, started := starts[now.ID]
			delete(starts, now.ID)
			if !started || now.Status == results.Unfinished {
				start = now
			}
			if now.Status == results.Unfinished {
				starts[now.ID] = now
			}
			tests[places[now.ID]] = between(start, now)
		}
	}
	return tests, nil
}

func between(start, end event) results.Test {
	return results.Test{
		ID: end.ID, Name: end.Name, Status: end.Status, Message: end.Message,
		Elapsed: end.Clock - start.Clock,
		Made:    end.Stats.Made - start.Stats.Made,
		Held:    results.Held(end.Stats) - results.Held(start.Stats),
		Memory:  (end.Pages - start.Pages) * int64(os.Getpagesize()),
		GILWait: results.GILWait(end.Stats) - results.GILWait(start.Stats),
	}
}
