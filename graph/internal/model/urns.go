package model

import (
	"context"
	"strings"

	"winnow/internal/page"
)

// URNReader reads a page of one list of URNs.
type URNReader func(context.Context, page.Request) (*page.Page[string], error)

// URNPage is a page of URNs that can also read the whole of its list.
type URNPage struct {
	*page.Page[string]
	read URNReader
}

// ReadURNs reads one page.
func ReadURNs(ctx context.Context, read URNReader, request page.Request) (*URNPage, error) {
	urns, err := read(ctx, request)
	if err != nil {
		return nil, err
	}
	return &URNPage{Page: urns, read: read}, nil
}

// URNFile returns the whole list, one URN a line. No URN holds a control character.
func (p *URNPage) URNFile(ctx context.Context) (string, error) {
	var parts []string
	for request := (page.Request{First: page.MaxSize}); ; {
		urns, err := p.read(ctx, request)
		if err != nil {
			return "", err
		}
		parts = append(parts, strings.Join(append(urns.Nodes, ""), "\n"))
		if !urns.PageInfo.HasNextPage {
			return strings.Join(parts, ""), nil
		}
		request.After = *urns.PageInfo.EndCursor
	}
}
