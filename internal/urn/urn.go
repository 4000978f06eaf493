// Package urn parses the names of DataHub entities.
//
// A URN is never decoded or respelled: two name the same entity only if their texts are equal.
package urn

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"winnow/internal/fault"
)

// MaxLength is the length in bytes of the longest URN.
const MaxLength = 4096

const (
	prefix = "urn:li:"
	// unitSeparator is what DataHub joins the levels of a key with.
	unitSeparator = '\u241f'
)

// URN is a parsed urn:li:<type>:<id> or urn:li:<type>:(<part>,<part>,…).
type URN struct {
	Text, Type string
	// Parts has one element if the id is not a tuple. A part may itself be a URN.
	Parts []string
}

// Parse checks the shape of text and splits it. It accepts entity types that it does not know.
func Parse(text string) (URN, error) {
	if len(text) > MaxLength {
		return URN{}, fault.New(fault.LimitExceeded, "the URN %q is %d bytes long; the limit is %d",
			fault.Clip(text), len(text), MaxLength)
	}
	u, err := parse(text)
	if err != nil {
		return URN{}, fault.At(err, "%q is not a valid URN", fault.Clip(text))
	}
	return u, nil
}

func parse(text string) (URN, error) {
	if err := checkCharacters(text); err != nil {
		return URN{}, err
	}
	rest, ok := strings.CutPrefix(text, prefix)
	if !ok {
		return URN{}, fault.Invalid("it does not begin with %s", prefix)
	}
	entityType, id, _ := strings.Cut(rest, ":")
	if entityType == "" || strings.ContainsFunc(entityType, notInType) {
		return URN{}, fault.Invalid("its entity type is missing or is not a plain name")
	}
	if id == "" {
		return URN{}, fault.Invalid("it has no id after the entity type")
	}
	parts, err := split(id)
	if err != nil {
		return URN{}, err
	}
	if key := keyFields[entityType]; len(key) > 1 && len(parts) != len(key) {
		return URN{}, fault.Invalid("the id of a %s has the %d parts (%s), but this has %d",
			entityType, len(key), strings.Join(key, ","), len(parts))
	}
	return URN{Text: text, Type: entityType, Parts: parts}, nil
}

func checkCharacters(text string) error {
	if !utf8.ValidString(text) {
		return fault.Invalid("it holds invalid UTF-8")
	}
	if len(strings.TrimSpace(text)) != len(text) {
		return fault.Invalid("it begins or ends with white space")
	}
	for _, r := range text {
		if r >= ' ' && r <= '~' {
			continue
		}
		if r == unitSeparator || unicode.IsControl(r) {
			return fault.Invalid("it holds the forbidden character %U", r)
		}
	}
	return nil
}

func notInType(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' && r != '.'
}

// split cuts a tuple at its outermost commas. Any other id is one part, whatever brackets and commas it holds.
func split(id string) ([]string, error) {
	if id[0] != '(' || id[len(id)-1] != ')' {
		return []string{id}, nil
	}
	parts := make([]string, 0, 3)
	depth, start := 0, 1
	for i := 0; i < len(id) && depth >= 0; i++ {
		switch id[i] {
		case '(':
			depth++
		case ')':
			depth--
		case ',':
			if depth == 1 {
				parts = append(parts, id[start:i])
				start = i + 1
			}
		}
	}
	if depth != 0 {
		return nil, fault.Invalid("its brackets are unbalanced")
	}
	parts = append(parts, id[start:len(id)-1])
	for i, part := range parts {
		if part == "" {
			return nil, fault.Invalid("part %d of its id is empty", i+1)
		}
	}
	return parts, nil
}
