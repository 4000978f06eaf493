package cli

import (
	"strings"
	"testing"
	"time"
)

func TestParseTime(t *testing.T) {
	now := time.Date(2022, time.June, 5, 0, 0, 0, 0, time.UTC)
	for want, spellings := range map[string][]string{
		"2022-05-29 00:00:00 UTC": {
			"2022-05-29", " 2022-5-29 ", "2022/05/29", "20220529", "29.05.2022", "5/29/2022", "29 May 2022", "may 29, 2022",
			"1653782400", "1653782400000", "-7d", "1 week ago", "-168 hours",
		},
		"2022-05-29 14:30:00 UTC": {
			"2022-05-29 14:30", "2022-05-29t14:30:00z", "2022-05-29 14:30:00 UTC", "2022-05-29T16:30:00+02:00",
			"2022-05-29 09:30:00 -0500", "May 29, 2022 2:30 pm",
		},
		"2022-05-29 14:30:00.25 UTC": {"2022-05-29 14:30:00.250"},
		"2024-02-02 00:00:00 UTC":    {"02/02/2024"},
		"2022-06-05 00:00:00 UTC":    {"now"},
	} {
		for _, text := range spellings {
			if got, err := parseTime(text, now); err != nil || formatTime(got) != want {
				t.Errorf("%q gives %v, %v; want %s", text, got, err, want)
			}
		}
	}
	for text, want := range map[string]string{
		"01/02/2024": "ambiguous", "1.2.2024 10:00": "ambiguous", "7d": "relative", "-1m": "relative", "-5s": "relative",
		"": "write a time", "2022": "write a time", "2022-02-30": "write a time", "2022-05-29 10:00 CST": "write a time",
	} {
		if got, err := parseTime(text, now); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, %v; want an error with %q", text, got, err, want)
		}
	}
}
