package textfile_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"winnow/internal/textfile"
)

func TestNewReader(t *testing.T) {
	long := strings.Repeat("é€", 5000)
	for name, tc := range map[string]struct {
		file, want string
		err        error
	}{
		"empty":                  {},
		"UTF-8":                  {file: long, want: long},
		"UTF-8 with a mark":      {file: "\xef\xbb\xbfcafé", want: "café"},
		"UTF-16, little-endian":  {file: "\xff\xfea\x00\xe9\x00", want: "aé"},
		"UTF-16, big-endian":     {file: "\xfe\xff\x00a\x00\xe9", want: "aé"},
		"Latin-1":                {file: "caf\xe9s", want: "caf", err: textfile.ErrEncoding},
		"Latin-1 after a mark":   {file: "\xef\xbb\xbfcaf\xe9s", want: "caf", err: textfile.ErrEncoding},
		"cut inside a character": {file: "caf\xc3", want: "caf", err: textfile.ErrEncoding},
	} {
		t.Run(name, func(t *testing.T) {
			for _, file := range []io.Reader{strings.NewReader(tc.file), iotest.OneByteReader(strings.NewReader(tc.file))} {
				got, err := io.ReadAll(textfile.NewReader(file))
				if string(got) != tc.want || !errors.Is(err, tc.err) {
					t.Errorf("got %.20q, %v; want %.20q, %v", got, err, tc.want, tc.err)
				}
			}
		})
	}
}
