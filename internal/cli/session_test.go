package cli

import (
	"net/url"
	"testing"

	"winnow/internal/auth"
	"winnow/internal/fault"
)

func TestAFoundTokenStaysOnThisMachine(t *testing.T) {
	t.Setenv("WINNOW_TOKEN", "")
	folder := t.TempDir()
	token, err := auth.AdminToken(folder)
	if err != nil {
		t.Fatal(err)
	}
	for host, want := range map[string]string{
		"127.0.0.1:1": token, "localhost": token, "[::1]:1": token, "winnow.example": "", "localhost.example": "",
	} {
		if got := findToken(&url.URL{Host: host}, folder); got != want {
			t.Errorf("%s gets the token %q", host, got)
		}
	}
}

func TestAServerThatAnswersIsNotSaidToBeDown(t *testing.T) {
	refusal := fault.New(fault.Unavailable, "the store is not configured")
	if got := withConnectionHint(refusal); got.Error() != refusal.Error() {
		t.Errorf("got %q", got)
	}
}
