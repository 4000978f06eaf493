package cli

import (
	"bufio"
	"context"
	"fmt"
	"strings"
)

// ask puts a question to the person at the terminal. An empty answer, or the end of input, is a no.
func (s *session) ask(ctx context.Context, question string) (bool, error) {
	for {
		fmt.Fprintf(s.stderr, "%s [y/N] ", question)
		answer, err := s.readAnswer(ctx)
		if !strings.HasSuffix(answer, "\n") {
			fmt.Fprintln(s.stderr)
			return false, err
		}
		switch strings.ToLower(strings.TrimSpace(answer)) {
		case "y", "yes":
			return true, nil
		case "", "n", "no":
			return false, nil
		}
		question = "Please answer y or n."
	}
}

// readAnswer reads in the background, because a read cannot be interrupted and Ctrl-C must work at a question.
func (s *session) readAnswer(ctx context.Context) (string, error) {
	lines := make(chan string, 1)
	go func() {
		// A terminal hands over one line at a time, so the buffer takes nothing of the next answer. A failed read
		// leaves the line unfinished, which is a no.
		line, _ := bufio.NewReader(s.stdin).ReadString('\n')
		lines <- line
	}()
	select {
	case line := <-lines:
		return line, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
