package entity

import (
	"cmp"
	"strings"

	"winnow/internal/fault"
	"winnow/internal/operation"
	"winnow/internal/sqldb"
	"winnow/internal/urn"
)

// Targets is the scratch table of the entities that an operation acts on, with the columns id and urn.
const Targets = "target"

// StatusFilter chooses entities by whether they are soft-deleted.
type StatusFilter string

// The status filters.
const (
	StatusLive    StatusFilter = "LIVE"
	StatusDeleted StatusFilter = "DELETED"
	StatusAny     StatusFilter = "ANY"
)

// condition is on the row e of the table entity.
func (s StatusFilter) condition() string {
	switch s {
	case StatusAny:
		return "TRUE"
	case StatusDeleted:
		return "e.deleted_at <> 0"
	default:
		return "e.deleted_at = 0"
	}
}

// OfFound is condition for a row that is found by its id. The sum keeps PostgreSQL off the indexes of live and of deleted
// entities: if its statistics date from when one was nearly empty, it would read all of that index for each id.
func (s StatusFilter) OfFound() string {
	return strings.Replace(s.condition(), "deleted_at", "deleted_at + 0", 1)
}

// Filter matches the entities that meet all of its given fields.
type Filter struct {
	EntityType *string `json:"entityType,omitempty"`
	Platform   *string `json:"platform,omitempty"`
	Env        *string `json:"env,omitempty"`
	Query      *string `json:"query,omitempty"`
	Container  *string `json:"container,omitempty"`
}

var escapeLike = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`).Replace

// condition is on the row e of the table entity. Listing and deleting both use it, so they select the same set.
func (f *Filter) condition(args *sqldb.Args) (string, error) {
	if f == nil {
		return "TRUE", nil
	}
	contains := func(column, text string) string {
		return column + " LIKE " + args.Add("%"+escapeLike(fold(text))+"%") + ` ESCAPE '\'`
	}
	// Each test is as plain as can be, so that the database can answer several of one column from its index, in order.
	var conditions []string
	for _, field := range []struct {
		name  string
		text  *string
		match func(text string) string
	}{
		{"entityType", f.EntityType, func(text string) string { return "e.type = " + args.Add(fold(text)) }},
		{"platform", f.Platform, func(text string) string {
			if name := strings.TrimPrefix(fold(text), "urn:li:dataplatform:"); name != "" {
				return "e.platform = " + args.Add(name)
			}
			return "FALSE" // The column is empty for the entities that have no platform.
		}},
		{"env", f.Env, func(text string) string { return contains("e.envs", separator+text+separator) }},
		{"query", f.Query, func(text string) string { return contains("e.names", text) }},
		{"container", f.Container, func(text string) string {
			parent := "CAST(" + args.Add(text) + " AS TEXT)"
			return "e.urn <> " + parent + " AND e.id IN (" + descendants("SELECT "+parent+" AS urn") + ")"
		}},
	} {
		if field.text == nil {
			continue
		}
		if err := fault.CheckText("filter."+field.name, *field.text, urn.MaxLength); err != nil {
			return "", err
		}
		if strings.Contains(*field.text, separator) {
			return "", fault.Invalid("filter.%s holds the control character U+001F", field.name)
		}
		conditions = append(conditions, field.match(*field.text))
	}
	if f.Container != nil {
		if _, err := urn.Parse(*f.Container); err != nil {
			return "", fault.At(err, "filter.container")
		}
	}
	return cmp.Or(strings.Join(conditions, " AND "), "TRUE"), nil
}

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
	condition, err := s.Filter.condition(&args)
	if err == nil {
		AddTargets(tx, condition+" AND "+status.condition(), args...)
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
