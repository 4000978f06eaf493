package objstore

import (
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// The proxy keeps the rules here, since the test server does not accept all that S3 does.
func TestS3ReadsRulesAndKeepsTheirText(t *testing.T) {
	const others = `<Rule><ID>all</ID><Filter/><Status>Enabled</Status><Expiration><Days>90</Days></Expiration></Rule>` +
		`<Rule><ID>dated</ID><Prefix>lake/lake-</Prefix><Status>Enabled</Status><Expiration><Date>2030-01-01T00:00:00.000Z</Date></Expiration></Rule>` +
		`<Rule><ID>off</ID><Filter/><Status>Disabled</Status><Expiration><Days>1</Days></Expiration></Rule>` +
		`<Rule><ID>tagged</ID><Filter><And><Tag><Key>k</Key><Value>&amp;</Value></Tag></And></Filter><Status>Enabled</Status>` +
		`<Expiration><Days>1</Days></Expiration></Rule>` +
		`<Rule><ID>cold</ID><Filter/><Status>Enabled</Status><Transition><Days>30</Days><StorageClass>STANDARD_IA</StorageClass></Transition>` +
		`<Transition><Days>60</Days><StorageClass>GLACIER</StorageClass></Transition><Unheard of="1"/></Rule>`
	s, store, bucket := newS3(t)
	var document, minimumSize atomic.Value
	document.Store("<LifecycleConfiguration>" + others + "</LifecycleConfiguration>")
	bucket.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if !r.URL.Query().Has("lifecycle") {
			return false
		}
		if body, _ := io.ReadAll(r.Body); r.Method == http.MethodPut {
			document.Store(string(body))
			minimumSize.Store(r.Header.Get(minimumSizeHeader))
		}
		w.Header().Set(minimumSizeHeader, "varies_by_storage_class")
		_, err := io.WriteString(w, document.Load().(string))
		return err == nil
	})

	s.ok(store.SetTrashRule(t.Context(), 3), store.SetTrashRule(t.Context(), 7))
	rules, err := store.Rules(t.Context())
	s.ok(err)
	s.equal(rules, []Rule{
		{ID: "all", Days: 90, Whole: true, Trash: true, Held: true, Elsewhere: true},
		{ID: "dated", Date: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), Trash: true, Elsewhere: true},
		{ID: TrashRuleID, Days: 7, Trash: true},
	})
	s.ok(store.SetTrashRule(t.Context(), 0))
	_, kept, _ := strings.Cut(document.Load().(string), ">")
	s.equal(kept, others+"</LifecycleConfiguration>")
	s.equal(minimumSize.Load(), "varies_by_storage_class")
}
