package aspect

// relationship names a kind of reference and lists the fields of one aspect that hold it.
//
// In a path, * stands for every element of an array. A final ? marks an optional field, which can go by itself;
// any other field takes the record that holds it along.
type relationship struct{ name, paths string }

// relationships lists the references in each aspect. Where several hold one target, the first gives the name.
// Key aspects are left out, because what they refer to is part of the entity's own URN.
var relationships = map[string][]relationship{
	"access":         {{"AssociatedWith", `roles/*/urn`}},
	"actors":         {{"Has", `users/*/user groups/*/group`}},
	"agentSkillInfo": {{"SkillRequiresTool", `requiredTools/*`}},
	"aiAgentDependencies": {
		{"AgentHasSkill", `skills/*`},
		{"AgentUsesTool", `tools/*`},
		{"AgentUsesModel", `models/*`},
	},
	"aiAgentInfo":   {{"ClonedFromAgent", `source/clonedFrom?`}},
	"apiProperties": {{"SourcedFrom", `sourceRepository?`}},
	"apiSignature": {
		{"SchemaFieldTaggedWith", `inputFields/*/globalTags/tags/*/tag`},
		{"SchemaFieldWithGlossaryTerm", `inputFields/*/glossaryTerms/terms/*/urn`},
		{"SchemaFieldTaggedWith", `outputFields/*/globalTags/tags/*/tag`},
		{"SchemaFieldWithGlossaryTerm", `outputFields/*/glossaryTerms/terms/*/urn`},
	},
	"applicationLineage": {
		{"Consumes", `inputEdges/*/destinationUrn`},
		{"Produces", `outputEdges/*/destinationUrn`},
	},
	"applicationProperties": {{"ApplicationPartOf", `parentApplication?`}},
	"applications":          {{"AssociatedWith", `applications/*`}},
	"assertionInfo": {
		{"Asserts", `datasetAssertion/dataset datasetAssertion/fields/* freshnessAssertion/entity
			volumeAssertion/entity sqlAssertion/entity fieldAssertion/entity
			schemaAssertion/entity`},
		{"SchemaFieldTaggedWith", `schemaAssertion/schema/fields/*/globalTags/tags/*/tag`},
		{"SchemaFieldWithGlossaryTerm", `schemaAssertion/schema/fields/*/glossaryTerms/terms/*/urn`},
		{"ForeignKeyTo", `schemaAssertion/schema/foreignKeys/*/foreignFields/*`},
		{"ForeignKeyToDataset", `schemaAssertion/schema/foreignKeys/*/foreignDataset`},
		{"Asserts", `customAssertion/entity customAssertion/field?`},
	},
	"assetSettings": {{"HasSummaryTemplate", `assetSummary/templates/*/template`}},
	"businessAttributeInfo": {
		{"EditableSchemaFieldTaggedWith", `globalTags/tags/*/tag`},
		{"EditableSchemaFieldWithGlossaryTerm", `glossaryTerms/terms/*/urn`},
	},
	"businessAttributes":   {{"BusinessAttributeOf", `businessAttribute/businessAttributeUrn`}},
	"chartInfo":            {{"Consumes", `inputs/*/string inputs/* inputEdges/*/destinationUrn`}},
	"container":            {{"IsPartOf", `container`}},
	"corpGroupInfo":        {{"OwnedBy", `admins/*`}, {"IsPartOf", `members/* groups/*`}},
	"corpUserEditableInfo": {{"IsUserOf", `platforms/*`}, {"IsPersona", `persona?`}},
	"corpUserInfo":         {{"ReportsTo", `managerUrn?`}},
	"corpUserSettings":     {{"HasPersonalPageTemplate", `homePage/pageTemplate?`}},
	"dashboardInfo": {
		{"Contains", `charts/* chartEdges/*/destinationUrn`},
		{"Consumes", `datasets/* datasetEdges/*/destinationUrn`},
		{"DashboardContainsDashboard", `dashboards/*/destinationUrn`},
	},
	"dataContractProperties": {
		{"ContractFor", `entity`},
		{"IncludesSchemaAssertion", `schema/*/assertion`},
		{"IncludesFreshnessAssertion", `freshness/*/assertion`},
		{"IncludesDataQualityAssertion", `dataQuality/*/assertion`},
	},
	"dataHubExecutionRequestInput": {{"ingestionSource", `source/ingestionSource?`}},
	"dataHubFileInfo":              {{"ReferencedBy", `referencedByAsset? schemaField?`}},
	"dataHubPageTemplateProperties": {
		{"ContainedIn", `rows/*/modules/*`},
		{"ContainsStructuredProperty", `assetSummary/summaryElements/*/structuredPropertyUrn?`},
	},
	"dataHubPolicyInfo": {{"IsAssociatedWithRole", `actors/roles/*`}},
	"dataJobInputOutput": {
		{"Consumes", `inputDatasets/* inputDatasetEdges/*/destinationUrn`},
		{"Produces", `outputDatasets/* outputDatasetEdges/*/destinationUrn`},
		{"DownstreamOf", `inputDatajobs/* inputDatajobEdges/*/destinationUrn`},
		{"Consumes", `inputDatasetFields/*`},
		{"Produces", `outputDatasetFields/*`},
	},
	"dataPlatformInstance": {{"", `instance?`}},
	"dataProcessInfo":      {{"Consumes", `inputs/* outputs/*`}},
	"dataProcessInstanceInput": {
		{"Consumes", `inputs/*`},
		{"DataProcessInstanceConsumes", `inputEdges/*/destinationUrn`},
	},
	"dataProcessInstanceOutput": {
		{"Produces", `outputs/*`},
		{"DataProcessInstanceProduces", `outputEdges/*/destinationUrn`},
	},
	"dataProcessInstanceRelationships": {
		{"InstanceOf", `parentTemplate?`},
		{"ChildOf", `parentInstance?`},
		{"UpstreamOf", `upstreamInstances/*`},
	},
	"dataProductProperties": {{"DataProductContains", `assets/*/destinationUrn`}},
	"documentInfo": {
		{"RelatedAsset", `relatedAssets/*/asset`},
		{"RelatedDocument", `relatedDocuments/*/document`},
		{"IsChildOf", `parentDocument/document`},
	},
	"domainProperties": {{"IsPartOf", `parentDomain?`}},
	"domains":          {{"AssociatedWith", `domains/*`}},
	"editableSchemaMetadata": {
		{"EditableSchemaFieldTaggedWith", `editableSchemaFieldInfo/*/globalTags/tags/*/tag`},
		{"EditableSchemaFieldWithGlossaryTerm", `editableSchemaFieldInfo/*/glossaryTerms/terms/*/urn`},
	},
	"erModelRelationshipProperties": {{"ermodelrelationA", `source`}, {"ermodelrelationB", `destination`}},
	"globalSettingsInfo":            {{"viewedWith", `views/defaultView?`}},
	"globalTags":                    {{"TaggedWith", `tags/*/tag`}},
	"glossaryNodeInfo":              {{"IsPartOf", `parentNode?`}},
	"glossaryRelatedTerms": {
		{"IsA", `isRelatedTerms/*`},
		{"HasA", `hasRelatedTerms/*`},
		{"HasValue", `values/*`},
		{"IsRelatedTo", `relatedTerms/*`},
	},
	"glossaryTermInfo": {{"IsPartOf", `parentNode?`}},
	"glossaryTerms":    {{"TermedWith", `terms/*/urn`}},
	"groupMembership":  {{"IsMemberOfGroup", `groups/*`}},
	"incidentInfo":     {{"IncidentOn", `entities/*`}},
	"incidentsSummary": {
		{"ResolvedIncidents", `resolvedIncidentDetails/*/urn`},
		{"ActiveIncidents", `activeIncidentDetails/*/urn`},
	},
	"inputFields": {
		{"consumesField", `fields/*/schemaFieldUrn`},
		{"SchemaFieldTaggedWith", `fields/*/schemaField/globalTags/tags/*/tag`},
		{"SchemaFieldWithGlossaryTerm", `fields/*/schemaField/glossaryTerms/terms/*/urn`},
	},
	"logicalParent": {{"PhysicalInstanceOf", `parent/destinationUrn`}},
	"metricInfo":    {{"ModeledBy", `semanticModel?`}},
	"metricRelationships": {
		{"IsPartOf", `parentMetric?`},
		{"DerivedFrom", `derivedFrom/*/destinationUrn`},
		{"RelatedTo", `relatedMetrics/*/destinationUrn`},
	},
	"metricUpstreams":          {{"Consumes", `datasetUpstreams/*/destinationUrn fieldUpstreams/*/destinationUrn`}},
	"mlFeatureProperties":      {{"DerivedFrom", `sources/*`}},
	"mlFeatureTableProperties": {{"Contains", `mlFeatures/*`}, {"KeyedBy", `mlPrimaryKeys/*`}},
	"mlModelGroupProperties":   {{"TrainedBy", `trainingJobs/*`}, {"UsedBy", `downstreamJobs/*`}},
	"mlModelProperties": {
		{"TrainedBy", `trainingJobs/*`},
		{"UsedBy", `downstreamJobs/*`},
		{"Consumes", `mlFeatures/*`},
		{"DeployedTo", `deployments/*`},
		{"MemberOf", `groups/*`},
	},
	"mlPrimaryKeyProperties": {{"DerivedFrom", `sources/*`}},
	"nativeGroupMembership":  {{"IsMemberOfNativeGroup", `nativeGroups/*`}},
	"ownership":              {{"OwnedBy", `owners/*/owner`}, {"ownershipType", `owners/*/typeUrn?`}},
	"postInfo":               {{"PostTarget", `target?`}},
	"propertyDefinition":     {{"StructuredPropertyOf", `entityTypes/*`}},
	"repositoryLineage":      {{"RepositoryForkOf", `forkOf?`}},
	"roleMembership":         {{"IsMemberOfRole", `roles/*`}},
	"schemaMetadata": {
		{"SchemaFieldTaggedWith", `fields/*/globalTags/tags/*/tag`},
		{"SchemaFieldWithGlossaryTerm", `fields/*/glossaryTerms/terms/*/urn`},
		{"ForeignKeyTo", `foreignKeys/*/foreignFields/*`},
		{"ForeignKeyToDataset", `foreignKeys/*/foreignDataset`},
	},
	"semanticModelInfo": {
		{"SourcedBy", `datasets/*/source`},
		{"SchemaFieldTaggedWith", `datasets/*/fields/*/schemaField/globalTags/tags/*/tag`},
		{"SchemaFieldWithGlossaryTerm", `datasets/*/fields/*/schemaField/glossaryTerms/terms/*/urn`},
	},
	"serviceProperties": {{"ServiceComposesApi", `apis/*`}, {"SourcedFrom", `sourceRepository?`}},
	"siblings":          {{"SiblingOf", `siblings/*`}},
	"slackUserInfo":     {{"PartOfSlackWorkspace", `slackInstance`}},
	"testResults":       {{"IsFailing", `failing/*/test`}, {"IsPassing", `passing/*/test`}},
	"upstreamLineage":   {{"DownstreamOf", `upstreams/*/dataset fineGrainedLineages/*/upstreams/*`}},
	"versionProperties": {{"VersionOf", `versionSet`}},
}

// parentFields gives, by aspect, the field in which an entity names its parent.
var parentFields = map[string]string{
	"container":            "container",
	"dataPlatformInstance": "instance",
	"domainProperties":     "parentDomain",
	"glossaryNodeInfo":     "parentNode",
	"glossaryTermInfo":     "parentNode",
}
