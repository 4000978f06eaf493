package gql_test

import (
	"encoding/json"
	"testing"

	"winnow/internal/fault"
	"winnow/internal/testkit/apitest"
)

func TestJSONKeepsEveryDigit(t *testing.T) {
	s := startWithOrders(t)
	const (
		numbers = `[123456789012345678901234567890, 9007199254740993, 0.1000000000000000000001, -1.50, 1e400]`
		want    = `{"a": ` + numbers + `, "b": [], "c": "é\n\"", "d": true}`
		set     = `setAspect(urn: "` + orders + `", aspect: "notes", value: `
		read    = `) { aspect(name: "notes") { value } } }`
		inline  = `{a: ` + numbers + `, b: [], c: "é\n\"", d: true}`
	)
	for name, c := range map[string]struct {
		query string
		vars  apitest.Vars
	}{
		"variable": {`mutation($v: JSON!) { ` + set + `$v` + read, apitest.Vars{"v": json.RawMessage(want)}},
		"inline":   {`mutation { ` + set + inline + read, nil},
		"default":  {`mutation($v: JSON = ` + inline + `) { ` + set + `$v` + read, nil},
		"fragment": {`mutation { ...F } fragment F on Mutation { ` + set + inline + read, nil},
		"mixed": {
			`mutation($a: JSON, $c: String) { ` + set + `{a: $a, b: [], c: $c, d: true}` + read,
			apitest.Vars{"a": json.RawMessage(numbers), "c": "é\n\""},
		},
	} {
		t.Run(name, func(t *testing.T) {
			for range 2 { // The second time, the query comes from the cache.
				s.In(t).Do(`mutation { ` + set + `{other: 1}` + read)
				s.In(t).Do(c.query, c.vars).Want("setAspect.aspect.value", want)
			}
		})
	}
	s.Do(`mutation { ingest(input: {records: {entityUrn: "`+orders+`", changeType: UPSERT, aspectName: "more",
		aspect: {json: `+inline+`}}}) { records } }`).Want("ingest.records", "1")
	s.Do(`{ entity(urn: "`+orders+`") { aspect(name: "more") { value } } }`).Want("entity.aspect.value", want)
}

func TestScalars(t *testing.T) {
	s := apitest.Start(t)
	fields := map[string]string{
		"Int64": `catalog(id: "none") { partition(layer: "l", name: "p", version: VALUE) { name } }`,
		"Time":  `entity(urn: "` + orders + `") { timeseries(aspect: "operation", endTime: VALUE) { totalCount } }`,
		"Int":   `runs(first: VALUE) { totalCount }`,
		"ID":    `run(id: VALUE) { id }`,

		"String":  `__type(name: VALUE) { name }`,
		"Boolean": `entity(urn: "` + orders + `", includeDeleted: VALUE) { urn }`,
	}
	for _, c := range []struct {
		scalar    string
		good, bad []string
	}{
		{"Int64", []string{`9223372036854775807`, `"9223372036854775807"`, `-1`},
			[]string{`9223372036854775808`, `"9223372036854775808"`, `1.5`, `1e3`, `""`, `"+1"`, `"0x1"`, `true`, `[1]`}},
		{"Time", []string{`"2027-03-01T12:00:00Z"`, `"2027-03-01t12:00:00.123+05:30"`},
			[]string{`"2027-03-01T12:00:00"`, `"2027-03-01"`, `"2027-03-01 12:00:00Z"`, `""`, `1700000000`}},
		{"Int", []string{`0`, `1000`}, []string{`-1`, `1001`, `4294967297`, `99999999999999999999`, `1.5`, `"1"`}},
		{"ID", []string{`"a"`, `7`}, []string{`1.5`, `true`, `{}`}},
		{"String", []string{`"Hold"`}, []string{`7`, `["Hold"]`}},
		{"Boolean", []string{`true`}, []string{`"true"`, `1`}},
	} {
		check := func(want fault.Code, values []string) {
			for _, value := range values {
				inline := s.Try("{ " + fill(fields[c.scalar], value) + " }")
				variable := s.Try("query($v: "+c.scalar+"!) { "+fill(fields[c.scalar], "$v")+" }", apitest.Vars{"v": json.RawMessage(value)})
				if inline.Code() != want || variable.Code() != want {
					t.Errorf("%s %s: want %q\ninline: %s\nvariable: %s", c.scalar, value, want, inline.Body, variable.Body)
				}
			}
		}
		check("", c.good)
		check(fault.InvalidInput, c.bad)
	}
}

func TestBadVariablesChangeNothing(t *testing.T) {
	s := startWithOrders(t)
	const (
		query = `mutation($in: DeleteEntityInput!, $dry: Boolean) { deleteEntity(input: $in, dryRun: $dry) { plan } }`
		urn   = `"urn":"` + orders + `"`
	)
	for variables, message := range map[string]string{
		`{}`:                                   "$in is required",
		`{"in":null}`:                          "$in cannot be null",
		`{"in":"x"}`:                           "$in must be an object",
		`{"in":{` + urn + `},"dry":null}`:      "$dry cannot be null",
		`{"in":{` + urn + `,"mode":"soft"}}`:   "$in.mode must be one of [SOFT HARD]",
		`{"in":{` + urn + `,"recursiv":true}}`: `no field "recursiv"`,
		`{"in":{` + urn + `,` + urn + `}}`:     "$in.urn is given twice",
		`{"in":{"urns":["` + orders + `",7]}}`: "$in.urns[1]: a String",
	} {
		r := post(s, `{"query":"`+query+`","variables":`+variables+`}`)
		if r.Code() != fault.InvalidInput {
			t.Errorf("%s: %s", variables, r.Body)
		}
		wantContains(t, r.Message(), message)
	}
	wantContains(t, s.Refused(fault.InvalidInput, `mutation($in: RollbackRunInput!) { rollbackRun(input: $in) { plan } }`,
		apitest.Vars{"in": apitest.Vars{}}), "$in.runId is required")
	wantUntouched(s)

	s.Do(query, apitest.Vars{"in": apitest.Vars{"urns": orders}})
	s.Do(`{ entities { totalCount } }`).Want("entities.totalCount", "0")
}
