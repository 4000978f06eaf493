package fault

import (
	"strings"
	"unicode/utf8"
)

// CheckText refuses an argument that is blank, longer than limit bytes, or not text that a database can hold.
func CheckText(argument, text string, limit int) error {
	switch {
	case strings.TrimSpace(text) == "":
		return Invalid("%s is blank", argument)
	case len(text) > limit:
		return New(LimitExceeded, "%s is %d bytes long; the limit is %d", argument, len(text), limit)
	case strings.ContainsRune(text, 0) || !utf8.ValidString(text):
		return Invalid("%s holds a NUL character or invalid UTF-8", argument)
	}
	return nil
}
