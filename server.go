// Winnow is a GraphQL server that makes deleting from a data catalog safe.
package main

import (
	"os"

	"winnow/internal/cli"
)

//go:generate go tool gqlgen generate

func main() {
	os.Exit(cli.Main())
}
