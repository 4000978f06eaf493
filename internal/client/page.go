package client

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"maps"

	"github.com/tidwall/gjson"

	"winnow/internal/fault"
)

// MaxPageSize is the largest `first` that a server accepts.
const MaxPageSize = 1000

// Page is one page of a connection.
type Page[T any] struct {
	Nodes    []T
	PageInfo struct {
		HasNextPage bool
		EndCursor   string
	}
}

// All yields the nodes of the connection at a path in a query's data, such as "run.entities", and asks for each page
// when it is needed. The query takes `$after: String`, and selects `nodes` and `pageInfo { hasNextPage endCursor }`.
// If a page is too large for the server, the variable first is halved. A null on the path is NOT_FOUND.
// An error ends the sequence.
func All[T any](ctx context.Context, c *Client, query string, vars Vars, path string) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		next := Vars{}
		maps.Copy(next, vars)
		for {
			page, err := readPage[T](ctx, c, query, next, path)
			if first, _ := next["first"].(int); first > 1 && fault.Is(err, fault.LimitExceeded) {
				next["first"] = first / 2
				continue
			} else if err != nil {
				yield(*new(T), err)
				return
			}
			for _, node := range page.Nodes {
				if !yield(node, nil) {
					return
				}
			}
			if !page.PageInfo.HasNextPage {
				return
			}
			next["after"] = page.PageInfo.EndCursor
		}
	}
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
