package catalog_test

import (
	"fmt"
	"strings"
	"testing"

	"winnow/internal/catalog"
	"winnow/internal/page"
)

// The workload: a first version with every partition, then versions that each replace churn of them.
const (
	partitions = 10_000
	churn      = 100
	// deleted versions leave 14,100 revisions to delete.
	deleted = 141
)

// replace publishes count partitions of 512 bytes, in a stride that spreads them over a layer of the given size.
func (f *fixture) replace(size, first, count int) {
	changes := make([]catalog.PartitionChange, count)
	for i := range changes {
		changes[i] = put("a", fmt.Sprintf("tile-%07d", (first+i)*7919%size), strings.Repeat("x", 512))
	}
	f.publish("roads", changes...)
}

// grow adds the versions that the next deletion takes, and returns the minimum that takes them.
func (f *fixture) grow(size int) int64 {
	for i := range deleted {
		f.replace(size, i*churn, churn)
	}
	return *f.get("roads").LatestVersion()
}

func loaded(b *testing.B, size int) *fixture {
	f := open(b, "roads")
	f.replace(size, 0, size)
	return f
}

func BenchmarkPublish(b *testing.B) {
	f := loaded(b, partitions)
	for i := 0; b.Loop(); i++ {
		f.replace(partitions, i*churn, churn)
	}
}

// BenchmarkDeleteVersions deletes as much from a large catalog as from a small one, which should cost the same.
func BenchmarkDeleteVersions(b *testing.B) {
	for _, size := range []int{partitions, 10 * partitions} {
		b.Run(fmt.Sprint("partitions=", size), func(b *testing.B) {
			f := loaded(b, size)
			minimum := f.grow(size)
			b.Run("dry run", func(b *testing.B) {
				for b.Loop() {
					f.equal(f.minimum("roads", minimum, dryRun).DataErased.Objects, int64(deleted*churn))
				}
			})
			b.Run("idle janitor", func(b *testing.B) {
				for b.Loop() {
					f.ok(f.Tend(f.ctx))
				}
			})
			b.Run("until the files are gone", func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					if i > 0 {
						b.StopTimer()
						minimum = f.grow(size)
						b.StartTimer()
					}
					f.equal(f.minimum("roads", minimum, force).DataErased.Objects, int64(deleted*churn))
				}
			})
		})
	}
}

func BenchmarkListOldestVersion(b *testing.B) {
	f := loaded(b, partitions)
	for i := range 9 {
		f.replace(partitions, i*churn, churn)
	}
	c := f.get("roads")
	for b.Loop() {
		for request, more := (page.Request{First: page.MaxSize}), true; more; {
			found, err := c.Partitions(f.ctx, "a", c.MinimumVersion(), request)
			f.ok(err)
			request.After, more = *found.PageInfo.EndCursor, found.PageInfo.HasNextPage
		}
	}
}
