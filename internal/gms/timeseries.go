package gms

import (
	"cmp"
	"context"
	"slices"

	"github.com/tidwall/gjson"

	"winnow/internal/gms/internal/schema"
)

type timeseriesInput struct {
	period
	URN        string `json:"urn"`
	EntityType string `json:"entity"`
	Aspect     string `json:"aspect"`
	Limit      int    `json:"limit"`
	Latest     bool   `json:"latestValue"`
	Filter     filter `json:"filter"`
}

// getTimeseries serves `datahub get` of a time-series aspect, and stateful connectors that look for their checkpoint.
func (s service) getTimeseries(ctx context.Context, in timeseriesInput) (any, error) {
	if err := cmp.Or(checkWindow(0, in.Limit), in.Filter.checkForValues()); err != nil {
		return nil, err
	}
	if in.Latest {
		in.Limit = 1
	}
	values := []object{}
	e, err := s.Entities.Entity(ctx, in.URN, true)
	if e == nil {
		return object{"values": values}, err
	}
	found, err := e.NewestValues(ctx, in.Aspect, timeOf(in.Start), timeOf(in.End), cmp.Or(in.Limit, maxCount), in.Filter.passes)
	for _, value := range found {
		values = append(values, object{"aspect": object{"value": string(value), "contentType": "application/json"}})
	}
	return object{"values": values}, err
}

// valueFields are the members of a time-series value that a filter can test: those that identify a checkpoint.
var valueFields = []string{"pipelineName", "platformInstanceId"}

func (f filter) checkForValues() error {
	for _, group := range f.Or {
		for _, rule := range group.And {
			if !slices.Contains(valueFields, rule.Field) {
				return unknownField(rule.Field, valueFields)
			}
			if err := checkRule(rule, equal); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f filter) passes(value []byte) bool {
	fails := func(rule schema.Rule) bool {
		return slices.Contains(rule.AllValues(), gjson.GetBytes(value, rule.Field).Str) == rule.Negated
	}
	return len(f.Or) == 0 || slices.ContainsFunc(f.Or, func(group schema.Group) bool { return !slices.ContainsFunc(group.And, fails) })
}
