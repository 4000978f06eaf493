package catalog

import (
	"crypto/sha256"
	"encoding/base64"

	"winnow/internal/fault"
	"winnow/internal/sqldb"
)

// PublishInput is a set of changes to one catalog.
type PublishInput struct {
	Catalog string            `json:"catalog"`
	Changes []PartitionChange `json:"changes"`
	// Dependencies are the versions of other catalogs that the new version was built from.
	Dependencies []Dependency `json:"dependencies,omitempty"`
	// BaseVersion, if given, must be the latest version, or zero if there is none.
	BaseVersion *int64 `json:"baseVersion,omitempty"`
}

// PartitionChange sets or deletes one partition. It has exactly one of Data, DataHandle and Delete.
type PartitionChange struct {
	Layer     string `json:"layer"`
	Partition string `json:"partition"`
	// Data is in Base64.
	Data       *string `json:"data,omitempty"`
	DataHandle *string `json:"dataHandle,omitempty"`
	Delete     bool    `json:"delete"`
}

// publication is a PublishInput whose form has been checked, on its way to a commit.
type publication struct {
	PublishInput
	catalog *Catalog
	changes []change
	// inline holds the blobs that the publication brings with it, and data their content.
	inline []*blob
	data   [][]byte
	// handles name the blobs that exist already.
	handles []string
	// versioned and volatile say which types of layer it touches.
	versioned, volatile bool
}

// change is a PartitionChange with its names resolved.
type change struct {
	layer *Layer
	// blob is nil for a deletion, and for a handle until admit has found it.
	blob *blob
}

// prepare checks what no other writer can change: the input's form, and the layers that it names.
func prepare(in PublishInput, c *Catalog, layers []*Layer) (*publication, error) {
	if len(in.Changes) == 0 {
		return nil, fault.Invalid("changes is empty; a publication sets or deletes at least one partition")
	}
	p := &publication{PublishInput: in, catalog: c}
	seen := map[[2]string]bool{}
	for i, pc := range in.Changes {
		if err := p.add(pc, layers); err != nil {
			return nil, fault.At(err, "changes[%d]", i)
		}
		name := [2]string{pc.Layer, pc.Partition}
		if seen[name] {
			return nil, fault.Invalid("changes[%d]: partition %q of layer %q is named twice; keep one change", i, pc.Partition, pc.Layer)
		}
		seen[name] = true
	}
	if len(in.Dependencies) > 0 && !p.versioned {
		return nil, fault.Invalid("dependencies belong to a version, and changes to volatile layers make none; leave them out")
	}
	for i, d := range in.Dependencies {
		if d.Catalog == c.ID {
			return nil, fault.Invalid("dependencies[%d]: a catalog cannot depend on itself; name other catalogs only", i)
		}
	}
	if in.BaseVersion != nil && *in.BaseVersion < 0 {
		return nil, fault.Invalid("baseVersion is %d; pass the latest version, or 0 if there is none", *in.BaseVersion)
	}
	return p, nil
}

func (p *publication) add(pc PartitionChange, layers []*Layer) error {
	if err := fault.CheckText("partition", pc.Partition, maxName); err != nil {
		return err
	}
	var b *blob
	switch data, handle := pc.Data != nil, pc.DataHandle != nil; {
	case data && !handle && !pc.Delete:
		content, err := base64.StdEncoding.DecodeString(*pc.Data)
		if err != nil {
			return fault.Invalid("data is not standard Base64 with padding (%v)", err)
		}
		checksum := sha256.Sum256(content)
		b = &blob{store: p.catalog.Store, size: int64(len(content)), checksum: checksum[:]}
		p.inline, p.data = append(p.inline, b), append(p.data, content)
	case handle && !data && !pc.Delete:
		if err := fault.CheckText("dataHandle", *pc.DataHandle, maxID); err != nil {
			return err
		}
		p.handles = append(p.handles, *pc.DataHandle)
	case data || handle || !pc.Delete:
		return fault.Invalid("a change needs exactly one of data, dataHandle and delete: true")
	}
	layer, err := findLayer(layers, pc.Layer)
	if err != nil {
		return err
	}
	p.changes = append(p.changes, change{layer, b})
	p.versioned = p.versioned || layer.Type == Versioned
	p.volatile = p.volatile || layer.Type == Volatile
	return nil
}

// admit checks what other writers can change: the latest version, the dependencies and the handles.
func (s *Service) admit(tx *sqldb.Tx, p *publication) (err error) {
	if p.catalog, err = load(s.db, tx, p.Catalog); err != nil {
		return err
	}
	if base := p.BaseVersion; base != nil && *base != p.catalog.latest {
		return fault.New(fault.Conflict,
			"baseVersion is %d, but the latest version is %d; read the catalog again and publish on that", *base, p.catalog.latest)
	}
	for i, d := range p.Dependencies {
		if err := s.needVersion(tx, d.Catalog, d.Version); err != nil {
			return fault.At(err, "dependencies[%d]", i)
		}
	}
	found := findBlobs(tx, p.handles)
	for i, pc := range p.Changes {
		if pc.DataHandle == nil {
			continue
		}
		b := found[idOf(*pc.DataHandle)]
		if err := checkHandle(b, *pc.DataHandle); err != nil {
			return fault.At(err, "changes[%d]", i)
		}
		if b.store != p.catalog.Store {
			return fault.Invalid("changes[%d]: the data is in the store %q; upload it to the catalog's store, %q", i, b.store, p.catalog.Store)
		}
		p.changes[i].blob = b
	}
	return nil
}
