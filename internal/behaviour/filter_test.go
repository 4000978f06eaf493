package behaviour

import "testing"

func TestListingDeletingAndRestoringSelectTheSameSet(t *testing.T) {
	const (
		devFlow, prodFlow = "urn:li:dataFlow:(airflow,load,DEV)", "urn:li:dataFlow:(airflow,load,prod)"
		devJob, prodJob   = "urn:li:dataJob:(" + devFlow + ",copy)", "urn:li:dataJob:(" + prodFlow + ",copy)"
		clusterFlow       = "urn:li:dataFlow:(spark,sum,east)"
		dashboard, chart  = "urn:li:dashboard:(looker,7)", "urn:li:chart:(looker,8)"
		otherChart        = "urn:li:chart:(superset,9)"
		bucket, folder    = "urn:li:container:1", "urn:li:container:2"
		database          = "urn:li:container:3"
		model             = "urn:li:mlModel:(urn:li:dataPlatform:sagemaker,churn,TEST)"
	)
	var (
		orders, devOrders = dataset("bigquery", "orders", "PROD"), dataset("bigquery", "orders_tmp", "DEV")
		scratch, almost   = dataset("hive", "a_TMP_b", "DEV"), dataset("hive", "xtmp", "PROD")
		file, percent     = dataset("s3", "file", "PROD"), dataset("s3", "100%", "PROD")
	)
	w := start(t)
	w.create(devFlow, prodFlow, devJob, prodJob, chart, otherChart, model, orders, devOrders, scratch, almost, percent)
	w.ingest("setup",
		put(clusterFlow, "dataFlowInfo", `{"name": "sum", "env": "QA"}`),
		put(dashboard, "dashboardInfo", `{"title": "Überblick", "description": "orders"}`),
		put(bucket, "dataPlatformInstance", `{"platform": "urn:li:dataPlatform:s3"}`),
		put(folder, "containerProperties", `{"name": "raw", "customProperties": {"instance": "UAT"}}`),
		put(database, "containerProperties", `{"name": "shop", "customProperties": {"env": "STG", "instance": "east"}}`),
		put(database, "dataPlatformInstance", `{"platform": "urn:li:dataPlatform:mysql"}`),
		put(orders, "dataPlatformInstance", `{"platform": "urn:li:dataPlatform:mysql"}`),
		inside(folder, bucket), inside(file, folder))

	for filter, want := range map[string][]string{
		`env: "DEV", entityType: "dataset"`:                        {devOrders, scratch},
		`entityType: "container", platform: "s3"`:                  {bucket},
		`env: "DEV", entityType: "datajob"`:                        {devJob},
		`env: "DEV", entityType: "dataflow"`:                       {devFlow},
		`env: "PROD", entityType: "dataset", platform: "bigquery"`: {orders},
		`entityType: "dashboard", platform: "looker"`:              {dashboard},
		`entityType: "chart", platform: "looker"`:                  {chart},
		`entityType: "dataset", query: "_tmp"`:                     {devOrders, scratch},

		`platform: "urn:li:dataPlatform:BigQuery"`: {orders, devOrders},
		`platform: "airflow", env: "Prod"`:         {prodFlow, prodJob},
		`platform: "sagemaker", env: "test"`:       {model},
		`platform: "mysql"`:                        {database},
		`platform: "big"`:                          nil,
		`env: "QA"`:                                {clusterFlow},
		`env: "UAT"`:                               {folder},
		`env: "STG"`:                               {database},
		`env: "east"`:                              nil,
		`query: "%"`:                               {percent},
		`query: "*"`:                               nil,
		`query: "üBERBLICK"`:                       {dashboard},
		`query: "orders"`:                          {orders, devOrders},
		`query: "hive"`:                            nil,
		`query: "PROD"`:                            nil,
		`query: "airflow"`:                         nil,
		`container: "` + bucket + `"`:              {folder, file},
		`container: "` + devFlow + `"`:             {devJob},
	} {
		w.run(filter, func(w *world) {
			w.wantEntities("filter: {"+filter+"}", want...)
			w.wantList(w.apply(deletion("filter: {%s}", filter)), "entities", want...)
			w.wantHidden(want...)
			w.wantList(w.apply(restoration("filter: {%s}", filter)), "entities", want...)
		})
	}
}

func TestFiltersFollowCurrentValues(t *testing.T) {
	w := start(t)
	w.ingest("first", put(a, "datasetProperties", `{"name": "orders"}`))
	w.ingest("second", put(a, "datasetProperties", `{"name": "refunds"}`))
	w.wantEntities(`filter: {query: "orders"}`)
	w.apply(rollback("second"))
	w.wantEntities(`filter: {query: "orders"}`, a)
	w.wantEntities(`filter: {query: "refunds"}`)
}

func TestEntitiesAreListedInByteOrder(t *testing.T) {
	w := start(t)
	urns := []string{table("B"), table("_"), table("a"), table("z"), table("é")}
	w.create(urns[3], urns[0], urns[4], urns[2], urns[1])
	query := `query($after: String) { entities(filter: {}, first: 2, after: $after) { nodes { urn } ` + pageInfo + ` } }`
	w.equal("the entities", w.readAll(query, "entities", "nodes.#.urn"), urns)
}
