package cell

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/platform"
)

const (
	dumpStart = "=== gojpy dump ==="
	dumpEnd   = "=== end of gojpy dump ==="
	javaStart = "Full thread dump"
	javaEnd   = "JNI global refs:"

	dumpPatience = 5 * time.Second
	// The JVM reports its own deadlocks just after what looks like the end of its dump.
	dumpGrace     = 100 * time.Millisecond
	longestStacks = 128 << 10
)

// askForStacks sends SIGQUIT to one host after the other, so that their answers do not mix.
// It returns nil if none answered.
func (p *process) askForStacks(ctx context.Context) *results.Hang {
	var all *results.Hang
	for _, pid := range p.runningHosts() {
		hang := p.askHost(ctx, pid)
		if hang == nil {
			continue
		}
		if all == nil {
			all = &results.Hang{}
		}
		all.Strategy = cmp.Or(all.Strategy, hang.Strategy)
		all.GIL = append(all.GIL, hang.GIL...)
		all.Java, all.Python, all.Go = join(all.Java, hang.Java), join(all.Python, hang.Python), join(all.Go, hang.Go)
	}
	return all
}

func join(a, b string) string { return strings.TrimSpace(a + "\n\n" + b) }

func (p *process) askHost(ctx context.Context, pid int) *results.Hang {
	stdout, stderr := overhear(p.stdout, pid, 1), overhear(p.stderr, pid, 2)
	// A build tool may pass either stream on as the other.
	heard := func() string { return stdout() + "\n" + stderr() }
	defer func() {
		p.stdout.listen(nil)
		p.stderr.listen(nil)
		// One stream after the other, since the two dumps would interleave.
		_, _ = io.WriteString(p.output, heard())
	}()
	if syscall.Kill(pid, syscall.SIGQUIT) != nil {
		return nil
	}
	complete := func(text string) bool {
		return strings.Contains(text, dumpEnd) && strings.Contains(text, javaStart) == strings.Contains(text, javaEnd)
	}
	for deadline := time.Now().Add(dumpPatience); !complete(heard()) && time.Now().Before(deadline) && ctx.Err() == nil; {
		time.Sleep(20 * time.Millisecond)
	}
	time.Sleep(dumpGrace)
	return parseDump(heard())
}

// overhear returns a function that gives what a host has printed on a stream since this call.
// If the host has sent that stream to a file, as pytest does, it reads the file.
func overhear(stream *tap, pid, descriptor int) func() string {
	const most = 8 << 20
	path := platform.OpenFile(pid, descriptor)
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		return func() string {
			file, err := os.Open(path)
			if err != nil {
				return ""
			}
			defer file.Close()
			text, _ := io.ReadAll(io.NewSectionReader(file, info.Size(), most))
			return string(text)
		}
	}
	heard := newClip(most)
	stream.listen(heard)
	return heard.String
}

func parseDump(text string) *results.Hang {
	dump := between(text, dumpStart, dumpEnd)
	hang := results.Hang{
		Python:   shorten(between(dump, "--- Python ---", "--- Go ---")),
		Go:       shorten(between(dump, "--- Go ---", dumpEnd)),
		Strategy: strategy.Blocking(dump),
	}
	names := javaNames(text)
	for line := range strings.Lines(shorten(between(dump, "--- GIL ---", "--- Python ---"))) {
		if match := gilThread.FindStringSubmatch(line); match != nil && names[match[1]] != "" {
			line = fmt.Sprintf("thread %s (tid %s)%s", names[match[1]], match[1], line[len(match[0]):])
		}
		if line = strings.TrimSpace(line); line != "" {
			hang.GIL = append(hang.GIL, line)
		}
	}
	if strings.Contains(text, javaStart) {
		rest := strings.Replace(text, dumpStart+dump+dumpEnd, "", 1)
		hang.Java = shorten(javaStart + between(rest, javaStart, "\nHeap\n"))
	}
	if dump == "" && hang.Java == "" {
		return nil
	}
	return &hang
}

var (
	gilThread = regexp.MustCompile(`^thread ".*" \(tid (\d+)\)`)
	// The id is hexadecimal in JDK 17, and decimal later.
	javaThread = regexp.MustCompile(`(?m)^(".*") #\d+ .* nid=(\w+) `)
)

// javaNames maps the kernel's thread ids to quoted Java names. The host knows only the kernel's
// names, which are cut to 15 bytes, and which Java's main thread lacks.
func javaNames(text string) map[string]string {
	names := map[string]string{}
	for _, match := range javaThread.FindAllStringSubmatch(text, -1) {
		if id, err := strconv.ParseInt(match[2], 0, 64); err == nil {
			names[strconv.FormatInt(id, 10)] = strings.ToValidUTF8(match[1], "\uFFFD")
		}
	}
	return names
}

func between(text, start, end string) string {
	_, text, _ = strings.Cut(text, start)
	text, _, _ = strings.Cut(text, end)
	return text
}

// shorten keeps the end too, where the JVM names its deadlocks.
func shorten(stacks string) string {
	short := newClip(longestStacks / 2)
	_, _ = short.Write([]byte(strings.TrimSpace(stacks)))
	return strings.ToValidUTF8(short.String(), "\uFFFD")
}

// blocked reports whether a thread of the program waits for the GIL or for an added strategy, or the JVM
// has found a deadlock. The cleanup worker does not count: it also waits behind a holder that is only slow.
func blocked(hang *results.Hang) bool {
	const worker = `thread "PyObject-cleanu` // as the kernel cuts it
	waits := func(line string) bool {
		return strings.Contains(line, ") waits for the GIL") && !strings.HasPrefix(line, worker)
	}
	return hang != nil && (hang.Strategy != "" || strings.Contains(hang.Java, "Java-level deadlock") || slices.ContainsFunc(hang.GIL, waits))
}
