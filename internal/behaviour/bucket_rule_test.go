package behaviour

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/lifecycle"

	"winnow/internal/fault"
	"winnow/internal/objstore"
	"winnow/internal/testkit/apitest"
	"winnow/internal/testkit/testdb"
	"winnow/internal/testkit/tests3"
)

// No test can wait a day for the server to apply a rule, so these delete the objects in its place.

type rule struct {
	ID, Prefix string
	Days       int
}

func trashRule(days int) rule { return rule{objstore.TrashRuleID, tests3.Root + trashFolder, days} }

func (w cloud) setRules(rules ...rule) {
	w.t.Helper()
	config := lifecycle.NewConfiguration()
	for _, r := range rules {
		config.Rules = append(config.Rules, lifecycle.Rule{
			ID: r.ID, Status: "Enabled", RuleFilter: lifecycle.Filter{Prefix: r.Prefix},
			Expiration: lifecycle.Expiration{Days: lifecycle.ExpirationDays(r.Days)},
		})
	}
	w.must(w.bucket.Client.SetBucketLifecycle(w.t.Context(), w.bucket.Name, config))
}

func (w cloud) wantRules(want ...rule) {
	w.t.Helper()
	var got []rule
	config, err := w.bucket.Client.GetBucketLifecycle(w.t.Context(), w.bucket.Name)
	if minio.ToErrorResponse(err).Code != "NoSuchLifecycleConfiguration" {
		w.must(err)
		for _, r := range config.Rules {
			got = append(got, rule{r.ID, r.RuleFilter.Prefix, int(r.Expiration.Days)})
		}
	}
	w.equal("the bucket's rules", got, want)
}

// wantExpiry checks in how many days the newest item's data expires.
func (w cloud) wantExpiry(days int) {
	w.t.Helper()
	at := apitest.As[time.Time](w.bin(), "bin.nodes.0.dataExpiresAt")
	w.equal("the time until the data expires", at.Sub(w.Clock.Now()), time.Duration(days)*testdb.Day)
}

func (w cloud) wantWarning(r *apitest.Response, part string) {
	w.t.Helper()
	if warnings := r.Strings("r.warnings"); len(warnings) != 1 || !strings.Contains(warnings[0], part) {
		w.t.Errorf("the warnings are %q, want one with %q", warnings, part)
	}
}

func TestTheBucketRuleFollowsThePolicy(t *testing.T) {
	w := startOnS3(t)
	logs := rule{"logs", "logs/", 3}
	w.setRules(logs)
	for _, step := range []struct {
		call
		change string
		want   []rule
	}{
		{keep(-1, 30), "NONE", []rule{logs}},
		{keep(7, 30), "CREATED", []rule{logs, trashRule(7)}},
		{keep(7, 20), "NONE", []rule{logs, trashRule(7)}},
		{keep(9, 20), "UPDATED", []rule{logs, trashRule(9)}},
		{keep(-1, 20), "REMOVED", []rule{logs}},
		{keep(1, 20), "CREATED", []rule{logs, trashRule(1)}},
		{directly, "REMOVED", []rule{logs}},
	} {
		w.apply(step.call).Want("r.bucketRule", fmt.Sprintf("%q", step.change)).Want("r.warnings", "[]").Want("r.irreversible", "false")
		w.wantRules(step.want...)
	}

	w.setRules()
	plan := w.plan(keep(5, 5))
	w.wantRules()
	theirs := rule{objstore.TrashRuleID, "elsewhere/" + trashFolder, 2}
	w.setRules(theirs)
	w.passDays(1)
	w.Tend()
	w.wantRules(theirs)
	w.refuse(fault.PlanChanged, keep(5, 5).with("plan: %q", plan))
	w.wantWarning(w.apply(keep(5, 5)).Want("r.bucketRule", `"UPDATED"`), "another server")
	w.apply(clearPolicy).Want("r.bucketRule", `"REMOVED"`)
	w.wantRules()
}

func TestARuleForTheWholeBucketGoverns(t *testing.T) {
	w := startOnS3(t)
	path := w.trash(a, "a/")
	w.apply(keep(2, 30))
	w.wantExpiry(2)
	whole := rule{"all", "", 10}
	w.setRules(whole, trashRule(2))
	w.wantWarning(w.apply(keep(3, 30)).Want("r.bucketRule", `"DEFERRED_TO_BUCKET_RULE"`), "live data")
	w.wantRules(whole)
	w.wantExpiry(10)
	release := w.hold(a)
	w.wantExpiry(10)
	release()
	w.passDays(9)
	w.Tend()
	w.wantObjects(path, twoFiles)
	w.passDays(1)
	w.Tend()
	w.wantObjects("", nil)

	w.setRules()
	w.passDays(1)
	w.Tend()
	w.wantRules(trashRule(3))
}

func TestARuleThatWouldExpireTrashIsIrreversible(t *testing.T) {
	w := startOnS3(t)
	w.trash(a, "a/")
	w.passDays(5)
	w.Do(keep(6, 30).dry()).Want("r.irreversible", "false")
	w.Do(keep(5, 30).dry()).Want("r.expiringData", twoFilesSize)
	w.refuse(fault.ConfirmationRequired, keep(5, 30).with(""))

	w.Clock.Advance(max(0, time.Since(w.Clock.Now())) + 7*testdb.Day) // The bucket goes by the real time.
	w.apply(restore(a))
	w.bucket.Write(trashFolder+"theirs/", files{"x": "x"})
	w.wantWarning(w.Do(keep(6, 30).dry()).Want("r.irreversible", "true"), "does not know")
	w.bucket.Delete(trashFolder + "theirs/x")
	w.wantRules()
}

// The proxy refuses the call.
func TestTheJanitorSetsARuleThatFailed(t *testing.T) {
	w := startOnS3(t)
	w.bucket.Refuse(http.StatusForbidden, "AccessDenied", tests3.IsRuleChange)
	w.wantWarning(w.Do(keep(7, 30).forced()).Want("r.policy.deleteDataAfterDays", "7"), "AccessDenied")
	w.Do(`{ check { ok } }`).Want("check.ok", "false")
	w.wantRules()
	w.bucket.Intercept(nil)
	w.Restart()
	for range 2 {
		before := w.bucket.Requests.Load()
		w.Clock.Advance(5 * time.Second)
		w.Tend()
		w.equal("the requests of an idle pass", w.bucket.Requests.Load()-before, int64(0))
		w.Clock.Advance(time.Minute)
		w.Tend()
		w.wantRules(trashRule(7))
	}
}

func TestDataThatTheBucketHasExpiredLeavesTheBin(t *testing.T) {
	w := startOnS3(t)
	w.setRules(rule{"theirs", tests3.Root + trashFolder, 2})
	w.wantWarning(w.apply(keep(-1, 30)), "whatever the policy says")
	partly, wholly := w.trash(a, "a/"), w.trash(b, "b/")
	w.wantExpiry(2)
	w.passDays(2)
	for _, key := range []string{partly + "part-0", wholly + "part-0", wholly + "day=1/part-1"} {
		w.bucket.Delete(key)
	}
	w.Check()
	w.Tend()
	w.bin().Want("bin.nodes.#.trashPath", fmt.Sprintf("[null, %q]", partly))
	w.wantList(w.apply(restoration("urns: %s", list(a, b))), "dataLost", a, b)
	w.wantObjects("", files{"a/day=1/part-1": "defgh"})
}

func TestExpiryErasesWhatTheRuleLeavesInAVersionedBucket(t *testing.T) {
	w := startOnS3(t)
	w.bucket.KeepVersions()
	w.apply(keep(2, 30))
	path := w.trash(a, "a/")
	w.passDays(2)
	w.bucket.Delete(path + "part-0")
	w.Check()
	w.Tend()
	w.wantVersions(nil)
	w.wantList(w.apply(restore(a)), "dataLost", a)
}

func TestHeldDataLeavesTheTrashFolder(t *testing.T) {
	w := startOnS3(t)
	w.apply(keep(2, 30))
	path := w.trash(a, "a/")
	held := strings.Replace(path, trashFolder, objstore.HeldFolder, 1)
	release := w.hold(a)
	w.wantObjects(trashFolder, nil)
	w.wantObjects(held, twoFiles)
	w.bin().Want("bin.nodes.0.trashPath", fmt.Sprintf("%q", held)).Want("bin.nodes.0.dataExpiresAt", "null")
	w.Do(`{ operations(first: 1) { nodes { kind report { plan } } } }`).Want("operations.nodes", `[{"kind": "moveHeldData", "report": null}]`)
	w.Check()
	release()
	w.Tend()
	w.wantObjects(path, twoFiles)
	w.wantExpiry(2)

	w.trash(b, "b/")
	w.hold(a)
	release = w.hold(b)
	w.passDays(3)
	w.Tend()
	w.apply(restore(a)).Want("r.dataRestored", twoFilesSize)
	w.wantObjects("a/", twoFiles)
	release()
	w.Tend()
	w.wantObjects(objstore.HeldFolder, nil)
	w.wantObjects(trashFolder, nil)
}
