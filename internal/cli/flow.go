package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"winnow/internal/client"
	"winnow/internal/fault"
	"winnow/internal/operation"
)

// flow takes a call through the steps that every operation shares: preview, show, ask, and apply what was shown.
type flow struct {
	*session
	call                  *call
	dryRun, force, noWait bool
	plan, reason, key     optional
}

// operationCommand makes cmd run the call that prepare describes.
func operationCommand(cmd *cobra.Command, prepare func(s *session, args []string) (*call, error)) *cobra.Command {
	f, flags := &flow{}, cmd.Flags()
	flags.BoolVarP(&f.dryRun, "dry-run", "n", false, "show the impact, and change nothing")
	flags.BoolVarP(&f.force, "force", "f", false, "do not ask, even if it cannot be undone")
	flags.Var(&f.plan, "plan", "do not ask, but go ahead only if the impact is still that of this dry run's `plan`")
	flags.Var(&f.reason, "reason", "`text` for the audit log")
	flags.Var(&f.key, "idempotency-key", "a repeat with the same `key` changes nothing, and shows the first result")
	flags.BoolVar(&f.noWait, "no-wait", false, "return while objects are still being moved or erased")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "plan")
	return clientCommand(cmd, func(ctx context.Context, s *session, args []string) (err error) {
		f.session = s
		if f.call, err = prepare(s, args); err != nil {
			return err
		}
		switch {
		case f.dryRun:
			return f.previewOnly(ctx)
		case f.call.output != "":
			return fault.Invalid("--output saves the list of a dry run; add -n")
		case f.plan.value != nil:
			return f.applyUnseen(ctx) // A plan has been previewed already.
		case f.key.value != nil:
			// Only the real call recognises a repeat, whose preview would show nothing left to do, or fail. The server
			// refuses a first call that needs consent or is blocked, and that one is previewed as usual.
			if err := f.applyUnseen(ctx); !fault.Is(err, fault.ConfirmationRequired) && !fault.Is(err, fault.Blocked) {
				return err
			}
		}
		return f.previewAndApply(ctx)
	})
}

func (f *flow) previewOnly(ctx context.Context) error {
	if f.call.output == "-" && f.json {
		return fault.Invalid("--output - and --json both need standard output; give --output a file")
	}
	r, err := f.call.preview(ctx, f.api)
	if err != nil {
		return err
	}
	writeList := func(w io.Writer) error {
		_, err := io.WriteString(w, r.urnFile)
		return err
	}
	switch f.call.output {
	case "":
	case "-":
		err = writeList(f.stdout)
		f.stdout = f.stderr
	default:
		err = replaceFile(f.call.output, writeList) // A URN that is cut short could name another entity.
	}
	if err != nil {
		return fmt.Errorf("save the list: %w", err)
	}
	if err := f.show(r, false); err != nil {
		return err
	}
	text := "Dry run: nothing was changed."
	if r.blocked() {
		text += " The real command would be refused."
	} else if !f.call.forecast {
		text += " To do exactly this, use --plan " + r.plan()
	}
	return f.conclude(r, text)
}

func (f *flow) applyUnseen(ctx context.Context) error {
	r, err := f.apply(ctx, f.plan.value)
	if err != nil {
		return err
	}
	return cmp.Or(f.show(r, false), f.conclude(r, outcome(r)))
}

func (f *flow) previewAndApply(ctx context.Context) error {
	preview, err := f.confirmedPreview(ctx)
	if err != nil {
		return err
	}
	r, err := f.apply(ctx, new(preview.plan()))
	if err != nil {
		return err
	}
	if r.plan() != preview.plan() {
		return f.conclude(r, fmt.Sprintf("Nothing was changed: operation %s has used this idempotency key. %s",
			r.Get("operation.id"), r.Get("summary")))
	}
	return f.conclude(r, outcome(r))
}

// confirmedPreview shows a preview, and returns it if it may be applied.
func (f *flow) confirmedPreview(ctx context.Context) (report, error) {
	r, err := f.call.preview(ctx, f.api)
	if err != nil {
		return r, err
	}
	needsConsent := r.irreversible() && !f.force
	if err := f.show(r, needsConsent && !r.blocked() && isTerminal(f.stdin)); err != nil {
		return r, err
	}
	switch {
	case r.blocked():
		return r, reportError{fault.New(fault.Blocked, "nothing was changed: clear the %s first; --force overrides none",
			operation.Plural(r.Get("blockers.#").Int(), "blocker")), r}
	case !needsConsent:
		return r, nil
	case !isTerminal(f.stdin):
		return r, reportError{fault.New(fault.ConfirmationRequired,
			"this cannot be undone, and there is no terminal to ask on; nothing was changed.\n"+
				"To go ahead, add --force. To do exactly this and nothing else, add --plan %s", r.plan()), r}
	}

	if f.call.revise != nil {
		if revised, err := f.call.revise(ctx, r); err != nil {
			return r, err
		} else if revised {
			fmt.Fprintln(f.stderr)
			return f.confirmedPreview(ctx)
		}
	}
	yes, err := f.ask(ctx, "This cannot be undone. Go ahead?")
	if err == nil && !yes {
		err = reportError{fault.New(codeDeclined, "not confirmed; nothing was changed"), r}
	}
	return r, err
}

func (f *flow) apply(ctx context.Context, plan *string) (report, error) {
	options := client.Vars{"plan": plan, "force": f.force, "wait": !f.noWait}
	f.reason.addTo(options, "reason")
	f.key.addTo(options, "idempotencyKey")
	r, err := f.call.apply(ctx, f.api, options)
	switch {
	case fault.Is(err, fault.PlanChanged):
		err = fmt.Errorf("%w\nNothing was changed. Either the flags or something that the preview covered are no longer the same", err)
	case fault.Is(err, fault.Unavailable), errors.Is(err, context.Canceled):
		err = fmt.Errorf("%w\nThe change may have been made all the same; see \"winnow operations list\"", err)
	}
	return r, err
}

// show prints the impact. Whoever is about to be asked sees it, wherever standard output goes.
func (f *flow) show(r report, asking bool) error {
	switch {
	case asking && (f.json || !isTerminal(f.stdout)):
		return r.write(f.stderr, f.call.figures)
	case f.json:
		return nil
	}
	return r.write(f.stdout, f.call.figures)
}

// conclude prints the result. It does so even if the call's own last step fails, as the change may have been made.
func (f *flow) conclude(r report, text string) error {
	if !f.json {
		if err := f.print(r, "%s", text); err != nil {
			return err
		}
	}
	if f.call.finish != nil {
		finished, err := f.call.finish(r)
		if err != nil {
			return reportError{err, r}
		}
		r = finished
	}
	if f.json {
		return writeJSON(f.stdout, r)
	}
	return nil
}

// outcome tells of an applied operation.
func outcome(r report) string {
	id := r.Get("operation.id")
	text := fmt.Sprintf("Done: operation %s.", id)
	if pending := r.Get("operation.pendingObjects").Int(); pending > 0 {
		text += fmt.Sprintf(" The server has yet to move or erase %s; see \"winnow operations show %s\".",
			operation.Plural(pending, "object"), id)
	}
	if problem := r.Get("operation.lastError").Str; problem != "" {
		text += " It has met a problem: " + problem
	}
	return text
}

// addOutputFlag adds the flag whose value is call.output.
func addOutputFlag(cmd *cobra.Command) *string {
	return cmd.Flags().StringP("output", "o", "", "with -n: write the URNs of all that would be deleted to this `file`, or - for standard output")
}
