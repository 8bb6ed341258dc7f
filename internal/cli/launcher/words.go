package launcher

import (
	"errors"
	"fmt"
	"os"
	"strings"
)

const whitespace = " \t\n\r\f"

// words is a command line whose @argfiles are read as they are reached, since those after the main class
// belong to the program.
type words struct {
	read    []string // from the latest argfile; these are not expanded again
	unread  []string
	literal bool // after --disable-@files
}

func (w *words) next() (word string, ok bool, err error) {
	for len(w.read) == 0 {
		if len(w.unread) == 0 {
			return "", false, nil
		}
		word, w.unread = w.unread[0], w.unread[1:]
		path, isFile := strings.CutPrefix(word, "@")
		switch {
		case !isFile || path == "" || w.literal:
			return word, true, nil
		case path[0] == '@':
			return path, true, nil
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return "", false, fmt.Errorf("reading the argument file: %w (write @@ for a literal @)", err)
		}
		w.read = splitArgfile(string(content))
	}
	word, w.read = w.read[0], w.read[1:]
	return word, true, nil
}

// value returns the word that must follow an option.
func (w *words) value(option string) (string, error) {
	word, ok, err := w.next()
	if err == nil && !ok {
		err = fmt.Errorf("%s needs a value after it", option)
	}
	return word, err
}

// rest returns what is left, as it stands.
func (w *words) rest() []string { return append(w.read, w.unread...) }

// splitArgfile splits an argument file as java does. Unlike java, it skips a byte order mark.
func splitArgfile(text string) []string {
	var (
		list    []string
		word    []byte
		started bool
		settled int // how much of word a comment leaves standing
	)
	for text = strings.TrimPrefix(text, "\uFEFF"); text != ""; {
		switch c := text[0]; {
		case c == '"' || c == '\'':
			word, text = appendQuoted(word, text[1:], c)
			started, settled = true, len(word)
		case c == '#':
			// java drops what is unquoted just before a comment, and joins the remainder to the next word.
			word, started = word[:settled], false
			if end := strings.IndexAny(text, "\n\r"); end >= 0 {
				text = text[end:]
			} else {
				text = ""
			}
		case strings.IndexByte(whitespace, c) < 0:
			word, started, text = append(word, c), true, text[1:]
		default:
			if started {
				list = append(list, string(word))
				word, started, settled = word[:0], false, 0
			}
			text = text[1:]
		}
	}
	if len(word) > 0 {
		list = append(list, string(word))
	}
	return list
}

// appendQuoted reads up to the closing quote, or to the end of the line if there is none.
func appendQuoted(word []byte, text string, quote byte) (longer []byte, rest string) {
	for text != "" && text[0] != '\n' && text[0] != '\r' {
		c := text[0]
		text = text[1:]
		switch {
		case c == quote:
			return word, text
		case c != '\\':
			word = append(word, c)
		case text == "":
		case text[0] == '\n' || text[0] == '\r':
			text = strings.TrimLeft(text, whitespace)
		default:
			word, text = append(word, unescape(text[0])), text[1:]
		}
	}
	return word, text
}

func unescape(c byte) byte {
	if i := strings.IndexByte("nrtf", c); i >= 0 {
		return "\n\r\t\f"[i]
	}
	return c
}

// splitVariable splits JDK_JAVA_OPTIONS, which knows quotes but neither escapes nor comments.
func splitVariable(text string) ([]string, error) {
	var list []string
	for text = strings.TrimLeft(text, whitespace); text != ""; text = strings.TrimLeft(text, whitespace) {
		var word strings.Builder
		for text != "" && strings.IndexByte(whitespace, text[0]) < 0 {
			part, rest := text[:1], text[1:]
			if part == `"` || part == "'" {
				var closed bool
				if part, rest, closed = strings.Cut(rest, part); !closed {
					return nil, errors.New("a quote is not closed")
				}
			}
			word.WriteString(part)
			text = rest
		}
		list = append(list, word.String())
	}
	return list, nil
}
