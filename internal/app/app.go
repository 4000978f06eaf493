// Package app is the one domain layer under every interface. It holds the services, and does what spans them.
package app

import (
	"context"
	"errors"

	"winnow/internal/catalog"
	"winnow/internal/entity"
	"winnow/internal/lifecycle"
	"winnow/internal/operation"
	"winnow/internal/sqldb"
	"winnow/internal/token"
)

// App is everything that Winnow can do.
type App struct {
	Runner    *operation.Runner
	Entities  *entity.Service
	Lifecycle *lifecycle.Service
	Catalogs  *catalog.Service
	Tokens    *token.Service
}

// New returns the services on a runner's database and stores.
func New(runner *operation.Runner) *App {
	entities := entity.New(runner)
	return &App{
		Runner:    runner,
		Entities:  entities,
		Lifecycle: lifecycle.New(runner, entities),
		Catalogs:  catalog.New(runner),
		Tokens:    token.New(runner.DB),
	}
}

// Check looks for damage everywhere, on one snapshot.
func (a *App) Check(ctx context.Context) (*operation.Findings, error) {
	// A check may need a second connection, which it would never get if other checks held all the rest.
	release, err := a.Runner.DB.Claim(ctx, "check")
	if err != nil {
		return nil, err
	}
	defer release()
	return sqldb.View(ctx, a.Runner.DB, func(tx *sqldb.Tx) (*operation.Findings, error) {
		findings := new(operation.Findings)
		operation.Check(tx, findings)
		entity.Check(tx, findings)
		a.Lifecycle.Check(tx, findings)
		a.Catalogs.Check(tx, findings)
		return findings, nil
	})
}

// StoresInUse names, in order, the stores that hold data or have work queued.
func StoresInUse(tx *sqldb.Tx) []string {
	return sqldb.Column[string](tx.Query(`SELECT store FROM data_blob UNION SELECT store FROM attachment
		UNION SELECT store FROM trash UNION SELECT store FROM job ORDER BY store`))
}

// PlaceHold holds an entity or a catalog version.
func (a *App) PlaceHold(ctx context.Context, in operation.HoldInput) (*operation.Hold, error) {
	if err := in.Check(); err != nil {
		return nil, err
	}
	if in.URN != nil {
		return a.Lifecycle.PlaceHold(ctx, in)
	}
	return a.Catalogs.PlaceHold(ctx, in)
}

// Tend makes one pass of the janitor. A step that fails does not stop the others.
func (a *App) Tend(ctx context.Context) error {
	release, err := a.Runner.DB.Claim(ctx, operation.ActorJanitor)
	if err != nil {
		return err
	}
	defer release()
	ctx = operation.WithActor(ctx, operation.ActorJanitor)
	return errors.Join(a.Catalogs.Tend(ctx), a.Lifecycle.Tend(ctx), a.Runner.Drain(ctx), a.Runner.DB.Shrink(ctx))
}
