package aspect

import (
	"fmt"
	"strings"
	"testing"

	"winnow/internal/fault"
)

func add(path, value string) string {
	return `{'op':'add','path':'` + path + `','value':` + value + `}`
}
func replace(path, value string) string {
	return `{'op':'replace','path':'` + path + `','value':` + value + `}`
}
func remove(path string) string   { return `{'op':'remove','path':'` + path + `'}` }
func steps(list ...string) string { return "[" + strings.Join(list, ",") + "]" }

func lineages(confidence, upstreams string) string {
	return `{'fineGrainedLineages':[{'confidenceScore':` + confidence + `,'downstreamType':'FIELD','downstreams':['d'],
		'transformOperation':'NONE','upstreamType':'FIELD_SET','upstreams':[` + upstreams + `]}]}`
}

const edge = "/fineGrainedLineages/NONE/d/NONE/"

var applyCases = []struct{ name, aspect, base, patch, want string }{
	{"fields", "x", `{'a':1,'b':2,'c':1.50}`, steps(remove("/a"), replace("/b", "3"), add("/d/e~1~0", "4")),
		`{'b':3,'c':1.50,'d':{'e/~':4}}`},
	{"nothing applies", "x", ``, steps(remove("/a"), replace("/a", "1"), add("/a/b/3", "1")), ``},
	{"through a scalar", "x", `{'a':1}`, steps(add("/a/b", "1")), `{'a':1}`},
	{"whole value", "x", `{'a':1}`, steps(add("", `{'b':1}`)), `{'b':1}`},
	{"user map", "x", ``, steps(add("/customProperties/0", `'a'`), add("/customProperties/-", `'b'`)),
		`{'customProperties':{'0':'a','-':'b'}}`},
	{"whole user map", "x", ``, steps(add("/customProperties", `{'a':'x','fieldDiscriminator':'a'}`)),
		`{'customProperties':{'a':'x','fieldDiscriminator':'a'}}`},
	{"indexes", "x", `{'a':[1,2,{}]}`,
		steps(remove("/a/0"), add("/a/0", "7"), replace("/a/1", "8"), add("/a/2/b", "1"), add("/a/-", "9")),
		`{'a':[7,8,{'b':1},9]}`},
	{"bad indexes", "x", `{'a':[1]}`, steps(add("/a/2", "1"), add("/a/00", "1"), remove("/a/-"), add("/a/k", "1")),
		`{'a':[1]}`},
	{"new array", "x", ``, steps(add("/a/-", "1")), `{'a':[1]}`},

	{"add in place", "globalTags", `{'tags':[{'tag':'b','x':1},{},{'tag':'a'},{'tag':'a'}]}`,
		steps(add("/tags/c", `{}`), add("/tags/b", `{'y':1}`)),
		`{'tags':[{'tag':'b','y':1},{},{'tag':'a'},{'tag':'a'},{'tag':'c'}]}`},
	{"remove duplicates", "globalTags", `{'tags':[{'tag':'a'},{'tag':'a'}]}`, steps(remove("/tags/a")), `{'tags':[]}`},
	{"replace needs the key", "globalTags", `{'tags':[]}`, steps(replace("/tags/a", `{}`)), `{'tags':[]}`},
	{"append to a keyed array", "globalTags", ``, steps(add("/tags/-", `{'tag':'a'}`), add("/tags/-", `{'tag':'a'}`)),
		`{'tags':[{'tag':'a'}]}`},
	{"key that changes", "globalTags", `{'tags':[{'tag':'a'}]}`,
		steps(add("/tags/a/tag", `'b'`), remove("/tags/a"), add("/tags/b/x", "1")), `{'tags':[{'tag':'b','x':1}]}`},
	{"source in the path", "globalTags", `{'tags':[{'tag':'a'}]}`, steps(add("/tags/a/@s:1", `{}`), remove("/tags/a/")),
		`{'tags':[{'tag':'a','attribution':{'source':'@s:1'}}]}`},
	{"stated keys", "globalTags", `{'tags':[{'tag':'a','attribution':{'source':'s'}}]}`,
		`{'arrayPrimaryKeys':{'tags':['attribution␟source','tag']},'patch':` + steps(add("/tags//a", `{}`)) + `}`,
		`{'tags':[{'tag':'a','attribution':{'source':'s'}},{'tag':'a'}]}`},
	{"owner with type", "ownership", `{'owners':[{'owner':'a','type':'X'}]}`,
		steps(add("/owners/a/Y", `{}`), remove("/owners/a/X")), `{'owners':[{'owner':'a','type':'Y'}]}`},
	{"owner without type", "ownership", `{'owners':[{'owner':'a','type':'X'},{'owner':'b','type':'X'},{'owner':'a'}]}`,
		steps(remove("/owners/a"), add("/owners/b", `{'type':'Y'}`), add("/owners/b", `{'type':'X','n':1}`)),
		`{'owners':[{'owner':'b','type':'X','n':1},{'owner':'b','type':'Y'}]}`},
	{"nested keys", "editableSchemaMetadata", ``,
		steps(add("/editableSchemaFieldInfo/f/globalTags/tags/a", `{}`),
			remove("/editableSchemaFieldInfo/g/glossaryTerms/terms/b")),
		`{'editableSchemaFieldInfo':[{'fieldPath':'f','globalTags':{'tags':[{'tag':'a'}]}}]}`},
	{"plain values", "chartInfo", `{'inputs':[{'string':'a'},'b']}`,
		steps(remove("/inputs/a"), add("/inputs/b", `'b'`), add("/inputs/c", `{}`)), `{'inputs':['b','c']}`},
	{"whole array", "domains", `{'domains':['a']}`, steps(add("/domains", `['b','c']`), remove("/domains/b")),
		`{'domains':['c']}`},

	{"new edges", "upstreamLineage", ``,
		steps(add(edge+"a", `{'confidenceScore':0.5}`), add(edge+"b", `{}`), add(edge+"b", `{}`)),
		lineages("0.5", `'a','b'`)},
	{"edge without a query", "dataJobInputOutput", ``, steps(add("/fineGrainedLineages/NONE/d/@schemaField:a", "0.5")),
		lineages("0.5", `'@schemaField:a'`)},
	{"new confidence", "upstreamLineage", lineages("0.5", `'a'`), steps(add(edge+"a", `{}`)), lineages("1.0", `'a'`)},
	{"remove an edge", "upstreamLineage", lineages("1", `'a','b'`), steps(remove(edge + "a")), lineages("1", `'b'`)},
	{"remove the last edge", "upstreamLineage", lineages("1", `'a'`), steps(remove(edge + "a")),
		`{'fineGrainedLineages':[]}`},
	{"remove a downstream", "upstreamLineage", lineages("1", `'a'`), steps(remove("/fineGrainedLineages/NONE/d")),
		`{'fineGrainedLineages':[]}`},
}

func mustApply(t testing.TB, name string, base []byte, patches ...[]byte) []byte {
	t.Helper()
	value, err := Apply(name, base, patches...)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestApply(t *testing.T) {
	for _, c := range applyCases {
		t.Run(c.name, func(t *testing.T) {
			patch := mustWrite(t, c.aspect, Patch, c.patch).Body
			checkValue(t, mustApply(t, c.aspect, valueOf(t, c.base), patch), c.want)
		})
	}
}

func TestApplyLimit(t *testing.T) {
	patch := mustWrite(t, "x", Patch, steps(add(strings.Repeat("/a", maxDepth), `{}`))).Body
	if _, err := Apply("x", nil, patch); !fault.Is(err, fault.LimitExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestPatchSpellingsAreEqual(t *testing.T) {
	list := mustWrite(t, "x", Patch, steps(remove("/a"), add("/b", `{'c':1.0,'d':'é'}`))).Body
	object := mustWrite(t, "x", Patch, `{'arrayPrimaryKeys':{}, 'patch':[{'value':{},'path':'\/a','op':'remove'},`+
		add("/b", `{'d':'\u00e9','e':null,'c':1.0}`)+`]}`).Body
	if string(list) != string(object) {
		t.Errorf("%s differs from %s", list, object)
	}
}

func chainOfAdds(t testing.TB, length int) [][]byte {
	t.Helper()
	patches := make([][]byte, length)
	for i := range patches {
		patches[i] = mustWrite(t, "ownership", Patch, steps(add(fmt.Sprintf("/owners/@corpuser:%d/X", i), `{}`))).Body
	}
	return patches
}

// Allocations stand in for time, which a busy machine would distort.
func TestApplyIsLinear(t *testing.T) {
	cost := func(length int) float64 {
		patches := chainOfAdds(t, length)
		return testing.AllocsPerRun(1, func() { mustApply(t, "ownership", nil, patches...) })
	}
	if short, long := cost(200), cost(2000); long > 15*short {
		t.Errorf("200 adds allocate %.0f times, but 2,000 allocate %.0f times", short, long)
	}
}

func BenchmarkApplyChain(b *testing.B) {
	patches := chainOfAdds(b, 10_000)
	for b.Loop() {
		mustApply(b, "ownership", nil, patches...)
	}
}

func FuzzApply(f *testing.F) {
	for _, c := range applyCases {
		f.Add(c.aspect, []byte(expand(c.base)), []byte(expand(c.patch)))
	}
	f.Fuzz(func(t *testing.T, name string, rawBase, rawPatch []byte) {
		base, _ := Normalize(rawBase) // a bad base stands for an absent one
		w, err := NewWrite(mustURN(t, orders), name, Patch, rawPatch)
		if err != nil {
			return
		}
		value, err := Apply(name, base, w.Body)
		if err != nil && !fault.Is(err, fault.LimitExceeded) {
			t.Fatal(err)
		}
		known := setOf(append(PatchTargets(name, w.Body), targetsOf(name, base)...))
		for _, target := range targetsOf(name, value) {
			if !known[target] {
				t.Fatalf("PatchTargets missed %s", target)
			}
		}
	})
}
