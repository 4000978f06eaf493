package objstore

import (
	"cmp"
	"errors"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"
)

// s3Location is what an s3:// URL says.
type s3Location struct {
	url    string
	bucket string
	// prefix is the store's root in the bucket, with a final slash unless it is empty.
	prefix   string
	host     string
	secure   bool
	region   string
	style    minio.BucketLookupType
	instance bool
}

var (
	regionName = regexp.MustCompile(`^[A-Za-z0-9_-]{0,40}$`)
	styles     = map[string]minio.BucketLookupType{"": minio.BucketLookupAuto, "path": minio.BucketLookupPath, "host": minio.BucketLookupDNS}

	errCredentialsInURL = errors.New("a URL may not hold credentials: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or use ~/.aws/credentials")
)

// parseS3 repeats no part of the URL in an error, since a mistyped secret could be anywhere in it.
func parseS3(u *url.URL) (at s3Location, err error) {
	query, err := url.ParseQuery(u.RawQuery)
	switch {
	case u.User != nil || strings.Contains(query.Get("endpoint"), "@"):
		return at, errCredentialsInURL
	case err != nil || u.Fragment != "" || s3utils.CheckValidBucketNameStrict(u.Host) != nil:
		return at, errors.New("an S3 URL has the form s3://bucket/prefix?endpoint=https://host, with the bucket's name in lower case")
	}
	at = s3Location{bucket: u.Host, prefix: strings.TrimPrefix(u.Path, "/")}
	if at.prefix != "" {
		if at.prefix = strings.TrimSuffix(at.prefix, "/") + "/"; !plainKey(at.prefix) {
			return at, errors.New(`the prefix must be names joined by "/", without "." or ".."`)
		}
	}
	at.url = (&url.URL{Scheme: "s3", Host: at.bucket, Path: strings.TrimSuffix("/"+at.prefix, "/"), RawQuery: u.RawQuery}).String()
	return at, at.configure(query)
}

func (at *s3Location) configure(query url.Values) error {
	for name, values := range query {
		if len(values) > 1 || values[0] == "" || name != "endpoint" && name != "region" && name != "style" && name != "credentials" {
			return errors.New("an S3 URL takes the parameters endpoint, region, style and credentials, each with one value; " +
				"keys come from the environment or the AWS files")
		}
	}
	address := cmp.Or(query.Get("endpoint"), "s3.amazonaws.com")
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	endpoint, err := url.Parse(strings.TrimSuffix(address, "/"))
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" ||
		endpoint.String() != endpoint.Scheme+"://"+endpoint.Host {
		return errors.New("endpoint must be a host, https://host or http://host, with or without a port")
	}
	at.host, at.secure = endpoint.Host, endpoint.Scheme == "https"
	at.region = cmp.Or(query.Get("region"), os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"))
	at.instance = query.Has("credentials")
	var known bool
	switch at.style, known = styles[query.Get("style")]; {
	case !known:
		return errors.New("style must be path or host")
	case !regionName.MatchString(at.region):
		return errors.New("the region must be a name such as eu-west-1")
	case at.instance && query.Get("credentials") != "instance":
		return errors.New("credentials can only be instance; keys come from the environment or the AWS files")
	}
	return nil
}

// credentials leaves the instance's role out unless it is asked for: looking for one calls the cloud's metadata address.
func (at *s3Location) credentials() *credentials.Credentials {
	if at.instance {
		return credentials.NewIAM("")
	}
	return credentials.NewChainCredentials([]credentials.Provider{&credentials.EnvAWS{}, &credentials.FileAWSCredentials{}})
}
