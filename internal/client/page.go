package client

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"strings"

	"github.com/tidwall/gjson"

	"winnow/internal/fault"
)

// Page is one page of a connection.
type Page[T any] struct {
	Nodes    []T
	PageInfo struct {
		HasNextPage bool
		EndCursor   string
	}
}

// Pages yields the nodes of the connection at a path in a query's data, such as "run.entities", and asks for each page
// when it is needed. The query takes `$first: Int!` and `$after: String`, and selects `nodes` and
// `pageInfo { hasNextPage endCursor }`. Pages hold first nodes, or fewer if that is too much for the server.
// A null on the path is NOT_FOUND. An error ends the sequence.
func Pages[T any](ctx context.Context, c *Client, query string, vars Vars, path string, first int) iter.Seq2[[]T, error] {
	return func(yield func([]T, error) bool) {
		next := Vars{}
		maps.Copy(next, vars)
		for {
			page, err := Fit(&first, func() (*Page[T], error) {
				next["first"] = first
				return readPage[T](ctx, c, query, next, path)
			})
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(page.Nodes, nil) || !page.PageInfo.HasNextPage {
				return
			}
			next["after"] = page.PageInfo.EndCursor
		}
	}
}

// Fit calls read, which asks for *size things, and halves that number for as long as the server finds it too much.
func Fit[T any](size *int, read func() (T, error)) (T, error) {
	for {
		result, err := read()
		if *size <= 1 || !fault.Is(err, fault.LimitExceeded) {
			return result, err
		}
		*size /= 2
	}
}

// Fields reads any number of root fields in one call, such as `entity(urn: "…") { name }`, and returns their values in
// order. Strings in them must come from Quote.
func Fields[T any](ctx context.Context, c *Client, fields []string) ([]T, error) {
	if len(fields) == 0 {
		return nil, nil
	}
	var query strings.Builder
	for i, field := range fields {
		fmt.Fprintf(&query, "f%d: %s ", i, field)
	}
	var byAlias map[string]T
	if err := c.Do(ctx, "{ "+query.String()+"}", nil, &byAlias); err != nil {
		return nil, err
	}
	values := make([]T, len(fields))
	for i := range values {
		values[i] = byAlias[fmt.Sprint("f", i)]
	}
	return values, nil
}

// Quote writes text as a GraphQL string, whose escapes are JSON's.
func Quote(text string) string {
	quoted, _ := json.Marshal(text) // A string always encodes.
	return string(quoted)
}

func readPage[T any](ctx context.Context, c *Client, query string, vars Vars, path string) (*Page[T], error) {
	var data json.RawMessage
	if err := c.Do(ctx, query, vars, &data); err != nil {
		return nil, err
	}
	connection := gjson.GetBytes(data, path)
	if !connection.IsObject() {
		return nil, fault.New(fault.NotFound, "the server has no %s", path)
	}
	var page Page[T]
	if err := unmarshal([]byte(connection.Raw), &page); err != nil {
		return nil, fmt.Errorf("decode a page of %s: %w", path, err)
	}
	return &page, nil
}
