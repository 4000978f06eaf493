package role_test

import (
	"testing"

	"winnow/internal/fault"
	"winnow/internal/role"
)

func TestRequireDeniesByDefault(t *testing.T) {
	for name, err := range map[string]error{
		"a caller without a role": role.Require(t.Context(), role.Reader, "it"),
		"an unknown role":         role.Require(role.With(t.Context(), "OWNER"), role.Reader, "it"),
		"an undeclared need":      role.Require(role.With(t.Context(), role.Admin), "", "it"),
	} {
		if !fault.Is(err, fault.Forbidden) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
