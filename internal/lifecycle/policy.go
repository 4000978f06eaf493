package lifecycle

import (
	"context"
	"fmt"
	"time"

	"github.com/rs/zerolog"

	"winnow/internal/entity"
	"winnow/internal/fault"
	"winnow/internal/objstore"
	"winnow/internal/operation"
	"winnow/internal/page"
	"winnow/internal/sqldb"
)

// Method says what deleting attached data does.
type Method string

// The methods.
const (
	DeleteDirectly Method = "DELETE_DIRECTLY"
	RecycleBin     Method = "RECYCLE_BIN"
)

const (
	never   = -1
	maxDays = 30
	day     = int64(24 * time.Hour / time.Millisecond)
)

// Policy says how a store treats deleted things. It is also the input of setLifecyclePolicy.
// A nil Policy is that of a store without one: data goes to the recycle bin, and nothing expires.
type Policy struct {
	Store                   string `json:"store"`
	DataDeletionMethod      Method `json:"dataDeletionMethod"`
	DeleteDataAfterDays     *int   `json:"deleteDataAfterDays,omitempty"`
	DeleteMetadataAfterDays int    `json:"deleteMetadataAfterDays"`
}

func (p *Policy) check() error {
	switch days := p.DeleteDataAfterDays; {
	case p.DeleteMetadataAfterDays < 1 || p.DeleteMetadataAfterDays > maxDays:
		return fault.Invalid("deleteMetadataAfterDays is %d; it must be 1 to %d", p.DeleteMetadataAfterDays, maxDays)
	case p.erases() && days != nil:
		return fault.Invalid("deleteDataAfterDays cannot be set with DELETE_DIRECTLY, which keeps no deleted data")
	case p.erases():
	case days == nil:
		return fault.Invalid("RECYCLE_BIN needs deleteDataAfterDays: 1 to %d, or -1 for never", maxDays)
	case *days != never && (*days < 1 || *days > maxDays):
		return fault.Invalid("deleteDataAfterDays is %d; it must be 1 to %d, or -1 for never", *days, maxDays)
	case *days > p.DeleteMetadataAfterDays:
		return fault.Invalid("deleteDataAfterDays (%d) must be at most deleteMetadataAfterDays (%d)", *days, p.DeleteMetadataAfterDays)
	}
	return nil
}

func (p *Policy) erases() bool { return p != nil && p.DataDeletionMethod == DeleteDirectly }

// dataDays returns how long trashed data is kept, or zero for ever.
func (p *Policy) dataDays() int64 {
	if p == nil || p.DeleteDataAfterDays == nil {
		return 0
	}
	return int64(max(*p.DeleteDataAfterDays, 0))
}

// metadataDays returns how long soft-deleted entities are kept, or zero for ever.
func (p *Policy) metadataDays() int64 {
	if p == nil {
		return 0
	}
	return int64(p.DeleteMetadataAfterDays)
}

// String describes the policy for people.
func (p *Policy) String() string {
	if p == nil {
		return "deleted data goes to the recycle bin, and nothing expires"
	}
	data := "stays in the recycle bin until it is purged"
	if p.erases() {
		data = "is erased at once"
	} else if p.dataDays() > 0 {
		data = "expires after " + operation.Plural(p.dataDays(), "day")
	}
	return fmt.Sprintf("deleted data %s, and deleted metadata expires after %s", data, operation.Plural(p.metadataDays(), "day"))
}

// loadPolicies returns the policies by store.
func loadPolicies(tx *sqldb.Tx) map[string]*Policy {
	policies := map[string]*Policy{}
	for row := range tx.Query("SELECT store, method, NULLIF(data_days, 0), metadata_days FROM policy") {
		p := &Policy{}
		row.Scan(&p.Store, &p.DataDeletionMethod, &p.DeleteDataAfterDays, &p.DeleteMetadataAfterDays)
		policies[p.Store] = p
	}
	return policies
}

// Store describes one of the server's stores.
type Store struct {
	Name   string
	URL    string
	Policy *Policy
}

// Stores returns the stores in order of their names.
func (s *Service) Stores(ctx context.Context) ([]*Store, error) {
	return sqldb.View(ctx, s.db, func(tx *sqldb.Tx) ([]*Store, error) {
		var all []*Store
		policies := loadPolicies(tx)
		for _, name := range s.stores.Names() {
			all = append(all, &Store{Name: name, URL: s.stores[name].URL(), Policy: policies[name]})
		}
		return all, nil
	})
}

// Policy returns a store's policy, or nil.
func (s *Service) Policy(ctx context.Context, store string) (*Policy, error) {
	if _, err := s.stores.Get(store); err != nil {
		return nil, err
	}
	return sqldb.View(ctx, s.db, func(tx *sqldb.Tx) (*Policy, error) { return loadPolicies(tx)[store], nil })
}

// PolicyReport is the impact of setting or clearing a policy.
type PolicyReport struct {
	operation.Impact
	Previous     *Policy            `json:"previous"`
	Policy       *Policy            `json:"policy"`
	ExpiringData operation.DataSize `json:"expiringData"`
	BucketRule   BucketRuleChange   `json:"bucketRule"`
	Warnings     []string           `json:"warnings"`
}

// ExpiringEntities lists the soft-deleted entities that are already past the new limit.
func (r *PolicyReport) ExpiringEntities(ctx context.Context, request page.Request) (*page.Page[string], error) {
	return r.URNs(ctx, operation.ListEntities, request)
}

// SetPolicy sets a store's policy, which also governs what is already deleted.
func (s *Service) SetPolicy(ctx context.Context, policy Policy, options operation.Options) (*PolicyReport, error) {
	if err := policy.check(); err != nil {
		return nil, err
	}
	return s.changePolicy(ctx, operation.Call{Kind: KindSetLifecyclePolicy, Input: policy, Options: options}, policy.Store, &policy)
}

// ClearPolicy removes a store's policy.
func (s *Service) ClearPolicy(ctx context.Context, store string, options operation.Options) (*PolicyReport, error) {
	call := operation.Call{Kind: KindClearLifecyclePolicy, Input: map[string]string{"store": store}, Options: options}
	return s.changePolicy(ctx, call, store, nil)
}

func (s *Service) changePolicy(ctx context.Context, call operation.Call, store string, policy *Policy) (*PolicyReport, error) {
	objects, err := s.stores.Get(store)
	if err != nil {
		return nil, err
	}
	t := terms{policy: policy}
	bucket, _ := objects.(objstore.Bucket)
	if bucket != nil {
		if t.rules, err = bucket.Rules(ctx); err != nil {
			return nil, err
		}
	}
	report, err := operation.Run(ctx, s.runner, call, func(p *operation.Plan, report *PolicyReport) error {
		report.Previous, report.Policy, report.BucketRule = loadPolicies(p.Tx)[store], policy, BucketRuleNone
		p.Cover(report.Previous.String())

		newSelection(p.Tx)
		selectExpired(p.Tx, store, t, p.Now)
		entities := entity.ListTargets(p)
		entity.CoverTargets(p)
		p.CoverRows("SELECT id FROM chosen ORDER BY id")
		sqldb.First(p.Query("SELECT COALESCE(SUM(objects), 0), COALESCE(SUM(bytes), 0) FROM trash WHERE id IN (SELECT id FROM chosen)"),
			&report.ExpiringData.Objects, &report.ExpiringData.Bytes)

		p.Say("In store %s, %s.", store, policy)
		p.SayCount("The next sweep purges %s already past the limit.", entities, "soft-deleted entity")
		saySize(p, "The next sweep erases %s of trashed data.", report.ExpiringData)
		if bucket != nil {
			planRule(p, store, bucket, t, report)
		}
		p.Destroys(entities > 0 || report.ExpiringData.Objects > 0)
		p.OnApply(func() {
			p.Exec("DELETE FROM policy WHERE store = $1", store)
			if policy != nil {
				p.Exec("INSERT INTO policy (store, method, data_days, metadata_days) VALUES ($1, $2, COALESCE(CAST($3 AS BIGINT), 0), $4)",
					store, string(policy.DataDeletionMethod), policy.DeleteDataAfterDays, policy.DeleteMetadataAfterDays)
			}
		})
		return nil
	})
	if err == nil && bucket != nil && !call.Options.DryRun {
		if err := s.syncRules(ctx, store, bucket); err != nil {
			zerolog.Ctx(ctx).Warn().Err(err).Int64("operation", report.OperationID).Msg("work is left for the janitor")
			report.Warnings = append(report.Warnings, "The policy is in force, but the bucket's rule does not follow it yet: "+
				fault.Public(err).Message+". The janitor keeps trying.")
		}
	}
	return report, err
}
