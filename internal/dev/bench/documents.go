package bench

import (
	"errors"
	"fmt"
	"os"
	"strings"
)

const (
	documentPath = "docs/benchmarks.md"
	plotPath     = "docs/benchmarks.svg"
	beginMark    = "<!-- mage bench: begin -->\n"
	endMark      = "<!-- mage bench: end -->"
)

// splice replaces what stands between the document's marks. Each text has a pair of them, in order.
func splice(document string, texts ...string) (spliced string, err error) {
	for _, text := range texts {
		before, rest, _ := strings.Cut(document, beginMark)
		var found bool
		if _, document, found = strings.Cut(rest, endMark); !found {
			return "", fmt.Errorf("%s or the README lacks the lines %s and %s, between which a table goes", documentPath, strings.TrimSpace(beginMark), endMark)
		}
		spliced += before + beginMark + "\n" + text + "\n" + endMark
	}
	return spliced + document, nil
}

// documents returns the new content of each file that holds figures.
func documents(whole string, headlines []standing) (map[string]string, error) {
	short := shortTable(headlines)
	files := map[string]string{plotPath: plot(headlines)}
	for path, texts := range map[string][]string{documentPath: {short, whole}, "README.md": {short}} {
		old, errRead := os.ReadFile(path)
		text, err := splice(string(old), texts...)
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
