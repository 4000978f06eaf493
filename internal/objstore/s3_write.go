package objstore

import (
	"bytes"
	"cmp"
	"context"
	"crypto/md5"
	"encoding/base64"
	"errors"
	"io"

	"github.com/minio/minio-go/v7"

	"winnow/internal/fault"
)

// maxParts is the most parts that an object can be made of.
const maxParts = 10_000

// contentMD5 lets the server refuse a body that was damaged on its way.
func contentMD5(data []byte) string {
	sum := md5.Sum(data)
	return base64.StdEncoding.EncodeToString(sum[:])
}

// Put implements Store. It holds one part in memory, which lets a request be repeated.
func (s *S3) Put(ctx context.Context, key string, data io.Reader) error {
	if err := cmp.Or(s.CheckKey(key), s.reach(ctx)); err != nil {
		return err
	}
	var part bytes.Buffer
	next := func() error {
		part.Reset()
		_, err := part.ReadFrom(io.LimitReader(data, s.uploadPart))
		return err
	}
	if err := next(); err != nil {
		return err
	}
	if int64(part.Len()) < s.uploadPart {
		return failure(ctx, s.put(ctx, key, part.Bytes()))
	}
	return s.inParts(ctx, key, minio.PutObjectOptions{}, func(upload string) (parts []minio.CompletePart, err error) {
		for ; err == nil && part.Len() > 0; err = next() {
			if len(parts) == maxParts {
				return nil, fault.New(fault.LimitExceeded, "an upload to a bucket can have at most %d bytes; split it", maxParts*s.uploadPart)
			}
			sent, err := s.core.PutObjectPart(ctx, s.bucket, s.prefix+key, upload, len(parts)+1, bytes.NewReader(part.Bytes()), int64(part.Len()),
				minio.PutObjectPartOptions{Md5Base64: contentMD5(part.Bytes()), DisableContentSha256: true})
			if err != nil {
				return nil, failure(ctx, err)
			}
			parts = append(parts, minio.CompletePart{PartNumber: sent.PartNumber, ETag: sent.ETag})
		}
		return parts, err
	})
}

// PutAll implements Store.
func (s *S3) PutAll(ctx context.Context, items []Item) error {
	errs := make([]error, len(items))
	for i, item := range items {
		errs[i] = s.CheckKey(item.Key)
	}
	failRest(errs, s.reach(ctx))
	each(ctx, errs, func(ctx context.Context, i int) error { return s.put(ctx, items[i].Key, items[i].Data) })
	return cmp.Or(errs...)
}

func (s *S3) put(ctx context.Context, key string, data []byte) error {
	_, err := s.core.PutObject(ctx, s.bucket, s.prefix+key, bytes.NewReader(data), int64(len(data)), contentMD5(data), "",
		minio.PutObjectOptions{DisableContentSha256: true})
	return err
}

// inParts makes an object, under a key that is free, from the parts that send adds to an upload. It passes on the error
// of send as it is.
func (s *S3) inParts(ctx context.Context, key string, options minio.PutObjectOptions, send func(upload string) ([]minio.CompletePart, error)) error {
	upload, err := s.core.NewMultipartUpload(ctx, s.bucket, s.prefix+key, options)
	if err != nil {
		return failure(ctx, err)
	}
	parts, err := send(upload)
	if err == nil {
		err = failure(ctx, s.ifFree(func(conditional bool) error {
			var options minio.PutObjectOptions
			if conditional {
				options.SetMatchETagExcept("*")
			}
			_, err := s.core.CompleteMultipartUpload(ctx, s.bucket, s.prefix+key, upload, parts, options)
			return err
		}))
	}
	if err != nil {
		// Parts that are left behind take space and show in no listing, so they go even if the caller has.
		brief, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
		defer cancel()
		err = errors.Join(err, failure(brief, s.core.AbortMultipartUpload(brief, s.bucket, s.prefix+key, upload)))
	}
	return err
}

// ifFree makes a write on the condition that its key is free, unless the server does not implement that.
func (s *S3) ifFree(write func(conditional bool) error) error {
	if !s.unconditional.Load() {
		if err := write(true); errorCode(err) != minio.NotImplemented {
			return err
		}
	}
	err := write(false)
	if err == nil {
		s.unconditional.Store(true)
	}
	return err
}
