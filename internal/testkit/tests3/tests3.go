// Package tests3 gives tests a bucket of their own on a real S3 server, which .ci/seaweedfs starts.
//
// The code under test reaches the bucket through a proxy, which counts its requests and can answer some in the server's
// place. The methods of Bucket go straight to the server, as another program would.
package tests3

import (
	"context"
	"crypto/rand"
	"io"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"winnow/internal/testkit/testdb"
)

// serverVariable holds the URL of an S3 server on which tests may create buckets.
const serverVariable = "WINNOW_TEST_S3"

// The key that the server accepts.
const (
	AccessKey = "winnow-test"
	SecretKey = "winnow-test-secret"
)

// Root is the store's prefix in the bucket. The keys that Bucket takes and gives are below it.
const Root = "lake/"

const region = "us-east-1"

// useKey puts the key in the environment for good, since parallel tests cannot use Setenv. No test can then fall back
// on the credentials of whoever runs it.
var useKey = sync.OnceFunc(func() {
	for name, value := range map[string]string{"AWS_ACCESS_KEY_ID": AccessKey, "AWS_SECRET_ACCESS_KEY": SecretKey, "AWS_SESSION_TOKEN": ""} {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
})

// Bucket is a test's own bucket. Its methods end the test if they fail.
type Bucket struct {
	*Proxy
	Name   string
	Client *minio.Client

	t testing.TB
}

// New returns an empty bucket, which is removed when the test ends. Without a server, it skips the test, or in CI
// fails it.
func New(t testing.TB) *Bucket {
	t.Helper()
	if os.Getenv(serverVariable) == "" {
		testdb.Lack(t, "needs an S3 server: export what .ci/seaweedfs start prints, which sets "+serverVariable)
	}
	useKey()
	b := &Bucket{Name: "test-" + strings.ToLower(rand.Text()), t: t}
	server, err := url.Parse(os.Getenv(serverVariable))
	b.must(err)
	b.Client, err = minio.New(server.Host, &minio.Options{
		Creds: credentials.NewStaticV4(AccessKey, SecretKey, ""), Secure: server.Scheme == "https", Region: region, Transport: newTransport(),
	})
	b.must(err)
	b.must(b.Client.MakeBucket(t.Context(), b.Name, minio.MakeBucketOptions{}))
	t.Cleanup(func() {
		err := b.Client.RemoveBucketWithOptions(context.WithoutCancel(t.Context()), b.Name, minio.RemoveBucketOptions{ForceDelete: true})
		if err != nil {
			t.Log("the bucket is left behind:", err)
		}
	})
	b.Proxy = newProxy(t, server)
	return b
}

func (b *Bucket) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// URL returns the URL of a store in the bucket.
func (b *Bucket) URL() string {
	return "s3://" + b.Name + "/" + Root + "?endpoint=" + b.server.URL + "&region=" + region
}

// KeepVersions turns versioning on.
func (b *Bucket) KeepVersions() {
	b.t.Helper()
	b.must(b.Client.EnableVersioning(b.t.Context(), b.Name))
}

// Write puts objects in a folder, whose name ends in a slash.
func (b *Bucket) Write(folder string, contents map[string]string) {
	b.t.Helper()
	for name, text := range contents {
		_, err := b.Client.PutObject(b.t.Context(), b.Name, Root+folder+name, strings.NewReader(text), int64(len(text)),
			minio.PutObjectOptions{DisableContentSha256: true})
		b.must(err)
	}
}

// Delete deletes an object in the plain way, as an expiry rule does: a versioned bucket adds a delete marker.
func (b *Bucket) Delete(key string) {
	b.t.Helper()
	b.must(b.Client.RemoveObject(b.t.Context(), b.Name, Root+key, minio.RemoveObjectOptions{}))
}

// Read returns the contents of the objects in a folder, by their paths within it.
func (b *Bucket) Read(folder string) map[string]string {
	b.t.Helper()
	contents := map[string]string{}
	for info := range b.Client.ListObjectsIter(b.t.Context(), b.Name, minio.ListObjectsOptions{Prefix: Root + folder, Recursive: true}) {
		contents[strings.TrimPrefix(info.Key, Root+folder)] = b.content(info)
	}
	return contents
}

// Marker stands for a delete marker in the result of Versions.
const Marker = "(deleted)"

// Versions is Read for every version, newest first.
func (b *Bucket) Versions(folder string) map[string][]string {
	b.t.Helper()
	versions := map[string][]string{}
	options := minio.ListObjectsOptions{Prefix: Root + folder, Recursive: true, WithVersions: true}
	for info := range b.Client.ListObjectsIter(b.t.Context(), b.Name, options) {
		name := strings.TrimPrefix(info.Key, Root+folder)
		versions[name] = append(versions[name], b.content(info))
	}
	return versions
}

func (b *Bucket) content(info minio.ObjectInfo) string {
	b.t.Helper()
	b.must(info.Err)
	if info.IsDeleteMarker {
		return Marker
	}
	if info.Size == 0 {
		return ""
	}
	object, err := b.Client.GetObject(b.t.Context(), b.Name, info.Key, minio.GetObjectOptions{VersionID: info.VersionID})
	b.must(err)
	defer object.Close()
	data, err := io.ReadAll(object)
	b.must(err)
	return string(data)
}
