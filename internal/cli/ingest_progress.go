package cli

import (
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
)

// progress is a bar that shows only on a terminal. A bar that cannot be drawn is no reason to stop, so it has no errors.
type progress struct{ bar *progressbar.ProgressBar }

func newProgress(w io.Writer, doing string, bytes int64) progress {
	return progress{progressbar.NewOptions64(max(bytes, 1),
		progressbar.OptionSetWriter(w),
		progressbar.OptionSetVisibility(isTerminal(w)),
		progressbar.OptionSetDescription(doing),
		progressbar.OptionSetWidth(20),
		progressbar.OptionShowBytes(true),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionClearOnFinish(),
	)}
}

func (p progress) show(bytes int64) { _ = p.bar.Set64(bytes) }

// end takes the bar off the screen.
func (p progress) end() { _ = p.bar.Finish() }
