package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"winnow/internal/client"
)

// call is a mutation that returns an ImpactReport, and what its command adds to the shared flow.
type call struct {
	mutation string
	args     []argument
	figures  []figure
	// whole names a list of URNs to read to its end, into report.urnFile. It may be empty.
	whole string
	// output is the file that a dry run writes that list to.
	output string
	// forecast marks a preview that cannot be applied.
	forecast bool
	// revise may ask a question about a preview and change args. It reports whether it did. It may be nil.
	revise func(context.Context, report) (bool, error)
	// finish runs on the last report, be it a preview or not, and may add to it. It may be nil.
	finish func(report) (report, error)
}

// argument is one argument of a mutation, with its GraphQL type.
type argument struct {
	name, kind string
	value      any
}

func (c *call) preview(ctx context.Context, api *client.Client) (report, error) {
	return c.send(ctx, api, argument{"dryRun", "Boolean!", true})
}

func (c *call) apply(ctx context.Context, api *client.Client, options client.Vars) (report, error) {
	return c.send(ctx, api, argument{"options", "ApplyOptions", options})
}

func (c *call) send(ctx context.Context, api *client.Client, how argument) (report, error) {
	var declared, passed []string
	vars := client.Vars{}
	for _, arg := range append([]argument{how}, c.args...) {
		declared = append(declared, "$"+arg.name+": "+arg.kind)
		passed = append(passed, arg.name+": $"+arg.name)
		vars[arg.name] = arg.value
	}
	fields := impactFields + selection(c.figures)
	if c.whole != "" {
		// In the same request, the list and the figures come from one snapshot.
		fields += "whole: " + c.whole + "(first: 0) { urnFile }"
	}
	query := fmt.Sprintf("mutation(%s) { report: %s(%s) { %s } }",
		strings.Join(declared, ", "), c.mutation, strings.Join(passed, ", "), fields)

	var data struct{ Report map[string]json.RawMessage }
	if err := api.Do(ctx, query, vars, &data); err != nil {
		return report{}, err
	}
	urnFile := gjson.GetBytes(data.Report["whole"], "urnFile").Str
	delete(data.Report, "whole")
	rest, err := json.Marshal(data.Report)
	return report{gjson.ParseBytes(rest), urnFile}, err
}
