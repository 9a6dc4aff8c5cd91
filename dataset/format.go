package dataset

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/picture"
)

// A Format is what a net must know of its data besides the samples. It is stored
// in the model, so that later data is prepared as the training data was.
type Format struct {
	Shape   bp.Shape // of a sample; 1×1×N unless it is a picture
	Classes []string // the names, in the order of the net's outputs
	Scaling Scaling
	// Columns and Label are a table's headings for its inputs and its classes,
	// unless it had none or held pictures.
	Columns []string
	Label   string
	// Preprocessing says how a picture file becomes a sample: "mnist", "uci",
	// "zoning" or "resize". It is "" unless the samples are grey pictures.
	Preprocessing string
}

// IsPicture reports whether the samples are pictures.
func (f Format) IsPicture() bool { return f.Shape.Height*f.Shape.Width > 1 }

// The keys of a Format in a model's metadata.
const (
	sizeKey    = "picture_size"
	scalingKey = "scaling"
	columnsKey = "columns"
	labelKey   = "label_column"
)

// Model joins the format to a net that was trained on such data.
func (f Format) Model(net *bp.Net) *bp.Model {
	metadata := map[string]string{}
	if f.IsPicture() {
		metadata[sizeKey] = fmt.Sprintf("%dx%d", f.Shape.Height, f.Shape.Width)
	}
	if f.Preprocessing != "" {
		metadata[picture.PreprocessingKey] = f.Preprocessing
	}
	if f.Scaling.Scale != nil {
		scaling, _ := json.Marshal(f.Scaling) // fitted scalings are finite
		metadata[scalingKey] = string(scaling)
	}
	if f.Columns != nil {
		columns, _ := json.Marshal(f.Columns)
		metadata[columnsKey], metadata[labelKey] = string(columns), f.Label
	}
	return &bp.Model{Net: net, Classes: f.Classes, Metadata: metadata}
}

// ErrNoClassifier is the error of FormatOf for another kind of model, such as one that reads lines.
var ErrNoClassifier = errors.New("the model does not sort samples of one size into named classes")

// FormatOf returns the format of the data that a classifier takes.
func FormatOf(model *bp.Model) (Format, error) {
	f := Format{
		Shape: model.Net.Spec().Input, Classes: model.Classes,
		Label: model.Metadata[labelKey], Preprocessing: model.Metadata[picture.PreprocessingKey],
	}
	size := f.Shape.Size()
	if output, err := model.Net.Output(f.Shape); size == 0 || err != nil || output.Size() != len(f.Classes) {
		return f, ErrNoClassifier
	}
	var err error
	if text, found := model.Metadata[sizeKey]; found {
		_, err = fmt.Sscanf(text, "%dx%d", &f.Shape.Height, &f.Shape.Width)
		f.Shape.Channels = size / max(f.Shape.Height*f.Shape.Width, 1)
	}
	for key, field := range map[string]any{scalingKey: &f.Scaling, columnsKey: &f.Columns} {
		if text, found := model.Metadata[key]; found && err == nil {
			err = json.Unmarshal([]byte(text), field)
		}
	}
	scales := len(f.Scaling.Scale)
	if err != nil || f.Shape.Size() != size || min(f.Shape.Height, f.Shape.Width) < 1 ||
		len(f.Scaling.Offset) != scales || scales > 1 && scales != size || f.Columns != nil && len(f.Columns) != size {
		return f, errors.New("the model's description of its inputs does not fit its net")
	}
	return f, nil
}

// As returns the same samples prepared for a net that takes another format:
// zoned if need be, with that format's scaling and order of classes.
func (s *Set) As(f Format) (*Set, error) {
	if f.Preprocessing == string(picture.Zoning) && s.Preprocessing != f.Preprocessing {
		zoned, err := s.Zoned()
		if err != nil {
			return nil, err
		}
		s = zoned
	}
	if s.Shape.Size() != f.Shape.Size() || s.IsPicture() && f.IsPicture() && s.Shape != f.Shape {
		return nil, fmt.Errorf("%s: it has %s, and the net takes %s", s.Name, s.Inputs(), f.Inputs())
	}
	result := *s
	result.Format = f
	if s.fixedScale {
		result.Scaling = s.Scaling // already from 0 to 1, as the net's own pictures were
	}
	if s.labels != nil && !slices.Equal(s.Classes, f.Classes) {
		places := indexOf(f.Classes)
		result.labels = make([]int, len(s.labels))
		for i, stored := range s.order {
			name, known := s.Classes[s.Class(i)], false
			if result.labels[stored], known = places[name]; !known {
				return nil, fmt.Errorf("%s: the class %q is not one of the net's: %s", s.where(i), name, some(f.Classes))
			}
		}
	}
	return &result, nil
}

// Inputs describes a sample in words, such as "28×28 pixels" or "4 inputs".
func (f Format) Inputs() string {
	switch {
	case !f.IsPicture():
		return fmt.Sprintf("%d inputs", f.Shape.Size())
	case f.Shape.Channels > 1:
		return fmt.Sprintf("%d×%d pixels in %d channels", f.Shape.Height, f.Shape.Width, f.Shape.Channels)
	}
	return fmt.Sprintf("%d×%d pixels", f.Shape.Height, f.Shape.Width)
}

// where names sample i in a message.
func (s *Set) where(i int) string {
	file, row := s.Origin(i)
	if row == 0 {
		return file
	}
	return fmt.Sprintf("%s: row %d", file, row)
}

// some lists the first few names.
func some(names []string) string {
	const most = 10
	list := fmt.Sprintf("%.40q", names[:min(len(names), most)])
	list = strings.ReplaceAll(list[1:len(list)-1], `" "`, `", "`)
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", list, len(names)-most)
	}
	return list
}

func flat(size int) bp.Shape { return bp.Shape{Height: 1, Width: 1, Channels: size} }

func grey(height, width int) bp.Shape { return bp.Shape{Height: height, Width: width, Channels: 1} }
