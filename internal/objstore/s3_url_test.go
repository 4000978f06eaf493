package objstore

import (
	"net/url"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"
)

// Opening a store makes no request, and these tests call nothing on one.
const endpoint = "?endpoint=http://127.0.0.1:9000"

func TestS3URLs(t *testing.T) {
	s := subject{T: t}
	u, err := url.Parse("s3://lake/a%20b/c/" + endpoint + "&region=eu-west-1&style=path")
	s.ok(err)
	at, err := parseS3(u)
	s.ok(err)
	s.equal([]any{at.bucket, at.prefix, at.host, at.secure, at.region, at.style, at.instance},
		[]any{"lake", "a b/c/", "127.0.0.1:9000", false, "eu-west-1", minio.BucketLookupPath, false})
	s.equal(at.url, "s3://lake/a%20b/c"+endpoint+"&region=eu-west-1&style=path")

	for location, message := range map[string]string{
		"s3://key:hush@other" + endpoint:                     "may not hold credentials",
		"s3://key:hush/hush@other" + endpoint:                "without credentials",
		"s3://other?endpoint=http://key:hush@127.0.0.1:9000": "may not hold credentials",
		"s3://other" + endpoint + "&secretKey=hush":          "takes the parameters",
		"s3://other" + endpoint + "&credentials=hush":        "can only be",
		"s3://other" + endpoint + "/hush":                    "endpoint must be",
		"s3://other" + endpoint + "&style=hush":              "path or host",
		"s3://other" + endpoint + "&region=":                 "one value",
		"s3://other/a/../b" + endpoint:                       "the prefix",
		"s3:///prefix" + endpoint:                            "has the form",
		"s3://lake/two" + endpoint:                           "a bucket of its own",
	} {
		_, err := Open(map[string]string{"default": "s3://lake/one" + endpoint, "second": location})
		if err == nil || !strings.Contains(err.Error(), message) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: got %v, want %q", location, err, message)
		}
	}
}
