package aspect

import (
	"strings"
	"testing"

	"winnow/internal/fault"
	"winnow/internal/urn"
)

const orders = "urn:li:dataset:(urn:li:dataPlatform:hive,orders,PROD)"

// expand keeps the tables readable: ' stands for ", and @ for "urn:li:".
var expand = strings.NewReplacer("'", `"`, "@", "urn:li:").Replace

func mustURN(t testing.TB, text string) urn.URN {
	t.Helper()
	u, err := urn.Parse(expand(text))
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func mustWrite(t testing.TB, name string, change Change, text string) Write {
	t.Helper()
	w, err := NewWrite(mustURN(t, orders), name, change, []byte(expand(text)))
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// valueOf returns the canonical form of text, and nil for "".
func valueOf(t testing.TB, text string) []byte {
	t.Helper()
	if text == "" {
		return nil
	}
	return mustWrite(t, "any", Upsert, text).Body
}

func checkValue(t testing.TB, got []byte, want string) {
	t.Helper()
	if want := valueOf(t, want); string(got) != string(want) || (got == nil) != (want == nil) {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestClassOf(t *testing.T) {
	for name, want := range map[string]Class{
		"status": ClassStatus, "operation": ClassTimeseries, "ownership": ClassAnnotation,
		"editableSchemaMetadata": ClassAnnotation, "corpUserEditableInfo": ClassAnnotation,
		"datasetKey": ClassDefining, "container": ClassDefining, "somethingNew": ClassDefining,
	} {
		if got := ClassOf(name); got != want {
			t.Errorf("%s: got %d, want %d", name, got, want)
		}
	}
}

func TestNewWriteRefuses(t *testing.T) {
	for _, c := range []struct {
		name       string
		change     Change
		raw, cause string
	}{
		{"", Upsert, `{}`, "missing"},
		{"two words", Upsert, `{}`, "not an aspect name"},
		{"1st", Upsert, `{}`, "not an aspect name"},
		{strings.Repeat("a", 201), Upsert, `{}`, "limit"},
		{"status", Upsert, `{'removed':'true'}`, "true or false"},
		{"status", Patch, `[{'op':'add','path':'/removed','value':1}]`, "true or false"},
		{"status", Patch, `[{'op':'add','path':'/removed/a','value':true}]`, "true or false"},
		{"status", Patch, `[{'op':'add','path':'','value':{'removed':1}}]`, "true or false"},
		{"operation", Upsert, `{}`, "timestampMillis"},
		{"operation", Upsert, `{'timestampMillis':1.5}`, "timestampMillis"},
		{"operation", Upsert, `{'timestampMillis':'1'}`, "timestampMillis"},
		{"operation", Upsert, `{'timestampMillis':253402300800000}`, "timestampMillis"},
		{"operation", Upsert, `{'timestampMillis':-62167219200001}`, "timestampMillis"},
		{"operation", Patch, `[]`, "time series"},
		{"operation", Delete, ``, "time series"},
		{"domains", Patch, `{'domains':[]}`, "list of steps"},
		{"domains", Patch, `[{'op':'move','from':'/a','path':'/b'}]`, "not supported"},
		{"domains", Patch, `[{'op':'unlink','targets':['@domain:a']}]`, "not supported"},
		{"domains", Patch, `[{'op':'add','value':{}}]`, "begin with /"},
		{"domains", Patch, `[{'op':'add','path':'a','value':1}]`, "begin with /"},
		{"domains", Patch, `[{'op':'add','path':'/a','value':null}]`, "needs a value"},
		{"domains", Patch, `[{'op':'remove','path':''}]`, "DELETE"},
		{"domains", Patch, `{'arrayPrimaryKeys':{'a':['']},'patch':[]}`, "empty field"},
	} {
		_, err := NewWrite(mustURN(t, orders), c.name, c.change, []byte(expand(c.raw)))
		if !fault.Is(err, fault.InvalidInput) || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%s %s: got %v, want a refusal that says %q", c.name, c.raw, err, c.cause)
		}
	}
}

func TestSampleIdentity(t *testing.T) {
	// The spellings in one group are one sample, and no two groups are.
	groups := [][]string{
		{``, `,'rowCount':3`, `,'partitionSpec':{'type':'FULL_TABLE','partition':'FULL_TABLE_SNAPSHOT'}`},
		{`,'partitionSpec':{'partition':'a'}`, `,'partitionSpec':{'partition':'a','type':'PARTITION'}`},
		{`,'partitionSpec':{'partition':'a','type':'QUERY'}`},
		{`,'eventGranularity':{'unit':'DAY'}`, `,'eventGranularity':{'unit':'DAY','multiple':1}`},
		{`,'eventGranularity':{'unit':'DAY','multiple':2}`},
		{`,'messageId':'a'`},
	}
	groupOf := make(map[Sample]int)
	for i, group := range groups {
		for _, members := range group {
			sample := mustWrite(t, "datasetProfile", Upsert, `{'timestampMillis':-7`+members+`}`).Sample
			if other, seen := groupOf[sample]; sample.At != -7 || seen && other != i {
				t.Errorf("%s: got %v, as in group %d", members, sample, other)
			}
			groupOf[sample] = i
		}
	}
	if len(groupOf) != len(groups) {
		t.Errorf("%d samples, want %d", len(groupOf), len(groups))
	}
}

func TestRunID(t *testing.T) {
	for id, want := range map[string]string{
		"nightly": "nightly", "no-run-id-provided": "", "__datahub-delete-cli": "", "__datahub-graph-client": "",
		"delete-run-id": "",
	} {
		if got, err := RunID(id); got != want || err != nil {
			t.Errorf("%s: got %q, %v", id, got, err)
		}
	}
	for _, id := range []string{"", " ", "a\x00", strings.Repeat("a", maxRunIDLength+1)} {
		if _, err := RunID(id); err == nil {
			t.Errorf("%q was accepted", id)
		}
	}
}

func TestStatus(t *testing.T) {
	checkValue(t, WithRemoved(nil, true), `{'removed':true}`)
	checkValue(t, WithRemoved(valueOf(t, `{'a':1.0,'removed':true,'z':[]}`), false), `{'a':1.0,'removed':false,'z':[]}`)
	for text, want := range map[string]bool{
		``: false, `{'removed':true}`: true, `{'removed':false}`: false, `{'a':{'removed':true}}`: false,
	} {
		if Removed(valueOf(t, text)) != want {
			t.Errorf("Removed(%s) is not %t", text, want)
		}
	}
}
