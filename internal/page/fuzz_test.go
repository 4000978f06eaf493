package page

import (
	"testing"

	"winnow/internal/fault"
)

// A cursor is refused as the caller's mistake, or gives a key that a page can end on and go on from.
func FuzzCursor(f *testing.F) {
	f.Add(encode("list", []any{"urn:li:tag:a", 7}))
	f.Add(encode("list", []any{"\x00", nil}))
	f.Add(encode("other", []any{"a", 1.5}))
	f.Fuzz(func(t *testing.T, cursor string) {
		var text, textAgain string
		var number, numberAgain int64
		if _, err := (Request{After: cursor}).Open("list", &text, &number); err != nil {
			if !fault.Is(err, fault.InvalidInput) {
				t.Fatal(err)
			}
			return
		}
		_, err := Request{After: encode("list", []any{text, number})}.Open("list", &textAgain, &numberAgain)
		if err != nil || textAgain != text || numberAgain != number {
			t.Errorf("(%q, %d) came back as (%q, %d), %v", text, number, textAgain, numberAgain, err)
		}
	})
}
