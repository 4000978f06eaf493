//go:build tools

package main

// The generator is imported so that go.mod pins its version.
import _ "github.com/99designs/gqlgen"
