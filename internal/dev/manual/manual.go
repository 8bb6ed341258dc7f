// Package manual reads the README and the docs, so that their snippets can be run and their links followed.
package manual

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Page is one Markdown file.
type Page struct {
	Name     string // its path from the checkout's top
	Prose    string // its text without the snippets
	Snippets []Snippet
}

// Snippet is a fenced block. Target, the second word after the fence, names what runs one that takes long.
type Snippet struct{ Language, Target, Text string }

var (
	fenced  = regexp.MustCompile("(?ms)^ *```(\\S*) ?(\\S*)\n(.*?)^ *```\n")
	printed = regexp.MustCompile(`(?i)print(?:ln)?\(.*\);?\s+(?://|#) (.*)`)
)

// Read returns the pages of the checkout at root.
func Read(root string) ([]Page, error) {
	paths, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	if err != nil {
		return nil, err
	}
	var pages []Page
	for _, path := range append([]string{filepath.Join(root, "README.md")}, paths...) {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		name, _ := filepath.Rel(root, path)
		page := Page{Name: name, Prose: fenced.ReplaceAllString(string(text), "")}
		for _, match := range fenced.FindAllStringSubmatch(string(text), -1) {
			page.Snippets = append(page.Snippets, Snippet{match[1], match[2], match[3]})
		}
		pages = append(pages, page)
	}
	return pages, nil
}

// Named returns the page of that name, or an empty one.
func Named(pages []Page, name string) Page {
	if at := slices.IndexFunc(pages, func(p Page) bool { return p.Name == name }); at >= 0 {
		return pages[at]
	}
	return Page{}
}

// Code returns the page's snippets in one language that name this target.
func (p Page) Code(language, target string) (texts []string) {
	for _, s := range p.Snippets {
		if s.Language == language && s.Target == target {
			texts = append(texts, s.Text)
		}
	}
	return texts
}

// Output returns what code prints, according to the comment after each of its print statements.
func Output(code ...string) string {
	var lines strings.Builder
	for _, match := range printed.FindAllStringSubmatch(strings.Join(code, ""), -1) {
		lines.WriteString(match[1] + "\n")
	}
	return lines.String()
}
