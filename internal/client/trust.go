package client

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"os"

	"winnow/internal/fault"
)

// Trust makes the client accept only certificates from the authorities in a PEM file. Call it before any request.
func (c *Client) Trust(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return fault.Invalid("%v", err)
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(text) {
		return fault.Invalid("%s holds no certificate in PEM form", path)
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	c.http.Transport = transport
	return nil
}
