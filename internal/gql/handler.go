// Package gql serves a gqlgen schema over HTTP.
//
// It takes the place of gqlgen's own handler, which decodes every variable into maps, rounds the numbers of inline
// JSON, and finds some bad input only after a mutation has committed. Here a request is read, checked in full and
// measured against the limits, and only then executed.
package gql

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"runtime/debug"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/rs/zerolog"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"winnow/internal/fault"
	"winnow/internal/limit"
	"winnow/internal/reply"
	"winnow/internal/rest"
)

// MaxBody is the size of the largest request, in bytes.
const MaxBody = limit.MaxBody

const (
	jsonType     = "application/json"
	responseType = "application/graphql-response+json"
)

// Handler answers POST requests as the GraphQL over HTTP specification says.
type Handler struct {
	schema    graphql.ExecutableSchema
	needs     Needs
	documents *documents
}

// NewHandler returns a handler for a schema whose root fields need the given roles.
func NewHandler(schema graphql.ExecutableSchema, needs Needs) *Handler {
	return &Handler{schema: schema, needs: needs, documents: newDocuments(schema.Schema())}
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A page on another site can post a form or plain text without asking first, but not JSON.
	if !isJSON(r.Header.Get("Content-Type")) {
		reply.Refuse(w, http.StatusUnsupportedMediaType, fault.InvalidInput, "send JSON in UTF-8, with Content-Type: "+jsonType)
		return
	}
	body, err := rest.ReadBody(r)
	if err != nil {
		reply.Error(w, r, err)
		return
	}
	ctx, mediaType := r.Context(), negotiate(r.Header.Values("Accept"))
	call, err := h.prepare(body)
	if err != nil {
		// Clients of the older media type look for GraphQL errors only under status 200.
		status := http.StatusOK
		if _, malformed := errors.AsType[malformedError](err); malformed || mediaType == responseType {
			status = http.StatusBadRequest
		}
		respond(w, mediaType, status, nil, present(ctx, listOf(err)))
		return
	}
	zerolog.Ctx(ctx).UpdateContext(func(c zerolog.Context) zerolog.Context {
		return c.Str(string(call.Operation.Operation), rootFields(call))
	})
	if err := h.authorize(ctx, call); err != nil {
		respond(w, mediaType, http.StatusForbidden, nil, present(ctx, listOf(err)))
		return
	}
	var data []byte
	var errs gqlerror.List
	if run := func() { data, errs = h.execute(ctx, call) }; call.Operation.Operation == ast.Query {
		limit.Read(ctx, run)
	} else {
		run()
	}
	respond(w, mediaType, http.StatusOK, data, present(ctx, errs))
}

// prepare turns a body into a call that is valid and within the limits.
func (h *Handler) prepare(body []byte) (*graphql.OperationContext, error) {
	req, err := readRequest(body, h.documents)
	if err != nil {
		return nil, err
	}
	if err := admit(req.operation, req.variables); err != nil {
		return nil, err
	}
	return &graphql.OperationContext{
		Doc:                    req.document.QueryDocument,
		Operation:              req.operation,
		OperationName:          req.operation.Name,
		Variables:              req.variables,
		RecoverFunc:            recovered,
		ResolverMiddleware:     aroundField,
		RootResolverMiddleware: aroundRootField,
	}, nil
}

func (h *Handler) execute(ctx context.Context, call *graphql.OperationContext) ([]byte, gqlerror.List) {
	ctx = graphql.WithResponseContext(graphql.WithOperationContext(ctx, call), graphql.DefaultErrorPresenter, recovered)
	response := h.schema.Exec(ctx)(ctx)
	return response.Data, graphql.GetErrors(ctx)
}

// aroundField counts JSON values towards the size of the answer. A query's cost cannot know how large they are.
func aroundField(ctx context.Context, next graphql.Resolver) (any, error) {
	result, err := next(ctx)
	if value, ok := result.(json.RawMessage); ok && err == nil {
		err = limit.Show(ctx, len(value))
	}
	return result, err
}

// aroundRootField gives each root field a context that ends with it. A dry run holds a database connection until then,
// so without this a request with more dry runs than there are connections would wait for itself.
func aroundRootField(ctx context.Context, next graphql.RootResolver) graphql.Marshaler {
	// Every mutation's result is non-null, so one failure discards them all. Going on would make changes that the
	// caller never hears of, perhaps without the hold that the failed field was to place.
	if graphql.GetOperationContext(ctx).Operation.Operation == ast.Mutation && len(graphql.GetErrors(ctx)) > 0 {
		return graphql.Null
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	return next(ctx)
}

func recovered(_ context.Context, value any) error {
	return fmt.Errorf("panic: %v\n%s", value, debug.Stack())
}

// rootFields names what a call does, for the log. It takes nothing from the request but names in the schema.
func rootFields(call *graphql.OperationContext) string {
	var names []string
	for _, field := range collectRoots(call) {
		names = append(names, field.Name)
	}
	return fault.Clip(strings.Join(names, ","))
}

func isJSON(contentType string) bool {
	mediaType, params, err := mime.ParseMediaType(contentType)
	charset := params["charset"]
	return err == nil && mediaType == jsonType && (charset == "" || strings.EqualFold(charset, "utf-8"))
}
