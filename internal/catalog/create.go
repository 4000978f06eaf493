package catalog

import (
	"cmp"
	"context"

	"winnow/internal/fault"
	"winnow/internal/sqldb"
)

// maxLayers bounds a catalog's layers, which are read without pages.
const maxLayers = 1000

// CreateInput describes a new catalog.
type CreateInput struct {
	ID string `json:"id"`
	// Name is the ID unless it is given.
	Name *string `json:"name,omitempty"`
	// Store holds the catalog's blobs.
	Store                  string       `json:"store"`
	Layers                 []LayerInput `json:"layers"`
	NumberOfVersionsToKeep *int         `json:"numberOfVersionsToKeep,omitempty"`
}

// LayerInput describes a new layer.
type LayerInput struct {
	ID string `json:"id"`
	// Type is Versioned if it is empty.
	Type LayerType `json:"type"`
}

// Create adds a catalog without versions.
func (s *Service) Create(ctx context.Context, in CreateInput) (*Catalog, error) {
	c := &Catalog{ID: in.ID, Name: *cmp.Or(in.Name, &in.ID), Store: in.Store, db: s.db}
	keep, keepErr := checkKeep(in.NumberOfVersionsToKeep)
	_, storeErr := s.runner.Stores.Get(c.Store)
	err := cmp.Or(fault.CheckText("id", c.ID, maxID), fault.CheckText("name", c.Name, maxName),
		keepErr, checkLayers(in.Layers), storeErr)
	if err != nil {
		return nil, err
	}
	c.keep = keep
	err = s.db.Write(ctx, sqldb.Shared, func(tx *sqldb.Tx) error {
		if tx.Exec(`INSERT INTO catalog (id, name, store, minimum, latest, keep) VALUES ($1, $2, $3, 0, 0, $4)
			ON CONFLICT (id) DO NOTHING`, c.ID, c.Name, c.Store, c.keep) == 0 {
			return fault.New(fault.AlreadyExists, "there is already a catalog %q; choose another id", c.ID)
		}
		return c.addLayers(tx, in.Layers...)
	})
	if err != nil {
		return nil, err
	}
	return c, nil
}

// AddLayer adds an empty layer to a catalog. It makes no version.
func (s *Service) AddLayer(ctx context.Context, id string, layer LayerInput) (*Catalog, error) {
	if err := cmp.Or(fault.CheckText("catalog", id, maxID), checkLayers([]LayerInput{layer})); err != nil {
		return nil, err
	}
	var c *Catalog
	err := s.db.Write(ctx, sqldb.Shared, func(tx *sqldb.Tx) (err error) {
		tx.Lock(catalogLock(id))
		if c, err = load(s.db, tx, id); err != nil {
			return err
		}
		return c.addLayers(tx, layer)
	})
	if err != nil {
		return nil, err
	}
	return c, nil
}

func checkLayers(layers []LayerInput) error {
	seen := map[string]bool{}
	for _, layer := range layers {
		if err := fault.CheckText("a layer's id", layer.ID, maxID); err != nil {
			return err
		}
		if layer.Type != "" && layer.Type != Versioned && layer.Type != Volatile {
			return fault.Invalid("layer %q has the type %q; use %s or %s", layer.ID, fault.Clip(string(layer.Type)), Versioned, Volatile)
		}
		if seen[layer.ID] {
			return fault.Invalid("layer %q is named twice; give each layer its own id", layer.ID)
		}
		seen[layer.ID] = true
	}
	return nil
}

func (c *Catalog) addLayers(tx *sqldb.Tx, layers ...LayerInput) error {
	if tx.Int("SELECT COUNT(*) FROM layer WHERE catalog = $1", c.ID)+int64(len(layers)) > maxLayers {
		return fault.New(fault.LimitExceeded, "a catalog has at most %d layers; put the others in a second catalog", maxLayers)
	}
	for _, layer := range layers {
		if tx.Exec("INSERT INTO layer (catalog, name, type) VALUES ($1, $2, $3) ON CONFLICT (catalog, name) DO NOTHING",
			c.ID, layer.ID, string(cmp.Or(layer.Type, Versioned))) == 0 {
			return fault.New(fault.AlreadyExists, "catalog %q already has a layer %q; choose another id", c.ID, layer.ID)
		}
	}
	return nil
}
