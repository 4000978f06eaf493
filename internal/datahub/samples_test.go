package datahub

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"testing"

	"winnow/internal/aspect"
	"winnow/internal/testkit/samples"
)

func TestAspectNamesMatchTheModel(t *testing.T) {
	var model struct{ AspectClasses map[string]string }
	samples.Decode(t, &model, "model.json")
	for want, class := range model.AspectClasses {
		if got := aspectName(class); got != want {
			t.Errorf("%s: got %s, want %s", class, got, want)
		}
	}
}

func TestRealFilesParse(t *testing.T) {
	paths, err := filepath.Glob(samples.Path(t, "files", "*.json"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no sample files: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			var records []json.RawMessage
			samples.Decode(t, &records, "files", filepath.Base(path))
			for i, record := range records {
				writes, err := ParseRecord(i, record, "")
				if err != nil {
					t.Error(err)
				}
				for _, w := range writes {
					checkCanonical(t, w)
					checkRealWrite(t, w)
				}
			}
		})
	}
}

func checkRealWrite(t *testing.T, w aspect.Write) {
	t.Helper()
	value := w.Body
	if w.Change == aspect.Patch {
		var err error
		if value, err = aspect.Apply(w.Aspect, nil, w.Body); value == nil {
			t.Errorf("%s: no step of %s applied: %v", w.Where(), w.Body, err)
		}
	}
	if bytes.Contains(value, []byte(`{"com.linkedin.pegasus2avro`)) || bytes.Contains(value, []byte(`"fieldDiscriminator"`)) {
		t.Errorf("%s: %s is still in file spelling", w.Where(), w.Aspect)
	}
	targets := make(map[string]bool)
	for _, link := range aspect.Links(w.Aspect, value) {
		targets[link.Target] = true
	}
	for _, link := range aspect.Links(w.Aspect, aspect.Unlink(w.Aspect, value, targets)) {
		if link.Relationship != "" {
			t.Errorf("%s: %s survived unlinking", w.Where(), link.Target)
		}
	}
}
