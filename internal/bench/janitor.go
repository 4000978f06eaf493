package main

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"time"
)

// idleJanitor prints how long the janitor's passes take while no call is made, as the server's metrics give it.
func (s *server) idleJanitor() {
	const ended, took = "winnow_janitor_last_success_timestamp_seconds", "winnow_janitor_last_success_duration_seconds"
	s.median("an idle pass of the janitor", 5, func(int) {
		for last := s.metric(ended); s.metric(ended) == last; {
			time.Sleep(time.Second)
		}
		s.busy = time.Duration(s.metric(took) * float64(time.Second))
	})
}

func (s *server) metric(name string) float64 {
	match := regexp.MustCompile(`(?m)^` + name + ` (.*)$`).FindSubmatch(s.send(http.MethodGet, "/metrics", nil))
	if match == nil {
		check(fmt.Errorf("the server has no metric %s", name))
	}
	return must(strconv.ParseFloat(string(match[1]), 64))
}
