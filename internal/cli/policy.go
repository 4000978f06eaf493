package cli

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"winnow/internal/client"
	"winnow/internal/fault"
)

// forever is the number of days that never ends.
const forever = -1

func newPolicy() *cobra.Command {
	return group("policy", "Show and set when deleted things expire", newShowPolicy(), newSetPolicy(), newClearPolicy())
}

func newShowPolicy() *cobra.Command {
	figures := []figure{{"Store", "name", asText}, {"URL", "url", asText}, {"Policy", "policy", asPolicy}}
	cmd := &cobra.Command{Use: "show", Short: "Show each store and its policy", Example: `  winnow policy show`}
	return clientCommand(cmd, func(ctx context.Context, s *session, _ []string) error {
		stores, err := s.fetch(ctx, "{ stores { "+selection(figures)+"} }", nil)
		if err != nil {
			return err
		}
		if s.json {
			return writeJSON(s.stdout, raw(stores))
		}
		for i, store := range stores.Array() {
			if i > 0 {
				fmt.Fprintln(s.stdout)
			}
			if err := writeRows(s.stdout, "", figures, store); err != nil {
				return err
			}
		}
		return nil
	})
}

func newSetPolicy() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "set",
		Short: "Set a store's policy",
		Long:  "Set how a store treats deleted data, and when deleted things expire.\nThe policy also governs what is already deleted.",
		Example: `  winnow policy set --data-days 7 --metadata-days 14
  winnow policy set --data-days forever --metadata-days 30
  winnow policy set --method delete-directly --metadata-days 7`,
	}
	store := addStoreFlag(cmd)
	method := addChoice(cmd, "method", "what --delete-data does", "recycle-bin", "delete-directly")
	metadataDays := addRequired(cmd, "metadata-days", "how many `days` a soft-deleted entity is kept: 1 to 30")
	var dataDays optional
	cmd.Flags().Var(&dataDays, "data-days", "how many `days` the recycle bin keeps data: 1 to --metadata-days, or forever")
	return operationCommand(cmd, func(*session, []string) (_ *call, err error) {
		if (method.value == "recycle-bin") != (dataDays.value != nil) {
			return nil, fault.Invalid("give either --data-days or --method delete-directly")
		}
		input := client.Vars{"store": *store, "dataDeletionMethod": method.enum()}
		if input["deleteMetadataAfterDays"], err = parseDays(metadataDays.String()); err != nil {
			return nil, fault.At(err, "--metadata-days")
		}
		if dataDays.value != nil {
			if input["deleteDataAfterDays"], err = parseDays(dataDays.String()); err != nil {
				return nil, fault.At(err, "--data-days")
			}
		}
		return &call{mutation: "setLifecyclePolicy", args: []argument{{"input", "SetLifecyclePolicyInput!", input}}, figures: policyFigures}, nil
	})
}

func parseDays(text string) (int, error) {
	if text == "forever" {
		return forever, nil
	}
	days, err := strconv.Atoi(text)
	if err != nil {
		return 0, fault.Invalid("%q is not a whole number of days", text)
	}
	return days, nil
}

func newClearPolicy() *cobra.Command {
	cmd := &cobra.Command{Use: "clear", Short: "Remove a store's policy, so that nothing expires", Example: `  winnow policy clear`}
	store := addStoreFlag(cmd)
	return operationCommand(cmd, func(*session, []string) (*call, error) {
		return &call{mutation: "clearLifecyclePolicy", args: []argument{{"store", "String!", *store}}, figures: policyFigures}, nil
	})
}

func addStoreFlag(cmd *cobra.Command) *string {
	store := cmd.Flags().String("store", "default", "the store's `name`")
	completeFlag(cmd, "store", fromServer("{ stores { name } }", "stores.#.name"))
	return store
}
