package gms

import (
	"context"
	"time"

	"winnow/internal/entity"
	"winnow/internal/page"
)

// sampleReferences is how many references an answer shows.
const sampleReferences = 10

// period is a range of a time series. Both ends are inclusive, and either may be left out.
type period struct {
	Start *int64 `json:"startTimeMillis"`
	End   *int64 `json:"endTimeMillis"`
}

// The audit log's JSON can hold only the years 1 to 9999, and the client's "max" rounds up to the next.
var (
	firstMillis = time.Time{}.UnixMilli()
	lastMillis  = time.Date(10000, time.January, 1, 0, 0, 0, 0, time.UTC).UnixMilli() - 1
)

func timeOf(millis *int64) *time.Time {
	if millis == nil {
		return nil
	}
	return new(time.UnixMilli(min(max(*millis, firstMillis), lastMillis)).UTC())
}

type deleteInput struct {
	period
	URN    string  `json:"urn"`
	Aspect *string `json:"aspectName"`
}

// delete erases an entity, or some of its time-series values.
func (s service) delete(ctx context.Context, in deleteInput) (any, error) {
	report, err := s.Lifecycle.Delete(ctx, entity.DeleteInput{
		Selector: entity.Selector{URNs: []string{in.URN}}, // In a list, a URN that has gone is no error.
		Mode:     entity.Hard, Aspect: in.Aspect, StartTime: timeOf(in.Start), EndTime: timeOf(in.End),
	}, forced(false))
	if err != nil {
		return nil, err
	}
	rows := report.Aspects
	if in.Aspect == nil && len(report.NotFound) == 0 {
		rows++ // DataHub counts the key, so an entity that existed never gives zero.
	}
	return object{"urn": in.URN, "rows": rows, "timeseriesRows": report.TimeseriesValues}, nil
}

type referencesInput struct {
	URN    string `json:"urn"`
	DryRun bool   `json:"dryRun"`
}

// relatedAspect is a reference. The client prints its members in this order, under fixed headings.
type relatedAspect struct {
	Relationship string `json:"relationship"`
	Entity       string `json:"entity"`
	Aspect       string `json:"aspect"`
}

func (s service) deleteReferences(ctx context.Context, in referencesInput) (any, error) {
	if err := authorize(ctx, in.DryRun); err != nil {
		return nil, err
	}
	report, err := s.Entities.DeleteReferences(ctx, in.URN, forced(in.DryRun))
	if err != nil {
		return nil, err
	}
	sample, err := report.References(ctx, page.Request{First: sampleReferences})
	if err != nil {
		return nil, err
	}
	related := make([]relatedAspect, len(sample.Nodes))
	for i, r := range sample.Nodes {
		related[i] = relatedAspect{r.Relationship, r.Source, r.Aspect}
	}
	total, err := sample.TotalCount(ctx)
	return object{"total": total, "relatedAspects": related}, err
}
