package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"winnow/internal/fault"
)

// The codes of failures that are not a server's refusals.
const (
	codeFailed      fault.Code = "FAILED"
	codeDeclined    fault.Code = "DECLINED"
	codeCheckFailed fault.Code = "CHECK_FAILED"
	codeInterrupted fault.Code = "INTERRUPTED"
)

// exitStatuses is a promise to scripts. Any other code gives 1.
var exitStatuses = map[fault.Code]int{
	fault.InvalidInput:         2,
	fault.LimitExceeded:        2,
	fault.NotFound:             3,
	fault.VersionDeleted:       3,
	fault.ConfirmationRequired: 4,
	codeDeclined:               4,
	fault.Blocked:              5,
	fault.PlanChanged:          6,
	fault.Conflict:             7,
	fault.AlreadyExists:        7,
	fault.Unauthenticated:      8,
	fault.Forbidden:            8,
	fault.Unavailable:          9,
	codeCheckFailed:            10,
	codeInterrupted:            130,
}

// failure is an error as --json shows it.
type failure struct {
	Code       fault.Code `json:"code"`
	Message    string     `json:"message"`
	ExitStatus int        `json:"exitStatus"`
	// Report is what the command had found when it gave up.
	Report any `json:"report,omitempty"`
}

// reportError carries a report to --json, so that standard output still holds one value.
type reportError struct {
	error
	report any
}

func (e reportError) Unwrap() error { return e.error }

// fail tells of an error, and returns the exit status for it.
func fail(err error, asJSON bool, stdout, stderr io.Writer) int {
	f := failure{Code: codeFailed, Message: err.Error(), ExitStatus: 1}
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		f.Code = refusal.Code
	} else if errors.Is(err, context.Canceled) {
		f.Code, f.Message = codeInterrupted, strings.Replace(f.Message, context.Canceled.Error(), "interrupted", 1)
	}
	if status, ok := exitStatuses[f.Code]; ok {
		f.ExitStatus = status
	}
	if carrier, ok := errors.AsType[reportError](err); ok {
		f.Report = carrier.report
	}

	fmt.Fprintln(stderr, "winnow:", printableLines(f.Message))
	if asJSON {
		_ = writeJSON(stdout, map[string]failure{"error": f}) // There is nowhere left to report a second failure.
	}
	return f.ExitStatus
}
