package compare

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/gojpy/gojpy/internal/cli/compare/report"
)

// progress shows how far a comparison has got: as a bar in a terminal, and otherwise as a line for each run.
type progress struct {
	out   io.Writer
	style report.Style
	began time.Time
	// line describes the run in hand.
	line string
}

const clearLine = "\r\x1b[K"

func (p *progress) begin(done, total int, name string) {
	if done == 0 {
		p.began = time.Now()
	}
	p.line = fmt.Sprintf("[%d/%d] %s", done+1, total, report.Printable(name))
	if !p.style.Colour {
		return
	}
	const width = 20
	filled := width * done / total
	line := strings.Repeat("█", filled) + strings.Repeat("░", width-filled) + " " + p.line
	if done > 0 {
		left := time.Since(p.began) / time.Duration(done) * time.Duration(total-done)
		line += fmt.Sprintf(", about %s left", left.Round(time.Second))
	}
	// A line that wraps could not be drawn over.
	fmt.Fprintf(p.out, "%s%.*s", clearLine, p.style.Width-1, line)
}

func (p *progress) result(outcome string) {
	if !p.style.Colour {
		fmt.Fprintf(p.out, "%s: %s\n", p.line, outcome)
	}
}

func (p *progress) end() {
	if p.style.Colour {
		fmt.Fprint(p.out, clearLine)
	}
}
