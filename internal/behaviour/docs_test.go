package behaviour

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"winnow/internal/demo"
	"winnow/internal/objstore"
)

var graphqlBlock = regexp.MustCompile("(?ms)^ *```graphql\r?\n(.*?)^ *```")

// placeholders has the strings that a reader replaces with part of an earlier answer, and where that part is found in
// one of the answer's fields.
var placeholders = map[string]string{
	"PLAN":      "plan",
	"OPERATION": "operation.id",
	"ITEM":      "nodes.0.id",
	"HOLD":      "id",
}

func TestTheExamplesInTheDocsRun(t *testing.T) {
	t.Parallel()
	root := filepath.Join("..", "..")
	pages, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	readme, _ := filepath.Glob(filepath.Join(root, "README.md"))
	if err != nil || len(pages) == 0 {
		t.Fatalf("there are no docs: %v", err)
	}
	for _, page := range append(pages, readme...) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			blocks := graphqlBlock.FindAllStringSubmatch(string(text), -1)
			if len(blocks) == 0 {
				t.Skip("the page has no examples")
			}
			w := start(t)
			w.must(demo.Load(t.Context(), w.App(), w.StoreDir(objstore.DefaultName)))
			known := map[string]string{}
			for _, block := range blocks {
				w.runExample(block[1], known)
			}
		})
	}
}

// runExample fills in a query's placeholders, runs it, and notes the values that its answer gives them.
func (w *world) runExample(query string, known map[string]string) {
	w.t.Helper()
	for name, value := range known {
		query = strings.ReplaceAll(query, strconv.Quote(name), strconv.Quote(value))
	}
	w.Do(query).Get("").ForEach(func(_, field gjson.Result) bool {
		for name, path := range placeholders {
			if value := field.Get(path); value.Exists() {
				known[name] = value.String()
			}
		}
		return true
	})
}
