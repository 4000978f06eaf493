package aspect

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// TestMain fixes the seed, so that a failure can be repeated. The flag -rapid.seed overrides it.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

type owner struct {
	who, role string
	note      int
}

func (o owner) String() string {
	return fmt.Sprintf(`{'note':%d,'owner':'%s','type':'%s'}`, o.note, o.who, o.role)
}

func ownersJSON(owners []owner) string {
	texts := make([]string, len(owners))
	for i, o := range owners {
		texts[i] = o.String()
	}
	return `{'owners':[` + strings.Join(texts, ",") + `]}`
}

var anyOwner = rapid.Custom(func(t *rapid.T) owner {
	return owner{
		who:  "@corpuser:" + rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "who"),
		role: rapid.SampledFrom([]string{"X", "Y"}).Draw(t, "role"),
		note: rapid.IntRange(0, 9).Draw(t, "note"),
	}
})

// drawStep returns a step, and what a plain slice makes of it.
func drawStep(t *rapid.T, owners []owner) (string, []owner) {
	o := anyOwner.Draw(t, "owner")
	path := "/owners/" + o.who + "/" + o.role
	sameKey := func(other owner) bool { return other.who == o.who && other.role == o.role }
	at := slices.IndexFunc(owners, sameKey)
	switch rapid.IntRange(0, 4).Draw(t, "op") {
	case 0:
		return remove(path), slices.DeleteFunc(owners, sameKey)
	case 1:
		return remove("/owners/" + o.who), slices.DeleteFunc(owners, func(other owner) bool { return other.who == o.who })
	case 2:
		for i := range owners {
			if sameKey(owners[i]) {
				owners[i].role = "X"
			}
		}
		return replace(path+"/type", `'X'`), owners
	}
	if at < 0 {
		return add(path, o.String()), append(owners, o)
	}
	owners[at] = o
	return add(path, o.String()), owners
}

func TestApplyProperties(t *testing.T) {
	const name = "ownership"
	rapid.Check(t, func(r *rapid.T) {
		owners := rapid.SliceOfN(anyOwner, 0, 6).Draw(r, "base")
		base := valueOf(t, ownersJSON(owners))
		gone := setOf([]string{expand(anyOwner.Draw(r, "gone").who)})

		var patches, unlinked [][]byte
		stepwise := base
		for range rapid.IntRange(0, 20).Draw(r, "patches") {
			var text string
			text, owners = drawStep(r, owners)
			patch := mustWrite(t, name, Patch, steps(text)).Body
			patches, unlinked = append(patches, patch), append(unlinked, UnlinkPatch(name, patch, gone))
			stepwise = mustApply(t, name, stepwise, patch)
		}

		want := valueOf(t, ownersJSON(owners))
		if got := mustApply(t, name, base, patches...); !bytes.Equal(got, want) || !bytes.Equal(stepwise, want) {
			r.Fatalf("at once %s\nstepwise %s\nwant %s", got, stepwise, want)
		}
		// Unlinking every write must give what unlinking their result does.
		want = Unlink(name, want, gone)
		if got := mustApply(t, name, Unlink(name, base, gone), unlinked...); !bytes.Equal(got, want) {
			r.Fatalf("unlinked %s\nwant %s", got, want)
		}
	})
}

func TestChangedLinksLeaveOutOnlyWhatIsShared(t *testing.T) {
	const name = "ownership"
	anyValue := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
		`{'owner':'@x:a'}`, `{'owner':'@x:b'}`, `{'typeUrn':'@x:a'}`, `{'owner':'@x:c','typeUrn':'@x:b'}`, `{'owner':'urn:no'}`,
	}), 0, 5), func(owners []string) []byte { return valueOf(t, `{'owners':[`+strings.Join(owners, ",")+`]}`) })
	without := func(links, others []Link) []Link {
		return slices.DeleteFunc(slices.Clone(links), func(l Link) bool { return slices.Contains(others, l) })
	}
	rapid.Check(t, func(r *rapid.T) {
		before, after := anyValue.Draw(r, "before"), anyValue.Draw(r, "after")
		old, current := ChangedLinks(name, before, after)
		allOld, allCurrent := Links(name, before), Links(name, after)
		if !slices.Equal(without(old, current), without(allOld, allCurrent)) || !slices.Equal(without(current, old), without(allCurrent, allOld)) {
			r.Fatalf("%v became %v, but got %v and %v", allOld, allCurrent, old, current)
		}
	})
}
