package server

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// A tab is a page of ours, open in Chromium.
type tab struct {
	t   *testing.T
	ctx context.Context
}

// TestPages shares one browser among its parts, since starting it takes longest.
func TestPages(t *testing.T) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("no chromium on PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WindowSize(1200, 900), chromedp.WSURLReadTimeout(2*time.Minute))
	for _, name := range []string{"disable-quic", "disable-component-update", "use-fake-device-for-media-stream", "use-fake-ui-for-media-stream"} {
		options = append(options, chromedp.Flag(name, true))
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, options...)
	defer closeBrowser()
	ctx, closeTab := chromedp.NewContext(ctx)
	defer closeTab()
	for name, test := range map[string]func(tab){
		"files": testFiles, "pad": testPad, "camera": testCamera, "token": testToken, "label": testLabel,
	} {
		t.Run(name, func(t *testing.T) { test(tab{t, ctx}) })
	}
}

func (b tab) open(handler http.Handler) {
	server := httptest.NewServer(handler)
	b.t.Cleanup(server.Close)
	b.do(chromedp.Navigate(server.URL))
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// until waits for a JavaScript expression to be true.
func (b tab) until(expression string) {
	b.t.Helper()
	var err error
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		var holds bool
		if holds, err = chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+expression+")")); holds {
			return
		}
	}
	text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
	b.t.Fatalf("never true: %s (%v); the page says:\n%s", expression, err, text)
}

func (b tab) sees(selector, text string) {
	b.t.Helper()
	b.until(fmt.Sprintf("document.querySelector(%q)?.innerText.includes(%q)", selector, text))
}

// send gives the page a picture of that width by a paste or a drop.
func (b tab) send(event string, width int) {
	b.until(fmt.Sprintf(`Object.assign(document.createElement("canvas"), {width: %d, height: 20}).toBlob((blob) => {
		const data = new DataTransfer();
		data.items.add(new File([blob], "<b>sent</b>"));
		const name = %q, init = {clipboardData: data, dataTransfer: data, bubbles: true};
		document.body.dispatchEvent(name === "paste" ? new ClipboardEvent(name, init) : new DragEvent(name, init));
	}) ?? true`, width, event))
}

func testFiles(b tab) {
	good, bad := filepath.Join(b.t.TempDir(), "good.png"), filepath.Join(b.t.TempDir(), "bad.png")
	if os.WriteFile(good, blankPNG(300, 80), 0o666) != nil || os.WriteFile(bad, []byte("words"), 0o666) != nil {
		b.t.Fatal("cannot write the pictures")
	}
	b.open(testAPI(b.t, Access{}).handler())
	b.do(chromedp.SetUploadFiles(chromedp.CSS("#files"), []string{good, bad}))
	b.sees(".tag", "300 99.8%")
	b.sees(".tag.refused", "80 41.0% unsure")
	b.sees("li.refused", "41.0%, refused: unsure")
	b.until(`document.querySelector("polygon").getAttribute("points") === "0,0 150,0 150,40 0,40"`)
	b.sees(".card + .card", "Not read: not a picture")

	b.until(`navigator.clipboard.writeText = async (text) => window.copied = text`)
	b.do(chromedp.Focus(chromedp.CSS(".card button")), chromedp.KeyEvent(kb.Enter))
	b.until(`window.copied === "300"`)

	b.send("paste", 111)
	b.sees(".card", "111")
	b.sees(".card h2", "<b>sent</b>")
	b.send("drop", 222)
	b.sees(".card", "222")

	b.do(chromedp.Click(chromedp.CSS("#show-options")), chromedp.SendKeys(chromedp.CSS("[name=min-confidence]"), "7"+kb.Tab))
	b.sees(".card", "from 0 to 1")

	b.do(chromedp.EmulateViewport(360, 700))
	b.until(`innerWidth === 360 && document.documentElement.scrollWidth <= innerWidth`)
	b.do(chromedp.ResetViewport())
}

func testPad(b tab) {
	b.open(testAPI(b.t, Access{}).handler())
	b.until(`document.activeElement.id === "choose"`)
	b.do(chromedp.KeyEvent(kb.Tab + kb.Tab + kb.Enter))
	b.sees("#live", "Write a number")
	b.do(chromedp.DragAndDropXY(300, 250, 320, 350, 4))
	b.sees("#live .numbers", "720")
	b.until(`document.querySelector("canvas").getContext("2d").getImageData(0, 0, 720, 300).data.some((value) => value < 50)`)
	b.until(`performance.getEntriesByType("resource").some(({name}) => /line=true&region=\d+/.test(name))`)
	b.do(chromedp.Click(chromedp.CSS("#live button:last-child")))
	b.until(`!document.querySelector(".tag:not(.sample *)")`)
}

func testCamera(b tab) {
	b.open(testAPI(b.t, Access{}).handler())
	b.do(chromedp.Click(chromedp.CSS("#use-camera")))
	b.sees("#live .numbers", "1280")
	b.do(chromedp.Click(chromedp.CSS("#live button:last-child")))
	b.sees("#pictures .numbers", "1280")
	b.until(`window.stream = document.querySelector("video").srcObject`)
	b.do(chromedp.Click(chromedp.CSS("#use-camera")))
	b.until(`!stream.active`)
}

func testToken(b tab) {
	b.open(testAPI(b.t, Access{Token: "sesame"}).handler())
	b.send("paste", 111)
	b.sees("dialog", "needs its token")
	b.do(chromedp.KeyEvent("barley" + kb.Enter))
	b.sees("dialog", "is wrong")
	b.do(chromedp.KeyEvent("sesame" + kb.Enter))
	b.sees(".card .numbers", "111")
}

func testLabel(b tab) {
	handler, labelsFile := testLabeller(b.t, Access{})
	shows := func(file, text string) {
		b.t.Helper()
		b.until(fmt.Sprintf(`document.querySelector("#stage img")?.alt === %q && document.activeElement.value === %q && !document.activeElement.readOnly`, file, text))
	}
	b.open(handler)
	shows("blank.pgm", "")
	b.do(chromedp.KeyEvent(kb.Escape))
	shows("&lt;unsure.png", "81")
	b.sees("#file", "&lt;unsure.png")
	b.do(chromedp.KeyEvent("087" + kb.Enter))
	shows("meter.png", "00376")
	expectFile(b.t, labelsFile, earlierLabels+"&lt;unsure.png\t087\n")

	b.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierShift)))
	shows("&lt;unsure.png", "087")
	b.do(chromedp.KeyEvent("87" + kb.Enter))
	shows("meter.png", "00376")
	b.until(`document.querySelector(".close-up")`)
	b.do(chromedp.KeyEvent(kb.ArrowDown + kb.Enter))
	shows("sure.png", "007")

	// An answer that cannot be stored keeps its picture in view.
	if err := os.Rename(filepath.Dir(labelsFile), filepath.Dir(labelsFile)+".away"); err != nil {
		b.t.Fatal(err)
	}
	b.do(chromedp.KeyEvent(kb.Enter))
	b.sees("#notice", "Not saved")
	shows("sure.png", "007")
	if err := os.Rename(filepath.Dir(labelsFile)+".away", filepath.Dir(labelsFile)); err != nil {
		b.t.Fatal(err)
	}
	b.do(chromedp.KeyEvent(kb.Enter))
	b.sees("#outcome", "1 that you skipped")

	b.do(chromedp.Reload())
	shows("blank.pgm", "")
	b.do(chromedp.KeyEvent(kb.Enter))
	b.sees("#outcome", "Every picture is labelled")
	b.sees("#count", "5 of 5")
	expectFile(b.t, labelsFile, earlierLabels+"&lt;unsure.png\t87\nmeter.png\t2019\nsure.png\t007\nblank.pgm\t\n")
}
