// Package docs_test runs the manual's snippets and follows its links.
package docs_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/manual"
	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

func pages(t *testing.T) []manual.Page {
	t.Helper()
	all, err := manual.Read(testenv.Path(t))
	require.NoError(t, err)
	return all
}

// anchors returns the names that GitHub gives to a page's headings.
func anchors(page manual.Page) (names []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page.Prose, -1) {
		plain := regexp.MustCompile(`[^\pL\pN _-]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(plain, " ", "-"))
	}
	return names
}

func TestEveryLinkLeadsSomewhereAndEveryPageIsLinked(t *testing.T) {
	all, linked := pages(t), map[string]bool{"README.md": true}
	for _, page := range all {
		for _, link := range regexp.MustCompile(`\]\(([^)#]*)#?([^)]*)\)`).FindAllStringSubmatch(page.Prose, -1) {
			if strings.HasPrefix(link[1], "https://") {
				continue // CI may have no network
			}
			target := page.Name
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page.Name), link[1])
				linked[target] = true
			}
			_, err := os.Stat(testenv.Path(t, target))
			if assert.NoError(t, err, "in %s", page.Name) && link[2] != "" {
				assert.Contains(t, anchors(manual.Named(all, target)), link[2], "%s links to %s", page.Name, target)
			}
		}
	}
	for _, page := range all {
		assert.True(t, linked[page.Name], "nothing links to %s", page.Name)
	}
}

func TestSourcesNameOnlyPagesThatExist(t *testing.T) {
	for _, suffix := range []string{".go", ".java", ".py", ".c", ".h"} {
		files, err := toolchain.Sources(testenv.Path(t), suffix)
		require.NoError(t, err)
		names, err := toolchain.Matches(regexp.MustCompile(`\b(docs/[a-z-]+\.md)`), files...)
		require.NoError(t, err)
		for _, name := range names {
			assert.FileExists(t, testenv.Path(t, name))
		}
	}
}
