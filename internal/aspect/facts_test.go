package aspect

import (
	"reflect"
	"strings"
	"testing"
)

func TestURNFacts(t *testing.T) {
	const flow = "urn:li:dataFlow:(Airflow,nightly,prod)"
	prod := []string{"PROD"}
	for _, c := range []struct {
		urn    string
		want   Facts
		parent string
	}{
		{orders, Facts{"orders", "hive", prod}, ""},
		{flow, Facts{"nightly", "Airflow", prod}, ""},
		{"@dataFlow:(airflow,nightly,eu-1)", Facts{"nightly", "airflow", nil}, ""},
		{"@dataJob:(" + flow + ",load)", Facts{"load", "Airflow", prod}, flow},
		{"@dataJob:(nightly,load)", Facts{Name: "load"}, ""},
		{"@schemaField:(" + orders + ",id)", Facts{Name: "id"}, orders},
		{"@chart:(looker,7)", Facts{"7", "looker", nil}, ""},
		{"@dataProcess:(etl,azkaban,PROD)", Facts{"etl", "azkaban", prod}, ""},
		{"@tag:PROD", Facts{Name: "PROD"}, ""},
		{"@widget:(@dataPlatform:hive,a,PROD)", Facts{Name: "a"}, ""},
	} {
		u := mustURN(t, c.urn)
		if got, parent := URNFacts(u), URNParent(u); !reflect.DeepEqual(got, c.want) || parent != c.parent {
			t.Errorf("%s: got %v with parent %q", c.urn, got, parent)
		}
	}
}

func TestFactsOf(t *testing.T) {
	for _, c := range []struct {
		entityType, aspect, value string
		want                      Facts
	}{
		{"container", "containerProperties", `{'name':'a\u0000b','env':'QA','customProperties':{'env':'qa','instance':'dev'}}`,
			Facts{Name: "ab", Envs: []string{"DEV", "QA"}}},
		{"dataset", "datasetProperties", `{'name':7,'customProperties':{'instance':'eu-1'}}`, Facts{}},
		{"tag", "tagProperties", `{'name':'a` + strings.Repeat("é", 600) + `'}`, Facts{Name: "a" + strings.Repeat("é", 511)}},
		{"container", "dataPlatformInstance", `{'platform':'@dataPlatform:S3','name':'a'}`, Facts{Platform: "S3"}},
		{"dataset", "editableDatasetProperties", `{'name':'a','env':'QA'}`, Facts{}},
		{"widget", "widgetInfo", `{'name':'a'}`, Facts{Name: "a"}},
	} {
		if got := FactsOf(c.entityType, c.aspect, valueOf(t, c.value)); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.aspect, got, c.want)
		}
	}
}
