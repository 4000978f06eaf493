package gql

import (
	"encoding/json"
	"testing"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"winnow/internal/fault"
)

// A body is refused as the caller's mistake, or is JSON and holds an operation that can be measured.
func FuzzRequest(f *testing.F) {
	documents := newDocuments(gqlparser.MustLoadSchema(&ast.Source{Input: `
		scalar JSON
		enum Mode { SOFT HARD }
		input Filter { urns: [String!], mode: Mode! = SOFT, value: JSON, not: Filter }
		type Query { find(filter: Filter, first: Int! = 5, value: JSON): [Query!]! name: String }`}))
	f.Add(`{"query":"query($f: Filter, $n: Int!) { find(filter: $f, first: $n) { name } }","variables":{"n":1,"f":{"urns":["a"],"not":{"mode":"HARD"}}}}`)
	f.Add(`{"variables":{"v":[1e9,{}],"b":true},"operationName":"A","query":"query A($v: JSON, $b: Boolean!) { find(value: {a: [$v]}) @skip(if: $b) { ...F } } fragment F on Query { name }"}`)
	f.Add(`{"query":"{ find(filter: {value: {a: 1.0}, urns: \"a\"}) { ... { __typename } } }","extensions":{}}`)
	f.Fuzz(func(t *testing.T, body string) {
		r, err := readRequest([]byte(body), documents)
		if err == nil {
			if !json.Valid([]byte(body)) {
				t.Error("a body that is not JSON was accepted")
			}
			err = admit(r.operation, r.variables)
		}
		if err != nil && fault.Public(listOf(err)[0]).Code == fault.Internal {
			t.Error(err)
		}
	})
}
