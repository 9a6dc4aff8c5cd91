package report

import (
	"bytes"
	"cmp"
	"fmt"
	"html/template"
	"image"
	"image/jpeg"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/image/draw"

	"github.com/numlens/numlens"
	"github.com/numlens/numlens/internal/assess"
	"github.com/numlens/numlens/internal/job"
	"github.com/numlens/numlens/internal/score"
)

const (
	mostMissesShown     = 150
	mostConfusionsShown = 15
	thumbnailSide       = 560
)

type picturesBody struct {
	assess.Assessment
	Charts     []Chart
	Thresholds []thresholdRow
	Confusions []confusionRow
	Shown      []shownMiss
}

type thresholdRow struct{ Threshold, Passed, Misread float64 }

type confusionRow struct {
	score.Confusion
	Count int
}

type shownMiss struct {
	assess.Miss
	Thumbnail template.URL
}

// SavePictures writes the page about a folder of labelled pictures, made by command.
func SavePictures(path, folder, command string, a assess.Assessment) error {
	body := picturesBody{Assessment: a, Charts: thresholdCharts(a), Confusions: commonConfusions(a.Outcomes)}
	for _, threshold := range []float64{0, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 0.999} {
		passed, misread := score.AtThreshold(a.Outcomes, threshold)
		body.Thresholds = append(body.Thresholds, thresholdRow{threshold, passed, misread})
	}
	for _, miss := range a.Misses[:min(len(a.Misses), mostMissesShown)] {
		shown := shownMiss{miss, thumbnail(miss)}
		shown.File = strings.TrimPrefix(miss.File, filepath.Clean(folder)+string(filepath.Separator))
		body.Shown = append(body.Shown, shown)
	}
	return page{Title: "Reading " + folder, Command: command, Body: body, Facts: []fact{
		{"Labels", fmt.Sprint(a.Labels)},
		{"Right", percent(a.Right)},
		{"Passed", percent(a.Passed)},
		{"Misread", percent(a.Misread)},
		{"Character error rate", percent(a.CharacterErrorRate)},
		{"Pictures a second", fmt.Sprintf("%.1f", a.PicturesPerSecond)},
	}}.save(path, "pictures.html")
}

func thresholdCharts(a assess.Assessment) []Chart {
	passed, misread, trade := Series{Name: "passed"}, Series{Name: "misread"}, Series{Name: "any threshold"}
	const steps = 200
	for step := range steps + 1 {
		threshold := 1 - math.Pow(1-float64(step)/steps, 3) // confidences crowd near 1
		good, bad := score.AtThreshold(a.Outcomes, threshold)
		passed.Add(threshold, 100*good)
		misread.Add(threshold, 100*bad)
		trade.Add(100*bad, 100*good)
	}
	now := Series{Name: "this run", X: []float64{100 * a.Misread}, Y: []float64{100 * a.Passed}}
	return []Chart{
		{Title: "Passed against misread", XLabel: "misread, %", YLabel: "passed, %", Series: []Series{trade, now}},
		{Title: "Both by threshold", XLabel: "least confidence accepted", YLabel: "% of labels", Series: []Series{passed, misread}},
	}
}

// commonConfusions leaves out numbers that were missed or invented whole, which say nothing about a character.
func commonConfusions(outcomes []score.Outcome) (rows []confusionRow) {
	counts := map[score.Confusion]int{}
	for _, outcome := range outcomes {
		if outcome.Right() || outcome.Label == "" || outcome.Text == "" {
			continue
		}
		for _, pair := range score.Align(outcome.Label, outcome.Text) {
			if pair.Label != pair.Read {
				counts[pair]++
			}
		}
	}
	pairs := slices.SortedFunc(maps.Keys(counts), func(a, b score.Confusion) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a.Label, b.Label), cmp.Compare(a.Read, b.Read))
	})
	for _, pair := range pairs[:min(len(pairs), mostConfusionsShown)] {
		rows = append(rows, confusionRow{pair, counts[pair]})
	}
	return rows
}

// thumbnail shows the surroundings of what was read, or else the whole picture. It is empty if that does not open.
func thumbnail(miss assess.Miss) template.URL {
	img, err := numlens.Decode(job.Load(miss.File).Data)
	if err != nil {
		return ""
	}
	part := img.Bounds()
	if miss.Box != nil {
		around := miss.Box.Bounds()
		part = part.Intersect(around.Inset(-max(around.Dx(), around.Dy(), part.Dy()/8)))
	}
	longest := max(part.Dx(), part.Dy(), thumbnailSide)
	small := image.NewRGBA(image.Rect(0, 0, max(part.Dx()*thumbnailSide/longest, 1), max(part.Dy()*thumbnailSide/longest, 1)))
	draw.ApproxBiLinear.Scale(small, small.Rect, img, part, draw.Src, nil)
	var file bytes.Buffer
	_ = jpeg.Encode(&file, small, nil) // a buffer takes everything
	return dataURL("image/jpeg", file.Bytes())
}
