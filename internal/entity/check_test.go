package entity_test

import (
	"fmt"
	"strings"
	"testing"

	"winnow/internal/aspect"
)

func TestCheckFindsDamage(t *testing.T) {
	for _, test := range []struct{ damage, want string }{
		{"DELETE FROM bundle WHERE number = 1", "value is missing or altered"},
		{"UPDATE bundle SET data = $1 WHERE number = 1", "value is missing or altered"},
		{"INSERT INTO bundle SELECT entity, 99, data FROM bundle WHERE number = 1", "no write uses"},
		{"DELETE FROM log WHERE seq = 1", "no write uses"},
		{"UPDATE log SET seq = 0 WHERE seq = 2", "current value of datasetProperties"},
		{"INSERT INTO log SELECT entity, 3, run, at, operation, weight, writes FROM log WHERE seq = 2", "first to use its bundle"},
		{"INSERT INTO remnant SELECT 1, id FROM entity", "queued for erasure"},
		{"UPDATE log SET writes = $1", "damaged"},
		{"UPDATE log SET weight = 1", "weight"},
		{"UPDATE head SET slots = $1", "damaged"},
		{"UPDATE head SET aspects = 7", "filters and plans"},
		{"DELETE FROM head", "has no head"},
		{"DELETE FROM entity", "does not exist"},
		{"UPDATE entity SET deleted_at = 1", "deleted or edited state"},
		{"UPDATE entity SET platform = 'other'", "filters and plans"},
		{"UPDATE entity SET parked_by = 1", "kept from expiring"},
		{"UPDATE entity SET creator = 77", "creator has no write"},
		{"UPDATE entity SET urn = 'rubbish'", "does not parse"},
		{"UPDATE tally SET total = 2", "counts of run"},
		{"DELETE FROM tally", "counts of run"},
		{"DELETE FROM link", "stored references"},
		{"UPDATE link SET relationship = 'TaggedWith'", "stored references"},
		{"UPDATE run SET rolled_back = TRUE", "unknown or rolled back"},
		{"UPDATE sample SET replaced = FALSE", "not the one shown"},
		{"DELETE FROM sample", "belongs to no value"},
		{"UPDATE sample_body SET data = $1", "datasetProfile is missing or altered"},
	} {
		t.Run(test.damage, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			for i, run := range []string{"first", "second"} {
				must(f.Ingest(f.ctx, []aspect.Write{
					newWrite(run, datasets[0], properties, aspect.Upsert, fmt.Sprintf(`{"description": "%d"}`, i)),
					newWrite(run, datasets[0], tags, aspect.Upsert, fmt.Sprintf(`{"tags": [{"tag": "urn:li:tag:%d"}]}`, i)),
					newWrite(run, datasets[0], profile, aspect.Upsert, fmt.Sprintf(`{"timestampMillis": 1, "rowCount": %d}`, i)),
				}))
			}
			f.check()
			var args []any
			if strings.Contains(test.damage, "$1") {
				args = []any{[]byte("\x05\x7frubbish")}
			}
			f.exec(test.damage, args...)
			if found := strings.Join(f.problems(), "\n"); !strings.Contains(found, test.want) {
				t.Errorf("want %q among:\n%s", test.want, found)
			}
		})
	}
}

func TestCheckReadsEveryLinkOfAnEntityWithMany(t *testing.T) {
	f := newFixture(t)
	var many []map[string]string
	for i := range 250 {
		many = append(many, map[string]string{"tag": fmt.Sprintf("urn:li:tag:%03d", i)})
	}
	must(f.Ingest(f.ctx, []aspect.Write{newWrite("run", datasets[0], tags, aspect.Upsert, text(map[string]any{"tags": many}))}))
	f.check()
	f.exec("UPDATE link SET role = 1 WHERE target = 'urn:li:tag:249'")
	if found := f.problems(); len(found) != 1 {
		t.Errorf("got %q, want one problem", found)
	}
}
