package limit_test

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"winnow/internal/limit"
)

// These tests run on synctest's clock, over connections in memory.

const (
	patience = 30 * time.Second
	mebibyte = 1 << 20
)

// pipes is a listener whose connections have no buffers.
type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	if conn, ok := <-p; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (p pipes) Close() error { close(p); return nil }
func (pipes) Addr() net.Addr { return &net.UnixAddr{} }

// serve returns a function that connects to a handler, and sends the head of a request with a body of the given size.
func serve(t *testing.T, handler http.HandlerFunc) func(size int) net.Conn {
	listener, server := make(pipes), &http.Server{Handler: limit.Handler(patience, handler)}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close(); time.Sleep(time.Hour) })
	return func(size int) net.Conn {
		near, far := net.Pipe()
		listener <- far
		t.Cleanup(func() { _ = near.Close() })
		fmt.Fprintf(near, "POST / HTTP/1.1\r\nHost: test\r\nContent-Length: %d\r\n\r\n", size)
		return near
	}
}

// everySecond moves rate bytes a second, until that fails.
func everySecond(rate int, move func([]byte) (int, error)) {
	for data := make([]byte, rate); ; time.Sleep(time.Second) {
		if _, err := move(data); err != nil {
			return
		}
	}
}

func TestOnlyClientsThatKeepMovingAreServed(t *testing.T) {
	const size = mebibyte
	for rate, served := range map[int]bool{0: false, 10: false, 2 << 10: true} {
		for _, sending := range []bool{true, false} {
			synctest.Test(t, func(t *testing.T) {
				ended := make(chan error, 1)
				connect := serve(t, func(w http.ResponseWriter, r *http.Request) {
					_, err := io.Copy(io.Discard, r.Body)
					if time.Sleep(time.Hour); !sending { // The server's own work is not held against the client.
						_, err = w.Write(make([]byte, size))
					}
					ended <- cmp.Or(err, r.Context().Err())
				})
				if sending {
					go everySecond(rate, connect(size).Write)
				} else {
					go everySecond(rate, connect(0).Read)
				}
				if err := <-ended; (err == nil) != served {
					t.Errorf("at %d bytes a second, sending %t: %v", rate, sending, err)
				}
			})
		}
	}
}

func TestARefusedBodyIsNotAwaitedForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		connect := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) })
		if answer, err := io.ReadAll(connect(100)); err != nil || !bytes.HasPrefix(answer, []byte("HTTP/1.1 401")) {
			t.Errorf("got %q, %v", answer, err)
		}
	})
}

func TestASlowSenderStarvesNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		whole := make(chan int64, 3)
		connect := serve(t, func(_ http.ResponseWriter, r *http.Request) {
			if limit.Reserve(r.Context(), r.ContentLength) == nil {
				if n, err := io.Copy(io.Discard, r.Body); err == nil {
					whole <- n
				}
			}
		})
		go everySecond(2<<10, connect(limit.MaxBody).Write)
		time.Sleep(time.Hour)
		for _, size := range []int{2 * mebibyte, mebibyte} {
			go everySecond(size, connect(size).Write)
			synctest.Wait()
		}
		time.Sleep(2 * patience)
		if len(whole) != 2 || <-whole != mebibyte || <-whole != 2*mebibyte {
			t.Error("the small body did not pass at once, and the large one in the slow one's place")
		}
	})
}

func TestLargeAnswersTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, begun := time.Now(), make(chan time.Duration, 3)
		handler := limit.Handler(patience, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			limit.Read(r.Context(), func() {
				if limit.Load(r.Context(), limit.MaxAnswer) == nil {
					begun <- time.Since(start)
					time.Sleep(time.Second)
				}
			})
		}))
		var requests sync.WaitGroup
		for range cap(begun) {
			requests.Go(func() { handler.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/", nil)) })
		}
		requests.Wait()
		if got := []time.Duration{<-begun, <-begun, <-begun}; !slices.Equal(got, []time.Duration{0, time.Second, 2 * time.Second}) {
			t.Errorf("they began at %v", got)
		}
	})
}
