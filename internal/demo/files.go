package demo

import (
	"context"
	"embed"
	"io/fs"
	"os"

	"winnow/internal/app"
	"winnow/internal/entity"
	"winnow/internal/objstore"
	"winnow/internal/operation"
)

//go:embed files
var tableFiles embed.FS

const (
	clicks  = "urn:li:dataset:(urn:li:dataPlatform:hive,lake.clicks,PROD)"
	coupons = "urn:li:dataset:(urn:li:dataPlatform:hive,lake.coupons_2024,PROD)"
)

// loadFiles gives two tables files in the default store, and deletes one so that the recycle bin is not empty.
func loadFiles(ctx context.Context, a *app.App, storeDir string) error {
	files, err := fs.Sub(tableFiles, "files")
	if err != nil {
		return err
	}
	if err := os.CopyFS(storeDir, files); err != nil {
		return err
	}
	if _, err := a.Lifecycle.Attach(ctx, clicks, objstore.DefaultName, "lake/clicks"); err != nil {
		return err
	}
	if _, err := a.Lifecycle.Attach(ctx, coupons, objstore.DefaultName, "lake/coupons_2024"); err != nil {
		return err
	}
	_, err = a.Lifecycle.Delete(ctx,
		entity.DeleteInput{Selector: entity.Selector{URN: new(coupons)}, Mode: entity.Soft, DeleteData: true},
		operation.Options{Reason: "The campaigns are over"})
	return err
}
