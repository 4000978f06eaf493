package urn

import (
	"slices"
	"strings"
	"testing"

	"winnow/internal/fault"
	"winnow/internal/testkit/samples"
)

const orders = "urn:li:dataset:(urn:li:dataPlatform:hive,orders,PROD)"

var good = []URN{
	{"urn:li:tag:pii", "tag", []string{"pii"}},
	{"urn:li:tag:a b:c,d (é", "tag", []string{"a b:c,d (é"}},
	{"urn:li:tag:(a) and (b)", "tag", []string{"a) and (b"}},
	{"urn:li:tag:100%2C", "tag", []string{"100%2C"}},
	{"urn:li:widget:(a,b,c,d)", "widget", []string{"a", "b", "c", "d"}},
	{orders, "dataset", []string{"urn:li:dataPlatform:hive", "orders", "PROD"}},
	{"urn:li:schemaField:(" + orders + ",sum(a,b))", "schemaField", []string{orders, "sum(a,b)"}},
}

func TestParse(t *testing.T) {
	for _, want := range good {
		got, err := Parse(want.Text)
		if err != nil || got.Text != want.Text || got.Type != want.Type || !slices.Equal(got.Parts, want.Parts) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestParseNamesTheCause(t *testing.T) {
	for text, cause := range map[string]string{
		"":                       "does not begin",
		"URN:LI:tag:a":           "does not begin",
		" urn:li:tag:a":          "white space",
		"urn:li:tag:a\u00a0":     "white space",
		"urn:li:tag:a\u241fb":    "U+241F",
		"urn:li:tag:a\x00b":      "U+0000",
		"urn:li:tag:a\xff":       "UTF-8",
		"urn:li::a":              "entity type",
		"urn:li:my tag:a":        "entity type",
		"urn:li:tag":             "no id",
		"urn:li:tag:()":          "part 1",
		"urn:li:chart:(a,)":      "part 2",
		"urn:li:chart:(a,(b)":    "unbalanced",
		"urn:li:chart:(a)),((b)": "unbalanced",
		"urn:li:chart:(a,b,c)":   "has 3",
		"urn:li:dataset:orders":  "has 1",
	} {
		if _, err := Parse(text); !fault.Is(err, fault.InvalidInput) || !strings.Contains(err.Error(), cause) {
			t.Errorf("Parse(%q) = %v, want a refusal that says %q", text, err, cause)
		}
	}
}

func TestParseLimit(t *testing.T) {
	longest := "urn:li:tag:" + strings.Repeat("a", MaxLength-len("urn:li:tag:"))
	if _, err := Parse(longest); err != nil {
		t.Error(err)
	}
	if _, err := Parse(longest + "a"); !fault.Is(err, fault.LimitExceeded) {
		t.Errorf("one byte over: %v", err)
	}
}

func TestFromKey(t *testing.T) {
	key := map[string]string{"parent": orders, "fieldPath": "f(a,b)%"}
	if u, err := FromKey("schemaField", key); err != nil || u.Text != "urn:li:schemaField:("+orders+",f%28a%2Cb%29%)" {
		t.Errorf("got %q, %v", u.Text, err)
	}
	for _, entityType := range []string{"widget", "dataset"} {
		if _, err := FromKey(entityType, key); !fault.Is(err, fault.InvalidInput) {
			t.Errorf("%s: %v", entityType, err)
		}
	}
}

func TestKeysMatchTheModel(t *testing.T) {
	var model struct {
		Entities map[string]struct{ KeyFields []string }
	}
	samples.Decode(t, &model, "model.json")
	if len(keyFields) != len(model.Entities) {
		t.Errorf("%d types, want %d", len(keyFields), len(model.Entities))
	}
	for name, entity := range model.Entities {
		if !slices.Equal(keyFields[name], entity.KeyFields) {
			t.Errorf("%s: got %v, want %v", name, keyFields[name], entity.KeyFields)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, u := range good {
		f.Add(u.Text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		u, err := Parse(text)
		if err != nil {
			if fault.Is(err, fault.Internal) {
				t.Fatal(err)
			}
			return
		}
		head, id := prefix+u.Type+":", strings.Join(u.Parts, ",")
		if text != head+id && text != head+"("+id+")" || slices.Contains(u.Parts, "") {
			t.Fatalf("%q has the parts %q", text, u.Parts)
		}
	})
}
