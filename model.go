package numlens

import (
	"embed"
	"errors"
	"fmt"
	"sync"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/decode"
	"github.com/numlens/numlens/internal/picture"
)

//go:embed models
var modelFiles embed.FS

// EmbeddedModel returns a copy of a built-in model: "line", which reads a line,
// "detector", which finds the lines in a scene, or "sifter", which finds the numbers in those.
func EmbeddedModel(name string) (*bp.Model, error) {
	data, err := modelFiles.ReadFile("models/" + name + ".safetensors")
	if err != nil {
		return nil, err
	}
	file, err := bp.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("the embedded %s model: %w", name, err)
	}
	return file, nil
}

var embeddedModel = sync.OnceValues(func() (*model, error) {
	file, err := EmbeddedModel("line")
	if err != nil {
		return nil, err
	}
	return newModel(file)
})

// model is a network that reads whole lines or classifies single digits, ready to run.
type model struct {
	net           *bp.Net
	preprocessing picture.Preprocessing
	calibration   decode.Calibration
	digits        digitClassifier // set if the preprocessing is for digits
	classNames    []string
	metadata      map[string]string
	workspaces    sync.Pool
}

func newModel(file *bp.Model) (m *model, err error) {
	m = &model{net: file.Net.Folded(), classNames: file.Classes, metadata: file.Metadata}
	m.preprocessing = picture.Preprocessing(file.Metadata[picture.PreprocessingKey])
	if m.calibration, err = decode.ParseCalibration(file.Metadata[decode.CalibrationKey]); err != nil {
		return nil, err
	}
	switch {
	case m.preprocessing == picture.Line:
		out, err := m.net.Output(bp.Shape{Height: picture.LineHeight, Width: 64, Channels: 1})
		if err != nil || m.net.Spec().Input.Width != 0 || out.Height != 1 || out.Channels != decode.Classes {
			return nil, fmt.Errorf("a line model must turn %dxNx1 pixels into 1xNx%d classes", picture.LineHeight, decode.Classes)
		}
	case m.preprocessing.ForDigits():
		m.digits, err = newDigitClassifier(file)
	default:
		err = errors.New("this model reads neither lines nor pictures of digits; for other data, use numlens predict")
	}
	return m, err
}

// workspace is the memory that one reading needs.
type workspace struct {
	predictor   *bp.Predictor
	decoder     decode.Decoder
	line, input picture.Plane
	columns     decode.Columns
}

func (m *model) borrow() *workspace {
	if w, ok := m.workspaces.Get().(*workspace); ok {
		return w
	}
	return &workspace{predictor: m.net.Predictor()}
}

func (m *model) giveBack(w *workspace) { m.workspaces.Put(w) }

// predict runs the network on w.input.
func (w *workspace) predict(shape bp.Shape) bp.Tensor {
	return w.predictor.Predict(bp.Tensor{Count: 1, Shape: shape, Data: w.input.Pix})
}
