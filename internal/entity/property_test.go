package entity_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"winnow/internal/aspect"
	"winnow/internal/entity"
	"winnow/internal/fault"
	"winnow/internal/operation"
	"winnow/internal/page"
	"winnow/internal/sqldb"
)

var (
	datasets = []string{
		"urn:li:dataset:(urn:li:dataPlatform:hive,a,PROD)",
		"urn:li:dataset:(urn:li:dataPlatform:hive,b,PROD)",
		"urn:li:dataset:(urn:li:dataPlatform:hive,c,PROD)",
	}
	vocabulary = map[string][]string{
		properties: {"one", "two"}, lineage: datasets, tags: {"urn:li:tag:x", "urn:li:tag:y"},
		status: {"true", "false"}, profile: {"1", "2"},
	}
	// keyed names the array and the key field of the aspects that take patches.
	keyed = map[string][2]string{lineage: {"upstreams", "dataset"}, tags: {"tags", "tag"}}
)

// holdToModel runs random actions on the service and the model. Pass -rapid.seed and -rapid.checks to look further.
func holdToModel(t *testing.T, actions func(m machine) map[string]func(*rapid.T)) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		must(0, seed.Value.Set("1"))
		must(0, flag.Set("rapid.checks", "25"))
	}
	f := newFixture(t)
	rapid.Check(t, func(t *rapid.T) {
		f.t = t
		must(f.delete(f.ctx, entity.DeleteInput{Selector: entity.Selector{URNs: datasets}, Mode: entity.Hard}, force))
		t.Repeat(actions(machine{f, model{}, &[]string{"r1", "r2", "r3"}}))
	})
}

func TestRandomHistories(t *testing.T) {
	holdToModel(t, func(m machine) map[string]func(*rapid.T) {
		return map[string]func(*rapid.T){
			"ingest": m.ingest, "ingest more": m.ingest, "ingest yet more": m.ingest, "ingest again": m.ingest,
			"roll back": m.rollback, "roll back again": m.rollback,
			"delete": m.delete, "restore": m.restore, "unlink": m.unlink, "delete values": m.deleteValues,
			"": m.compare,
		}
	})
}

// These logs are long enough for a rollback to leave most of them unread.
func TestRandomNightlyHistories(t *testing.T) {
	holdToModel(t, func(m machine) map[string]func(*rapid.T) {
		return map[string]func(*rapid.T){
			"nights": m.nights, "more nights": m.nights, "ingest": m.ingest,
			"roll back": m.rollback, "roll back again": m.rollback, "roll back once more": m.rollback,
			"other": func(t *rapid.T) { pick(t, m.delete, m.restore, m.unlink)(t) },
			"":      m.compare,
		}
	})
}

type machine struct {
	f    *fixture
	m    model
	runs *[]string
}

func pick[T any](t *rapid.T, from ...T) T { return rapid.SampledFrom(from).Draw(t, "") }

func drawWrite(t *rapid.T, run string) modelWrite {
	return drawWriteOf(t, run, pick(t, properties, lineage, tags, status, profile))
}

func drawWriteOf(t *rapid.T, run, name string) modelWrite {
	w := modelWrite{run: run, aspect: name, kind: "put"}
	w.words = []string{pick(t, vocabulary[w.aspect]...)}
	switch w.aspect {
	case profile:
		w.at = pick(t, 1, 2)
	case lineage, tags:
		if w.kind = pick(t, "put", "put", "add", "add", "remove", "clear"); w.kind == "put" {
			w.words = rapid.SliceOfDistinct(rapid.SampledFrom(vocabulary[w.aspect]), rapid.ID).Draw(t, "")
		}
	default:
		w.kind = pick(t, "put", "put", "put", "clear")
	}
	return w
}

func (w modelWrite) real(urn string) aspect.Write {
	array, key := keyed[w.aspect][0], keyed[w.aspect][1]
	change, body := aspect.Upsert, ""
	switch {
	case w.kind == "clear":
		change = aspect.Delete
	case w.kind != "put":
		change = aspect.Patch
		body = text([]any{map[string]any{"op": w.kind, "path": "/" + array + "/" + w.words[0], "value": map[string]string{key: w.words[0]}}})
	case w.aspect == properties:
		body = text(map[string]string{"name": w.words[0]})
	case w.aspect == status:
		body = `{"removed": ` + w.words[0] + "}"
	case w.aspect == profile:
		body = fmt.Sprintf(`{"timestampMillis": %d, "rowCount": %s}`, w.at, w.words[0])
	default:
		elements := []any{}
		for _, word := range w.words {
			elements = append(elements, map[string]string{key: word})
		}
		body = text(map[string]any{array: elements})
	}
	return newWrite(w.run, urn, w.aspect, change, body)
}

func (m machine) ingest(t *rapid.T) {
	run, mixed := pick(t, "r1", "r2", "r3", ""), pick(t, false, false, true)
	var writes []aspect.Write
	byURN := map[string][]modelWrite{}
	for range rapid.IntRange(1, 6).Draw(t, "") {
		if mixed {
			run = pick(t, "r1", "r2", "r3", "")
		}
		urn, w := pick(t, datasets...), drawWrite(t, run)
		t.Logf("%s %+v", urn, w)
		writes, byURN[urn] = append(writes, w.real(urn)), append(byURN[urn], w)
	}
	for urn, writes := range byURN {
		m.m.ingest(urn, writes)
	}
	must(m.f.Ingest(m.f.ctx, writes))
}

// nights makes a few new runs, each of which sends the same aspects and changes some. Now and then two share a call.
func (m machine) nights(t *rapid.T) {
	for _, urn := range datasets[:2] {
		names := pick(t, []string{properties, lineage, tags}, []string{properties, lineage, tags}, []string{properties, status}, []string{tags})
		last := make([]modelWrite, len(names))
		var call []modelWrite
		for left := rapid.IntRange(1, 6).Draw(t, ""); left > 0; left-- {
			run := fmt.Sprint("night", len(*m.runs))
			*m.runs = append(*m.runs, run)
			for i, name := range names {
				if last[i].kind == "" || pick(t, false, true) {
					if last[i] = drawWriteOf(t, run, name); last[i].kind == "add" {
						last[i].kind = "put"
					}
				}
				last[i].run = run
			}
			if call = append(call, last...); left > 1 && pick(t, false, false, false, true) {
				continue
			}
			t.Logf("%s %+v", urn, call)
			var writes []aspect.Write
			for _, w := range call {
				writes = append(writes, w.real(urn))
			}
			m.m.ingest(urn, call)
			must(m.f.Ingest(m.f.ctx, writes))
			call = nil
		}
	}
}

// both previews a call and applies its plan. It returns what read takes from the report, which must be the same twice.
func both[R any, V any](m machine, call func(context.Context, operation.Options) (*R, error), read func(*R) (string, V)) V {
	ctx, cancel := context.WithCancel(m.f.ctx)
	preview := must(call(ctx, operation.Options{DryRun: true}))
	plan, previewed := read(preview)
	cancel()
	applied := must(call(m.f.ctx, operation.Options{Plan: &plan}))
	_, seen := read(applied)
	m.equal(text(preview), text(applied))
	m.equal(previewed, seen)
	return seen
}

func (m machine) equal(want, got any) {
	m.f.t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		m.f.t.Fatalf("(-want +got)\n%s", diff)
	}
}

func (m machine) list(read func(context.Context, page.Request) (*page.Page[string], error)) []string {
	return must(read(m.f.ctx, everything)).Nodes
}

func (m machine) rollback(t *rapid.T) {
	in := entity.RollbackInput{RunID: pick(t, *m.runs...), Nuke: pick(t, false, false, true)}
	if must(m.f.Run(m.f.ctx, in.RunID)) == nil {
		t.Skip()
	}
	got := both(m, func(ctx context.Context, o operation.Options) (*entity.RollbackReport, error) {
		return m.f.Rollback(ctx, in, o)
	},
		func(r *entity.RollbackReport) (string, rollbackOutcome) {
			return r.Plan, rollbackOutcome{
				m.list(r.DeletedEntities), m.list(r.UnsafeEntities), m.list(r.RestoredEntities), m.list(r.HiddenEntities),
				r.AspectsDeleted, r.AspectsReverted, r.TimeseriesValues,
			}
		})
	m.equal(m.m.rollback(in.RunID, in.Nuke), got)
}

// applyDelete returns the numbers of entities, aspects, time-series values and references removed.
func (m machine) applyDelete(in entity.DeleteInput) [4]int {
	return both(m, func(ctx context.Context, o operation.Options) (*entity.DeleteReport, error) {
		return m.f.delete(ctx, in, o)
	},
		func(r *entity.DeleteReport) (string, [4]int) {
			return r.Plan, [4]int{len(m.list(r.Entities)), int(r.Aspects), int(r.TimeseriesValues), int(r.ReferencesRemoved)}
		})
}

func (m machine) delete(t *rapid.T) {
	urn := pick(t, datasets...)
	in := entity.DeleteInput{Selector: entity.Selector{URN: &urn}, Mode: pick(t, entity.Soft, entity.Soft, entity.Hard)}
	in.RemoveReferences = in.Mode == entity.Hard && pick(t, false, true)
	var want [4]int
	switch e := m.m[urn]; {
	case e == nil:
		_, err := m.f.delete(m.f.ctx, in, force)
		m.equal(true, fault.Is(err, fault.NotFound))
		return
	case in.Mode == entity.Hard:
		want = [4]int{1, len(e.values()), len(e.samples())}
		if delete(m.m, urn); in.RemoveReferences {
			want[3] = int(m.m.unlink(urn))
		}
	case !e.deleted():
		want = [4]int{1, len(e.values()), len(e.samples())}
		e.mark("true")
	}
	m.equal(want, m.applyDelete(in))
}

func (m machine) deleteValues(t *rapid.T) {
	at := pick(t, 1, 2)
	var want [4]int
	for _, e := range m.m {
		if _, ok := e.samples()[at]; ok {
			want[0]++
			want[2]++
		}
		e.writes = slices.DeleteFunc(e.writes, func(w modelWrite) bool { return w.at == at })
	}
	moment := time.UnixMilli(int64(at))
	m.equal(want, m.applyDelete(entity.DeleteInput{
		Selector: entity.Selector{Filter: &entity.Filter{Platform: new("HIVE")}},
		Mode:     entity.Hard, Aspect: new(profile), StartTime: &moment, EndTime: &moment,
	}))
}

func (m machine) restore(t *rapid.T) {
	urn := pick(t, datasets...)
	if e := m.m[urn]; e != nil && e.deleted() {
		e.mark("false")
	}
	m.f.restore(urn)
}

func (m machine) unlink(t *rapid.T) {
	target := pick(t, slices.Concat(datasets, vocabulary[tags])...)
	got := both(m, func(ctx context.Context, o operation.Options) (*entity.DeleteReferencesReport, error) {
		return m.f.DeleteReferences(ctx, target, o)
	}, func(r *entity.DeleteReferencesReport) (string, int64) {
		return r.Plan, int64(len(must(r.References(m.f.ctx, everything)).Nodes))
	})
	m.equal(m.m.unlink(target), got)
}

type view struct {
	Deleted           bool
	Creator, ParkedBy string
	Values            map[string][]string
	Samples           map[int]string
	Referrers         []string
}

func (m machine) compare(*rapid.T) {
	want, got := map[string]view{}, map[string]view{}
	for urn, e := range m.m {
		v := view{Deleted: e.deleted(), Creator: e.creator, ParkedBy: e.parkedBy, Values: e.values(), Samples: e.samples()}
		for _, source := range slices.Sorted(maps.Keys(m.m)) {
			if other := m.m[source]; !other.deleted() && slices.Contains(other.values()[lineage], urn) {
				v.Referrers = append(v.Referrers, source)
			}
		}
		want[urn] = v
	}
	for _, e := range must(m.f.Entities(m.f.ctx, nil, entity.StatusAny, everything)).Nodes {
		got[e.URN] = m.view(e)
	}
	m.equal(want, got)
	m.f.check()
}

func (m machine) view(e *entity.Entity) view {
	ctx, v := m.f.ctx, view{Deleted: e.Deleted, Values: map[string][]string{}, Samples: map[int]string{}}
	for _, a := range must(m.f.Aspects(ctx, []*entity.Entity{e}))[0] {
		m.equal(string(a.Value), string(must(m.f.Histories(ctx, []*entity.Aspect{a}, 2))[0][0].Value))
		path := keyed[a.Name][0] + ".#." + keyed[a.Name][1]
		switch a.Name {
		case status:
			m.equal(e.Deleted, aspect.Removed(a.Value))
			continue
		case properties:
			path = "[name]"
			m.equal(true, strings.Contains(string(a.Value), strconv.Quote(e.Name)))
		}
		v.Values[a.Name] = nil
		for _, word := range gjson.GetBytes(a.Value, path).Array() {
			v.Values[a.Name] = append(v.Values[a.Name], word.String())
		}
	}
	for _, s := range must(e.Timeseries(ctx, profile, nil, nil, everything)).Nodes {
		v.Samples[int(s.Timestamp().UnixMilli())] = gjson.GetBytes(s.Value, "rowCount").Raw
	}
	for _, r := range must(e.ReferencedBy(ctx, everything)).Nodes {
		v.Referrers = append(v.Referrers, r.Source)
	}
	slices.Sort(v.Referrers)
	must(0, m.f.runner.DB.Read(ctx, func(tx *sqldb.Tx) error {
		sqldb.First(tx.Query(`SELECT COALESCE((SELECT name FROM run WHERE id = creator), ''),
			COALESCE((SELECT name FROM run WHERE id = parked_by), '') FROM entity WHERE urn = $1`, e.URN), &v.Creator, &v.ParkedBy)
		return nil
	}))
	return v
}
