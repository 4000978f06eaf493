package recordfile

import (
	"bufio"
	"fmt"
	"io"
)

// Position says where a record begins.
type Position struct {
	file *File
	// record counts from 1 in each file, and offset is in bytes of its text.
	record, offset int64
}

// String names the file, the line and the record. It reads the file again to find the line, so that records which
// no message is about need not keep count.
func (p Position) String() string {
	return fmt.Sprintf("%s, line %d, record %d", p.file.name, p.file.look(p.offset).line, p.record)
}

// spot is a place in a file's text as an editor shows it.
type spot struct {
	line, column int
	// before is the last character before the place that is not white space, and after is what follows the place.
	before rune
	after  []byte
}

// look finds the spot at an offset. If the text cannot be read that far, it gives the last spot that can.
func (f *File) look(offset int64) spot {
	s, text := spot{line: 1, column: 1}, bufio.NewReader(textOf(f.content()))
	for offset > 0 {
		r, size, err := text.ReadRune()
		if err != nil {
			return s
		}
		offset -= int64(size)
		s.column++
		switch r {
		case '\n':
			s.line, s.column = s.line+1, 1
		case ' ', '\t', '\r':
		default:
			s.before = r
		}
	}
	s.after = sample(text)
	return s
}

// sample returns enough of r to tell what it holds, or as much as can be read.
func sample(r io.Reader) []byte {
	start, _ := io.ReadAll(io.LimitReader(r, 4<<10))
	return start
}
