package aspect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"winnow/internal/urn"
)

// Link is what one value says about one other entity.
type Link struct {
	// Relationship is empty for a link that is no reference: that of a member to its platform instance.
	Target, Relationship string
	// Parent is set if the target is the entity's parent, and Owner if it is one of its owners.
	Parent, Owner bool
}

// place is a position in an aspect's value at or below which links lie.
type place struct {
	fields   map[string]*place
	elements *place
	link     *linkField // set if a string here is a link
}

type linkField struct {
	relationship            string
	rank                    int // among the aspect's relationships
	optional, parent, owner bool
}

// places holds the relationships as one tree for each aspect, so that a single walk finds all of a value's links.
var places = buildPlaces()

func buildPlaces() map[string]*place {
	roots := make(map[string]*place, len(relationships))
	for name, list := range relationships {
		roots[name] = new(place)
		for rank, r := range list {
			for path := range strings.FieldsSeq(r.paths) {
				path, optional := strings.CutSuffix(path, "?")
				roots[name].grow(path).link = &linkField{
					relationship: r.name,
					rank:         rank,
					optional:     optional,
					parent:       parentFields[name] == path,
					owner:        name == "ownership" && path == "owners/*/owner",
				}
			}
		}
	}
	return roots
}

// grow returns the place at the end of path, and makes it if need be.
func (p *place) grow(path string) *place {
	for segment := range strings.SplitSeq(path, "/") {
		if segment == "*" {
			p.elements = cmp.Or(p.elements, new(place))
			p = p.elements
			continue
		}
		if p.fields == nil {
			p.fields = make(map[string]*place)
		}
		p.fields[segment] = cmp.Or(p.fields[segment], new(place))
		p = p.fields[segment]
	}
	return p
}

// HasLinks reports whether the named aspect can hold links.
func HasLinks(name string) bool { return places[name] != nil }

// Links returns one link for each entity that the value points to, sorted by target.
func Links(name string, value []byte) []Link {
	return linksOf(mentionsIn(name, value))
}

// ChangedLinks is Links for two values of an aspect, and leaves out most of the links that are the same in both. A patch
// usually changes one stretch of a long value, and only what is mentioned there is looked at closely.
func ChangedLinks(name string, before, after []byte) (old, current []Link) {
	a, b := mentionsIn(name, before), mentionsIn(name, after)
	start, end := 0, 0
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	for start+end < min(len(a), len(b)) && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	touched := map[string]bool{}
	for _, m := range slices.Concat(a[start:len(a)-end], b[start:len(b)-end]) {
		touched[m.target] = true
	}
	untouched := func(m mention) bool { return !touched[m.target] }
	return linksOf(slices.DeleteFunc(a, untouched)), linksOf(slices.DeleteFunc(b, untouched))
}

func linksOf(mentions []mention) []Link {
	mentions = slices.DeleteFunc(mentions, func(m mention) bool {
		_, err := urn.Parse(m.target)
		return err != nil
	})
	slices.SortFunc(mentions, func(a, b mention) int {
		return cmp.Or(strings.Compare(a.target, b.target), cmp.Compare(a.rank, b.rank))
	})
	var links []Link
	for _, m := range mentions {
		if len(links) == 0 || links[len(links)-1].Target != m.target {
			// The clone keeps a stored link from pinning the whole value.
			links = append(links, Link{Target: strings.Clone(m.target), Relationship: m.relationship})
		}
		link := &links[len(links)-1]
		link.Parent = link.Parent || m.parent
		link.Owner = link.Owner || m.owner
	}
	return links
}

// mention is a text at the place of a link. It is one if the text is a URN.
type mention struct {
	target string
	*linkField
}

// mentionsIn returns a value's mentions in the order of its text.
func mentionsIn(name string, value []byte) []mention {
	if !HasLinks(name) {
		return nil
	}
	return places[name].collect(string(value), nil)
}

// urnStart begins every link in a canonical value. Searching for it is many times as fast as parsing.
const urnStart = `"urn:`

func (p *place) collect(raw string, mentions []mention) []mention {
	if !strings.Contains(raw, urnStart) {
		return mentions
	}
	switch value := gjson.Parse(raw); {
	case p.link != nil && value.Type == gjson.String:
		mentions = append(mentions, mention{value.Str, p.link})
	case p.elements != nil && value.IsArray():
		value.ForEachRaw(func(_, element string) bool {
			mentions = p.elements.collect(element, mentions)
			return true
		})
	case p.fields != nil && value.IsObject():
		value.ForEachRaw(func(name, field string) bool {
			if next := p.fields[name]; next != nil {
				mentions = next.collect(field, mentions)
			}
			return true
		})
	}
	return mentions
}
