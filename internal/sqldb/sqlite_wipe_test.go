package sqldb

import (
	"bytes"
	"testing"
)

func TestWipeClearsOnlyTheGapOfABTreePage(t *testing.T) {
	for name, test := range map[string]struct {
		header   []byte
		from, to int
	}{
		"table leaf":                  {[]byte{13, 0, 0, 0, 3, 1, 0}, 14, 256},
		"index leaf":                  {[]byte{10, 0, 0, 0, 0, 16, 0}, 8, 4096},
		"index interior":              {[]byte{2, 0, 0, 0, 3, 1, 0}, 18, 256},
		"full":                        {[]byte{13, 0, 0, 0, 3, 0, 14}, 0, 0},
		"damaged":                     {[]byte{13, 0, 0, 0, 3, 99, 0}, 0, 0},
		"pointer map":                 {[]byte{2, 0, 0, 0, 0, 5, 0}, 0, 0},
		"overflow to the last page":   {[]byte{maxPages >> 24, 255, 255, 0, 1, 1, 0}, 0, 0},
		"overflow that ends a record": {[]byte{0, 0, 0, 0, 1, 1, 0}, 0, 0},
		"the file's header":           {[]byte("SQLite format 3"), 0, 0},
	} {
		page := bytes.Repeat([]byte{'x'}, pageSize)
		copy(page, test.header)
		want := bytes.Clone(page)
		clear(want[test.from:test.to])
		if wipe(page); !bytes.Equal(page, want) {
			t.Errorf("%s: want exactly bytes %d to %d cleared", name, test.from, test.to)
		}
	}
}
