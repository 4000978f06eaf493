package aspect

import (
	"bytes"
	"testing"
)

func TestUnlinkPatchBlanksWhatGoesWithAReference(t *testing.T) {
	const gone, other = `{'tag':'@x:gone','context':'secret'}`, `{'tag':'@x:a','context':'stays'}`
	for name, c := range map[string]struct {
		aspect, patch string
		kept          bool
	}{
		"an element":         {"globalTags", steps(add("/tags/@x:gone", gone), add("/tags/@x:a", other)), false},
		"a key in the path":  {"globalTags", steps(add("/tags/@x:gone", `{'context':'secret'}`)), false},
		"an element's field": {"globalTags", steps(add("/tags/@x:gone/context", `'secret'`)), false},
		"a whole array":      {"globalTags", steps(add("/tags", "["+gone+","+other+"]")), false},
		"a whole value":      {"globalTags", steps(add("", "{'tags':["+other+","+gone+"]}")), false},
		"by index":           {"access", steps(add("/roles/-", `{'urn':'@x:gone','note':'secret'}`)), false},
		"a nested element":   {"editableSchemaMetadata", steps(add("/editableSchemaFieldInfo/id/globalTags/tags/@x:gone", gone)), false},
		"a link that is changed later": {
			"globalTags", steps(add("/tags/@x:gone", gone), replace("/tags/@x:gone/tag", `'@x:b'`)), true,
		},
		"another link than the path's": {
			"globalTags", steps(add("/tags/@x:gone", `{'tag':'@x:b','context':'secret'}`), add("/tags/@x:gone", `{}`)), true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			patch, targets := mustWrite(t, c.aspect, Patch, c.patch).Body, setOf([]string{expand("@x:gone")})
			unlinked := UnlinkPatch(c.aspect, patch, targets)
			if bytes.Contains(unlinked, []byte("secret")) != c.kept {
				t.Errorf("the patch became %s", unlinked)
			}
			if got, want := mustApply(t, c.aspect, nil, unlinked), Unlink(c.aspect, mustApply(t, c.aspect, nil, patch), targets); !bytes.Equal(got, want) {
				t.Errorf("the patch gives %s, want %s", got, want)
			}
		})
	}
}
