package catalog_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"winnow/internal/catalog"
	"winnow/internal/fault"
	"winnow/internal/operation"
)

// value is one publication of a partition. Each blob has a content of its own, so contents stand for blobs.
type value struct {
	content string
	version int64
}

// state holds the partitions by layer and name.
type state map[[2]string]value

// modelCatalog keeps a whole copy of each version, where the real one keeps ranges and counts.
type modelCatalog struct {
	minimum, latest int64
	versions        map[int64]state
	dependencies    map[int64][]catalog.Dependency
	volatile        state
}

type model struct {
	*fixture
	catalogs map[string]*modelCatalog
	handles  map[string]string // by content, for every blob there has been
}

var modelIDs = []string{"x", "y"}

// used returns the contents that something shows.
func (m *model) used() []string {
	contents := map[string]bool{}
	for _, c := range m.catalogs {
		for _, s := range append(slices.Collect(maps.Values(c.versions)), c.volatile) {
			for _, v := range s {
				contents[v.content] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(contents))
}

// revisions returns the distinct values that the remaining versions show.
func (c *modelCatalog) revisions() int {
	all := map[string]bool{}
	for _, s := range c.versions {
		for name, v := range s {
			all[fmt.Sprint(name, v.version)] = true
		}
	}
	return len(all)
}

func (m *model) publishAny(t *rapid.T) {
	id := rapid.SampledFrom(modelIDs).Draw(t, "catalog")
	c, in, used := m.catalogs[id], input(id), m.used()
	next, versioned, inline := state{}, false, map[string][2]string{}
	maps.Copy(next, c.versions[c.latest])
	names := rapid.Custom(func(t *rapid.T) [2]string {
		return [2]string{rapid.SampledFrom([]string{"a", "b", "live"}).Draw(t, "layer"), rapid.StringMatching("[p-r]").Draw(t, "name")}
	})
	for _, name := range rapid.SliceOfNDistinct(names, 1, 4, rapid.ID).Draw(t, "partitions") {
		target := next
		if name[0] == "live" {
			target = c.volatile
		} else {
			versioned = true
		}
		content := fmt.Sprint("blob ", len(m.handles), name)
		switch how := rapid.SampledFrom([]string{"inline", "share", "upload", "delete"}).Draw(t, "change"); {
		case how == "delete":
			in.Changes = append(in.Changes, drop(name[0], name[1]))
			delete(target, name)
			continue
		case how == "share" && len(used) > 0:
			content = rapid.SampledFrom(used).Draw(t, "shared")
			in.Changes = append(in.Changes, use(name[0], name[1], m.handles[content]))
		case how == "upload":
			m.handles[content] = m.upload(content)
			in.Changes = append(in.Changes, use(name[0], name[1], m.handles[content]))
		default:
			inline[content] = name
			in.Changes = append(in.Changes, put(name[0], name[1], content))
		}
		target[name] = value{content, c.latest + 1}
	}
	if versioned {
		otherID := modelIDs[1-slices.Index(modelIDs, id)]
		if other := m.catalogs[otherID]; other.latest > 0 && rapid.IntRange(0, 4).Draw(t, "depends") == 4 {
			in.Dependencies = []catalog.Dependency{{Catalog: otherID, Version: rapid.Int64Range(other.minimum, other.latest).Draw(t, "on")}}
		}
		c.latest, c.minimum = c.latest+1, max(c.minimum, 1)
		c.versions[c.latest], c.dependencies[c.latest] = next, in.Dependencies
	}
	m.ok(failure(m.Publish(m.ctx, in)))
	for content, name := range inline {
		m.handles[content] = m.handle(id, name[0], name[1])
	}
}

func (m *model) blocked(id string, minimum int64) bool {
	for _, c := range m.catalogs {
		for version := range c.versions {
			if slices.ContainsFunc(c.dependencies[version], func(d catalog.Dependency) bool { return d.Catalog == id && d.Version < minimum }) {
				return true
			}
		}
	}
	return false
}

func (m *model) raiseAny(t *rapid.T) {
	id := rapid.SampledFrom(modelIDs).Draw(t, "catalog")
	c := m.catalogs[id]
	if c.latest == 0 {
		t.Skip("no versions")
	}
	minimum := c.latest - rapid.Int64Range(0, c.latest-c.minimum).Draw(t, "behind")
	preview := m.minimum(id, minimum, dryRun)
	current, err := m.Catalog(m.ctx, id)
	m.ok(err)
	savings, err := current.Savings(m.ctx)
	m.ok(err)
	m.equal(operation.DataSize{Objects: savings.Objects[minimum-c.minimum], Bytes: savings.Bytes[minimum-c.minimum]}, preview.DataErased)
	m.equal(slices.ContainsFunc(savings.DependedOnVersions, func(v int64) bool { return v < minimum }), m.blocked(id, minimum))
	report, err := m.tryMinimum(id, minimum, operation.Options{Plan: &preview.Plan})
	m.equal(len(preview.Blockers) > 0, m.blocked(id, minimum))
	if m.blocked(id, minimum) {
		m.refused(err, fault.Blocked)
		return
	}
	m.ok(err)
	m.equal(figures(report), figures(preview))

	before, revisions := m.used(), c.revisions()
	maps.DeleteFunc(c.versions, func(version int64, _ state) bool { return version < minimum })
	var erased operation.DataSize
	for _, content := range before {
		if !slices.Contains(m.used(), content) {
			erased.Objects, erased.Bytes = erased.Objects+1, erased.Bytes+int64(len(content))
			m.refused(failure(m.Download(m.ctx, m.handles[content])), fault.NotFound)
		}
	}
	m.equal([]any{report.VersionsDeleted, int(report.PartitionsDeleted), report.DataErased},
		[]any{minimum - c.minimum, revisions - c.revisions(), erased})
	c.minimum = minimum
}

func (s state) layer(layer string) map[string]string {
	contents := map[string]string{}
	for name, v := range s {
		if name[0] == layer {
			contents[name[1]] = v.content
		}
	}
	return contents
}

func (m *model) readEverything() {
	for id, c := range m.catalogs {
		m.equal(m.read(id, "live", 0), c.volatile.layer("live"))
		for version, s := range c.versions {
			m.equal(m.read(id, "a", version), s.layer("a"))
			m.equal(m.read(id, "b", version), s.layer("b"))
		}
	}
}

// defaultFlag sets one of rapid's flags, unless the command line has.
func defaultFlag(t *testing.T, name, value string) {
	given := false
	flag.Visit(func(f *flag.Flag) { given = given || f.Name == name })
	if given {
		return
	}
	if err := flag.Set(name, value); err != nil {
		t.Fatal(err)
	}
}

func TestRandomHistoriesKeepExactlyWhatIsUsed(t *testing.T) {
	defaultFlag(t, "rapid.seed", "1")
	defaultFlag(t, "rapid.checks", "15")
	rapid.Check(t, func(rt *rapid.T) {
		m := &model{fixture: open(t, modelIDs...), catalogs: map[string]*modelCatalog{}, handles: map[string]string{}}
		m.t = rt
		for _, id := range modelIDs {
			m.catalogs[id] = &modelCatalog{versions: map[int64]state{}, dependencies: map[int64][]catalog.Dependency{}, volatile: state{}}
		}
		rt.Repeat(map[string]func(*rapid.T){
			"publish":       m.publishAny,
			"publish more":  m.publishAny,
			"raise minimum": m.raiseAny,
			"": func(*rapid.T) {
				m.tend()
				m.wantFiles(m.used()...)
			},
		})
		m.readEverything()
		m.check()
	})
}
