package leaks

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable writes what could steer a terminal, or reorder or hide text, as escapes.
func Printable(text string) string {
	var plain strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if unicode.IsGraphic(r) && (r != utf8.RuneError || size > 1) {
			plain.WriteString(text[:size])
		} else {
			plain.WriteString(strings.Trim(strconv.QuoteToASCII(text[:size]), `"`))
		}
		text = text[size:]
	}
	return plain.String()
}

// String gives the report for people, with its lists cut short.
func (r Report) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "gojpy leak report: live handles: %d\n", r.Handles)
	writeTypes(&text, r.Types)
	if r.Wrappers > 0 {
		fmt.Fprintf(&text, "Live wrappers of Java objects: %d\n", r.Wrappers)
		writeTypes(&text, r.JavaTypes)
	}
	if len(r.Loops) > 0 {
		text.WriteString("Dead loops across the heaps, which only a cycle pass frees:\n")
	}
	for _, loop := range r.Loops {
		fmt.Fprintf(&text, "%9d  %s\n", loop.Count, loop.Path)
	}
	if r.Note != "" {
		fmt.Fprintf(&text, "Loops were not looked for: %s\n", r.Note)
	}
	writeRoots(&text, r.Roots)
	for _, sentence := range r.Unseen {
		fmt.Fprintln(&text, sentence)
	}
	return text.String()
}

func writeTypes(text *strings.Builder, types []Type) {
	const mostTypes, mostSites = 20, 5
	for _, t := range types[:min(len(types), mostTypes)] {
		fmt.Fprintf(text, "%9d  %s\n", t.Count, t.Type)
		lines := counts{}
		for _, site := range t.Sites {
			lines[site.Site] += site.Count
		}
		for _, line := range largestFirst(lines)[:min(len(lines), mostSites)] {
			fmt.Fprintf(text, "%11s%d sampled at %s\n", "", lines[line], line)
		}
	}
	if len(types) > mostTypes {
		fmt.Fprintf(text, "%11sand %d more types\n", "", len(types)-mostTypes)
	}
}

func writeRoots(text *strings.Builder, roots []Root) {
	const mostRoots, mostSites = 10, 2
	if len(roots) > 0 {
		text.WriteString("What holds them, largest first:\n")
	}
	for _, root := range roots[:min(len(roots), mostRoots)] {
		fmt.Fprintf(text, "  %s × %s, %s", grouped(root.Count), root.Type, size(root.Bytes))
		if root.Growing {
			text.WriteString(", still growing")
		}
		fmt.Fprintf(text, "\n    %s\n", root.Path)
		for _, site := range root.Sites[:min(len(root.Sites), mostSites)] {
			fmt.Fprintf(text, "    %s sampled at %s\n", grouped(site.Count), strings.Join(site.Stack.Frames(), "\n      called from "))
		}
	}
	if len(roots) > mostRoots {
		fmt.Fprintf(text, "  and %d more paths\n", len(roots)-mostRoots)
	}
}

// Failure is what a test says of a report on what it left alive. It is empty if that is nothing.
func (r Report) Failure() string {
	var left []string
	if r.Handles > 0 {
		left = append(left, Counted(r.Handles, "handle"))
	}
	if r.Wrappers > 0 {
		left = append(left, Counted(r.Wrappers, "wrapper"))
	}
	if left == nil {
		return ""
	}
	return "the test left " + strings.Join(left, " and ") + " alive\n" + r.String()
}

// Counted puts a number before a noun whose plural takes an s.
func Counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return grouped(n) + " " + noun
}

func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

func size(bytes int64) string {
	value, units := float64(bytes), []string{"B", "KiB", "MiB", "GiB", "TiB"}
	for value >= 1024 && len(units) > 1 {
		value, units = value/1024, units[1:]
	}
	if value < 10 && bytes >= 1024 {
		return fmt.Sprintf("%.1f %s", value, units[0])
	}
	return fmt.Sprintf("%.0f %s", value, units[0])
}
