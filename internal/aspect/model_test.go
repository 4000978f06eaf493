package aspect

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"winnow/internal/testkit/samples"
)

type dataHubModel struct {
	FabricTypes, TimeseriesAspects []string
	AspectClasses                  map[string]string
	Entities                       map[string]struct {
		KeyAspect          string
		KeyFields, Aspects []string
		SearchFields       map[string][]string
	}
	Relationships []struct{ Aspect, Path, Name, Leaf string }
}

func loadModel(t *testing.T) (model dataHubModel) {
	t.Helper()
	samples.Decode(t, &model, "model.json")
	return model
}

// nest returns the smallest JSON that has leaf at path.
func nest(path, leaf string) string {
	for _, segment := range slices.Backward(strings.Split(path, "/")) {
		if segment == "*" {
			leaf = "[" + leaf + "]"
		} else if segment != "" {
			leaf = "{'" + segment + "':" + leaf + "}"
		}
	}
	return leaf
}

func TestClassesMatchTheModel(t *testing.T) {
	model := loadModel(t)
	if !maps.Equal(environments, setOf(model.FabricTypes)) {
		t.Errorf("environments: got %v, want %v", environments, model.FabricTypes)
	}
	for name := range model.AspectClasses {
		if err := CheckName(name); err != nil {
			t.Error(err)
		}
		if (ClassOf(name) == ClassTimeseries) != slices.Contains(model.TimeseriesAspects, name) {
			t.Errorf("%s has class %d", name, ClassOf(name))
		}
		for entityType, entity := range model.Entities {
			if IsKey(entityType, name) != (name == entity.KeyAspect) {
				t.Errorf("IsKey(%s, %s) is wrong", entityType, name)
			}
		}
	}
}

func TestFactsMatchTheModel(t *testing.T) {
	for entityType, entity := range loadModel(t).Entities {
		factsAt := func(field string) Facts {
			name, path, _ := strings.Cut(field, "/")
			return FactsOf(entityType, name, valueOf(t, nest(path, `'QA'`)))
		}
		for _, field := range entity.SearchFields["_entityName"] {
			if factsAt(field).Name != "QA" {
				t.Errorf("%s: no name from %s", entityType, field)
			}
		}
		for _, field := range entity.SearchFields["env"] {
			if !slices.Equal(factsAt(field).Envs, []string{"QA"}) {
				t.Errorf("%s: no environment from %s", entityType, field)
			}
		}
		if u := mustURN(t, "@"+entityType+":("+strings.Join(entity.KeyFields, ",")+")"); URNFacts(u).Name == "" {
			t.Errorf("%s has no name", u.Text)
		}
	}
}

func TestRelationshipsMatchTheModel(t *testing.T) {
	// Two paths are not relationships in the model: a bare chart input, and a platform instance.
	seen := setOf([]string{"chartInfo/inputs/*", "dataPlatformInstance/instance"})
	for _, r := range loadModel(t).Relationships {
		if strings.HasSuffix(r.Aspect, "Key") || seen[r.Aspect+r.Path] {
			continue
		}
		seen[r.Aspect+r.Path] = true
		value := valueOf(t, nest(r.Path, `'@x:gone'`))
		if links := Links(r.Aspect, value); len(links) != 1 || links[0].Relationship != r.Name {
			t.Errorf("%s%s: got %v, want %s", r.Aspect, r.Path, links, r.Name)
		}

		goes := r.Path
		if r.Leaf != "optional" && r.Leaf != "array-item" {
			goes = goes[:strings.LastIndex(goes, "/")]
		}
		want := ""
		if array, ok := strings.CutSuffix(goes, "/*"); ok {
			want = nest(array, "[]")
		} else if goes != "" {
			want = nest(goes, "null")
		}
		checkValue(t, Unlink(r.Aspect, value, gone), want)
	}
	for name, list := range relationships {
		for _, r := range list {
			for path := range strings.FieldsSeq(r.paths) {
				if !seen[name+"/"+strings.TrimSuffix(path, "?")] {
					t.Errorf("%s/%s is not in the model", name, path)
				}
			}
		}
	}
}
