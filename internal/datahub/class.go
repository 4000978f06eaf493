package datahub

import (
	_ "embed"
	"strings"
	"sync"
)

// classList names the classes of DataHub's aspects, each after its Java package, which ends in a colon.
//
//go:embed classes.txt
var classList string

var classes = sync.OnceValue(func() map[string]string {
	byAspect, javaPackage := map[string]string{}, ""
	for word := range strings.FieldsSeq(classList) {
		if name, ok := strings.CutSuffix(word, ":"); ok {
			javaPackage = name
		} else {
			byAspect[aspectName(word)] = "com.linkedin." + javaPackage + "." + word
		}
	}
	return byAspect
})

// ClassName returns the full name of the class that holds an aspect. An unknown aspect goes by its own name.
func ClassName(aspect string) string {
	if class, ok := classes()[aspect]; ok {
		return class
	}
	return aspect
}
