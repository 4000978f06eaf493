package aspect

import (
	"bytes"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"winnow/internal/fault"
)

var normalForms = []struct{ name, raw, want string }{
	{"order and space", ` { 'b' : [ 2, {'d':1,'c':{}} ], 'a!':1, 'a' : [] } `, `{'a':[],'a!':1,'b':[2,{'c':{},'d':1}]}`},
	{"numbers", `{'a':[1.0,1e3,-0,12345678901234567890123]}`, `{'a':[1.0,1e3,-0,12345678901234567890123]}`},
	{"strings", `{'\u0062':'\u00e9\/<\u000a\u0000\ud83d\ude00','a':''}`, `{'a':'','b':'é/<\n\u0000😀'}`},
	{"nulls", `{'z':null,'b':[null,{'c':null}],'a':null}`, `{'b':[null,{}]}`},
	{"class", `{'t':{'com.linkedin.pegasus2avro.a.B':{},'x':null}}`, `{'t':{'com.linkedin.a.B':{}}}`},
	{"class among others", `{'com.linkedin.pegasus2avro.B':1,'x':1}`, `{'com.linkedin.pegasus2avro.B':1,'x':1}`},
	{"alias", `{'c':{'fieldDiscriminator':'id','code':null,'id':1}}`, `{'c':{'id':1}}`},
	{"alias of nothing", `{'fieldDiscriminator':'a','b':1}`, `{'b':1,'fieldDiscriminator':'a'}`},
	{
		"user map like a class",
		`{'customProperties':{'com.linkedin.pegasus2avro.B':'x'}}`,
		`{'customProperties':{'com.linkedin.pegasus2avro.B':'x'}}`,
	},
	{
		"user map like an alias",
		`{'customProperties':{'a':'x','fieldDiscriminator':'a'}}`,
		`{'customProperties':{'a':'x','fieldDiscriminator':'a'}}`,
	},
}

func TestNormalize(t *testing.T) {
	for _, c := range normalForms {
		if got, err := Normalize([]byte(expand(c.raw))); string(got) != expand(c.want) {
			t.Errorf("%s: got %s, %v", c.name, got, err)
		}
	}
}

func TestNormalizeRefuses(t *testing.T) {
	for _, raw := range []string{
		``, `null`, `[]`, `'a'`, `{`, `{'a'}`, `{'a':}`, `{'a':1,}`, `{1:1}`, `{{}:1}`, `{'a':[1}`, `{} {}`, `{}x`,
		`{'a':1,'b':1,'\u0061':null}`, "{'a':'\xff'}",
	} {
		if _, err := Normalize([]byte(expand(raw))); !fault.Is(err, fault.InvalidInput) {
			t.Errorf("%s: %v", raw, err)
		}
	}
}

func TestNormalizeLimits(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth) }
	sized := func(size int) string { return `{"a":"` + strings.Repeat("x", size-8) + `"}` }
	for limit, build := range map[int]func(int) string{maxDepth: nested, maxSize: sized} {
		if _, err := Normalize([]byte(build(limit))); err != nil {
			t.Errorf("at %d: %v", limit, err)
		}
		if _, err := Normalize([]byte(build(limit + 1))); !fault.Is(err, fault.LimitExceeded) {
			t.Errorf("over %d: %v", limit, err)
		}
	}
}

func FuzzNormalize(f *testing.F) {
	for _, c := range normalForms {
		f.Add([]byte(expand(c.raw)))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		before := bytes.Clone(raw)
		once, err := Normalize(raw)
		if !bytes.Equal(raw, before) {
			t.Fatal("the input was changed")
		}
		if err != nil {
			return
		}
		if twice, err := Normalize(once); !bytes.Equal(once, twice) || !jsontext.Value(raw).IsValid() {
			t.Fatalf("%s gave %s, then %s, %v", raw, once, twice, err)
		}
	})
}
