package system

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
)

var (
	screenshots = flag.String("screenshots", "", "folder in which to leave pictures and PDFs of the dashboard")
	pageWait    = flag.Duration("page-wait", 2*time.Minute, "how long a browser test waits for a page before it fails")
)

// A browser is Chromium, which can reach nothing but loopback. Any attempt to, and any script's error, fails the test.
// It clicks and types as a person does, so a control that is covered or out of reach cannot be used.
type browser struct {
	site
	ctx context.Context
}

const wide, narrow = 1360, 380

func newBrowser(s site) browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(fixture.Program(s, "chromium")), chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("disable-gpu", true), chromedp.Flag("disable-component-update", true))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	s.check(chromedp.Do(ctx))
	var listeners sync.WaitGroup
	requests, messages := chromedp.Events(ctx, network.RequestWillBeSent), chromedp.Console(ctx)
	listeners.Go(func() {
		for event, err := range requests {
			if err == nil && strings.HasPrefix(event.Request.URL, "http") && !strings.HasPrefix(event.Request.URL, "http://127.0.0.1:") {
				s.Errorf("the page asked for %s", event.Request.URL)
			}
		}
	})
	listeners.Go(func() {
		for message, err := range messages {
			if err == nil && message.IsException() {
				s.Errorf("the page threw %s", message)
			}
		}
	})
	s.Cleanup(func() { closeTab(); stop(); listeners.Wait() })
	b := browser{s, ctx}
	b.emulate(wide, "screen", "dark")
	return b
}

// in is the browser for a subtest.
func (b browser) in(t *testing.T) browser {
	b.TB = t
	return b
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, 2*time.Minute)
	defer cancel()
	b.check(chromedp.Do(ctx, steps...))
}

func command[P, R any](b browser, c cdp.Command[P, R], parameters P) {
	b.Helper()
	_, err := chromedp.Call(b.ctx, c, parameters)
	b.check(err)
}

func (b browser) emulate(width int64, media, scheme string) {
	b.do(chromedp.EmulateViewport(width, 760))
	command(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Media: media, Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
}

// withHelpers lets a script use $ and $$, and centre, which is null unless a click there would reach the element.
func withHelpers(script string) string {
	return `(async () => {
		const $ = (selector) => document.querySelector(selector), $$ = (selector) => [...document.querySelectorAll(selector)];
		const centre = (e) => {
			const box = e.getClientRects()[0], at = [box.x + box.width / 2, box.y + box.height / 2];
			return e.contains(document.elementFromPoint(...at)) ? at : null;
		};
		return (` + script + `);
	})()`
}

func evaluate[T any](b browser, script string) (T, error) {
	return chromedp.Run(b.ctx, chromedp.Evaluate[T](withHelpers(script), chromedp.EvalAwaitPromise))
}

func value[T any](b browser, script string, args ...any) T {
	b.Helper()
	result, err := evaluate[T](b, fmt.Sprintf(script, args...))
	b.check(err)
	return result
}

// until waits for a script to give a true value.
func (b browser) until(script string, args ...any) {
	b.Helper()
	script = fmt.Sprintf(script, args...)
	for deadline := time.Now().Add(*pageWait); ; time.Sleep(20 * time.Millisecond) {
		holds, err := evaluate[bool](b, "Boolean("+script+")")
		if holds {
			return
		}
		if time.Now().After(deadline) {
			text, _ := evaluate[string](b, "document.body.innerText")
			b.Fatalf("%s does not hold (%v) on a page that reads:\n%.3000s", script, err, text)
		}
	}
}

// sees waits for an element to show some texts.
func (b browser) sees(selector string, texts ...string) {
	b.Helper()
	for _, text := range texts {
		b.until(`$$(%q).some(e => e.checkVisibility() && e.innerText.replaceAll("\u00a0", " ").includes(%q))`, selector, text)
	}
}

// lacks fails if the page now matches a regular expression.
func (b browser) lacks(pattern string) {
	b.Helper()
	if found := value[string](b, `document.body.innerText.match(new RegExp(".*(" + %q + ").*"))?.[0] ?? ""`, pattern); found != "" {
		b.Errorf("the page reads %q", found)
	}
}

type point [2]float64

// aim moves the pointer onto an element.
func (b browser) aim(selector string) point {
	b.Helper()
	b.until(`window.aim = centre($(%[1]q)) ?? void $(%[1]q).scrollIntoView({block: "center"})`, selector)
	at := value[point](b, "window.aim")
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, at[0], at[1]))
	return at
}

func (b browser) press(at point, count int) {
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, at[0], at[1], chromedp.ButtonLeft, chromedp.ClickCount(count)))
}

func (b browser) release(at point, count int) {
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, at[0], at[1], chromedp.ButtonLeft, chromedp.ClickCount(count)))
}

func (b browser) click(selector string) {
	b.Helper()
	at := b.aim(selector)
	b.press(at, 1)
	b.release(at, 1)
}

func (b browser) doubleClick(selector string) {
	b.Helper()
	at := b.aim(selector)
	for count := 1; count <= 2; count++ {
		b.press(at, count)
		b.release(at, count)
	}
}

// enter replaces the text of a field, as a paste does.
func (b browser) enter(selector, text string) {
	b.Helper()
	b.click(selector)
	b.until(`document.activeElement === $(%q) && !document.activeElement.select()`, selector)
	if text == "" {
		b.keys("\b")
		return
	}
	command(b, input.InsertText, input.InsertTextParams{Text: text})
}

func (b browser) keys(keys string) { b.do(chromedp.KeyEvent(keys)) }

// tabTo reaches an element by the keyboard alone.
func (b browser) tabTo(selector string) {
	b.Helper()
	for range 60 {
		if b.keys("\t"); value[bool](b, `document.activeElement.matches(%q)`, selector) {
			return
		}
	}
	b.Fatalf("the Tab key does not reach %s", selector)
}

// look holds a page to what every page must do, at both widths and in both themes. It takes pictures if those are wanted.
func (b browser) look(name string) {
	b.Helper()
	b.lacks(`PROTOCOL|\b1 (receivers|runs|cases|groups|measurements|lines)|± \S+e\+|NaN|<nil>`)
	views := []struct {
		width  int64
		scheme string
	}{{narrow, "dark"}, {wide, "light"}, {narrow, "light"}, {wide, "dark"}}
	if *screenshots == "" {
		views = views[2:]
	}
	for _, view := range views {
		b.emulate(view.width, "screen", view.scheme)
		if faults := value[[]string](b, "%s", fixture.Must(os.ReadFile("testdata/look.js"))); len(faults) > 0 {
			b.Errorf("%s, %d wide and %s: %q", name, view.width, view.scheme, faults)
		}
		b.save(fmt.Sprintf("%s-%d-%s.png", name, view.width, view.scheme), chromedp.FullScreenshot(100))
	}
}

func (b browser) save(file string, take chromedp.Action[[]byte]) {
	if *screenshots != "" {
		b.check(os.WriteFile(filepath.Join(*screenshots, file), fixture.Must(chromedp.Run(b.ctx, take)), 0o600))
	}
}

// print opens a report, and requires that nothing is cut off or closed on the narrower of A4 and Letter.
func (b browser) print(name, path string) {
	b.Helper()
	const a4 = (210 - 2*14) * 96 * 10 / 254
	b.do(chromedp.Navigate("file://" + filepath.ToSlash(path)))
	b.until(`!$("button, a, script, img[src=x]") && [...document.images].every(i => i.naturalWidth > 0)`)
	b.look(name)
	b.emulate(a4, "print", "dark")
	defer b.emulate(wide, "screen", "dark")
	if cut := value[[]string](b, `$$("main *").filter(e => e.getBoundingClientRect().right > innerWidth + 1).map(e => e.textContent.slice(0, 40))`); len(cut) > 0 {
		b.Errorf("%s: on paper these are cut off: %q", name, cut)
	}
	b.until(`$$("pre").every(e => e.checkVisibility()) && $$("progress, .scale").every(e => getComputedStyle(e).printColorAdjust === "exact")`)
	b.save(name+"-a4.pdf", chromedp.PrintToPDF(chromedp.PDFPaper(chromedp.PaperA4)))
	b.save(name+"-letter.pdf", chromedp.PrintToPDF(chromedp.PDFPaper(chromedp.PaperLetter)))
}
