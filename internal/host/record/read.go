package record

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/stats"
)

// About says which host wrote a recording, and how it was set up.
type About struct {
	PID        int           `json:"pid"`
	Python     string        `json:"python,omitempty"`
	Java       string        `json:"java,omitempty"`
	Strategy   strategy.Name `json:"strategy"`
	Overridden []string      `json:"overridden,omitempty"`
	// Settings holds each of our properties, with the value in force.
	Settings    map[string]string `json:"settings,omitempty"`
	JavaOptions []string          `json:"java_options,omitempty"`
}

// Sample holds a host's figures at one moment. Sizes are in bytes.
type Sample struct {
	Time         time.Time      `json:"time"`
	Resident     int64          `json:"resident"`
	PeakResident int64          `json:"peak_resident"`
	Collections  int64          `json:"collections"`
	Stats        stats.Snapshot `json:"stats"`
}

// line is one line of a recording. What it leaves out is unchanged.
type line struct {
	About       *About          `json:"about,omitempty"`
	Sample      *Sample         `json:"sample,omitempty"`
	Pauses      []Pause         `json:"pauses,omitempty"`
	CallLatency []stats.Bucket  `json:"call_latency,omitempty"`
	ReleaseWait []stats.Bucket  `json:"release_wait,omitempty"`
	Look        *Look           `json:"look,omitempty"`
	Collector   string          `json:"collector,omitempty"`
	Final       bool            `json:"final,omitempty"`
	Leaks       json.RawMessage `json:"leaks,omitempty"`
	LeaksTook   time.Duration   `json:"leaks_took_ns,omitempty"`
}

// Host is what one host has recorded so far.
type Host struct {
	About
	// Samples is never empty.
	Samples []Sample
	// Pauses holds each kind in the order of time.
	Pauses      []Pause
	CallLatency []stats.Bucket
	ReleaseWait []stats.Bucket
	// Looks is empty unless LookVariable was set.
	Looks []Look
	// Collector is the option that selects Java's, if the host reached its exit.
	Collector string
	// Finished says that the host reached its exit.
	Finished bool
	// Leaks is the leak report as JSON, if the host got that far.
	Leaks []byte
	// LeaksTook is how long the host spent on leak reports, which it also takes before each stop of Python.
	LeaksTook time.Duration
}

// Last returns the newest sample.
func (h *Host) Last() Sample { return h.Samples[len(h.Samples)-1] }

// Reader follows the recordings in a folder while hosts still write them.
type Reader struct {
	folder  string
	hosts   map[string]*Host
	offsets map[string]int64
}

// NewReader returns a reader of the folder that Variable named.
func NewReader(folder string) *Reader {
	return &Reader{folder: folder, hosts: map[string]*Host{}, offsets: map[string]int64{}}
}

// Hosts reads what is new and returns all hosts, oldest first. A line that is not yet
// complete, or that a crash cut short, is left unread.
func (r *Reader) Hosts() ([]*Host, error) {
	files, err := os.ReadDir(r.folder)
	if err != nil {
		return nil, fmt.Errorf("record: %w", err)
	}
	var hosts []*Host
	for _, file := range files {
		name := file.Name()
		if matches, _ := filepath.Match(filePattern, name); !matches {
			continue
		}
		if r.hosts[name] == nil {
			r.hosts[name] = &Host{}
		}
		if err := r.follow(name); err != nil {
			return nil, fmt.Errorf("record: %s: %w", name, err)
		}
		if host := r.hosts[name]; len(host.Samples) > 0 {
			hosts = append(hosts, host)
		}
	}
	slices.SortFunc(hosts, func(a, b *Host) int { return a.Samples[0].Time.Compare(b.Samples[0].Time) })
	return hosts, nil
}

func (r *Reader) follow(name string) (err error) {
	file, err := os.Open(filepath.Join(r.folder, name))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	if _, err := file.Seek(r.offsets[name], io.SeekStart); err != nil {
		return err
	}
	for lines := bufio.NewReader(file); ; {
		text, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		var entry line
		if err := json.Unmarshal(text, &entry); err != nil {
			return err
		}
		r.offsets[name] += int64(len(text))
		r.hosts[name].add(entry)
	}
}

func (h *Host) add(entry line) {
	if entry.About != nil {
		// The bridge may forget Python's version when it stops the interpreter.
		if entry.About.Python == "" {
			entry.About.Python = h.Python
		}
		h.About = *entry.About
	}
	if entry.Sample != nil {
		h.Samples = append(h.Samples, *entry.Sample)
	}
	h.Pauses = append(h.Pauses, entry.Pauses...)
	if entry.CallLatency != nil {
		h.CallLatency = entry.CallLatency
	}
	if entry.ReleaseWait != nil {
		h.ReleaseWait = entry.ReleaseWait
	}
	if entry.Look != nil {
		h.Looks = append(h.Looks, *entry.Look)
	}
	if entry.LeaksTook > 0 {
		h.Leaks, h.LeaksTook, h.Collector = entry.Leaks, entry.LeaksTook, entry.Collector
	}
	h.Finished = h.Finished || entry.Final
}
