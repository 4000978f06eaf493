package entity

import (
	"winnow/internal/fault"
	"winnow/internal/operation"
	"winnow/internal/sqldb"
	"winnow/internal/urn"
)

// Targets is the scratch table of the entities that an operation acts on, with the columns id and urn.
const Targets = "target"

// Selector names entities in one of three ways.
type Selector struct {
	URN    *string  `json:"urn,omitempty"`
	URNs   []string `json:"urns,omitzero"`
	Filter *Filter  `json:"filter,omitempty"`
}

// Given counts the ways that are in use.
func (s Selector) Given() int {
	return int(flag(s.URN != nil, 1) + flag(s.URNs != nil, 1) + flag(s.Filter != nil, 1))
}

// NewTargets creates the table Targets.
func NewTargets(tx *sqldb.Tx) {
	tx.Scratch(Targets, "(id INTEGER PRIMARY KEY, urn TEXT NOT NULL)")
}

// AddTargets adds the entities that meet a condition on the row e of the table entity.
func AddTargets(tx *sqldb.Tx, condition string, args ...any) {
	tx.Exec(addTargets+condition+" ORDER BY e.id ON CONFLICT (id) DO NOTHING", args...)
	tx.Analyze(Targets)
}

const addTargets = "INSERT INTO " + Targets + " (id, urn) SELECT e.id, e.urn FROM entity e WHERE "

// Select adds to Targets what a filter matches among the entities of a status, or the named entities of any status.
// It returns the members of URNs that do not exist.
func (s Selector) Select(tx *sqldb.Tx, status StatusFilter) (missing []string, err error) {
	switch {
	case s.URN != nil:
		id, err := Find(tx, *s.URN)
		AddTargets(tx, "e.id = $1", id)
		return nil, err
	case s.Filter == nil:
		return selectURNs(tx, s.URNs)
	case *s.Filter == Filter{}:
		return nil, fault.Invalid("the filter is empty; give at least one of entityType, platform, env, query and container")
	}
	var args sqldb.Args
	condition, err := All{s.Filter, HasStatus(status)}.condition(&args)
	if err == nil {
		AddTargets(tx, condition, args...)
	}
	return nil, err
}

func selectURNs(tx *sqldb.Tx, urns []string) (missing []string, err error) {
	if len(urns) == 0 {
		return nil, fault.Invalid("urns is empty; name at least one entity")
	}
	seen := make(map[string]bool, len(urns))
	add := tx.Lookup(addTargets+"e.urn IN (@rows) ON CONFLICT (id) DO NOTHING RETURNING urn", func(row sqldb.Row) {
		var text string
		row.Scan(&text)
		seen[text] = true
	})
	for i, text := range urns {
		if _, err := urn.Parse(text); err != nil {
			return nil, fault.At(err, "urns[%d]", i)
		}
		add.Add(text)
	}
	add.Flush()
	tx.Analyze(Targets)
	for _, text := range urns {
		if !seen[text] {
			missing, seen[text] = append(missing, text), true
		}
	}
	return missing, nil
}

// KeepTargets drops the targets that do not meet a condition on the row e of the table entity.
func KeepTargets(tx *sqldb.Tx, condition string, args ...any) {
	tx.Exec("DELETE FROM "+Targets+" WHERE NOT EXISTS (SELECT 1 FROM entity e WHERE e.id = "+Targets+".id AND ("+condition+"))", args...)
}

// ListTargets makes the targets the report's list of entities, and returns how many there are.
func ListTargets(p *operation.Plan) int64 {
	return p.ListURNs(operation.ListEntities, "SELECT urn FROM "+Targets)
}

// BlockHeldTargets adds a blocker for each hold on a target.
func BlockHeldTargets(p *operation.Plan) {
	blockHeld(p, Targets)
}

// blockHeld starts from the holds, which are few, and looks for each in a table whose key is id.
func blockHeld(p *operation.Plan, table string) {
	p.BlockHeld("EXISTS (SELECT 1 FROM entity e CROSS JOIN " + table + " t WHERE e.urn = hold.urn AND t.id = e.id)")
}
