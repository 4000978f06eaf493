// Package fault defines the errors that are safe to show to a caller.
package fault

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"winnow/internal/secret"
)

// Code tells a program what kind of refusal it got.
type Code string

// The codes of the public API.
const (
	InvalidInput         Code = "INVALID_INPUT"
	NotFound             Code = "NOT_FOUND"
	AlreadyExists        Code = "ALREADY_EXISTS"
	Conflict             Code = "CONFLICT"
	ConfirmationRequired Code = "CONFIRMATION_REQUIRED"
	PlanChanged          Code = "PLAN_CHANGED"
	Blocked              Code = "BLOCKED"
	VersionDeleted       Code = "VERSION_DELETED"
	Unauthenticated      Code = "UNAUTHENTICATED"
	Forbidden            Code = "FORBIDDEN"
	LimitExceeded        Code = "LIMIT_EXCEEDED"
	Unavailable          Code = "UNAVAILABLE"
	Internal             Code = "INTERNAL"
)

// Error is a refusal. Code and Message go to the caller; Cause goes to the log only.
type Error struct {
	Code    Code
	Message string
	Cause   error
}

// New returns a refusal whose message names the cause and says what to do next.
func New(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Invalid is New with the code INVALID_INPUT.
func Invalid(format string, args ...any) error {
	return New(InvalidInput, format, args...)
}

// Wrap is New with a cause that the caller must not see.
func Wrap(cause error, code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...), Cause: cause}
}

// At says where in the input a refusal arose, and keeps its code. Any other error is returned as it is.
func At(err error, format string, args ...any) error {
	e, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	return &Error{Code: e.Code, Message: fmt.Sprintf(format, args...) + ": " + e.Message, Cause: e.Cause}
}

// Public returns what a caller may learn of err. An error that is not a refusal becomes INTERNAL.
func Public(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return &Error{Code: Internal, Message: "internal error; the server's log has the detail", Cause: err}
}

// Is reports whether err is a refusal with the given code.
func Is(err error, code Code) bool {
	return err != nil && Public(err).Code == code
}

// Clip shortens a user's text, so that a message never echoes a huge input, and hides the secrets in it.
func Clip(text string) string {
	const limit = 300
	text = secret.Hide(text[:min(len(text), 4*limit)]) // A secret that the limit cuts through must be seen whole.
	if len(text) <= limit {
		return text
	}
	end := limit
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "…"
}

func (e *Error) Error() string {
	if e.Cause == nil {
		return e.Message
	}
	return e.Message + ": " + e.Cause.Error()
}

func (e *Error) Unwrap() error { return e.Cause }
