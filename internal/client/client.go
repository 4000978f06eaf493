// Package client calls a Winnow server's GraphQL API over HTTP.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	jsonv2 "github.com/go-json-experiment/json"

	"winnow/internal/fault"
)

// Vars holds a query's variables. A json.RawMessage is sent as the JSON that it holds.
type Vars = map[string]any

// Client calls one server. It is safe for concurrent use, and never repeats a request by itself.
type Client struct {
	server *url.URL
	token  string
	http   *http.Client
}

// New returns a client of the server at a base URL. The token may be empty.
func New(server *url.URL, token string) *Client {
	// A redirect would turn the POST into a GET, or take the token to another port.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{server: server, token: token, http: &http.Client{CheckRedirect: stay}}
}

// NoAnswerError is an UNAVAILABLE that did not come from a server: nothing answered, or something other than Winnow did.
type NoAnswerError struct{ error }

func (e NoAnswerError) Unwrap() error { return e.error }

// Do runs a query and decodes its "data" into result, which may be nil. A refusal is a *fault.Error with the server's
// code; a server that gives no answer is a NoAnswerError.
func (c *Client) Do(ctx context.Context, query string, vars Vars, result any) error {
	body, err := json.Marshal(map[string]any{"query": query, "variables": vars})
	if err != nil {
		return fmt.Errorf("encode the request: %w", err)
	}
	return c.Send(ctx, bytes.NewReader(body), result)
}

// Send is Do for a request body that is already JSON.
func (c *Client) Send(ctx context.Context, body io.Reader, result any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.server.JoinPath("graphql").String(), body)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return c.noAnswer(ctx, err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return c.noAnswer(ctx, err)
	}

	var answer answer
	if unmarshal(text, &answer) != nil || answer.Data == nil && len(answer.Errors) == 0 {
		return NoAnswerError{fault.New(fault.Unavailable, "%s answered %q, but not as Winnow does", c.server.Redacted(), response.Status)}
	}
	return answer.decode(result)
}

func (c *Client) noAnswer(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err // The wrapper would only repeat the address.
	}
	return NoAnswerError{fault.Wrap(err, fault.Unavailable, "no answer from %s", c.server.Redacted())}
}

// unmarshal matches names as encoding/json does, and is several times as fast on a large answer.
func unmarshal(text []byte, into any) error {
	return jsonv2.Unmarshal(text, into, jsonv2.MatchCaseInsensitiveNames(true))
}

// answer is the body of a GraphQL response.
type answer struct {
	Data   json.RawMessage
	Errors []struct {
		Message    string
		Extensions struct{ Code fault.Code }
	}
}

func (a *answer) decode(result any) error {
	if len(a.Errors) > 0 {
		first := a.Errors[0]
		return &fault.Error{Code: first.Extensions.Code, Message: first.Message}
	}
	if result == nil {
		return nil
	}
	if err := unmarshal(a.Data, result); err != nil {
		return fmt.Errorf("decode the answer: %w", err)
	}
	return nil
}
