package objstore

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"io/fs"
	"os"
)

// Put implements Store.
func (d *Dir) Put(ctx context.Context, key string, data io.Reader) error {
	var file *os.File
	b := newBatch(ctx, d, 1, func(int) string { return key })
	b.enter = d.into
	b.each(func(f folder, name string, _ int) (err error) {
		file, err = f.create(name, 0o666)
		return err
	})
	// The content may be slow to arrive, so it is written only after the folder has been let go.
	if file != nil {
		b.fail(0, fill(file, cancellable{ctx, data}))
	}
	b.sync(b.key)
	return b.results()[0]
}

// cancellable is a reader that ends with its context.
type cancellable struct {
	ctx  context.Context
	data io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.data.Read(p)
}

// PutAll implements Store.
func (d *Dir) PutAll(ctx context.Context, items []Item) error {
	b := newBatch(ctx, d, len(items), func(i int) string { return items[i].Key })
	b.enter = d.into
	b.each(func(f folder, name string, i int) error {
		file, err := f.create(name, 0o666)
		if err != nil {
			return err
		}
		return fill(file, bytes.NewReader(items[i].Data))
	})
	b.sync(b.key)
	return cmp.Or(b.results()...)
}

// Erase implements Store. It removes the folders that it leaves empty.
func (d *Dir) Erase(ctx context.Context, objects []Object) []error {
	b := newBatch(ctx, d, len(objects), func(i int) string { return objects[i].Key })
	b.each(func(f folder, name string, i int) error { return f.erase(name, objects[i]) })
	b.passOverAbsent()
	b.vacate(func(int) string { return "" })
	return b.results()
}

// erase removes a file unless it has changed.
func (f folder) erase(name string, o Object) error {
	if o.Stamp != "" {
		if _, err := f.find(name, o); err != nil {
			return err
		}
	}
	return f.Remove(name)
}

// find describes the file that is the given object. If the file has changed, that object no longer exists.
func (f folder) find(name string, o Object) (fs.FileInfo, error) {
	info, err := f.Lstat(name)
	if err == nil && (info.IsDir() || !o.matches(info)) {
		return nil, fs.ErrNotExist
	}
	return info, err
}
