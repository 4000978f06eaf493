// Package rest holds what plain HTTP routes share: a table to declare them in, and the reading of their bodies.
package rest

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"winnow/internal/fault"
	"winnow/internal/reply"
)

// Route is one thing that a caller can ask for. Each has a row to itself, even where several share a path, so that
// whatever differs between them can be declared there.
type Route struct {
	Method string
	// Path is a pattern of http.ServeMux.
	Path string
	// Action is the query parameter of that name, by which Rest.li tells the operations on one path apart.
	Action string
	// Answer returns the body of a success, or nil for none.
	Answer func(*http.Request) (any, error)
	// Status is that of a success. Zero stands for 200.
	Status int
}

// Mount adds routes to a ServeMux.
func Mount(mux *http.ServeMux, routes []Route) {
	byPath := map[string]resource{}
	for _, route := range routes {
		byPath[route.Path] = append(byPath[route.Path], route)
	}
	for path, routes := range byPath {
		mux.Handle(path, routes)
	}
}

// resource is the routes of one path.
type resource []Route

func (routes resource) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	action, methods := r.URL.Query().Get("action"), map[string]bool{}
	for _, route := range routes {
		if route.Method == r.Method && route.Action == action {
			route.serve(w, r)
			return
		}
		methods[route.Method] = true
	}
	if methods[r.Method] {
		reply.Error(w, r, fault.Invalid("Winnow does not support the action %q at this path", fault.Clip(action)))
		return
	}
	reply.WrongMethod(w, strings.Join(slices.Sorted(maps.Keys(methods)), ", "))
}

func (route Route) serve(w http.ResponseWriter, r *http.Request) {
	status := max(route.Status, http.StatusOK)
	switch body, err := route.Answer(r); {
	case err != nil:
		reply.Error(w, r, err)
	case body == nil:
		w.WriteHeader(status)
	default:
		reply.JSON(w, status, body)
	}
}
