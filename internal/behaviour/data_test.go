package behaviour

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"winnow/internal/fault"
	"winnow/internal/testkit/apitest"
)

func TestAttachingData(t *testing.T) {
	w := start(t, apitest.WithStore("lake"))
	w.create(a, b, c)
	for _, spelling := range []string{"sales/orders", "sales/orders/"} {
		w.Do(attachment(a, "default", spelling)).Want("attachData.data", `{"store": "default", "prefix": "sales/orders/"}`)
	}
	for _, prefix := range []string{
		"", " ", "/", ".", "..", "../outside", "sales/../..", "/sales", "a//b", `a\b`,
		"sales", "sales/orders", "sales/orders/2022", trashFolder, trashFolder + "x", "winnow-blobs",
	} {
		w.refuse(fault.InvalidInput, attachment(b, "default", prefix))
	}
	w.refuse(fault.Conflict, attachment(a, "default", "other"))
	w.refuse(fault.Conflict, attachment(a, "lake", "sales/orders"))
	w.refuse(fault.NotFound, attachment(d, "default", "other"))
	w.refuse(fault.NotFound, attachment(b, "unknown", "other"))
	w.Do(attachment(b, "default", "sales/orders_v2"))
	w.Do(attachment(c, "lake", "sales/orders"))
}

func TestDeletedDataMovesToItsOwnTrashFolder(t *testing.T) {
	w := start(t)
	w.createWithData(a, "sales/orders")
	w.createWithData(b, "sales/orders_v2")
	w.write("sales", files{"orders.txt": "beside"})
	seen := map[string]bool{}
	for range 2 {
		w.apply(withData(a)).Want("r.dataTrashed", twoFilesSize).Want("r.dataErased", noData).Want("r.irreversible", "false")
		path := w.newest("trashPath")
		if !regexp.MustCompile(`^`+trashFolder+`[^/]+/$`).MatchString(path) || seen[path] {
			t.Errorf("the trash path %q is malformed or has been used", path)
		}
		seen[path] = true
		w.wantFiles(path, twoFiles)
		w.wantFiles("sales", files{"orders.txt": "beside", "orders_v2/part-0": "abc", "orders_v2/day=1/part-1": "defgh"})
		w.apply(restore(a))
	}
}

func TestDeleteDirectlyMakesASoftDeleteIrreversible(t *testing.T) {
	w := start(t)
	w.createWithData(a, "a")
	w.apply(directly)
	w.refuse(fault.ConfirmationRequired, withData(a).with(""))
	w.apply(withData(a)).Want("r.dataErased", twoFilesSize).Want("r.dataTrashed", noData)
	w.wantFiles("", nil)
	w.wantHidden(a)
	w.bin().Want("bin.nodes.0.trashPath", "null")
}

func TestOnlyDeleteDataTouchesData(t *testing.T) {
	w := start(t)
	w.apply(directly)
	for _, name := range []string{"soft", "hard", "removed"} {
		w.createWithData(table(name), name)
	}
	before := w.files("")
	w.apply(soft(table("soft")))
	w.apply(hard(table("hard")))
	w.ingest("stale", removed(table("removed")))
	w.passDays(30)
	w.Tend()
	w.wantEntities("status: ANY")
	w.wantFiles("", before)
}

func TestEachEntityFollowsThePolicyOfItsStore(t *testing.T) {
	w := start(t, apitest.WithStore("lake"), apitest.WithStore("vault"))
	w.createWithData(a, "data")
	w.create(b, c, d)
	for urn, store := range map[string]string{b: "lake", c: "vault"} {
		w.writeAt(filepath.Join(w.StoreDir(store), "data"), twoFiles)
		w.Do(attachment(urn, store, "data"))
	}
	w.apply(keep(2, 2))
	w.apply(policy(`store: "lake", dataDeletionMethod: DELETE_DIRECTLY, deleteMetadataAfterDays: 5`))
	w.Do(`{ stores { name policy { deleteMetadataAfterDays } } }`).Want("stores", `[
		{"name": "default", "policy": {"deleteMetadataAfterDays": 2}},
		{"name": "lake", "policy": {"deleteMetadataAfterDays": 5}},
		{"name": "vault", "policy": null}]`)

	w.apply(deletion(`filter: {platform: "hive"}, deleteData: true`)).Want("r.dataErased", twoFilesSize).Want("r.dataTrashed.objects", "4")
	w.equal("the lake", w.filesAt(w.StoreDir("lake")), files{})
	w.passDays(2)
	w.Tend()
	w.wantHidden(b, c)
	w.passDays(100)
	w.Tend()
	w.apply(restore(c)).Want("r.dataRestored", twoFilesSize)
	w.wantBin()
}

func TestAMissingStoreIsNeverTakenForAnEmptyOne(t *testing.T) {
	w := start(t, apitest.WithStore("lake"))
	w.create(a, b, c)
	for urn, folder := range map[string]string{a: "a", b: "b"} {
		w.writeAt(filepath.Join(w.StoreDir("lake"), folder), twoFiles)
		w.Do(attachment(urn, "lake", folder))
	}
	w.apply(keep(1, 1))
	w.apply(policy(`store: "lake", dataDeletionMethod: RECYCLE_BIN, deleteDataAfterDays: 1, deleteMetadataAfterDays: 1`))
	w.apply(deletion("urns: %s, deleteData: true", list(a, c)))
	url := w.Config.Stores["lake"]
	delete(w.Config.Stores, "lake")
	w.Restart()

	w.refuseBoth(fault.Unavailable, withData(b))
	w.refuseBoth(fault.Unavailable, restore(a))
	w.passDays(1)
	w.Tend()
	w.wantBin(a)
	w.Config.Stores["lake"] = url
	w.Restart()
	w.Tend()
	w.wantBin()
}

func TestTheDataFolderMayBeSpelledInAnyWay(t *testing.T) {
	w := start(t)
	w.createWithData(a, "a")
	w.createWithData(b, "b")
	w.apply(withData(b))
	w.createCatalog("")
	w.publish(change("roads", "A", "one"))
	before, absolute := w.state(), w.Config.DataDir
	here, err := os.Getwd()
	w.must(err)
	spellings := []string{absolute + string(filepath.Separator), absolute}
	if relative, err := filepath.Rel(here, absolute); err == nil { // There is none between two drives.
		spellings = append(spellings, relative)
	}
	for _, w.Config.DataDir = range spellings {
		w.Restart()
		w.passDays(2)
		w.Tend()
		w.Check()
		w.equal("the state in "+w.Config.DataDir, w.state(), before)
	}
	w.apply(restore(b))
	w.wantFiles("b", twoFiles)
}

func TestCheckFindsDamageInTheTrash(t *testing.T) {
	w := start(t)
	w.createWithData(a, "a")
	w.apply(withData(a))
	path := w.newest("trashPath")
	for name, damage := range map[string]func(){
		"a missing file":    func() { w.must(os.Remove(w.path(path + "part-0"))) },
		"a missing folder":  func() { w.must(os.RemoveAll(w.path(trashFolder))) },
		"a truncated file":  func() { w.write(path, files{"part-0": ""}) },
		"an extra file":     func() { w.write(path, files{"extra": "x"}) },
		"an unknown folder": func() { w.write(trashFolder+"stray", twoFiles) },
	} {
		damage()
		problems := w.Do(`{ check { ok problems } }`).Want("check.ok", "false").Strings("check.problems")
		if len(problems) != 1 || !strings.Contains(problems[0], trashFolder) {
			t.Errorf("%s gives the problems %q", name, problems)
		}
		w.must(os.RemoveAll(w.path(trashFolder)))
		w.write(path, twoFiles)
	}
}
