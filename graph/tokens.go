package graph

import (
	"context"

	"winnow/graph/internal/model"
	"winnow/internal/auth"
	"winnow/internal/role"
	"winnow/internal/token"
)

func (queries) Viewer(ctx context.Context) (*auth.Caller, error) {
	return auth.CallerOf(ctx), nil
}

func (r queries) Tokens(ctx context.Context, first int, after *string) (*model.TokenPage, error) {
	return r.app.Tokens.List(ctx, paging(first, after))
}

func (r mutations) CreateToken(ctx context.Context, name string, granted role.Role) (*token.Created, error) {
	return r.app.Tokens.Create(ctx, name, granted)
}

func (r mutations) RevokeToken(ctx context.Context, name string) (*token.Token, error) {
	return r.app.Tokens.Revoke(ctx, name)
}
