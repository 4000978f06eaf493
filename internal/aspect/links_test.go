package aspect

import (
	"slices"
	"strings"
	"testing"
)

func targetsOf(name string, value []byte) []string {
	var targets []string
	for _, link := range Links(name, value) {
		if link.Relationship != "" {
			targets = append(targets, link.Target)
		}
	}
	return targets
}

func TestLinks(t *testing.T) {
	const a, b = "urn:li:x:a", "urn:li:x:b"
	for _, c := range []struct {
		aspect, value string
		want          []Link
	}{
		{"ownership", `{'owners':[{'owner':'@x:b','typeUrn':'@x:a'},{'owner':'@x:b'},{'owner':'bob'}]}`,
			[]Link{{a, "ownershipType", false, false}, {b, "OwnedBy", false, true}}},
		{"container", `{'container':'@x:a'}`, []Link{{a, "IsPartOf", true, false}}},
		{"glossaryTermInfo", `{'parentNode':'@x:a'}`, []Link{{a, "IsPartOf", true, false}}},
		{"dataPlatformInstance", `{'platform':'@x:b','instance':'@x:a'}`, []Link{{a, "", true, false}}},
		{"chartInfo", `{'inputs':['@x:b',{'string':'@x:a'}]}`,
			[]Link{{a, "Consumes", false, false}, {b, "Consumes", false, false}}},
		{"dataJobInputOutput", `{'inputDatajobs':['@x:a'],'outputDatasets':['@x:a']}`,
			[]Link{{a, "Produces", false, false}}},
		{"globalTags", `{'tags':{'tag':'@x:a'},'other':'@x:a'}`, nil},
		{"dataJobKey", `{'flow':'@x:a'}`, nil},
	} {
		if got := Links(c.aspect, valueOf(t, c.value)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.aspect, got, c.want)
		}
	}
}

var gone = map[string]bool{"urn:li:x:gone": true}

func TestUnlink(t *testing.T) {
	for _, c := range []struct{ aspect, value, want string }{
		{"domains", `{'domains':['@x:gone','@x:a','@x:gone']}`, `{'domains':['@x:a']}`},
		{"chartInfo", `{'inputs':['@x:gone',{'string':'@x:gone'}]}`, `{'inputs':[]}`},
		{"ownership", `{'owners':[{'owner':'@x:gone'},{'owner':'@x:a','typeUrn':'@x:gone'}]}`,
			`{'owners':[{'owner':'@x:a'}]}`},
		{"schemaMetadata", `{'fields':[{'globalTags':{'tags':[{'tag':'@x:gone'}]},'n':1.0}]}`,
			`{'fields':[{'globalTags':{'tags':[]},'n':1.0}]}`},
		{"assertionInfo", `{'sqlAssertion':{'entity':'@x:gone'},'type':'SQL'}`, `{'type':'SQL'}`},
		{"container", `{'container':'@x:gone'}`, ``},
		{"container", `{'container':'@x:a','note':'@x:gone'}`, `{'container':'@x:a','note':'@x:gone'}`},
		{"dataPlatformInstance", `{'instance':'@x:gone'}`, `{'instance':'@x:gone'}`},
		{"unknown", `{'a':'@x:gone'}`, `{'a':'@x:gone'}`},
	} {
		checkValue(t, Unlink(c.aspect, valueOf(t, c.value), gone), c.want)
	}
}

func TestUnlinkPatch(t *testing.T) {
	for _, c := range []struct{ aspect, base, patch, targets, want string }{
		{"globalTags", ``, steps(add("/tags/@x:gone", `{}`), add("/tags/@x:a", `{}`), remove("/tags/@x:b")),
			"@x:a @x:gone", `{'tags':[{'tag':'@x:a'}]}`},
		{"container", `{'container':'@x:a'}`, steps(replace("/container", `'@x:gone'`)), "@x:gone", ``},
		{"access", `{'roles':[{'urn':'@x:a'},{'urn':'@x:b'}]}`, steps(replace("/roles/1/urn", `'@x:gone'`)),
			"@x:gone", `{'roles':[{'urn':'@x:a'}]}`},
		{"upstreamLineage", lineages("1", `'a'`), steps(add(edge+"@x:gone", `{}`)), "@x:gone", lineages("1", `'a'`)},
		{"dataPlatformInstance", ``, steps(add("/instance", `'@x:gone'`)), "", `{'instance':'@x:gone'}`},
	} {
		t.Run(c.aspect, func(t *testing.T) {
			patch, want := mustWrite(t, c.aspect, Patch, c.patch).Body, strings.Fields(expand(c.targets))
			if got := PatchTargets(c.aspect, patch); !slices.Equal(got, want) {
				t.Errorf("targets %v, want %v", got, want)
			}
			unlinked := UnlinkPatch(c.aspect, patch, gone)
			want = slices.DeleteFunc(want, func(target string) bool { return gone[target] })
			if got := PatchTargets(c.aspect, unlinked); !slices.Equal(got, want) {
				t.Errorf("targets afterwards %v, want %v", got, want)
			}
			if again := UnlinkPatch(c.aspect, unlinked, gone); !slices.Equal(again, unlinked) {
				t.Errorf("a second unlink gave %s", again)
			}
			checkValue(t, mustApply(t, c.aspect, valueOf(t, c.base), unlinked), c.want)
		})
	}
}
