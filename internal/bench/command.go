package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/tidwall/gjson"
)

// timeCommand is time for one long command, whose memory matters too.
func (s *server) timeCommand(name string, fn func()) {
	s.time(name, fn)
	printRow("    peak memory of the client", s.clientMemory)
}

// command runs a client command, and returns its result. It counts as a call from its start to its end.
func (s *server) command(args ...string) gjson.Result {
	command := exec.Command(*binary, append(args, "--json", "--server", s.url)...)
	command.Env = append(os.Environ(), "WINNOW_TOKEN="+token)
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	start := time.Now()
	check(command.Start())
	ended := make(chan error)
	go func() { ended <- command.Wait() }()

	// The system forgets a process's peak when it ends, so this keeps the last one seen.
	s.clientMemory = "an unknown size"
	for {
		select {
		case <-time.After(50 * time.Millisecond):
			if peak, ok := peakMemoryOf(command.Process); ok {
				s.clientMemory = peak
			}
		case err := <-ended:
			if err != nil {
				check(fmt.Errorf("winnow %s: %w: %s", args[0], err, &stderr))
			}
			s.busy += time.Since(start)
			return gjson.ParseBytes(stdout.Bytes())
		}
	}
}
