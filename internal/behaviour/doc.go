// Package behaviour holds the tests that use Winnow as its callers do: through the GraphQL API of a real server, with
// real files. They know nothing of the database, so they hold for every engine. The package has no other code.
package behaviour
