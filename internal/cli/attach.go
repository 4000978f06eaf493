package cli

import (
	"context"

	"github.com/spf13/cobra"

	"winnow/internal/client"
)

func newAttach() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "attach",
		Short:   "Declare which folder holds an entity's data",
		Long:    "Declare that the objects in a store's folder are an entity's data.\nOnly \"winnow delete --delete-data\" touches them.",
		Example: `  winnow attach --urn "urn:li:dataset:(urn:li:dataPlatform:postgres,shop.orders,PROD)" --prefix shop/orders`,
	}
	urn := addRequired(cmd, "urn", "the entity's `URN`, in quotes")
	prefix := addRequired(cmd, "prefix", "a whole `folder` in the store, such as sales/orders")
	store := addStoreFlag(cmd)
	return clientCommand(cmd, func(ctx context.Context, s *session, _ []string) error {
		entity, err := s.fetch(ctx, `mutation($urn: String!, $store: String!, $prefix: String!) {
			attachData(urn: $urn, store: $store, prefix: $prefix) { urn data { store prefix } } }`,
			client.Vars{"urn": urn.value, "store": *store, "prefix": prefix.value})
		if err != nil {
			return err
		}
		return s.print(raw(entity), "Attached %s in the store %s to %s", entity.Get("data.prefix"), entity.Get("data.store"), urn)
	})
}
