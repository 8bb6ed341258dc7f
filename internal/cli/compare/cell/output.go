package cell

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"
	"time"
)

// logHalf is how much of the start of a run's output is kept, and how much of the end.
const logHalf = 1 << 20

// clip keeps the start and the end of what is written to it.
type clip struct {
	mutex      sync.Mutex
	half       int
	head, tail []byte
	total      int64
}

func newClip(half int) *clip { return &clip{half: half} }

func (c *clip) Write(data []byte) (int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.total += int64(len(data))
	room := min(c.half-len(c.head), len(data))
	c.head = append(c.head, data[:room]...)
	c.tail = append(c.tail, data[room:]...)
	if len(c.tail) > 2*c.half {
		c.tail = c.tail[:copy(c.tail, c.tail[len(c.tail)-c.half:])]
	}
	return len(data), nil
}

func (c *clip) String() string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	tail := c.tail[max(len(c.tail)-c.half, 0):]
	if lost := c.total - int64(len(c.head)+len(tail)); lost > 0 {
		return fmt.Sprintf("%s\n[gojpy compare left out %d bytes here]\n%s", c.head, lost, tail)
	}
	return string(c.head) + string(tail)
}

// tap passes a stream on, or to a listener while it has one.
type tap struct {
	mutex    sync.Mutex
	next     io.Writer
	listener io.Writer
	pipe     io.ReadCloser
	drained  chan struct{}
}

// newTap reads the pipe itself. If os/exec did, a child that the workload leaves behind would delay
// Wait, and so count towards the workload's time.
func newTap(pipe io.ReadCloser, next io.Writer) *tap {
	t := &tap{next: next, pipe: pipe, drained: make(chan struct{})}
	go func() {
		_, _ = io.Copy(t, pipe)
		close(t.drained)
	}()
	return t
}

func (t *tap) Write(data []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return cmp.Or(t.listener, t.next).Write(data)
}

func (t *tap) listen(listener io.Writer) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.listener = listener
}

// close reads the rest of the stream. A daemon that the workload started may never close the pipe.
func (t *tap) close(deadline time.Time) {
	select {
	case <-t.drained:
	case <-time.After(time.Until(deadline)):
	}
	_ = t.pipe.Close()
	<-t.drained
}

var (
	colour    = regexp.MustCompile("\x1b\\[[0-9;]*m")
	javaFrame = regexp.MustCompile(`\sat [\w$./@<>-]+ ?\(`)
)

// excerpt returns the part of the output that is most likely to say what went wrong: its end,
// without the depths of Java's stacks, which would push the message out.
func excerpt(output string) string {
	const searched, mostLines, mostFrames, longestLine = 64 << 10, 20, 3, 500
	var lines []string
	frames := 0
	for line := range strings.Lines(colour.ReplaceAllString(output[max(len(output)-searched, 0):], "")) {
		if frames++; !javaFrame.MatchString(line) {
			frames = 0
		}
		if line = strings.TrimRight(line, " \r\n"); line != "" && frames <= mostFrames {
			lines = append(lines, line[:min(len(line), longestLine)])
		}
	}
	return strings.ToValidUTF8(strings.Join(lines[max(len(lines)-mostLines, 0):], "\n"), "\uFFFD")
}
