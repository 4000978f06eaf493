package sqldb

import (
	"encoding/binary"
	"errors"
	"sync"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// SQLite's secure_delete overwrites a row where it is when it is deleted. But a row that has moved between pages can
// have left a copy in the unused middle of its old page, and about one erased row in a hundred stays readable that way.
// So the database is opened through a VFS that differs from the default in one thing: it clears that gap in each page
// on its way to the database file.

const (
	wipingVFS = "winnow"
	pageSize  = 4096
	// maxPages keeps the first byte of a page number below 2. Overflow and free-list pages begin with one, and so can
	// never be taken for a b-tree page. It allows a file of 128 GiB.
	maxPages = 1<<25 - 1
)

// wipe clears the bytes between a b-tree page's cell pointers and its cells, which SQLite never reads.
func wipe(page []byte) {
	const interiorIndex, leafIndex, leafTable = 2, 10, 13
	cells, content := int(binary.BigEndian.Uint16(page[3:])), int(binary.BigEndian.Uint16(page[5:]))
	header := 8
	switch {
	case page[0] == leafIndex, page[0] == leafTable:
	case page[0] == interiorIndex && cells > 0: // A pointer-map page can begin with 2 as well, but then zeros follow.
		header = 12
	default:
		return
	}
	if gap := header + 2*cells; gap < content && content <= len(page) {
		clear(page[gap:content])
	}
}

// The driver is C translated to Go, in which a pointer is a uintptr and a function pointer is a Go func value.
type (
	openFunc  = func(tls *libc.TLS, vfs, name, file uintptr, flags int32, outFlags uintptr) int32
	writeFunc = func(tls *libc.TLS, file, data uintptr, size int32, offset int64) int32
)

// wipingMethods is a file's table of methods, and the write that ours goes on to.
type wipingMethods struct {
	sqlite3.Tsqlite3_io_methods
	write uintptr
}

// cast reinterprets a word: an address in C's memory as a pointer, or a function pointer as a func, or back.
func cast[To, From any](word From) To { return *(*To)(unsafe.Pointer(&word)) }

// allocate returns a copy of a value in C's memory, where it stays for the life of the process, or zero.
func allocate[T any](tls *libc.TLS, value T) uintptr {
	address := libc.Xmalloc(tls, libc.Tsize_t(unsafe.Sizeof(value)))
	if address != 0 {
		*cast[*T](address) = value
	}
	return address
}

var (
	defaultOpen openFunc
	// methodTables maps each of the default VFS's tables to ours.
	methodTables sync.Map
)

var registerWipingVFS = sync.OnceValue(func() error {
	tls := libc.NewTLS()
	defer tls.Close()
	name, err := libc.CString(wipingVFS)
	if err != nil {
		return err
	}
	vfs := *cast[*sqlite3.Tsqlite3_vfs](sqlite3.Xsqlite3_vfs_find(tls, 0))
	defaultOpen = cast[openFunc](vfs.FxOpen)
	vfs.FzName, vfs.FxOpen = name, cast[uintptr, openFunc](wipingOpen)
	if address := allocate(tls, vfs); address == 0 || sqlite3.Xsqlite3_vfs_register(tls, address, 0) != sqlite3.SQLITE_OK {
		return errors.New("SQLite refused the VFS")
	}
	return nil
})

func wipingOpen(tls *libc.TLS, vfs, name, file uintptr, flags int32, outFlags uintptr) int32 {
	result := defaultOpen(tls, vfs, name, file, flags, outFlags)
	if result != sqlite3.SQLITE_OK || flags&sqlite3.SQLITE_OPEN_MAIN_DB == 0 {
		return result
	}
	opened := cast[*sqlite3.Tsqlite3_file](file)
	table, known := methodTables.Load(opened.FpMethods)
	if !known {
		methods := wipingMethods{Tsqlite3_io_methods: *cast[*sqlite3.Tsqlite3_io_methods](opened.FpMethods)}
		methods.write, methods.FxWrite = methods.FxWrite, cast[uintptr, writeFunc](wipingWrite)
		if table = allocate(tls, methods); table == uintptr(0) {
			return sqlite3.SQLITE_NOMEM
		}
		methodTables.Store(opened.FpMethods, table)
	}
	opened.FpMethods = table.(uintptr)
	return result
}

func wipingWrite(tls *libc.TLS, file, data uintptr, size int32, offset int64) int32 {
	if size == pageSize && offset%pageSize == 0 {
		wipe(cast[*[pageSize]byte](data)[:])
	}
	methods := cast[*wipingMethods](cast[*sqlite3.Tsqlite3_file](file).FpMethods)
	return cast[writeFunc](methods.write)(tls, file, data, size, offset)
}
