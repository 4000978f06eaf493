// Package rest holds what plain HTTP routes share: a table to declare them in, and the reading of their bodies.
package rest

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"winnow/internal/fault"
	"winnow/internal/reply"
	"winnow/internal/role"
)

// Route is one thing that a caller can ask for. Each has a row to itself, even where several share a path, so that
// whatever differs between them can be declared there.
type Route struct {
	Method string
	// Path is a pattern of http.ServeMux.
	Path string
	// Action is the query parameter of that name, by which Rest.li tells the operations on one path apart.
	Action string
	// Role is the lowest that may call the route. Without one, nobody may.
	Role role.Role
	// Answer returns the body of a success, or nil for none.
	Answer func(*http.Request) (any, error)
	// Status is that of a success. Zero stands for 200.
	Status int
	// Handler takes the place of Answer and Status in a route that writes its own answer.
	Handler http.Handler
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
		if slices.Contains(route.methods(), r.Method) && route.Action == action {
			route.serve(w, r)
			return
		}
		for _, method := range route.methods() {
			methods[method] = true
		}
	}
	if methods[r.Method] {
		reply.Error(w, r, fault.Invalid("Winnow does not support the action %q at this path", fault.Clip(action)))
		return
	}
	reply.WrongMethod(w, strings.Join(slices.Sorted(maps.Keys(methods)), ", "))
}

func (route Route) methods() []string {
	if route.Method == http.MethodGet {
		return []string{http.MethodGet, http.MethodHead}
	}
	return []string{route.Method}
}

func (route Route) serve(w http.ResponseWriter, r *http.Request) {
	if err := role.Require(r.Context(), route.Role, "this route"); err != nil {
		reply.Error(w, r, err)
		return
	}
	if route.Handler != nil {
		route.Handler.ServeHTTP(w, r)
		return
	}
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
