// Package recordfile reads and writes DataHub's metadata files as streams, so that their size does not matter.
//
// A file holds JSON arrays of records, records on their own, or both. That covers DataHub's own files, JSON Lines, and
// files that were joined with cat.
package recordfile

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"

	"winnow/internal/fault"
	"winnow/internal/textfile"
)

// File is a metadata file that can be read more than once.
type File struct {
	name string
	// data stays open, and size fixed, so that every reading sees the same even if the file is replaced or added to.
	data *os.File
	size int64
	// leftover is the path of a temporary file that is still to be removed.
	leftover string
}

// Open opens the file at path. What can be read only once, such as a pipe, is spooled.
func Open(ctx context.Context, path string) (*File, error) {
	data, err := os.Open(path)
	if err != nil {
		return nil, fault.Invalid("%v", err)
	}
	info, err := data.Stat()
	if err == nil && info.Mode().IsRegular() {
		return &File{name: path, data: data, size: info.Size()}, nil
	}
	defer data.Close()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fault.Invalid("%s is a folder; name the files in it", path)
	}
	return Spool(ctx, path, data)
}

// Spool copies r to a temporary file that only this user can read. Messages call the file name.
func Spool(ctx context.Context, name string, r io.Reader) (*File, error) {
	data, err := os.CreateTemp("", "winnow-records-")
	if err != nil {
		return nil, fmt.Errorf("keeping a copy of %s: %w", name, err)
	}
	f := &File{name: name, data: data}
	// Without a name, the copy goes however the process ends. Windows removes a file only once it is closed.
	if os.Remove(data.Name()) != nil {
		f.leftover = data.Name()
	}
	copied := make(chan error, 1)
	go func() { // A read from a silent pipe cannot be interrupted, so it may have to be left behind.
		var err error
		f.size, err = io.Copy(data, r)
		copied <- err
	}()
	select {
	case err = <-copied:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		f.Close()
		return nil, fmt.Errorf("keeping a copy of %s: %w", name, err)
	}
	return f, nil
}

// Size returns the file's length in bytes.
func (f *File) Size() int64 { return f.size }

// Close closes the file, and removes it if it was spooled.
func (f *File) Close() error {
	if f.leftover != "" {
		defer os.Remove(f.leftover)
	}
	return f.data.Close()
}

// content returns the file's bytes from the start.
func (f *File) content() *io.SectionReader { return io.NewSectionReader(f.data, 0, f.size) }

// textOf decodes a file's content. The buffer spares a system call for every few kilobytes.
func textOf(content io.Reader) io.Reader {
	return textfile.NewReader(bufio.NewReaderSize(content, 64<<10))
}
