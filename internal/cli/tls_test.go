package cli_test

import (
	"crypto/x509"
	"encoding/pem"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"winnow/internal/cli"
)

// writeCertificate writes cert.pem and key.pem: a self-signed pair for loopback.
func writeCertificate(t *testing.T) {
	t.Helper()
	source := httptest.NewTLSServer(nil)
	source.Close()
	key, err := x509.MarshalPKCS8PrivateKey(source.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	for name, block := range map[string]*pem.Block{
		"cert.pem": {Type: "CERTIFICATE", Bytes: source.Certificate().Raw},
		"key.pem":  {Type: "PRIVATE KEY", Bytes: key},
	} {
		if err := os.WriteFile(name, pem.EncodeToMemory(block), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTLS(t *testing.T) {
	isolate(t)
	writeCertificate(t)
	want := func(args, text string) {
		t.Helper()
		var output strings.Builder
		if cli.Run(t.Context(), strings.Fields(args), nil, &output, &output); !strings.Contains(output.String(), text) {
			t.Errorf("%s: want %q, got %s", args, text, &output)
		}
	}
	want("serve --tls-cert cert.pem", "go together")
	want("serve --tls-cert cert.pem --tls-key cert.pem", "load --tls-cert")

	t.Setenv("WINNOW_TLS_KEY", "key.pem")
	t.Setenv("WINNOW_SERVER", start(t, "serve", "--tls-cert", "cert.pem").url)
	want("tokens whoami --tls-ca cert.pem", "admin (ADMIN)")
	want("tokens whoami", "x509: ")
	want("tokens whoami", "--tls-ca")
	want("tokens whoami --tls-ca key.pem", "no certificate")
}
