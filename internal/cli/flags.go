package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"winnow/internal/client"
)

// optional is a text flag that tells "not given" from "given empty". An empty one goes to the server, which refuses it,
// so that an unset shell variable never widens a selection.
type optional struct{ value *string }

func (o *optional) Type() string { return "string" }

func (o *optional) Set(text string) error {
	if o.value != nil {
		return errors.New("it may be given only once")
	}
	o.value = &text
	return nil
}

func (o *optional) String() string {
	if o.value == nil {
		return ""
	}
	return *o.value
}

// addTo sets a field of an input if the flag was given.
func (o *optional) addTo(input client.Vars, field string) {
	if o.value != nil {
		input[field] = *o.value
	}
}

// addRequired adds a text flag that must be given.
func addRequired(cmd *cobra.Command, name, usage string) *optional {
	o := &optional{}
	cmd.Flags().Var(o, name, usage)
	must(cmd.MarkFlagRequired(name))
	return o
}

// choice is a flag that stands for a GraphQL enum: recycle-bin for RECYCLE_BIN.
type choice struct {
	value   string
	options []string
}

// addChoice adds a flag whose default is the first option.
func addChoice(cmd *cobra.Command, name, usage string, options ...string) *choice {
	c := &choice{options[0], options}
	cmd.Flags().Var(c, name, usage)
	completeFlag(cmd, name, oneOf(options...))
	return c
}

func (c *choice) Type() string   { return strings.Join(c.options, "|") }
func (c *choice) String() string { return c.value }
func (c *choice) enum() string   { return strings.ToUpper(strings.ReplaceAll(c.value, "-", "_")) }

func (c *choice) Set(text string) error {
	c.value = strings.ToLower(strings.ReplaceAll(text, "_", "-"))
	if !slices.Contains(c.options, c.value) {
		return errors.New("choose one of " + strings.Join(c.options, ", "))
	}
	return nil
}

// must is for cobra's errors about a flag that does not exist, which are slips in this package.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
