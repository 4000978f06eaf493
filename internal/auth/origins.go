package auth

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"time"

	"github.com/rs/cors"

	"winnow/internal/fault"
)

// preflightLife is how long a browser may remember that an origin is allowed.
const preflightLife = 10 * time.Minute

// Origins lists the other sites whose pages may call the server, each exactly as a browser sends it.
type Origins []string

var (
	originForm  = regexp.MustCompile(`^https?://([a-z0-9_.-]+|\[[0-9a-f:]+\])(:[1-9][0-9]*)?$`)
	defaultPort = regexp.MustCompile(`^(http:.*:80|https:.*:443)$`)
)

// Check refuses anything that no browser would send, and that would therefore match nothing.
func (o Origins) Check() error {
	for _, origin := range o {
		if !originForm.MatchString(origin) || defaultPort.MatchString(origin) {
			return fmt.Errorf("%q is not an exact origin, such as https://app.example.com: "+
				"use lower case, and no wildcard, path or default port", fault.Clip(origin))
		}
	}
	return nil
}

func (o Origins) has(origin string) bool { return slices.Contains(o, origin) }

// Share lets the origins' pages read the server's answers. It answers preflights itself, since they carry no token.
func (o Origins) Share(next http.Handler) http.Handler {
	if len(o) == 0 {
		return next
	}
	return cors.New(cors.Options{
		AllowOriginFunc: o.has,
		AllowedMethods:  []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete},
		// GraphQL clients add headers of their own, and none but Authorization grants anything.
		AllowedHeaders: []string{"*"},
		ExposedHeaders: []string{"Accept-Ranges", "Content-Range", "ETag", "Retry-After", "X-Request-Id"},
		MaxAge:         int(preflightLife.Seconds()),
	}).Handler(next)
}
