package cli

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// timeFlag is a moment that may be left out.
type timeFlag struct{ value *time.Time }

func (f *timeFlag) Type() string { return "time" }

func (f *timeFlag) Set(text string) error {
	t, err := parseTime(text, time.Now())
	f.value = &t
	return err
}

func (f *timeFlag) String() string {
	if f.value == nil {
		return ""
	}
	return formatTime(*f.value)
}

// echo says how the flag was read, and returns its value, which is nil if it was not given.
func (f *timeFlag) echo(s *session, label string) *time.Time {
	if f.value != nil {
		s.note("%s %s", label, f)
	}
	return f.value
}

func formatTime(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05.999999999 UTC") }

// The layouts are matched against text in capitals and without commas.
var (
	dateLayouts = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "20060102",
		"2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2 2006", "January 2 2006",
		// Where both orders fit and differ, the text is refused.
		"2/1/2006", "1/2/2006", "2.1.2006", "1.2.2006", "2-1-2006", "1-2-2006",
	}
	clockLayouts = []string{"", " 15:04", " 15:04:05", "T15:04", "T15:04:05", "T150405", " 3:04 PM", " 3:04:05 PM", " 3:04PM", " 3PM", " 3 PM"}
	// Other abbreviations are left out: CST and IST each name several zones.
	zoneLayouts = []string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " Z07", " UTC", " GMT"}

	epochPattern    = regexp.MustCompile(`^(\d{10}|\d{13})$`)
	relativePattern = regexp.MustCompile(`^([+-]?)(\d{1,4}) ?([A-Z]+)( AGO)?$`)
	units           = map[string]time.Duration{
		"MIN": time.Minute, "MINUTE": time.Minute, "H": time.Hour, "HOUR": time.Hour,
		"D": 24 * time.Hour, "DAY": 24 * time.Hour, "W": 7 * 24 * time.Hour, "WEEK": 7 * 24 * time.Hour,
	}
)

// parseTime reads a moment as people type it. Without a zone it is in UTC.
func parseTime(text string, now time.Time) (time.Time, error) {
	text = strings.ToUpper(strings.Join(strings.Fields(strings.ReplaceAll(text, ", ", " ")), " "))
	now = now.UTC().Truncate(time.Second)
	switch {
	case text == "NOW":
		return now, nil
	case text == "MIN":
		return time.Time{}, nil
	case text == "MAX":
		return time.Date(9999, time.December, 31, 23, 59, 59, 0, time.UTC), nil
	case epochPattern.MatchString(text):
		// Ten digits are seconds, and thirteen are milliseconds.
		milliseconds, err := strconv.ParseInt((text + "000")[:13], 10, 64)
		return time.UnixMilli(milliseconds).UTC(), err
	}
	if match := relativePattern.FindStringSubmatch(text); match != nil {
		return parseRelative(match[1], match[2], match[3], match[4] != "", now)
	}
	return parseDate(text)
}

func parseRelative(sign, digits, unitName string, ago bool, now time.Time) (time.Time, error) {
	unit, known := units[strings.TrimSuffix(unitName, "S")]
	count, err := strconv.Atoi(sign + digits)
	if err != nil || !known || (sign != "") == ago {
		return time.Time{}, errors.New("write a relative time as -7d, +7d or \"7 days ago\", in minutes, hours, days or weeks")
	}
	if ago {
		count = -count
	}
	return now.Add(time.Duration(count) * unit), nil
}

func parseDate(text string) (time.Time, error) {
	var found *time.Time
	for _, date := range dateLayouts {
		for _, clock := range clockLayouts {
			for _, zone := range zoneLayouts {
				t, err := time.ParseInLocation(date+clock+zone, text, time.UTC)
				if err != nil || clock == "" && zone != "" {
					continue
				}
				if found != nil && !found.Equal(t) {
					return time.Time{}, fmt.Errorf("it is ambiguous: write %s for %s, or %s for %s",
						found.Format(time.DateOnly), found.Format("2 January"), t.Format(time.DateOnly), t.Format("2 January"))
				}
				found = &t
			}
		}
	}
	if found == nil {
		return time.Time{}, errors.New("write a time as 2022-05-29, \"2022-05-29 14:30:00\" or 2022-05-29T14:30:00+02:00")
	}
	return found.UTC(), nil
}
