// Package here answers the routes with which the HERE platform deletes catalog versions. A catalog's HRN is its id.
package here

import (
	"net/http"

	"winnow/internal/catalog"
	"winnow/internal/fault"
	"winnow/internal/operation"
	"winnow/internal/rest"
	"winnow/internal/role"
)

// forced is how every change is run: these callers have no way to send a plan.
var forced = operation.Options{Force: true, Reason: "through HERE's routes"}

// Routes returns HERE's routes onto the catalogs.
func Routes(catalogs *catalog.Service) []rest.Route {
	s := service{catalogs}
	return []rest.Route{
		{Method: http.MethodGet, Path: "/catalogs/{hrn}/versions/minimum", Role: role.Reader, Answer: s.minimum},
		{Method: http.MethodPost, Path: "/catalogs/{hrn}/versions/minimum", Role: role.Operator, Answer: s.setMinimum, Status: http.StatusNoContent},
		{Method: http.MethodPut, Path: "/catalogs/{hrn}", Role: role.Operator, Answer: s.configure, Status: http.StatusAccepted},
		{
			Method: http.MethodDelete, Path: "/catalogs/{hrn}/automaticVersionDeletion",
			Role: role.Operator, Answer: s.keepAll, Status: http.StatusAccepted,
		},
	}
}

type service struct{ catalogs *catalog.Service }

type minimum struct {
	Version *int64 `json:"version"`
}

func (s service) minimum(r *http.Request) (any, error) {
	id := r.PathValue("hrn")
	switch c, err := s.catalogs.Catalog(r.Context(), id); {
	case err != nil:
		return nil, err
	case c == nil:
		return nil, fault.New(fault.NotFound, "there is no catalog %q; a catalog's HRN is its id", id)
	case c.MinimumVersion() == nil:
		return nil, fault.New(fault.NotFound, "catalog %q has no versions yet, and so no minimum", id)
	default:
		return minimum{c.MinimumVersion()}, nil
	}
}

func (s service) setMinimum(r *http.Request) (any, error) {
	body, err := rest.Decode[minimum](r, rest.Strict)
	if err != nil {
		return nil, err
	}
	if body.Version == nil {
		return nil, fault.Invalid(`the body needs a version, as in {"version": 2}`)
	}
	in := catalog.SetMinimumVersionInput{Catalog: r.PathValue("hrn"), Version: *body.Version}
	_, err = s.catalogs.SetMinimumVersion(r.Context(), in, forced)
	return nil, err
}

// configuration is the one part of a catalog's configuration that is applied.
type configuration struct {
	Deletion *struct {
		Keep *int `json:"numberOfVersionsToKeep"`
	} `json:"automaticVersionDeletion"`
}

func (s service) configure(r *http.Request) (any, error) {
	switch body, err := rest.Decode[configuration](r); {
	case err != nil:
		return nil, err
	case body.Deletion == nil:
		// The body is the whole configuration. Going on deleting when it does not ask for that could lose data.
		return s.keepAll(r)
	case body.Deletion.Keep == nil:
		return nil, fault.Invalid("automaticVersionDeletion needs numberOfVersionsToKeep")
	default:
		return nil, s.keep(r, body.Deletion.Keep)
	}
}

func (s service) keepAll(r *http.Request) (any, error) {
	return nil, s.keep(r, nil)
}

func (s service) keep(r *http.Request, versions *int) error {
	in := catalog.SetAutomaticVersionDeletionInput{Catalog: r.PathValue("hrn"), NumberOfVersionsToKeep: versions}
	_, err := s.catalogs.SetAutomaticVersionDeletion(r.Context(), in, forced)
	return err
}
