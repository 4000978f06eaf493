package recordfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"winnow/internal/datahub"
	"winnow/internal/fault"
)

const (
	// batchSize is the size in bytes from which a batch ends with its last entity.
	batchSize = 6 << 20
	// maxBatchSize is the size that only a batch of one record exceeds.
	maxBatchSize = 2 * batchSize
)

// Batch is a few megabytes of consecutive records, exactly as their files spell them.
type Batch struct {
	// Records holds at least one JSON object.
	Records [][]byte
	// Progress is how many bytes of the files had been read when the batch ended.
	Progress int64

	positions []Position
	// text is the memory that the records share.
	text []byte
}

// Start returns the position of the first record.
func (b *Batch) Start() Position { return b.positions[0] }

// Locate rewords a refusal that names one of the records by its index, so that it names the record's place in its
// file. Any other error is returned as it is.
func (b *Batch) Locate(err error) error {
	refusal, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return err
	}
	var i uint
	if _, scanErr := fmt.Sscanf(refusal.Message, "records[%d]", &i); scanErr != nil || i >= uint(len(b.positions)) {
		return err
	}
	_, rest, _ := strings.Cut(refusal.Message, "]")
	return fault.New(refusal.Code, "%s%s", b.positions[i], rest)
}

// accepts reports whether a record belongs in the batch.
//
// Connectors often write an aspect several times in a row. In one call, the server sees that the last value is the one
// that it had, and records no change; so an entity's records stay together where they can.
func (b *Batch) accepts(record []byte) bool {
	switch size := len(b.text) + len(record); {
	case len(b.Records) == 0 || size <= batchSize:
		return true
	case size > maxBatchSize:
		return false
	}
	return datahub.ClaimedURN(record) == datahub.ClaimedURN(b.Records[len(b.Records)-1])
}

func (b *Batch) add(record []byte, at Position) {
	if b.text == nil {
		b.text = make([]byte, 0, batchSize+batchSize/8) // There is usually room for the rest of the last entity.
	}
	b.text = append(b.text, record...)
	b.Records = append(b.Records, b.text[len(b.text)-len(record):])
	b.positions = append(b.positions, at)
}

// Batches reads the files from their start, one batch ahead of the caller. An error ends the sequence, after all the
// records that come before it. Small files share a batch.
func Batches(ctx context.Context, files []*File) iter.Seq2[*Batch, error] {
	return func(yield func(*Batch, error) bool) {
		reading, stop := context.WithCancel(ctx)
		defer stop()
		ready := make(chan *Batch)
		var err error
		go func() {
			defer close(ready)
			err = split(files, func(b *Batch) bool {
				select {
				case ready <- b:
				case <-reading.Done():
				}
				return reading.Err() == nil
			})
		}()
		for b := range ready {
			if !yield(b, nil) {
				return
			}
		}
		if err := cmp.Or(ctx.Err(), err); err != nil {
			yield(nil, err)
		}
	}
}

// split hands one batch after another to send, for as long as that returns true.
func split(files []*File, send func(*Batch) bool) error {
	batch, earlier := &Batch{}, int64(0)
	defer func() {
		if len(batch.Records) > 0 {
			send(batch)
		}
	}()
	for _, f := range files {
		r := newReader(f)
		for {
			record, at, err := r.next()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return err
			}
			if !batch.accepts(record) {
				full := batch
				if batch = new(Batch); !send(full) {
					return nil
				}
			}
			batch.add(record, at)
			batch.Progress = earlier + r.progress()
		}
		earlier += f.size
	}
	return nil
}
