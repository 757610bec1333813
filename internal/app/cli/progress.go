package cli

import (
	"os"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/suffice-acq/suffice/workflows"
)

// A progress is a bar on standard error. It shows nothing unless that is a terminal.
type progress struct {
	screen *mpb.Progress
	bar    *mpb.Bar
}

func newProgress(label string) progress {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return progress{}
	}
	screen := mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(40))
	return progress{screen, screen.AddBar(0,
		mpb.PrependDecorators(decor.Name(label+" "), decor.CountersNoUnit("%d/%d")),
		mpb.AppendDecorators(decor.AverageETA(decor.ET_STYLE_GO), decor.Name(" left")),
	)}
}

// set may be called from any goroutine.
func (p progress) set(done, total int) {
	if p.bar != nil {
		p.bar.SetTotal(int64(total), false)
		p.bar.SetCurrent(int64(done))
	}
}

// close removes the bar.
func (p progress) close() {
	if p.bar != nil {
		p.bar.Abort(true)
		p.screen.Wait()
	}
}

// A stageBar shows one progress bar for each stage of a study.
type stageBar struct {
	progress
	stage workflows.Stage
}

func (b *stageBar) show(p workflows.Progress) {
	if p.Stage != b.stage {
		b.close()
		b.progress, b.stage = newProgress(string(p.Stage)), p.Stage
	}
	b.set(p.Done, p.Total)
}
