package auth

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"winnow/internal/fault"
	"winnow/internal/operation"
	"winnow/internal/role"
)

// IsLoopback reports whether an address, with or without a port, can only mean this machine.
func IsLoopback(address string) bool {
	host := (&url.URL{Host: address}).Hostname()
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// LocalOnly stands in for tokens on a server that listens on loopback without them. Any web page can make the user's
// browser call such a server, from its own origin or under a name that it has pointed at loopback. Both are refused,
// whatever the method, unless the page's origin is allowed.
func LocalOnly(allowed Origins) Guard {
	return func(r *http.Request) (*Caller, error) {
		if !IsLoopback(r.Host) || isCrossOrigin(r) && !allowed.has(r.Header.Get("Origin")) {
			return nil, fault.New(fault.Forbidden,
				"with --no-auth the server answers only at a loopback address, and to other sites' pages only with --allow-origin")
		}
		return &Caller{Name: operation.ActorAnonymous, Role: role.Admin}, nil
	}
}

// isCrossOrigin looks at two headers, since a browser sends no Origin for an image or a link.
func isCrossOrigin(r *http.Request) bool {
	own := "http://" + r.Host
	if r.TLS != nil {
		own = "https://" + r.Host
	}
	return !slices.Contains([]string{"", own}, r.Header.Get("Origin")) ||
		!slices.Contains([]string{"", "none", "same-origin"}, r.Header.Get("Sec-Fetch-Site"))
}
