package apitest

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/url"

	"github.com/tidwall/gjson"

	"winnow/internal/fault"
)

// Vars holds a query's variables. A json.RawMessage is sent as the JSON that it holds.
type Vars = map[string]any

// Try runs a query, which may fail.
func (s *Server) Try(query string, vars ...Vars) *Response {
	s.t.Helper()
	all := Vars{}
	for _, some := range vars {
		maps.Copy(all, some)
	}
	body, err := json.Marshal(map[string]any{"query": query, "variables": all})
	if err != nil {
		s.t.Fatal(err)
	}
	return s.Send(s.Request(http.MethodPost, "/graphql", bytes.NewReader(body)))
}

// Do runs a query, which must succeed.
func (s *Server) Do(query string, vars ...Vars) *Response {
	s.t.Helper()
	r := s.Try(query, vars...)
	if code := r.Code(); code != "" {
		s.t.Fatalf("%s: %s\nin %s", code, r.Message(), fault.Clip(query))
	}
	return r
}

// Refused runs a query, which must fail with the given code, and returns the error's message.
func (s *Server) Refused(code fault.Code, query string, vars ...Vars) string {
	s.t.Helper()
	r := s.Try(query, vars...)
	if r.Code() != code {
		s.t.Fatalf("want %s, got %s\nin %s", code, fault.Clip(string(r.Body)), fault.Clip(query))
	}
	return r.Message()
}

// Upload stores a blob, and returns its handle.
func (s *Server) Upload(store string, data []byte) string {
	s.t.Helper()
	r := s.Send(s.Request(http.MethodPost, "/blobs?store="+url.QueryEscape(store), bytes.NewReader(data)))
	handle := gjson.GetBytes(r.Body, "dataHandle").String()
	if handle == "" {
		s.t.Fatalf("the upload failed with status %d: %s", r.Status, r.Body)
	}
	return handle
}

// Download asks for a blob, which may be gone.
func (s *Server) Download(handle string) *Response {
	s.t.Helper()
	return s.Send(s.Request(http.MethodGet, "/blobs/"+url.PathEscape(handle), nil))
}

// Request returns a request for a path, with the admin token and the content type of JSON.
func (s *Server) Request(method, path string, body io.Reader) *http.Request {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.URL()+path, body)
	if err != nil {
		s.t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/json")
	if token := s.Token(); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	return request
}

// Send sends a request and reads its whole answer.
func (s *Server) Send(request *http.Request) *Response {
	s.t.Helper()
	response, err := s.client.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		s.t.Fatal(err)
	}
	return &Response{Status: response.StatusCode, Header: response.Header, Body: body, t: s.t}
}
