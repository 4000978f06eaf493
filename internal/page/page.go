// Package page cuts ordered lists into pages, with cursors that hold the key of the last node.
package page

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"iter"
	"strings"

	"winnow/internal/fault"
)

// MaxSize is the most nodes that one page holds.
const MaxSize = 1000

// Request asks for the First nodes that follow the cursor After, which is empty at the start.
type Request struct {
	First int
	After string
}

// Info says how to go on from a page.
type Info struct {
	HasNextPage bool
	EndCursor   *string
}

// Counter counts a whole list.
type Counter func(context.Context) (int64, error)

// Page is one part of a list.
type Page[T any] struct {
	Nodes    []T
	PageInfo Info
	count    Counter
}

// TotalCount counts the whole list. It can cost far more than the page, so it runs only when asked.
func (p *Page[T]) TotalCount(ctx context.Context) (int64, error) {
	return p.count(ctx)
}

// Chunks yields a whole list, a full page at a time. An error ends the sequence.
func Chunks[T any](ctx context.Context, read func(context.Context, Request) (*Page[T], error)) iter.Seq2[[]T, error] {
	return func(yield func([]T, error) bool) {
		for request := (Request{First: MaxSize}); ; {
			p, err := read(ctx, request)
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(p.Nodes, nil) || !p.PageInfo.HasNextPage {
				return
			}
			request.After = *p.PageInfo.EndCursor
		}
	}
}

// CheckSize refuses a page size that is out of range.
func CheckSize(first int) error {
	if first < 0 || first > MaxSize {
		return fault.Invalid("first is %d; it must be 0 to %d", first, MaxSize)
	}
	return nil
}

// Reader is a checked request for one named list.
type Reader struct {
	list  string
	first int
}

// Open checks the request and decodes its cursor into key, which points to strings and integers.
// Without a cursor, key keeps its values.
func (r Request) Open(list string, key ...any) (Reader, error) {
	if err := CheckSize(r.First); err != nil {
		return Reader{}, err
	}
	if r.After != "" && !decode(r.After, list, key) {
		return Reader{}, fault.Invalid("after is not a cursor of this list; pass the endCursor of its previous page")
	}
	return Reader{list: list, first: r.First}, nil
}

// Limit is how many rows to fetch: one more than the page holds, to learn whether another follows.
func (r Reader) Limit() int { return r.first + 1 }

// Of makes a page of up to Limit nodes. key gives the last node's values, in the order that Open decodes them.
func Of[T any](r Reader, nodes []T, key func(T) []any, count Counter) *Page[T] {
	p := &Page[T]{Nodes: nodes, count: count}
	if len(nodes) > r.first {
		p.Nodes, p.PageInfo.HasNextPage = nodes[:r.first], true
	}
	if n := len(p.Nodes); n > 0 {
		p.PageInfo.EndCursor = new(encode(r.list, key(p.Nodes[n-1])))
	}
	return p
}

func encode(list string, key []any) string {
	text, err := json.Marshal(append([]any{list}, key...))
	if err != nil {
		panic(err) // A key holds only strings and integers.
	}
	return base64.RawURLEncoding.EncodeToString(text)
}

func decode(cursor, list string, key []any) bool {
	text, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil {
		return false
	}
	var name string
	var parts []json.RawMessage
	into := append([]any{&name}, key...)
	if json.Unmarshal(text, &parts) != nil || len(parts) != len(into) {
		return false
	}
	for i, part := range parts {
		if json.Unmarshal(part, into[i]) != nil {
			return false
		}
		if s, ok := into[i].(*string); ok && strings.ContainsRune(*s, 0) {
			return false
		}
	}
	return name == list
}
