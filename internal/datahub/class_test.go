package datahub

import (
	"testing"

	"winnow/internal/testkit/samples"
)

func TestEveryAspectHasItsClass(t *testing.T) {
	var model struct{ AspectClasses map[string]string }
	samples.Decode(t, &model, "model.json")
	for name, want := range model.AspectClasses {
		if got := ClassName(name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
