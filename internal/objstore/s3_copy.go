package objstore

import (
	"cmp"
	"context"

	"github.com/minio/minio-go/v7"
)

const sourceMatches = "X-Amz-Copy-Source-If-Match"

// errNoETag stands for an error that the server sent after it had begun to answer 200, which the client misses.
var errNoETag = minio.ErrorResponse{Code: "CopyNotConfirmed"}

// copy copies an object within the bucket, on the conditions that it is unchanged and that the destination is free.
func (s *S3) copy(ctx context.Context, source version, to string) error {
	switch {
	case isFolder(source.Key) && source.Size == 0: // Servers with real folders cannot copy a marker.
		return s.put(ctx, to, nil)
	case source.Size > s.copyLimit:
		return s.copyInParts(ctx, source, to)
	}
	return s.ifFree(func(conditional bool) error {
		headers := map[string]string{sourceMatches: quoted(source.etag)}
		if conditional {
			headers["If-None-Match"] = "*"
		}
		if class := source.storageClass(); class != "" {
			headers["X-Amz-Storage-Class"] = class
		}
		info, err := s.core.CopyObject(ctx, s.bucket, s.prefix+source.Key, s.bucket, s.prefix+to, headers,
			minio.CopySrcOptions{}, minio.PutObjectOptions{})
		if err == nil && info.ETag == "" {
			return errNoETag
		}
		return err
	})
}

// storageClass returns the class that a copy must ask for, since it does not inherit one.
func (v version) storageClass() string {
	if v.class == "STANDARD" {
		return ""
	}
	return v.class
}

func (s *S3) copyInParts(ctx context.Context, source version, to string) error {
	options, err := s.attributes(ctx, source)
	if err != nil {
		return err
	}
	size := max(s.copyPart, source.Size/maxParts+1)
	return s.inParts(ctx, to, options, func(upload string) ([]minio.CompletePart, error) {
		parts := make([]minio.CompletePart, (source.Size+size-1)/size)
		errs := make([]error, len(parts))
		each(ctx, errs, func(ctx context.Context, i int) (err error) {
			start := int64(i) * size
			parts[i], err = s.core.CopyObjectPart(ctx, s.bucket, s.prefix+source.Key, s.bucket, s.prefix+to, upload, i+1,
				start, min(size, source.Size-start), map[string]string{sourceMatches: quoted(source.etag)})
			if err == nil && parts[i].ETag == "" {
				return errNoETag
			}
			return err
		})
		return parts, cmp.Or(errs...)
	})
}

// attributes returns the headers, metadata and tags that a plain copy would carry over by itself.
func (s *S3) attributes(ctx context.Context, source version) (minio.PutObjectOptions, error) {
	info, err := s.core.StatObject(ctx, s.bucket, s.prefix+source.Key, minio.StatObjectOptions{})
	options := minio.PutObjectOptions{
		ContentType:        info.ContentType,
		ContentEncoding:    info.Metadata.Get("Content-Encoding"),
		ContentDisposition: info.Metadata.Get("Content-Disposition"),
		ContentLanguage:    info.Metadata.Get("Content-Language"),
		CacheControl:       info.Metadata.Get("Cache-Control"),
		Expires:            info.Expires,
		UserMetadata:       info.UserMetadata,
		StorageClass:       source.storageClass(),
	}
	if err != nil || info.UserTagCount == 0 {
		return options, err
	}
	tags, err := s.core.GetObjectTagging(ctx, s.bucket, s.prefix+source.Key, minio.GetObjectTaggingOptions{})
	if err == nil {
		options.UserTags = tags.ToMap()
	}
	return options, err
}
