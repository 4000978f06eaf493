// Package demo fills an empty server with the catalog of an imaginary online grocer. The playground's examples name
// things in it.
package demo

import (
	"context"

	"winnow/internal/app"
	"winnow/internal/operation"
)

// Load fills an empty server, whose default store is the folder storeDir.
func Load(ctx context.Context, a *app.App, storeDir string) error {
	ctx = operation.WithActor(ctx, operation.ActorDemo)
	if err := loadMetadata(ctx, a); err != nil {
		return err
	}
	if err := loadFiles(ctx, a, storeDir); err != nil {
		return err
	}
	return loadCatalogs(ctx, a.Catalogs)
}
