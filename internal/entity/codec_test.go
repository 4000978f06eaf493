package entity

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"winnow/internal/aspect"
)

// Databases hold these bytes. A change that fails here needs a migration.
func TestTheStoredFormatStaysAsItIs(t *testing.T) {
	v := value{hash: hash{0: 0xab, 15: 0xcd}, bundle: 2, facts: &aspect.Facts{Name: "n", Envs: []string{"E"}}}
	for _, test := range []struct {
		what   string
		stored []byte
		want   string
	}{
		{
			"writes", encodeWrites([]write{mark(verdictRemoved), {aspect: "x", original: true, value: v}}),
			"0103020000" + "00017800000202ab0000000000000000000000000000cd02016e00010145",
		},
		{
			"a head", encodeHead(&head{lastBundle: 2, slots: []slot{{aspect: "ownership", run: 3, at: 300}, {aspect: "status", run: 3, at: 299}}}),
			"02" + "0903d8040000" + "0103010000",
		},
	} {
		if got := fmt.Sprintf("%x", test.stored); got != test.want {
			t.Errorf("%s: got %s, want %s", test.what, got, test.want)
		}
	}
	if got := fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(commonNames[:51], " ")))); got != "e10d021f1897181f" {
		t.Errorf("the common names have moved: their digest is %s", got)
	}
}
