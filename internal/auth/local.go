package auth

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"winnow/internal/fault"
	"winnow/internal/reply"
)

// IsLoopback reports whether an address, with or without a port, can only mean this machine.
func IsLoopback(address string) bool {
	host := (&url.URL{Host: address}).Hostname()
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// LocalOnly stands in for tokens on a server that listens on loopback without them. Any web page can make the user's
// browser call such a server, from its own origin or under a name that it has pointed at loopback; both are refused.
func LocalOnly(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !IsLoopback(r.Host) || origins.Check(r) != nil {
			reply.Error(w, r, fault.New(fault.Forbidden,
				"with --no-auth the server answers only at a loopback address, and not to other sites' pages"))
			return
		}
		next.ServeHTTP(w, r)
	})
}
