package objstore

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var storeName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,62}$`)

// Open opens the stores at the given URLs, by name. It refuses two that overlap, since a deletion in one could then
// destroy what the other keeps.
func Open(urls map[string]string) (Set, error) {
	set := Set{}
	for _, name := range slices.Sorted(maps.Keys(urls)) {
		if err := set.add(name, urls[name]); err != nil {
			return nil, errors.Join(fmt.Errorf("store %q: %w", name, err), set.Close())
		}
	}
	return set, nil
}

// Close releases every store.
func (s Set) Close() error {
	var errs []error
	for _, store := range s {
		errs = append(errs, store.Close())
	}
	return errors.Join(errs...)
}

func (s Set) add(name, location string) error {
	if !storeName.MatchString(name) {
		return errors.New("a name is 1 to 63 letters, digits, dots, dashes and underscores, and starts with a letter or digit")
	}
	store, err := openURL(location)
	if err != nil {
		return err
	}
	others := s.Names()
	s[name] = store
	for _, other := range others {
		if overlap(store, s[other]) {
			return fmt.Errorf("%s overlaps the store %q at %s: give each a folder or a bucket of its own", store.URL(), other, s[other].URL())
		}
	}
	return nil
}

// openURL never repeats the URL in an error, as it may hold credentials.
func openURL(location string) (Store, error) {
	u, err := url.Parse(location)
	if err != nil || u.Scheme != "file" && u.Scheme != "s3" {
		return nil, errors.New("the URL must have the form file:///path/to/folder or s3://bucket/prefix, without credentials")
	}
	if u.Scheme == "s3" {
		at, err := parseS3(u)
		if err != nil {
			return nil, err
		}
		return openS3(at)
	}
	if u.Host != "" && u.Host != "localhost" || u.User != nil || u.Path == "" {
		return nil, errors.New("a file URL has three slashes and an absolute path, as in file:///path/to/folder")
	}
	if strings.ContainsAny(location, "?#") {
		return nil, errors.New("a file URL takes no parameters: write ? in a path as %3F, and # as %23")
	}
	path := u.Path
	if filepath.VolumeName(path[1:]) != "" { // As in file:///C:/data.
		path = path[1:]
	}
	dir, err := OpenDir(filepath.FromSlash(path))
	if err != nil {
		return nil, err
	}
	return dir, nil
}

func overlap(a, b Store) bool {
	if x, isBucket := a.(*S3); isBucket {
		// A bucket has one trash rule. Endpoints are not compared, since one server can go by many names.
		y, bothBuckets := b.(*S3)
		return bothBuckets && x.bucket == y.bucket
	}
	x, isDir := a.(*Dir)
	y, bothDirs := b.(*Dir)
	return isDir && bothDirs && (Contains(x.path, y.path) || Contains(y.path, x.path))
}

// Contains reports whether a path is an existing folder or lies below it, by whatever links either is reached. The path
// need not exist. It compares directories and not their names, which letter case and bind mounts can make differ.
func Contains(folder, path string) bool {
	outer, err := os.Stat(folder)
	if err != nil {
		return false
	}
	path, err = filepath.Abs(path)
	for last := ""; err == nil && path != last; last, path = path, filepath.Dir(path) {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			path = resolved
		}
		if info, err := os.Stat(path); err == nil && os.SameFile(info, outer) {
			return true
		}
	}
	return false
}
