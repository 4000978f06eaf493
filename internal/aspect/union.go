package aspect

import "bytes"

// DataHub's files spell a union in two ways that its wire format does not:
//
//	{"com.linkedin.pegasus2avro.schema.StringType": {}}   is sent as   {"com.linkedin.schema.StringType": {}}
//	{"fieldDiscriminator": "costCode", "costCode": "x"}   is sent as   {"costCode": "x"}
const (
	wirePrefix    = "com.linkedin."
	avroSegment   = "pegasus2avro."
	filePrefix    = wirePrefix + avroSegment
	discriminator = "fieldDiscriminator"
)

// isUserMap reports whether a field of this name holds keys that users choose. Such a map is never a union,
// whatever its keys look like.
func isUserMap(field string) bool {
	switch field {
	case "customProperties", "extraArgs", "nativeParameters", "nativeResults", "properties", "runtimeContext",
		"sourceDetail":
		return true
	}
	return false
}

// unionChoice returns the chosen member if the members are those of a union in file spelling.
func (n *normalizer) unionChoice(members []member) (member, bool) {
	switch len(members) {
	case 1:
		return members[0], bytes.HasPrefix(members[0].name, []byte(filePrefix))
	case 2:
		for i, tag := range members {
			if choice := members[1-i]; string(tag.name) == discriminator {
				return choice, bytes.Equal(n.out[tag.value:tag.end-1], n.out[choice.start:choice.value-1])
			}
		}
	}
	return member{}, false
}

// writeUnion replaces the output from start on with the chosen member in wire spelling.
func (n *normalizer) writeUnion(start int, choice member) {
	n.rewrite(start, []member{choice})
	name := start + len(`"`)
	segment := name + len(wirePrefix)
	rest := segment
	if bytes.HasPrefix(n.out[name:], []byte(wirePrefix)) {
		// Every repeat goes, or normalising a second time would change the value.
		for bytes.HasPrefix(n.out[rest:], []byte(avroSegment)) {
			rest += len(avroSegment)
		}
		n.out = append(n.out[:segment], n.out[rest:]...)
	}
}
