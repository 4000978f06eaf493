package aspect

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"winnow/internal/fault"
)

const (
	opAdd     = "add"
	opRemove  = "remove"
	opReplace = "replace"
	// opUnlink is Winnow's own: UnlinkPatch appends it, and no caller can send it.
	opUnlink = "unlink"
)

// patchDoc is a patch. Its JSON is a bare list of steps unless it states keys.
type patchDoc struct {
	Keys  map[string][]string `json:"arrayPrimaryKeys"`
	Steps []step              `json:"patch"`
}

type step struct {
	Op      string         `json:"op"`
	Path    *string        `json:"path,omitzero"`
	Targets []string       `json:"targets,omitzero"`
	Value   jsontext.Value `json:"value,omitzero"`
}

func decodePatch(raw []byte) (patchDoc, error) {
	var doc patchDoc
	var into any = &doc
	if jsontext.Value(raw).Kind() == '[' {
		into = &doc.Steps
	}
	if err := json.Unmarshal(raw, into); err != nil {
		return patchDoc{}, fault.Invalid("the patch is not valid: %s", fault.Clip(err.Error()))
	}
	if doc.Steps == nil {
		return patchDoc{}, fault.Invalid("a patch is a list of steps, or an object with such a list in `patch`")
	}
	return doc, nil
}

func (d patchDoc) encode() ([]byte, error) {
	if len(d.Keys) == 0 {
		return json.Marshal(d.Steps)
	}
	return json.Marshal(d, json.Deterministic(true))
}

// normalizePatch checks a caller's patch to the named aspect and returns its canonical form.
func normalizePatch(name string, raw []byte) ([]byte, error) {
	doc, err := decodePatch(raw)
	if err != nil {
		return nil, err
	}
	for field, key := range doc.Keys {
		for _, keyField := range key {
			if keyField == "" || len(key)+strings.Count(keyField, levelSeparator) > maxDepth {
				return nil, fault.Invalid("the key of %q has an empty field or is too long", fault.Clip(field))
			}
		}
	}
	for i, s := range doc.Steps {
		if doc.Steps[i], err = s.normalize(name); err != nil {
			return nil, fault.At(err, "patch[%d]", i)
		}
	}
	patch, err := doc.encode()
	if err != nil {
		return nil, err
	}
	return patch, checkSize(patch)
}

func (s step) normalize(name string) (step, error) {
	if s.Op != opAdd && s.Op != opRemove && s.Op != opReplace {
		return step{}, fault.Invalid("op %q is not supported; use add, remove or replace", fault.Clip(s.Op))
	}
	if s.Path == nil || *s.Path != "" && !strings.HasPrefix(*s.Path, "/") {
		return step{}, fault.Invalid("path must begin with /")
	}
	if strings.Count(*s.Path, "/") > maxDepth {
		return step{}, fault.New(fault.LimitExceeded, "path has more than %d segments", maxDepth)
	}
	path := s.segments()
	if len(path) == 0 && (s.Op == opRemove || s.Value.Kind() != '{') {
		return step{}, fault.Invalid("the empty path takes only a whole value; to empty the aspect, use DELETE")
	}
	if s.Op == opRemove {
		return step{Op: s.Op, Path: s.Path}, nil
	}
	if len(s.Value) == 0 || s.Value.Kind() == 'n' {
		return step{}, fault.Invalid("%s needs a value; to clear a field, use remove", s.Op)
	}
	value, err := canonical(s.Value, len(path) > 0 && isUserMap(path[len(path)-1]))
	if err == nil && name == Status {
		err = checkStatusStep(path, value)
	}
	return step{Op: s.Op, Path: s.Path, Value: value}, err
}

var pointerUnescaper = strings.NewReplacer("~1", "/", "~0", "~")

// segments splits the step's JSON pointer.
func (s step) segments() []string {
	if s.Path == nil {
		return nil
	}
	path := strings.Split(*s.Path, "/")[1:]
	for i, segment := range path {
		if strings.Contains(segment, "~") {
			path[i] = pointerUnescaper.Replace(segment)
		}
	}
	return path
}
