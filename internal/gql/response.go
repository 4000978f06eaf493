package gql

import (
	"context"
	"encoding/json"
	"errors"
	"mime"
	"net"
	"net/http"
	"strconv"
	"strings"

	"github.com/rs/zerolog"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"winnow/internal/fault"
	"winnow/internal/reply"
)

// maxErrors keeps an answer short when every node of a page fails in the same way.
const maxErrors = 20

func listOf(err error) gqlerror.List {
	if list, ok := errors.AsType[gqlerror.List](err); ok {
		return list
	}
	return gqlerror.List{gqlerror.WrapIfUnwrapped(err)}
}

// present gives each error its code, and takes out what the caller must not see. Every error goes through it.
func present(ctx context.Context, errs gqlerror.List) gqlerror.List {
	var shown gqlerror.List
	for _, err := range errs[:min(len(errs), maxErrors)] {
		public := reply.Public(ctx, err)
		if len(shown) == 0 {
			zerolog.Ctx(ctx).UpdateContext(func(c zerolog.Context) zerolog.Context { return c.Str("code", string(public.Code)) })
		}
		shown = append(shown, &gqlerror.Error{
			Message:    public.Message,
			Path:       err.Path,
			Locations:  err.Locations,
			Extensions: map[string]any{"code": public.Code},
		})
	}
	return shown
}

// refuse marks the parser's or the validator's errors as the caller's. Their messages may quote a value of any size.
func refuse(code fault.Code, errs gqlerror.List) gqlerror.List {
	for _, err := range errs {
		err.Err = fault.New(code, "%s", fault.Clip(err.Message))
	}
	return errs
}

// negotiate picks the answer's media type: the newer one only for a client that names it and likes it no less.
func negotiate(accept []string) string {
	quality := map[string]float64{}
	for item := range strings.SplitSeq(strings.Join(accept, ","), ",") {
		mediaType, params, err := mime.ParseMediaType(item)
		if err != nil {
			continue
		}
		if quality[mediaType], err = strconv.ParseFloat(params["q"], 64); err != nil {
			quality[mediaType] = 1
		}
	}
	if q := quality[responseType]; q > 0 && q >= quality[jsonType] {
		return responseType
	}
	return jsonType
}

// respond puts the answer together by hand, because encoding/json would scan and copy all the data again.
// data is nil if nothing was executed.
func respond(w http.ResponseWriter, mediaType string, status int, data []byte, errs gqlerror.List) {
	parts := net.Buffers{[]byte("{")}
	if len(errs) > 0 {
		text, err := json.Marshal(errs)
		if err != nil {
			panic(err) // A presented error holds only strings and integers.
		}
		parts = append(parts, []byte(`"errors":`), text)
		if data != nil {
			parts = append(parts, []byte(","))
		}
	}
	if data != nil {
		parts = append(parts, []byte(`"data":`), data)
	}
	parts = append(parts, []byte("}\n"))
	w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
	w.WriteHeader(status)
	_, _ = parts.WriteTo(w) // It fails only when the client has gone.
}
