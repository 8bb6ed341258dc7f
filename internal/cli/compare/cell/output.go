package cell

import (
	"fmt"
	"io"
	"os"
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
}

func (t *tap) Write(data []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.listener != nil {
		return t.listener.Write(data)
	}
	return t.next.Write(data)
}

func (t *tap) listen(listener io.Writer) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.listener = listener
}

// connect gives the command pipes of our own. With those of os/exec, a child that the workload
// leaves behind would delay Wait, and so count towards the workload's time.
func (p *process) connect() (closeWriters func(), err error) {
	outReader, outWriter, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	errReader, errWriter, err := os.Pipe()
	if err != nil {
		closeAll(outReader, outWriter)
		return nil, err
	}
	p.cmd.Stdout, p.cmd.Stderr = outWriter, errWriter
	p.stdout, p.stderr = &tap{next: p.output}, &tap{next: p.output}
	p.pipes = []*os.File{outReader, errReader}
	go func() {
		var copying sync.WaitGroup
		copying.Go(func() { _, _ = io.Copy(p.stdout, outReader) })
		copying.Go(func() { _, _ = io.Copy(p.stderr, errReader) })
		copying.Wait()
		close(p.drained)
	}()
	return func() { closeAll(outWriter, errWriter) }, nil
}

// disconnect reads the rest of the output. A daemon that the workload started may never close the pipes.
func (p *process) disconnect() {
	select {
	case <-p.drained:
	case <-time.After(time.Second):
	}
	closeAll(p.pipes...)
	<-p.drained
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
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
