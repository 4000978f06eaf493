// Package secret keeps tokens, blob handles and passwords out of logs and messages.
package secret

import (
	"crypto/rand"
	"io"
	"regexp"
)

const tokenPrefix = "winnow_"

// NewToken returns a token with 130 random bits. Its prefix lets Hide, and scanners of source code, recognise it.
func NewToken() string { return tokenPrefix + rand.Text() }

// patterns each match a secret, and capture what is kept before and after it. None matches a quote or a backslash, so
// JSON stays valid.
var patterns = []*regexp.Regexp{
	regexp.MustCompile(`(` + tokenPrefix + `)[A-Z2-7]{26,}`),
	regexp.MustCompile(`(\d-)[a-z2-7]{26,}`), // A handle starts with its blob's id, which is enough to find the blob.
	regexp.MustCompile(`(://[^\s"\\/:]*:)[^\s"\\/]+(@)`),
}

// Hide puts an ellipsis in the place of each secret in a text.
func Hide(text string) string {
	for _, pattern := range patterns {
		text = pattern.ReplaceAllString(text, "${1}…${2}")
	}
	return text
}

// Filter returns a writer that hides secrets, for a log that writes whole lines. The errors of stores and drivers name
// objects and addresses, and no care at the place where they are logged could foresee them all.
func Filter(w io.Writer) io.Writer { return filter{w} }

type filter struct{ next io.Writer }

func (f filter) Write(line []byte) (int, error) {
	if _, err := io.WriteString(f.next, Hide(string(line))); err != nil {
		return 0, err
	}
	return len(line), nil
}
