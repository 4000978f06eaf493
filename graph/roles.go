package graph

import (
	"slices"

	"winnow/internal/entity"
	"winnow/internal/role"
)

// rootFields lists each root field under the lowest role that can make a real call of it. Nobody may use one that is
// missing here.
var rootFields = map[role.Role][]string{
	role.Reader: {
		"entity", "entities", "run", "runs", "catalog", "catalogs", "stores", "lifecyclePolicy", "recycleBin",
		"holds", "operation", "operations", "check", "viewer",
	},
	role.Writer:   {"ingest", "setAspect", "createCatalog", "addLayer", "publish", "deleteEntity", "restoreEntity"},
	role.Operator: {"rollbackRun", "deleteReferences", "setMinimumVersion", "setAutomaticVersionDeletion", "sweep", "purge"},
	role.Admin: {
		"setLifecyclePolicy", "clearLifecyclePolicy", "attachData", "placeHold", "releaseHold",
		"tokens", "createToken", "revokeToken",
	},
}

// Needs returns the role that a root field needs. It goes by what the arguments ask for, and not by what they match, so
// that a token which may not destroy finds that out on its first try.
func Needs(field string, args map[string]any) role.Role {
	for lowest, fields := range rootFields {
		switch {
		case !slices.Contains(fields, field):
		case args["dryRun"] == true:
			return role.Reader
		case asksToDestroy(field, args):
			return role.Operator
		default:
			return lowest
		}
	}
	return ""
}

// asksToDestroy finds the arguments that put a writer's field out of a writer's reach.
func asksToDestroy(field string, args map[string]any) bool {
	input, _ := args["input"].(map[string]any)
	switch field {
	case "deleteEntity":
		// Whether deleteData erases depends on a policy, which may change before the field runs.
		return input["mode"] == string(entity.Hard) || input["deleteData"] == true
	case "createCatalog":
		return input["numberOfVersionsToKeep"] != nil
	}
	return false
}
