package entity

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"math"
	"slices"
	"time"

	"winnow/internal/aspect"
	"winnow/internal/fault"
	"winnow/internal/limit"
	"winnow/internal/page"
	"winnow/internal/sqldb"
)

// sampleRange selects values of one time-series aspect. Both ends are inclusive, and either may be nil.
type sampleRange struct {
	aspect     string
	start, end *time.Time
}

func (r sampleRange) check() error {
	if aspect.ClassOf(r.aspect) != aspect.ClassTimeseries {
		return fault.Invalid("%q is not a time-series aspect, such as datasetProfile or operation", fault.Clip(r.aspect))
	}
	if r.start != nil && r.end != nil && r.start.After(*r.end) {
		return fault.Invalid("startTime is after endTime")
	}
	return nil
}

// from returns the first millisecond in the range. A start between two of them rounds up.
func (r sampleRange) from() int64 {
	if r.start == nil {
		return math.MinInt64
	}
	return r.start.Add(time.Millisecond - 1).UnixMilli()
}

// condition is on the row s of the table sample.
func (r sampleRange) condition(args *sqldb.Args) string {
	condition := "s.aspect = " + args.Add(r.aspect)
	if r.start != nil {
		condition += " AND s.at >= " + args.Add(r.from())
	}
	if r.end != nil {
		condition += " AND s.at <= " + args.Add(r.end.UnixMilli())
	}
	return condition
}

// TimeseriesValue is one value of a time-series aspect.
type TimeseriesValue struct {
	Value json.RawMessage
	RunID *string

	at       int64
	identity []byte
}

// Timestamp returns the time that the value describes.
func (v *TimeseriesValue) Timestamp() time.Time { return sqldb.Time(v.at) }

// TimeseriesAspects returns the names of the time-series aspects that have a value, in order.
func (e *Entity) TimeseriesAspects(ctx context.Context) ([]string, error) {
	if !e.hasSamples {
		return nil, nil
	}
	return sqldb.View(ctx, e.service.db, func(tx *sqldb.Tx) (names []string, _ error) {
		// Seeking from one name to the next reads one row for each, however many values there are.
		const next = "SELECT aspect FROM sample WHERE entity = $1 AND aspect > $2 ORDER BY aspect LIMIT 1"
		for name := ""; sqldb.First(tx.Query(next, e.id, name), &name); {
			names = append(names, name)
		}
		return names, nil
	})
}

// Timeseries returns a page of one time-series aspect's values, oldest first. Either end may be nil.
func (e *Entity) Timeseries(
	ctx context.Context, name string, start, end *time.Time, request page.Request,
) (*page.Page[*TimeseriesValue], error) {
	r := sampleRange{name, start, end}
	if err := r.check(); err != nil {
		return nil, err
	}
	var args sqldb.Args
	current := " AND NOT s.replaced AND s.entity = " + args.Add(e.id)
	countArgs := slices.Clone(args)
	count := e.service.db.Counter("SELECT COUNT(*) FROM sample s WHERE "+r.condition(&countArgs)+current, countArgs...)

	// The start serves as the first cursor. Given both, the database might seek to the start for every page.
	at, identityText := r.from(), ""
	reader, err := request.Open("timeseries", &at, &identityText)
	if err != nil {
		return nil, err
	}
	if at < r.from() {
		at, identityText = r.from(), ""
	}
	identity, _ := hex.AppendDecode([]byte{}, []byte(identityText)) // A forged cursor merely starts elsewhere.
	where := sampleRange{name, nil, end}.condition(&args) + current +
		" AND (s.at, s.identity) > (" + args.Add(at) + ", " + args.Add(identity) + ") ORDER BY s.at, s.identity LIMIT " + args.Add(reader.Limit())
	return sqldb.View(ctx, e.service.db, func(tx *sqldb.Tx) (*page.Page[*TimeseriesValue], error) {
		rows := tx.Query(`SELECT s.at, s.identity, (SELECT data FROM sample_body b WHERE b.id = s.body),
			(SELECT name FROM run WHERE run.id = s.run) FROM sample s WHERE `+where, args...)
		values := []*TimeseriesValue{}
		for row := range rows {
			v := new(TimeseriesValue)
			row.Scan(&v.at, &v.identity, (*[]byte)(&v.Value), &v.RunID)
			tx.Fail(limit.Load(ctx, len(v.Value)))
			values = append(values, v)
		}
		key := func(v *TimeseriesValue) []any { return []any{v.at, hex.EncodeToString(v.identity)} }
		return page.Of(reader, values, key, count), nil
	})
}
