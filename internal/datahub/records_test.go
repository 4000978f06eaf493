package datahub

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"winnow/internal/aspect"
	"winnow/internal/fault"
)

const tag = "urn:li:tag:a"

// quotes keeps the tables readable: ' stands for ".
var quotes = strings.NewReplacer("'", `"`).Replace

func proposalOf(members string) string { return `{'entityUrn':'` + tag + `',` + members + `}` }

func statusWith(members string) string {
	return proposalOf(`'aspectName':'status','aspect':{'json':{}},` + members)
}

func snapshotOf(aspects string) string {
	return `{'proposedSnapshot':{'a.TagSnapshot':{'urn':'` + tag + `','aspects':[` + aspects + `]}},
		'proposedDelta':null,'systemMetadata':{'runId':'r'}}`
}

type write struct {
	aspect, run string
	change      aspect.Change
	ifAbsent    bool
	body        string
}

var forms = []struct {
	name, record string
	want         []write
}{
	{"file proposal", statusWith(`'entityType':'TAG','systemMetadata':{'runId':'r'},'changeType':'RESTATE'`),
		[]write{{aspect: "status", run: "r", body: `{}`}}},
	{"wire proposal", proposalOf(`'aspectName':'x','aspect':{'value':'{\'b\': 1}','contentType':'application/json'}`),
		[]write{{aspect: "x", body: `{'b':1}`}}},
	{"nulls", statusWith(`'proposedSnapshot':null,'entityKeyAspect':null,'systemMetadata':null,'headers':null`),
		[]write{{aspect: "status", body: `{}`}}},
	{"no run", statusWith(`'systemMetadata':{'runId':'no-run-id-provided'}`), []write{{aspect: "status", body: `{}`}}},
	{"conditional create", statusWith(`'changeType':'CREATE_ENTITY','headers':{'if-none-match':'*'}`),
		[]write{{aspect: "status", change: aspect.CreateEntity, ifAbsent: true, body: `{}`}}},
	{"header on an upsert", statusWith(`'headers':{'If-None-Match':'*'}`), []write{{aspect: "status", body: `{}`}}},
	{"delete", proposalOf(`'changeType':'DELETE','aspectName':'tagKey'`), []write{{aspect: "tagKey", change: aspect.Delete}}},
	{"patch", proposalOf(`'changeType':'PATCH','aspectName':'x','aspect':{'json':[{'op':'remove','path':'/a'}]}`),
		[]write{{aspect: "x", change: aspect.Patch, body: `[{'op':'remove','path':'/a'}]`}}},
	{"key for a URN", `{'entityType':'tag','entityKeyAspect':{'json':{'name':'a'}},'aspectName':'x','aspect':{'json':{}}}`,
		[]write{{aspect: "x", body: `{}`}}},
	{"snapshot", snapshotOf(`{'com.linkedin.pegasus2avro.tag.TagProperties':{'name':'a'}},{'com.acme.NewThing':{}}`),
		[]write{{aspect: "tagProperties", run: "r", body: `{'name':'a'}`}, {aspect: "newThing", run: "r", body: `{}`}}},
	{"empty snapshot", snapshotOf(``), nil},
	{"usage", `{'bucket':5,'duration':'DAY','resource':'` + tag + `','metrics':{'uniqueUserCount':1,
		'users':[{'user':'u','count':2}],'topSqlQueries':null,'fields':[{'fieldName':'f','count':3}]}}`,
		[]write{{aspect: "datasetUsageStatistics", body: `{'eventGranularity':{'multiple':1,'unit':'DAY'},` +
			`'fieldCounts':[{'count':3,'fieldPath':'f'}],'timestampMillis':5,'uniqueUserCount':1,` +
			`'userCounts':[{'count':2,'user':'u'}]}`}}},
}

func TestParseRecord(t *testing.T) {
	for _, c := range forms {
		t.Run(c.name, func(t *testing.T) {
			writes, err := ParseRecord(7, []byte(quotes(c.record)), "")
			if err != nil {
				t.Fatal(err)
			}
			var got []write
			for _, w := range writes {
				if w.Where() != "records[7] ("+tag+")" {
					t.Errorf("the write is at %s", w.Where())
				}
				got = append(got, write{w.Aspect, w.Run, w.Change, w.IfAbsent, strings.ReplaceAll(string(w.Body), `"`, "'")})
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}

func TestRunOverride(t *testing.T) {
	record := [][]byte{[]byte(quotes(statusWith(`'systemMetadata':{'runId':'own'}`)))}
	for runID, want := range map[string]string{"": "own", "other": "other", "no-run-id-provided": ""} {
		if writes, err := ParseRecords(record, runID); err != nil || writes[0].Run != want {
			t.Errorf("%q: got %v, %v", runID, writes, err)
		}
	}
	if _, err := ParseRecords(nil, " "); !fault.Is(err, fault.InvalidInput) {
		t.Errorf("a blank run id: %v", err)
	}
}

func TestParseRecordRefuses(t *testing.T) {
	for record, cause := range map[string]string{
		`[]`:                                     "wrong type",
		`null`:                                   "needs one of",
		`{'aspect':{'json':{}}}`:                 "entityUrn",
		`{'entityUrn':'tag:b'}`:                  "not a valid URN",
		`{'proposedSnapshot':{}}`:                "exactly one",
		`{'bucket':1,'resource':'` + tag + `'}`:  "duration",
		statusWith(`'entityType':'dataset'`):     "entityType",
		statusWith(`'changeType':'MERGE'`):       "changeType",
		statusWith(`'changeType':7`):             "/changeType has the wrong type",
		statusWith(`'aspectName':'x'`):           "duplicate",
		statusWith(`oops`):                       "not valid JSON",
		proposalOf(`'aspectName':'x'`):           "json or a value",
		proposalOf(`'changeType':'DELETE'`):      "aspect name is missing",
		snapshotOf(`{'a.B':{},'a.C':{}}`):        "aspects[0]",
		snapshotOf(`{'a.Status':{'removed':1}}`): "true or false",

		proposalOf(`'aspectName':'x','aspect':{'value':'{'}`):                           "not valid JSON",
		proposalOf(`'aspectName':'x','aspect':{'value':'{}','contentType':'text/xml'}`): "contentType",
	} {
		_, err := ParseRecord(3, []byte(quotes(record)), "")
		where := "records[3]"
		if strings.Contains(record, tag) {
			where += " (" + tag + ")"
		}
		if !fault.Is(err, fault.InvalidInput) || !strings.HasPrefix(err.Error(), where) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %s and %q", record, err, where, cause)
		}
	}
}

func TestDeepRecordsPassTheLimit(t *testing.T) {
	for _, depth := range []int{101, 2 * decoderDepth} {
		value := strings.Repeat(`{'a':`, depth) + "1" + strings.Repeat("}", depth)
		_, err := ParseRecord(0, []byte(quotes(proposalOf(`'aspectName':'x','aspect':{'json':`+value+`}`))), "")
		if !fault.Is(err, fault.LimitExceeded) {
			t.Errorf("depth %d: %v", depth, err)
		}
	}
}

// typicalRecords returns proposals whose aspects are about 500 bytes long, half with links and half with facts.
func typicalRecords(count int) [][]byte {
	const audit = `{'time':1700000000000,'actor':'urn:li:corpuser:ingestion'}`
	const upstream = `{'dataset':'urn:li:dataset:(urn:li:dataPlatform:hive,sales.source_%d,PROD)','type':'TRANSFORMED',` +
		`'auditStamp':` + audit + `}`
	aspects := []string{
		`'aspectName':'datasetProperties','aspect':{'json':{'name':'orders','description':'` + strings.Repeat("word ", 66) +
			`','customProperties':{'team':'sales','env':'prod','tier':'1'},'created':` + audit + `,'tags':[]}}`,
		fmt.Sprintf(`'aspectName':'upstreamLineage','aspect':{'json':{'upstreams':[`+upstream+`,`+upstream+`,`+upstream+`]}}`, 1, 2, 3),
	}
	records := make([][]byte, count)
	for i := range records {
		records[i] = fmt.Appendf(nil, quotes(`{'entityType':'dataset','changeType':'UPSERT',`+
			`'entityUrn':'urn:li:dataset:(urn:li:dataPlatform:hive,sales.t%d,PROD)',%s,`+
			`'systemMetadata':{'lastObserved':1700000000000,'runId':'nightly'}}`), i, quotes(aspects[i%2]))
	}
	return records
}

func TestLargeCallsKeepTheirOrder(t *testing.T) {
	records := typicalRecords(1281)
	writes, err := ParseRecords(records, "")
	if err != nil || len(writes) != len(records) {
		t.Fatalf("got %d writes, %v", len(writes), err)
	}
	for i, w := range writes {
		if w.Record != i || w.URN.Parts[1] != fmt.Sprint("sales.t", i) {
			t.Fatalf("write %d is %s", i, w.Where())
		}
	}
	records[600], records[700] = nil, nil
	if _, err := ParseRecords(records, ""); err == nil || !strings.HasPrefix(err.Error(), "records[600]:") {
		t.Errorf("got %v, want the first bad record", err)
	}
}

// BenchmarkIngest measures all the work that one aspect needs before it is stored, on one core.
func BenchmarkIngest(b *testing.B) {
	records := typicalRecords(1000)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		writes, err := ParseRecord(i, records[i%len(records)], "")
		if err != nil {
			b.Fatal(err)
		}
		w := writes[0]
		aspect.Links(w.Aspect, w.Body)
		aspect.FactsOf(w.URN.Type, w.Aspect, w.Body)
	}
}

func FuzzParseRecord(f *testing.F) {
	for _, c := range forms {
		f.Add([]byte(quotes(c.record)))
	}
	f.Fuzz(func(t *testing.T, record []byte) {
		writes, err := ParseRecord(0, record, "")
		if fault.Is(err, fault.Internal) {
			t.Fatal(err)
		}
		for _, w := range writes {
			checkCanonical(t, w)
		}
	})
}

// checkCanonical asserts that making a write again from its own body changes nothing.
func checkCanonical(t *testing.T, w aspect.Write) {
	t.Helper()
	again, err := aspect.NewWrite(w.URN, w.Aspect, w.Change, w.Body)
	if err != nil || !slices.Equal(again.Body, w.Body) || again.Sample != w.Sample {
		t.Errorf("%s: %s became %s, %v", w.Where(), w.Body, again.Body, err)
	}
}
