// Package api_test checks that programs written against the last release still work.
//
// Each part of the API is described in facts, one a line, and testdata holds those of the release.
// Facts may be added, but none may be lost. The exception is a demand on the program, "X needs Y",
// such as a required argument or a method to implement: it may go, but a released X may gain none.
package api_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

var release = flag.String("release", "", "rewrite the listings from this `commit`, in place of checking them")

const buildLimit = 10 * time.Minute

// subject is the gojpy to describe.
type subject struct {
	root, binary string
	commit       string // set if the listings are being rewritten
}

func TestTheReleasedAPIIsKept(t *testing.T) {
	s := findSubject(t)
	for name, describe := range map[string]func(*testing.T, subject) []string{
		"go": goFacts, "java": javaFacts, "python": pythonFacts, "command": commandFacts, "properties": propertyFacts,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			facts := describe(t, s)
			if s.commit != "" {
				writeListing(t, name, s.commit, facts)
			} else if found := breaks(readListing(t, name), facts); len(found) > 0 {
				t.Errorf("these changes from %s break programs written against the release:\n%s",
					listingPath(t, name), strings.Join(found, "\n"))
			}
		})
	}
}

func TestOnlyLossesAndNewDemandsAreBreaks(t *testing.T) {
	released := []string{"f", "f takes a", "f needs a"}
	assert.Empty(t, breaks(released, released))
	assert.Empty(t, breaks(released, []string{"f", "f takes a", "f takes b", "g", "g needs a"}))
	assert.Equal(t, []string{"lost: f takes a"}, breaks(released, []string{"f", "f takes ab"}))
	assert.Equal(t, []string{"new demand: f needs b"}, breaks(released, append(released, "f takes b", "f needs b")))
	assert.Equal(t, []string{"lost: f", "lost: f takes a"}, breaks(released, nil))
}

// breaks returns what keeps a program that relies on the released facts from working with the current ones.
func breaks(released, current []string) []string {
	const demand = " needs "
	var found []string
	for _, fact := range released {
		if !strings.Contains(fact, demand) && !slices.Contains(current, fact) {
			found = append(found, "lost: "+fact)
		}
	}
	for _, fact := range current {
		owner, _, isDemand := strings.Cut(fact, demand)
		if isDemand && slices.Contains(released, owner) && !slices.Contains(released, fact) {
			found = append(found, "new demand: "+fact)
		}
	}
	return found
}

// findSubject returns this checkout, or with -release a build of that commit.
func findSubject(t *testing.T) subject {
	if *release == "" {
		return subject{root: testenv.Path(t), binary: testenv.Binary(t)}
	}
	run := func(dir string, args ...string) string {
		return strings.TrimSpace(testenv.MustRun(t, testenv.Command{Args: args, Dir: dir, Limit: buildLimit}).Stdout)
	}
	s := subject{root: t.TempDir(), binary: filepath.Join(t.TempDir(), "gojpy")}
	s.commit = run(testenv.Path(t), "git", "rev-parse", "--verify", *release+"^{commit}")
	archive := filepath.Join(t.TempDir(), "release.tar")
	run(testenv.Path(t), "git", "archive", "--output", archive, s.commit)
	run(s.root, "tar", "-xf", archive)
	run(s.root, "go", "build", "-o", s.binary, "./cmd/gojpy")
	return s
}

// gojpy returns the Command that runs the subject, without the user's own settings.
func (s subject) gojpy(args ...string) testenv.Command {
	return testenv.Command{
		Args: slices.Concat([]string{s.binary}, args),
		Env:  []string{"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "GOJPY_OVERRIDE", "CLASSPATH"},
	}
}

// try returns the fact if a run bore it out. A release must bear out all that are tried.
func (s subject) try(t *testing.T, fact string, result testenv.Result, holds bool) []string {
	t.Helper()
	if holds {
		return []string{fact}
	}
	t.Logf("not so: %s\n%s", fact, result)
	if s.commit != "" {
		t.Fail()
	}
	return nil
}

func listingPath(t *testing.T, name string) string {
	return testenv.Path(t, "tests", "api", "testdata", name+".txt")
}

func readListing(t *testing.T, name string) []string {
	text, err := os.ReadFile(listingPath(t, name))
	require.NoError(t, err)
	facts := slices.DeleteFunc(lines(string(text)), func(line string) bool { return strings.HasPrefix(line, "#") })
	require.NotEmpty(t, facts)
	return facts
}

func writeListing(t *testing.T, name, commit string, facts []string) {
	if t.Failed() {
		return
	}
	slices.Sort(facts)
	testenv.WriteFile(t, listingPath(t, name), fmt.Sprintf("# Written by: go test ./tests/api -release=%s\n%s\n",
		commit, strings.Join(slices.Compact(facts), "\n")))
}

func lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}

func javaFacts(t *testing.T, s subject) []string {
	jar := strings.TrimSpace(testenv.MustRun(t, s.gojpy("classpath")).Stdout)
	return lines(testenv.MustRun(t, testenv.Command{
		Args: []string{
			filepath.Join(testenv.JDK(t).Home, "bin", "java"), "-XX:TieredStopAtLevel=1", fmt.Sprintf("-Drelease=%t", s.commit != ""),
			testenv.Path(t, "tests", "api", "testdata", "JavaFacts.java"), jar, testenv.Maven(t, toolchain.JUnitConsole),
			"org.jpy", "org.jpy.annotations", "org.jpy.jsr223", "org.gojpy", "org.gojpy.junit",
		},
		Env: s.gojpy().Env,
	}).Stdout)
}

func pythonFacts(t *testing.T, s subject) []string {
	return lines(testenv.MustRun(t, s.gojpy("python", testenv.Path(t, "tests", "api", "testdata", "python_facts.py"))).Stdout)
}
