// Package reply writes HTTP answers in JSON, and gives every route's errors the shape of GraphQL's.
package reply

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/rs/zerolog"

	"winnow/internal/fault"
)

// Status returns the HTTP status that stands for a code.
func Status(code fault.Code) int {
	switch code {
	case fault.InvalidInput:
		return http.StatusBadRequest
	case fault.Unauthenticated:
		return http.StatusUnauthorized
	case fault.Forbidden:
		return http.StatusForbidden
	case fault.NotFound:
		return http.StatusNotFound
	case fault.AlreadyExists, fault.Conflict, fault.PlanChanged, fault.Blocked:
		return http.StatusConflict
	case fault.VersionDeleted:
		return http.StatusGone
	case fault.LimitExceeded:
		return http.StatusRequestEntityTooLarge
	case fault.ConfirmationRequired:
		return http.StatusPreconditionRequired
	case fault.Unavailable:
		return http.StatusServiceUnavailable
	default:
		return http.StatusInternalServerError
	}
}

// Public returns what the caller may learn of err, and logs the rest.
func Public(ctx context.Context, err error) *fault.Error {
	public := fault.Public(err)
	switch {
	case public.Cause == nil:
	case ctx.Err() != nil:
		// A cancellation comes back in many guises, such as a finished transaction, and none of them is our failure.
		return &fault.Error{Code: fault.Unavailable, Message: "the request was cancelled before it was complete"}
	case public.Code == fault.Internal:
		zerolog.Ctx(ctx).Error().Err(public.Cause).Msg("internal error")
	default:
		zerolog.Ctx(ctx).Warn().Err(public.Cause).Str("code", string(public.Code)).Msg("request refused")
	}
	return public
}

// Error answers with err, under the status that its code stands for.
func Error(w http.ResponseWriter, r *http.Request, err error) {
	public := Public(r.Context(), err)
	Refuse(w, Status(public.Code), public.Code, public.Message)
}

// Refuse answers with an error for which HTTP has a more exact status than its code's.
func Refuse(w http.ResponseWriter, status int, code fault.Code, message string) {
	type object = map[string]any
	// DataHub's clients look for the message at the top, and meet refusals that come before any route of theirs.
	JSON(w, status, object{"message": message, "errors": []object{{"message": message, "extensions": object{"code": code}}}})
}

// WrongMethod answers that a path takes only the listed methods.
func WrongMethod(w http.ResponseWriter, allowed string) {
	w.Header().Set("Allow", allowed)
	Refuse(w, http.StatusMethodNotAllowed, fault.InvalidInput, "this path takes only "+allowed)
}

// JSON answers with a value.
func JSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // It fails only when the client has gone.
}
