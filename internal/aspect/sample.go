package aspect

import (
	"crypto/sha256"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"winnow/internal/fault"
	"winnow/internal/urn"
)

// The first and last milliseconds of the years 0 to 9999, which are those that RFC 3339 can show.
const (
	minMillis = -62167219200000
	maxMillis = 253402300799999
)

// wholeTable is the partitionSpec of a value that names none.
const wholeTable = `{"partition":"FULL_TABLE_SNAPSHOT","type":"FULL_TABLE"}`

// Sample identifies one value of a time series. A second write of the same Sample replaces the first.
type Sample struct {
	// At is the value's timestampMillis.
	At int64
	// Identity is a digest of the URN, eventGranularity, messageId and partitionSpec.
	Identity [16]byte
}

func sampleOf(u urn.URN, value []byte) (Sample, error) {
	var timestamp, granularity, message string
	partition := wholeTable
	for name, raw := range gjson.ParseBytes(value).AllRaw() {
		switch name {
		case "timestampMillis":
			timestamp = raw
		case "eventGranularity":
			granularity = raw
		case "messageId":
			message = raw
		case "partitionSpec":
			partition = raw
		}
	}
	at, err := strconv.ParseInt(timestamp, 10, 64)
	if err != nil || at < minMillis || at > maxMillis {
		return Sample{}, fault.Invalid("a time-series value needs an integer timestampMillis in the years 0 to 9999")
	}
	// Clients fill in defaults that files may leave out, and both spellings must be one sample.
	granularity = withoutDefault(granularity, "multiple", `1`)
	partition = withoutDefault(partition, "type", `"PARTITION"`)

	// Neither a URN nor canonical JSON holds a line break.
	sum := sha256.Sum256([]byte(strings.Join([]string{u.Text, granularity, message, partition}, "\n")))
	return Sample{At: at, Identity: [16]byte(sum[:16])}, nil
}

func withoutDefault(record, field, value string) string {
	if gjson.Get(record, field).Raw != value {
		return record
	}
	root := newNode(record)
	root.unset(field)
	return string(root.appendTo(nil))
}
