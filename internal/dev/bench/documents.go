package bench

import (
	"errors"
	"fmt"
	"os"
	"strings"
)

const (
	documentPath = "docs/benchmarks.md"
	wholePath    = "docs/benchmarks.txt"
	plotPath     = "docs/benchmarks.svg"
	beginMark    = "<!-- mage bench: begin -->\n"
	endMark      = "<!-- mage bench: end -->"
)

// splice replaces what stands between the document's marks.
func splice(document, text string) (string, error) {
	before, rest, _ := strings.Cut(document, beginMark)
	_, after, found := strings.Cut(rest, endMark)
	if !found {
		return "", fmt.Errorf("%s or the README lacks the lines %s and %s, between which a table goes", documentPath, strings.TrimSpace(beginMark), endMark)
	}
	return before + beginMark + "\n" + text + "\n" + endMark + after, nil
}

// documents returns the new content of each file that holds figures.
func documents(whole string, headlines []standing) (map[string]string, error) {
	short := shortTable(headlines)
	files := map[string]string{plotPath: plot(headlines), wholePath: whole}
	for _, path := range []string{documentPath, "README.md"} {
		old, errRead := os.ReadFile(path)
		text, err := splice(string(old), short)
		if files[path] = text; err != nil {
			return nil, errors.Join(errRead, err)
		}
	}
	return files, nil
}

func writeDocuments(whole string, headlines []standing) error {
	files, err := documents(whole, headlines)
	for path, text := range files {
		err = errors.Join(err, os.WriteFile(path, []byte(text), 0o644))
	}
	return err
}
