package objstore

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/minio/minio-go/v7"
)

// s3Reader reads one object. Seeking costs nothing until a read needs another place than the open response is at, so
// finding the size and going back, as http.ServeContent does, makes no further request.
type s3Reader struct {
	ctx   context.Context
	store *S3
	key   string

	etag         string
	size, offset int64
	body         io.ReadCloser
	bodyOffset   int64
}

// request opens a response at the offset. Those after the first are held to the same content.
func (r *s3Reader) request() error {
	var options minio.GetObjectOptions
	if r.etag != "" {
		options.Set("If-Match", quoted(r.etag))
	}
	if r.offset > 0 {
		options.Set("Range", fmt.Sprintf("bytes=%d-", r.offset))
	}
	body, info, _, err := r.store.core.GetObject(r.ctx, r.store.bucket, r.store.prefix+r.key, options)
	if errorCode(err) == minio.NoSuchKey {
		return missing(r.key)
	} else if err != nil {
		return failure(r.ctx, err)
	}
	if info.ETag == "" && info.Size == 0 && !isFolder(r.key) { // SeaweedFS answers so for the name of a folder.
		release(body)
		return missing(r.key)
	}
	r.body, r.bodyOffset, r.etag, r.size = body, r.offset, info.ETag, r.offset+info.Size
	return nil
}

func (r *s3Reader) Read(p []byte) (int, error) {
	if r.offset >= r.size {
		return 0, io.EOF
	}
	if r.body == nil || r.bodyOffset != r.offset {
		release(r)
		if err := r.request(); err != nil {
			return 0, err
		}
	}
	n, err := r.body.Read(p)
	r.offset += int64(n)
	r.bodyOffset = r.offset
	if errors.Is(err, io.EOF) {
		return n, io.EOF
	}
	return n, failure(r.ctx, err)
}

func (r *s3Reader) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekCurrent:
		offset += r.offset
	case io.SeekEnd:
		offset += r.size
	}
	if offset < 0 {
		return 0, errors.New("seek before the start of the object")
	}
	r.offset = offset
	return offset, nil
}

func (r *s3Reader) Close() error {
	body := r.body
	if r.body = nil; body == nil {
		return nil
	}
	return body.Close()
}

func quoted(etag string) string { return `"` + etag + `"` }
