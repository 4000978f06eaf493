package urn

import "strings"

// Key returns the fields of the key aspect that the URN stands for, or nil if its entity type is not a known one.
func (u URN) Key() map[string]string {
	fields, parts := keyFields[u.Type], u.Parts
	if fields == nil {
		return nil
	}
	if len(fields) == 1 { // An id in brackets is still one field.
		parts = []string{strings.TrimPrefix(u.Text, prefix+u.Type+":")}
	}
	key := make(map[string]string, len(fields))
	for i, field := range fields {
		key[field] = parts[i]
	}
	return key
}

// IsKnownType reports whether DataHub's model has an entity type of this name, in any letter case.
func IsKnownType(name string) bool {
	for known := range keyFields {
		if strings.EqualFold(known, name) {
			return true
		}
	}
	return false
}
