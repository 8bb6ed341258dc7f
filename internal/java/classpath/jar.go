package classpath

import (
	"bufio"
	"bytes"
	"compress/flate"
	"encoding/binary"
	"io"
	"iter"
	"os"
)

// directory lists the entries of a jar. Python waits for all of them at its first failed import, and archive/zip is many
// times slower, since it makes objects for each entry.
type directory struct {
	file    *os.File
	headers []byte
	prefix  int64 // the length of a script that comes before the archive
}

var little = binary.LittleEndian

// readJar returns nil for what is no zip file. The result may lie in room, which it enlarges.
func readJar(file *os.File, room *[]byte) *directory {
	const endSize, locatorSize, longEndSize, longestComment = 22, 20, 56, 1 << 16
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	read := func(from, to int64) []byte {
		if int64(len(*room)) < to-from {
			*room = make([]byte, to-from)
		}
		count, _ := file.ReadAt((*room)[:to-from], from)
		return (*room)[:count]
	}
	from := max(0, info.Size()-longestComment-endSize-locatorSize-longEndSize)
	tail := read(from, info.Size())
	end := bytes.LastIndex(tail[:max(0, len(tail)-endSize+4)], []byte("PK\x05\x06"))
	if end < 0 {
		return nil
	}
	size, offset := int64(little.Uint32(tail[end+12:])), int64(little.Uint32(tail[end+16:]))
	if long := end - locatorSize - longEndSize; long >= 0 && bytes.HasPrefix(tail[long:], []byte("PK\x06\x06")) {
		end, size, offset = long, int64(little.Uint64(tail[long+40:])), int64(little.Uint64(tail[long+48:]))
	}
	stop := from + int64(end)
	if size < 0 || size > stop {
		return nil
	}
	return &directory{file, read(stop-size, stop), stop - size - offset}
}

// files yields the name and the header of each entry.
func (j *directory) files() iter.Seq2[[]byte, []byte] {
	const fixed = 46
	return func(yield func(name, header []byte) bool) {
		for rest := j.headers; len(rest) >= fixed && string(rest[:4]) == "PK\x01\x02"; {
			name := fixed + int(little.Uint16(rest[28:]))
			next := name + int(little.Uint16(rest[30:])) + int(little.Uint16(rest[32:]))
			if next > len(rest) || !yield(rest[fixed:name], rest[:fixed]) {
				return
			}
			rest = rest[next:]
		}
	}
}

// find returns an entry's header, or nil.
func (j *directory) find(wanted string) []byte {
	for name, header := range j.files() {
		if string(name) == wanted {
			return header
		}
	}
	return nil
}

// manifest returns what can be read of the manifest's main section, with one attribute on each line.
func (j *directory) manifest() string {
	const longest = 16 << 20 // as in the JVM
	header, local := j.find("META-INF/MANIFEST.MF"), make([]byte, 30)
	if header == nil {
		return ""
	}
	at := j.prefix + int64(little.Uint32(header[42:]))
	if _, err := j.file.ReadAt(local, at); err != nil {
		return ""
	}
	at += int64(len(local)) + int64(little.Uint16(local[26:])) + int64(little.Uint16(local[28:]))
	var content io.Reader = io.NewSectionReader(j.file, at, int64(little.Uint32(header[20:])))
	if little.Uint16(header[10:]) != 0 {
		content = flate.NewReader(content)
	}
	var text []byte
	lines := bufio.NewScanner(io.LimitReader(content, longest))
	for lines.Buffer(nil, longest); lines.Scan() && len(lines.Bytes()) > 0; {
		if rest, continues := bytes.CutPrefix(lines.Bytes(), []byte(" ")); continues {
			text = append(text, rest...)
		} else {
			text = append(append(text, '\n'), rest...)
		}
	}
	return string(text)
}
