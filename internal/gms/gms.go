// Package gms answers the protocol of DataHub's metadata service, so that its connectors and its command work
// unchanged. It only translates: every rule is the domain's.
//
// DataHub's clients repeat a POST that times out or fails with 429 or 5xx. So a repeat must do no harm, and a refusal
// must have another status.
package gms

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"

	"winnow/internal/app"
	"winnow/internal/fault"
	"winnow/internal/operation"
	"winnow/internal/rest"
	"winnow/internal/role"
)

// maxCount is the longest list that a caller can ask for. It is DataHub's own limit, and what old clients ask for.
const maxCount = 10_000

// Routes returns DataHub's routes onto an App, all but that of GraphQL, which is Schema.
func Routes(a *app.App) []rest.Route {
	const get, post = http.MethodGet, http.MethodPost
	s := service{a}
	return []rest.Route{
		// These only read.
		{Method: get, Path: "/config", Role: role.Reader, Answer: config},
		{Method: get, Path: "/entitiesV2/{urn}", Role: role.Reader, Answer: s.getEntity},
		{Method: get, Path: "/aspects/{urn}", Role: role.Reader, Answer: s.getAspect},
		{Method: post, Path: "/aspects", Action: "getTimeseriesAspectValues", Role: role.Reader, Answer: action(s.getTimeseries)},
		{Method: post, Path: "/entities", Action: "search", Role: role.Reader, Answer: action(s.search)},
		{Method: post, Path: "/runs", Action: "list", Role: role.Reader, Answer: action(s.listRuns)},
		{Method: post, Path: "/runs", Action: "describe", Role: role.Reader, Answer: action(s.describeRun)},

		// These write, and destroy nothing.
		{Method: post, Path: "/aspects", Action: "ingestProposal", Role: role.Writer, Answer: action(s.ingestProposal, envelope)},
		{Method: post, Path: "/aspects/{$}", Action: "ingestProposal", Role: role.Writer, Answer: action(s.ingestProposal, envelope)},
		{Method: post, Path: "/aspects", Action: "ingestProposalBatch", Role: role.Writer, Answer: action(s.ingestProposals, envelope)},
		{Method: post, Path: "/entities", Action: "ingest", Role: role.Writer, Answer: action(s.ingestSnapshot, envelope)},
		{Method: post, Path: "/usageStats", Action: "batchIngest", Role: role.Writer, Answer: action(s.ingestUsage, envelope)},
		{Method: post, Path: "/openapi/v3/entity/{type}", Role: role.Writer, Answer: s.writeEntities},
		{Method: http.MethodPatch, Path: "/openapi/v3/entity/{type}", Role: role.Writer, Answer: s.writeEntities},

		// These cannot be undone.
		{Method: post, Path: "/entities", Action: "delete", Role: role.Operator, Answer: action(s.delete)},
		{Method: http.MethodDelete, Path: "/openapi/v3/entity/{type}/{urn}", Role: role.Operator, Answer: s.deleteEntity},

		// Nor can these, but their bodies may ask for a dry run. Without one, they ask for more through authorize.
		{Method: post, Path: "/entities", Action: "deleteReferences", Role: role.Reader, Answer: action(s.deleteReferences)},
		{Method: post, Path: "/runs", Action: "rollback", Role: role.Reader, Answer: action(s.rollback)},
	}
}

// Needs returns the role that a root field of Schema needs.
func Needs(field string, _ map[string]any) role.Role {
	if field == "scrollAcrossEntities" {
		return role.Reader
	}
	return ""
}

// authorize leaves a reader nothing but the dry run of an irreversible action.
func authorize(ctx context.Context, dryRun bool) error {
	if dryRun {
		return nil
	}
	return role.Require(ctx, role.Operator, "without dryRun, this action")
}

type service struct{ *app.App }

// object is a part of an answer.
type object = map[string]any

// config leaves out the version: told of a recent one, clients turn to routes that are not here.
func config(*http.Request) (any, error) {
	return object{"noCode": "true", "patchCapable": true, "statefulIngestionCapable": true}, nil
}

// action turns a function into a Rest.li action, whose arguments are the body and whose result is wrapped in "value".
func action[In any](do func(context.Context, In) (any, error), options ...json.Options) func(*http.Request) (any, error) {
	options = append(options, rest.Strict)
	return func(r *http.Request) (any, error) {
		in, err := rest.Decode[In](r, options...)
		if err != nil {
			return nil, err
		}
		value, err := do(r.Context(), in)
		return object{"value": value}, err
	}
}

// forced says how to run an operation. These callers have no way to send a plan.
func forced(dryRun bool) operation.Options {
	return operation.Options{DryRun: dryRun, Force: true, Reason: "through DataHub's protocol"}
}

// checkWindow refuses a part of a list that is out of range.
func checkWindow(start, count int) error {
	if start < 0 || count < 0 || count > maxCount {
		return fault.Invalid("the call asks for %d items from position %d; neither may be negative, and the most is %d", count, start, maxCount)
	}
	return nil
}

// EscapeURNs escapes a URN that a client has put at the end of a path as it is, and must come before any ServeMux.
// That would split it at its slashes, and redirect one with "//" or "/../" in it to another entity.
func EscapeURNs(next http.Handler) http.Handler {
	const start = "/urn:li:"
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if before, _, found := strings.Cut(r.URL.EscapedPath(), start); found && strings.HasPrefix(r.URL.Path, before+start) {
			r = r.Clone(r.Context())
			r.URL.RawPath = before + "/" + url.PathEscape(r.URL.Path[len(before)+1:])
		}
		next.ServeHTTP(w, r)
	})
}
