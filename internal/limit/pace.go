package limit

import (
	"errors"
	"io"
	"net/http"
	"slices"
	"time"
)

const (
	// The least that a client must move, in bytes a second: on its own, and while others wait for room that it holds.
	leastRate   = 1 << 10
	hurriedRate = 1 << 20
	// writeSize cuts a large answer into parts, each of which has a deadline of its own.
	writeSize = 16 << 10
)

// credit is how much longer a client may keep the server waiting. Waiting uses it up, and bytes earn it back. Time
// that the server spends on its own work costs nothing, so neither a long operation nor a long transfer is cut off.
type credit struct {
	left, most time.Duration
}

func (c *credit) settle(waited time.Duration, moved int, hurried bool) {
	rate := time.Duration(leastRate)
	if hurried {
		rate = hurriedRate
	}
	c.left = min(c.left-waited+time.Duration(moved)*time.Second/rate, c.most)
}

// paced is a request's body and its answer, with a deadline on each read and write.
//
// The errors of setting a deadline are dropped: it fails only on a closed connection, as the transfer then does.
type paced struct {
	http.ResponseWriter
	io.ReadCloser
	control *http.ResponseController
	hurried func() bool
	in, out credit
	// unread is set until the body has ended.
	unread bool
}

func newPaced(w http.ResponseWriter, r *http.Request, patience time.Duration, hurried func() bool) *paced {
	full := credit{left: patience, most: patience}
	return &paced{
		ResponseWriter: w, ReadCloser: r.Body, control: http.NewResponseController(w),
		hurried: hurried, in: full, out: full, unread: r.ContentLength != 0,
	}
}

// Unwrap is for http.ResponseController.
func (p *paced) Unwrap() http.ResponseWriter { return p.ResponseWriter }

func (p *paced) Read(data []byte) (int, error) {
	if !p.unread {
		return 0, io.EOF
	}
	n, err := p.move(&p.in, p.control.SetReadDeadline, p.ReadCloser.Read, data)
	p.unread = !errors.Is(err, io.EOF)
	return n, err
}

func (p *paced) Write(data []byte) (written int, err error) {
	p.limitDiscard()
	for part := range slices.Chunk(data, writeSize) {
		n, err := p.move(&p.out, p.control.SetWriteDeadline, p.ResponseWriter.Write, part)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}

// move lifts its deadline afterwards, since HTTP/2 would act on it even while nothing is being transferred.
func (p *paced) move(c *credit, setDeadline func(time.Time) error, transfer func([]byte) (int, error), data []byte) (int, error) {
	start := time.Now()
	_ = setDeadline(start.Add(c.left))
	n, err := transfer(data)
	_ = setDeadline(time.Time{})
	c.settle(time.Since(start), n, p.hurried())
	return n, err
}

// limitDiscard bounds the wait for the rest of a body, which net/http reads and drops before it answers.
func (p *paced) limitDiscard() {
	if p.unread {
		_ = p.control.SetReadDeadline(time.Now().Add(p.in.left))
	}
}

// finish bounds what net/http does once the handler has returned.
func (p *paced) finish() {
	p.limitDiscard()
	_ = p.control.SetWriteDeadline(time.Now().Add(max(p.in.left, 0) + p.out.left))
}
