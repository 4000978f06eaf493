package aspect

import (
	"strconv"

	"github.com/tidwall/gjson"

	"winnow/internal/fault"
)

const removedField = "removed"

var errRemovedType = fault.Invalid("removed must be true or false")

// Removed reports whether a status value says that its entity is soft-deleted.
func Removed(status []byte) bool {
	return gjson.GetBytes(status, removedField).Type == gjson.True
}

// WithRemoved returns status, which may be nil, with its removed field set and its other fields kept.
func WithRemoved(status []byte, removed bool) []byte {
	root := newObject()
	if status != nil {
		root = newNode(string(status))
	}
	root.set(removedField, newNode(strconv.FormatBool(removed)))
	return root.appendTo(nil)
}

func checkStatus(status []byte) error {
	if removed := gjson.GetBytes(status, removedField); removed.Exists() && !removed.IsBool() {
		return errRemovedType
	}
	return nil
}

// checkStatusStep refuses an add or replace that would leave a status which checkStatus refuses.
func checkStatusStep(path []string, value []byte) error {
	switch {
	case len(path) == 0:
		return checkStatus(value)
	case path[0] == removedField && (len(path) > 1 || !gjson.ParseBytes(value).IsBool()):
		return errRemovedType
	}
	return nil
}
