package numlens

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/decode"
	"github.com/numlens/numlens/internal/picture"
)

// TuneSettings adjusts Tune. The zero value suits most folders.
type TuneSettings struct {
	// ModelFile is the line model to start from, in place of the embedded one.
	ModelFile string
	// Line says that all pictures are crops of their number. Otherwise each is judged by itself.
	Line bool
	// Steps is the length of the training. At 0 it follows from the pictures.
	Steps int
	// Threads is the number of cores to use, or 0 for all.
	Threads int
	// Seed draws the held-out pictures and the augmentation. The same seed and threads give the same model.
	Seed uint64
	// Progress, if set, is called from time to time during the training.
	Progress func(step, steps int)
}

// Tuning is what Tune made and found.
type Tuning struct {
	// Model is for WithModelFile, once saved.
	Model *bp.Model `json:"-"`
	// Trained and HeldOut count the pictures that the model learnt from and was judged on.
	Trained int `json:"trained"`
	HeldOut int `json:"held_out"`
	// Before and After are the starting model's and Model's scores on the held-out pictures.
	Before Score `json:"before"`
	After  Score `json:"after"`
	// Changed is false if training only did worse there, so that Model is the starting model.
	Changed bool `json:"changed"`
	// Calibrated is false if Model keeps the starting model's threshold,
	// because it is unchanged or too few pictures were held out.
	Calibrated bool    `json:"calibrated"`
	Threshold  float64 `json:"threshold"`
	// Doubtful lists the labels that are probably wrong, the clearest cases first.
	Doubtful []DoubtfulLabel `json:"doubtful"`
	// NotFound names the pictures that were left out because nothing in them looks like their label,
	// and Unlabelled those left out because their label is empty.
	NotFound   []string `json:"not_found"`
	Unlabelled []string `json:"unlabelled"`
	// Interrupted says that the context ended the training early.
	Interrupted bool `json:"interrupted"`
}

// Score gives fractions of the held-out pictures.
type Score struct {
	Right   float64 `json:"accuracy"` // read as labelled
	Passed  float64 `json:"passed"`   // right and accepted
	Misread float64 `json:"misread"`  // wrong and accepted
}

// DoubtfulLabel is a label that its picture does not seem to show.
type DoubtfulLabel struct {
	File       string  `json:"file"`
	Row        int     `json:"row"`
	Label      string  `json:"label"`
	Read       string  `json:"read"`
	Confidence float64 `json:"confidence"`
}

// Tune teaches a line model the pictures in a folder, whose labels.tsv or labels.csv gives each file's number.
// They may be crops or whole pictures. Some are held out, and the model that Tune returns is never worse on those
// than the one it started from. If ctx ends during the training, it returns the best model so far.
func Tune(ctx context.Context, dir string, settings TuneSettings) (*Tuning, error) {
	if settings.Threads <= 0 {
		settings.Threads = runtime.GOMAXPROCS(0)
	}
	if settings.Steps < 0 {
		return nil, optionError{fmt.Errorf("the steps must be 1 or more, not %d", settings.Steps)}
	}
	var options []Option
	if settings.ModelFile != "" {
		options = append(options, WithModelFile(settings.ModelFile))
	}
	start, err := New(options...)
	if err != nil {
		return nil, err
	}
	if start.model.preprocessing != picture.Line {
		return nil, fmt.Errorf("%s: only a line model can be tuned, and this one classifies single digits", settings.ModelFile)
	}
	t := &tuner{TuneSettings: settings, start: start}
	t.result = Tuning{Doubtful: []DoubtfulLabel{}, NotFound: []string{}, Unlabelled: []string{}}
	examples, err := t.load(ctx, dir)
	if err != nil {
		return nil, err
	}
	if err := t.holdOut(examples); err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	nets, err := t.train(ctx)
	if err != nil {
		return nil, err
	}
	t.conclude(nets)
	return &t.result, nil
}

// tuner is the state of one call of Tune.
type tuner struct {
	TuneSettings
	start             *Reader
	training, heldOut []*example
	result            Tuning
}

func (t *tuner) holdOut(examples []*example) error {
	const fewest, oneIn, most = 5, 8, 500
	if len(examples) < fewest {
		err := fmt.Errorf("tuning needs at least %d labelled pictures, and %d can be used", fewest, len(examples))
		if lost := t.result.NotFound; len(lost) > 0 {
			err = errors.Join(err, fmt.Errorf("nothing like the label was found in %d more, such as %s; "+
				"crop them to their numbers, or say that they are crops already", len(lost), lost[0]))
		}
		return err
	}
	rand.New(rand.NewPCG(t.Seed, 0)).Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
	count := min((len(examples)+oneIn-1)/oneIn, most)
	t.heldOut, t.training = examples[:count], examples[count:]
	t.result.HeldOut, t.result.Trained = len(t.heldOut), len(t.training)
	return nil
}

// conclude takes the first of the nets that is no worse than the start, and fills in the result.
func (t *tuner) conclude(nets []*bp.Net) {
	before := t.examine(t.start, t.heldOut, scrutiny)
	chosen, after := t.start, before
	for _, net := range nets {
		reader := t.readerOf(net)
		if verdicts := t.examine(reader, t.heldOut, scrutiny); verdicts.noWorseThan(before) {
			chosen, after, t.result.Changed = reader, verdicts, true
			break
		}
	}
	if t.result.Changed {
		chosen.model.calibration, t.result.Calibrated = calibrate(t.start.model.calibration, before, after)
		after = t.examine(chosen, t.heldOut, scrutiny)
	}
	t.result.Before, t.result.After = before.score(), after.score()
	t.result.Threshold = chosen.threshold()
	t.result.Doubtful = append(after, t.examine(chosen, t.training, scrutiny)...).doubtful()

	metadata := maps.Clone(t.start.model.metadata)
	metadata[decode.CalibrationKey] = chosen.model.calibration.String()
	t.result.Model = &bp.Model{Net: chosen.model.net, Classes: t.start.model.classNames, Metadata: metadata}
}

// readerOf returns a Reader like the starting one, but for its network.
func (t *tuner) readerOf(net *bp.Net) *Reader {
	return &Reader{model: &model{net: net, preprocessing: picture.Line, calibration: t.start.model.calibration}}
}
