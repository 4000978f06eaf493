package cli

import (
	"github.com/spf13/cobra"

	"winnow/internal/client"
)

// filterFlags select entities by what they are.
type filterFlags struct {
	entityType, platform, env, query, container optional
}

func addFilterFlags(cmd *cobra.Command) *filterFlags {
	f, flags := &filterFlags{}, cmd.Flags()
	flags.Var(&f.entityType, "entity-type", "only entities of this `type`, such as dataset")
	flags.VarP(&f.platform, "platform", "p", "only entities of this `platform`, such as snowflake")
	flags.VarP(&f.env, "env", "e", "only entities in this `environment`, such as PROD")
	flags.Var(&f.query, "query", "only entities whose name contains this `text`")
	flags.Var(&f.container, "container", "only descendants of this `URN`, at any depth")
	completeFlag(cmd, "entity-type", oneOf("chart", "container", "corpGroup", "corpuser", "dashboard", "dataFlow", "dataJob",
		"dataset", "domain", "glossaryNode", "glossaryTerm", "mlModel", "tag"))
	completeFlag(cmd, "env", oneOf("PROD", "DEV", "TEST", "QA", "UAT", "STG"))
	return f
}

// input returns an EntityFilter, which is nil (and is sent as null) if no flag was given.
func (f *filterFlags) input() client.Vars {
	filter := client.Vars{}
	f.entityType.addTo(filter, "entityType")
	f.platform.addTo(filter, "platform")
	f.env.addTo(filter, "env")
	f.query.addTo(filter, "query")
	f.container.addTo(filter, "container")
	if len(filter) == 0 {
		return nil
	}
	return filter
}
