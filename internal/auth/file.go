package auth

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"winnow/internal/secret"
)

// TokenFile is the file in the data folder that keeps the admin token.
const TokenFile = "admin-token"

// AdminToken returns the token that is kept in a data folder, and makes one if there is none.
func AdminToken(dataDir string) (string, error) {
	path := filepath.Join(dataDir, TokenFile)
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("read the admin token: %w", err)
	}
	if token := strings.TrimSpace(string(text)); token != "" {
		return token, nil
	}
	token := secret.NewToken()
	if err := writeSecret(path, token+"\n"); err != nil {
		return "", fmt.Errorf("keep the admin token: %w", err)
	}
	return token, nil
}

// writeSecret goes through a new file of mode 0600, so that a crash cannot leave a short token that is easy to guess.
func writeSecret(path, text string) error {
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}
