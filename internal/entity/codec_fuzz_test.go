package entity

import (
	"bytes"
	"reflect"
	"testing"

	"winnow/internal/aspect"
)

// Any bytes are found damaged, or decode to something that survives being stored again.
func FuzzCodec(f *testing.F) {
	v := value{hash: hashOf([]byte("{}")), bundle: 1, facts: &aspect.Facts{Name: "orders", Envs: []string{"PROD"}}}
	f.Add(encodeWrites([]write{{aspect: "status", action: actionMark, verdict: verdictRemoved}, {aspect: "notes", value: v}}))
	f.Add(encodeHead(&head{lastBundle: 1, slots: []slot{{aspect: "notes", run: 2, at: 3, value: v, patches: []value{v}}}}))
	f.Add(appendBody(nil, v.hash, []byte("{}")))
	f.Fuzz(func(t *testing.T, data []byte) {
		if writes, err := decodeWrites(string(data)); err == nil {
			if again, err := decodeWrites(string(encodeWrites(writes))); err != nil || !reflect.DeepEqual(again, writes) {
				t.Errorf("the writes %v came back as %v, %v", writes, again, err)
			}
		}
		if h, err := decodeHead(string(data)); err == nil {
			if again, err := decodeHead(string(encodeHead(&h))); err != nil || !reflect.DeepEqual(again, h) {
				t.Errorf("the head %v came back as %v, %v", h, again, err)
			}
		}
		for h, body := range bodies(data) {
			if again := findBody(expand(compress(appendBody(nil, h, body))), h); !bytes.Equal(again, body) {
				t.Errorf("the body %q came back as %q", body, again)
			}
		}
	})
}
