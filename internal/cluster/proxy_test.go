package cluster

import (
	"io"
	"net"
	"net/url"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

// listen serves each connection to a new loopback port, and returns its address.
func listen(t *testing.T, serve func(net.Conn)) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { must(t, listener.Close()) })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go serve(conn)
		}
	}()
	return listener.Addr().String()
}

// proxy stands between a server and the test's database, and can be cut.
type proxy struct {
	// url leads to the database through the proxy.
	url string

	mu    sync.Mutex
	conns []net.Conn
	down  bool
	// fuse, if positive, counts down the database's replies. The last is lost, and the proxy is cut.
	fuse int
}

func newProxy(t *testing.T, database string) *proxy {
	t.Helper()
	config, err := pgconn.ParseConfig(database)
	must(t, err)
	address, err := url.Parse(database)
	must(t, err)
	network, target := pgconn.NetworkAddress(config.Host, config.Port)
	p := new(proxy)
	address.Host = listen(t, func(near net.Conn) {
		defer near.Close()
		far, err := net.Dial(network, target)
		if err != nil {
			return
		}
		defer far.Close()
		if p.admit(near) {
			go func() { _, _ = io.Copy(far, near); _ = far.Close() }()
			_, _ = io.Copy(fused{p, near}, far)
		}
	})
	p.url = address.String()
	return p
}

func (p *proxy) admit(conn net.Conn) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.conns = append(p.conns, conn)
	return !p.down
}

// cut breaks every connection, and refuses new ones.
func (p *proxy) cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, conn := range p.conns {
		_ = conn.Close()
	}
	p.conns, p.down = nil, true
}

// mend lets connections through again, for as many replies as fuse says or, with zero, for good.
// It reports whether the proxy was cut.
func (p *proxy) mend(fuse int) (wasCut bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	wasCut, p.down, p.fuse = p.down, false, fuse
	return wasCut
}

// fused passes replies on until the proxy's fuse blows.
type fused struct {
	proxy *proxy
	to    io.Writer
}

func (f fused) Write(reply []byte) (int, error) {
	f.proxy.mu.Lock()
	f.proxy.fuse--
	blown := f.proxy.fuse == 0
	f.proxy.mu.Unlock()
	if blown {
		f.proxy.cut()
	}
	return f.to.Write(reply)
}
