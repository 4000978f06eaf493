package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"
)

// variableKey is the annotation that holds the name of a flag's environment variable.
const variableKey = "variable"

// withVariable lets each named flag be set by a variable: WINNOW_DATA_DIR for --data-dir. Flags opt in, so that a
// forgotten variable can never confirm a deletion.
func withVariable(flags *pflag.FlagSet, names ...string) {
	for _, name := range names {
		flag := flags.Lookup(name)
		variable := "WINNOW_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
		flag.Usage += " [$" + variable + "]"
		flag.Annotations = map[string][]string{variableKey: {variable}}
	}
}

// readEnvironment fills in the flags that the command line has left out.
func readEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		for _, variable := range flag.Annotations[variableKey] {
			if value := os.Getenv(variable); value != "" && !flag.Changed && err == nil {
				if err = setFlag(flag, value); err != nil {
					err = fmt.Errorf("%s: %w", variable, err)
				}
			}
		}
	})
	return err
}

// setFlag reads a repeatable flag's values as a list with commas between them.
func setFlag(flag *pflag.Flag, value string) error {
	if list, ok := flag.Value.(pflag.SliceValue); ok {
		return list.Replace(strings.Split(value, ","))
	}
	return flag.Value.Set(value)
}
