package objstore

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/minio/minio-go/v7"

	"winnow/internal/fault"
)

const (
	// attempts bounds the tries of one request. The queue tries again later, so it need only outlast a hiccup.
	attempts = 4
	// patience is how long a bucket may take to show that it is there, and how long that is then taken for granted.
	patience = 5 * time.Second
	// s3Page is the most keys that a listing gives, or a deletion takes, in one request.
	s3Page = 1000
	maxKey = 1024
)

// S3 is a Bucket on Amazon S3 or a server that speaks its protocol.
type S3 struct {
	s3Location
	core      *minio.Core
	transport *http.Transport
	// uploadPart is the most that an upload holds in memory. An object larger than copyLimit is copied in parts of
	// copyPart bytes.
	uploadPart, copyLimit, copyPart int64

	lastPing atomic.Pointer[time.Time]
	// unconditional is set once the server has said that it does not implement If-None-Match on writes.
	unconditional atomic.Bool
}

// openS3 makes no request, so that a bucket which is away does not keep the server from starting.
func openS3(at s3Location) (*S3, error) {
	transport, err := minio.DefaultTransport(at.secure)
	if err != nil {
		return nil, err
	}
	transport.DialContext = (&net.Dialer{Timeout: patience}).DialContext
	transport.MaxIdleConnsPerHost = 4 * workers
	core, err := minio.NewCore(at.host, &minio.Options{
		Creds: at.credentials(), Secure: at.secure, Region: at.region, BucketLookup: at.style, Transport: transport, MaxRetries: attempts,
	})
	if err != nil {
		return nil, errors.New("the endpoint is not a valid host")
	}
	return &S3{s3Location: at, core: core, transport: transport, uploadPart: 16 << 20, copyLimit: 5_000_000_000, copyPart: 512 << 20}, nil
}

// URL implements Store.
func (s *S3) URL() string { return s.url }

// Close implements Store.
func (s *S3) Close() error {
	s.transport.CloseIdleConnections()
	return nil
}

// Ping implements Store. It lists, which unlike HeadBucket works with permissions that are limited to the prefix.
func (s *S3) Ping(ctx context.Context) error {
	brief, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for _, err := range s.scan(brief, minio.ListObjectsOptions{Prefix: s.prefix + BlobFolder, MaxKeys: 1}) {
		if err != nil {
			s.lastPing.Store(nil)
			return failure(ctx, err)
		}
		break
	}
	s.lastPing.Store(new(time.Now()))
	return nil
}

// reach is Ping, unless one has just succeeded. A copy may rightly take minutes to answer, so a request by itself would
// be slow to notice a server that has stopped answering.
func (s *S3) reach(ctx context.Context) error {
	if last := s.lastPing.Load(); last != nil && time.Since(*last) < patience {
		return ctx.Err()
	}
	return s.Ping(ctx)
}

// errorCode returns the code with which the server refused a request, or nothing if it did not answer.
func errorCode(err error) string {
	response, _ := errors.AsType[minio.ErrorResponse](err)
	return response.Code
}

// failure turns the error of a request into a refusal. It drops the server's own message, which may quote the access
// key.
func failure(ctx context.Context, err error) error {
	if _, refusal := errors.AsType[*fault.Error](err); err == nil || refusal {
		return err
	}
	switch code := errorCode(err); {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case code == "":
		return fault.Wrap(err, fault.Unavailable, "the store's bucket cannot be reached; check its endpoint and the network")
	case code == minio.NoSuchBucket:
		return fault.New(fault.Unavailable, "the store's bucket does not exist; create it, or correct the URL")
	default:
		return fault.Wrap(minio.ErrorResponse{Code: code, Message: code}, fault.Unavailable,
			"the store's bucket answers %s; check the credentials, their permissions and the region", fault.Clip(code))
	}
}

// plainKey reports whether a key means the same to every server and proxy, some of which tidy paths and so would reach
// another object. A final slash makes it a folder marker.
func plainKey(key string) bool {
	for name := range strings.SplitSeq(strings.TrimSuffix(key, "/"), "/") {
		if name == "" || name == "." || name == ".." {
			return false
		}
	}
	return utf8.ValidString(key) && !strings.ContainsRune(key, 0)
}

// CheckKey implements Bucket.
func (s *S3) CheckKey(key string) error {
	switch {
	case !plainKey(key):
		return fault.Invalid(`the key %q cannot be addressed safely; use names joined by one "/", without "." or ".."`, fault.Clip(key))
	case len(s.prefix)+len(key) > maxKey:
		return fault.Invalid("the key %q would be longer than the %d bytes that S3 allows; shorten the name", fault.Clip(key), maxKey)
	}
	return nil
}

// Open implements Store.
func (s *S3) Open(ctx context.Context, key string) (io.ReadSeekCloser, error) {
	if err := cmp.Or(s.CheckKey(key), s.reach(ctx)); err != nil {
		return nil, err
	}
	r := &s3Reader{ctx: ctx, store: s, key: key}
	if err := r.request(); err != nil {
		return nil, err
	}
	return r, nil
}

// each calls fn in parallel with each number whose error is still nil, and records the outcome. Once the server cannot
// be reached, the rest fail without waiting for their own retries.
func each(ctx context.Context, errs []error, fn func(ctx context.Context, i int) error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	parallel(len(errs), func(i int) {
		if errs[i] != nil {
			return
		}
		err := fn(ctx, i)
		errs[i] = failure(ctx, err)
		if _, away := errors.AsType[net.Error](err); away {
			stop(errs[i])
		}
	})
}

// failRest gives an error to the objects that have none.
func failRest(errs []error, err error) {
	for i := range errs {
		errs[i] = cmp.Or(errs[i], err)
	}
}
