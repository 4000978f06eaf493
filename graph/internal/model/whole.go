package model

import (
	"context"
	"strings"

	"winnow/internal/operation"
	"winnow/internal/page"
)

// Reader reads a page of one list.
type Reader[T any] func(context.Context, page.Request) (*page.Page[T], error)

// URNPage is a page of URNs that can also read the whole of its list.
type URNPage struct {
	*page.Page[string]
	read Reader[string]
}

// ReadURNs reads one page.
func ReadURNs(ctx context.Context, read Reader[string], request page.Request) (*URNPage, error) {
	first, err := read(ctx, request)
	return &URNPage{first, read}, err
}

// URNFile returns the whole list, one URN a line. No URN holds a control character.
func (p *URNPage) URNFile(ctx context.Context) (string, error) {
	return p.read.lines(ctx, func(urn string) string { return urn })
}

// ReferencePage is a page of references that can also read the whole of its list.
type ReferencePage struct {
	*page.Page[*operation.Reference]
	read Reader[*operation.Reference]
}

// ReadReferences reads one page.
func ReadReferences(ctx context.Context, read Reader[*operation.Reference], request page.Request) (*ReferencePage, error) {
	first, err := read(ctx, request)
	return &ReferencePage{first, read}, err
}

// TSVFile returns the whole list, one reference a line.
func (p *ReferencePage) TSVFile(ctx context.Context) (string, error) {
	return p.read.lines(ctx, func(r *operation.Reference) string {
		return r.Source + "\t" + r.Aspect + "\t" + r.Relationship + "\t" + r.Target
	})
}

// lines keeps the text in parts until the end, since a buffer that doubles would take more memory.
func (read Reader[T]) lines(ctx context.Context, line func(T) string) (string, error) {
	var parts []string
	for nodes, err := range page.Chunks(ctx, read) {
		if err != nil {
			return "", err
		}
		lines := make([]string, len(nodes)+1)
		for i, node := range nodes {
			lines[i] = line(node)
		}
		parts = append(parts, strings.Join(lines, "\n"))
	}
	return strings.Join(parts, ""), nil
}
