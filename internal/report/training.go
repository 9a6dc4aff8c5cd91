package report

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/numlens/numlens/internal/atomicfile"
	"github.com/numlens/numlens/internal/recipe"
	"github.com/numlens/numlens/internal/table"
)

// trainingBody is the page of a run, a sweep or an evaluation: whichever parts it has.
type trainingBody struct {
	Trials     []*recipe.Trial
	Verdict    string
	Charts     []Chart
	Assessment *assessmentBody
}

// Files names what to write about a run or a sweep. An empty name is skipped.
type Files struct {
	Page    string // HTML
	Plot    string // SVG or PNG
	History string // CSV
	Command string // repeats the run
}

// SaveRun writes the files about a training run, even one that diverged.
func (f Files) SaveRun(run *recipe.Run) error {
	curves := []curve{{"", run.History, run.Plan.Batch == 1}}
	body := trainingBody{Charts: charts(curves, "Test accuracy")}
	errorChart, rateChart := &body.Charts[0], &body.Charts[2]
	rateChart.LogY = run.Plan.Method.Classic() // an adaptive rate crosses many powers of ten
	if run.Validation != nil {
		errorChart.Series[0].Name = "training"
		errorChart.Series = append(errorChart.Series, seriesOf(curve{name: "validation", history: run.History}, countsSteps(curves), validationError))
	}
	if x := errorChart.Series[0].X; run.Plan.Goal > 0 && len(x) > 0 {
		errorChart.Series = append(errorChart.Series, Series{Name: "goal", X: []float64{x[0], x[len(x)-1]}, Y: []float64{run.Plan.Goal, run.Plan.Goal}, Guide: true})
	}
	facts := []fact{
		{"Stopped by", string(run.Result.Stop)},
		{"Training time", fmt.Sprintf("%.3g s", run.Seconds)},
		{"Method", string(run.Plan.Method)},
		{"Net", run.Net.Spec().String()},
	}
	if run.Assessment != nil {
		body.Assessment = describeAssessment(run.Assessment)
		facts = slices.Insert(facts, 0, accuracyFact("Test accuracy", run.Assessment))
	}
	return f.save(page{Title: "Training on " + run.Data.Name, Facts: facts}, body, curves)
}

// SaveSweep writes the files about a sweep's ranked trials and the run of its winner.
func (f Files) SaveSweep(trials []*recipe.Trial, winner *recipe.Run) error {
	var curves []curve
	for _, trial := range trials {
		curves = append(curves, curve{trial.Name, trial.History, trial.OneSample})
	}
	body := trainingBody{
		Trials: trials, Verdict: recipe.Verdict(trials),
		Charts:     charts(curves[:min(len(curves), len(palette))], "Validation accuracy"),
		Assessment: describeAssessment(winner.Assessment),
	}
	facts := []fact{{"Winner", trials[0].Name}, accuracyFact("Its test accuracy", winner.Assessment), {"Seeds", strconv.Itoa(len(trials[0].Accuracies))}}
	return f.save(page{Title: "Sweep on " + winner.Data.Name, Facts: facts}, body, curves)
}

func (f Files) save(p page, body trainingBody, curves []curve) (err error) {
	if f.Page != "" {
		p.Command, p.Body = f.Command, body
		err = p.save(f.Page, "training.html")
	}
	if f.Plot != "" && err == nil {
		err = SaveCharts(f.Plot, slices.DeleteFunc(body.Charts, isLevel)...)
	}
	if f.History != "" && err == nil {
		err = saveHistory(f.History, curves)
	}
	return err
}

// isLevel reports a chart of rates that never change, which a plot can do without.
func isLevel(chart Chart) bool {
	return chart.Title == rateTitle && !slices.ContainsFunc(chart.Series, func(s Series) bool {
		return len(s.Y) > 0 && slices.Min(s.Y) != slices.Max(s.Y)
	})
}

type curve struct {
	name      string
	history   []recipe.Point
	oneSample bool
}

// A measure picks a value from a point, or nil if it was not taken there.
type measure func(recipe.Point) *float64

func trainingError(p recipe.Point) *float64   { return &p.Error }
func validationError(p recipe.Point) *float64 { return p.ValidationError }
func rate(p recipe.Point) *float64            { return &p.Rate }

func accuracyPercent(p recipe.Point) *float64 {
	if p.Accuracy == nil {
		return nil
	}
	return new(100 * *p.Accuracy)
}

const rateTitle = "Learning rate"

func charts(curves []curve, accuracyTitle string) []Chart {
	all := []Chart{{Title: "Error", LogY: true}, {Title: accuracyTitle, YLabel: "%"}, {Title: rateTitle, LogY: len(curves) > 1}}
	inSteps := countsSteps(curves)
	for i, value := range []measure{trainingError, accuracyPercent, rate} {
		if all[i].XLabel = "epoch"; inSteps {
			all[i].XLabel = "step"
		}
		for rank, c := range curves {
			series := seriesOf(c, inSteps, value)
			series.Dashed = rank%2 == 1 // neighbours in a ranking often coincide
			all[i].Series = append(all[i].Series, series)
		}
	}
	return all
}

// countsSteps says to plot against steps, which is when every run takes one sample a step.
func countsSteps(curves []curve) bool {
	return !slices.ContainsFunc(curves, func(c curve) bool { return len(c.history) > 0 && !c.oneSample })
}

func seriesOf(c curve, inSteps bool, value measure) Series {
	const mostPoints = 2000
	series := Series{Name: c.name}
	for _, point := range c.history {
		if y := value(point); y != nil && inSteps {
			series.Add(float64(point.Step), *y)
		} else if y != nil {
			series.Add(point.Epoch, *y)
		}
	}
	thinned := Series{Name: c.name}
	for i := (len(series.X) - 1) % (len(series.X)/mostPoints + 1); i >= 0 && i < len(series.X); i += len(series.X)/mostPoints + 1 {
		thinned.Add(series.X[i], series.Y[i])
	}
	return thinned
}

func saveHistory(path string, curves []curve) error {
	var file bytes.Buffer
	rows, skipped := table.NewWriter(&file, ','), 0
	if curves[0].name == "" { // a lone run has no setting to name
		skipped = 1
	}
	rows.Write([]string{"setting", "step", "epoch", "error", "validation_error", "rate", "accuracy"}[skipped:]...)
	for _, c := range curves {
		for _, p := range c.history {
			cells := []string{c.name, strconv.Itoa(p.Step)}
			for _, value := range []*float64{&p.Epoch, &p.Error, p.ValidationError, &p.Rate, p.Accuracy} {
				cells = append(cells, "")
				if value != nil {
					cells[len(cells)-1] = strconv.FormatFloat(*value, 'g', 7, 64)
				}
			}
			rows.Write(cells[skipped:]...)
		}
	}
	if err := rows.Flush(); err != nil {
		return err
	}
	return atomicfile.Write(path, file.Bytes())
}
