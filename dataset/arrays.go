package dataset

import (
	"archive/zip"
	"bufio"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/array"
)

// readArrayFile reads an IDX or npy file, whose classes are in a column or in another file.
func readArrayFile(path string, options Options) (*Set, error) {
	inputs, err := array.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var labels *array.Array
	if labelPath := labelFile(path, options); labelPath != "" && !options.Unlabelled {
		if labels, err = array.ReadFile(labelPath); err != nil {
			return nil, err
		}
	}
	return setOf(path, inputs, labels, options)
}

// labelFile finds y_train.npy for x_train.npy, and train-labels-idx1 for train-images-idx3.
func labelFile(path string, options Options) string {
	candidates := []string{options.Label}
	if dir, name := filepath.Split(path); options.Label == "" {
		for _, y := range []string{"y", "Y"} {
			swap := strings.NewReplacer("images", "labels", "idx3", "idx1", "idx", "idx", "features", "labels", "x", y, "X", y)
			if other := swap.Replace(name); other != name {
				candidates = append(candidates, dir+other)
			}
		}
	}
	for _, candidate := range candidates {
		if _, err := os.Stat(candidate); err == nil {
			return candidate
		}
	}
	return ""
}

func readNPZ(path string, options Options) (train, test *Set, err error) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	defer archive.Close()
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, err
	}
	arrays := map[string]*array.Array{}
	for _, file := range archive.File {
		name, isArray := strings.CutSuffix(file.Name, ".npy")
		if !isArray {
			return nil, nil, fmt.Errorf("%s: it is not an npz file; unpack a zip file, and save a workbook as CSV", path)
		}
		content, err := file.Open()
		if err == nil {
			arrays[name], err = array.Read(bufio.NewReader(content), int64(min(uint64(info.Size()), file.CompressedSize64)))
			content.Close()
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%s: the array %q: %w", path, name, err)
		}
	}
	return partsOf(path, arrays, options)
}

// partsOf sorts arrays into the inputs and classes of a training and a test part, by their names.
func partsOf(name string, arrays map[string]*array.Array, options Options) (train, test *Set, err error) {
	var trainNames, testNames []string
	for _, key := range slices.Sorted(maps.Keys(arrays)) {
		if hasWord(key, "test", "testing", "t10k") {
			testNames = append(testNames, key)
		} else if !hasWord(key, "val", "valid", "validation") {
			trainNames = append(trainNames, key)
		}
	}
	if trainNames == nil {
		trainNames, testNames = testNames, nil
	}
	if train, err = partOf(name, arrays, trainNames, options); err == nil && testNames != nil {
		test, err = partOf(name, arrays, testNames, options)
	}
	return train, test, err
}

func partOf(name string, arrays map[string]*array.Array, keys []string, options Options) (*Set, error) {
	var inputs, named, lists []*array.Array
	for _, key := range keys {
		switch values := arrays[key]; {
		case key == options.Label || !hasWord(key, "names") && hasWord(key, "y", "label", "labels", "target", "targets"):
			named = append(named, values)
		case len(values.Dims) == 1:
			lists = append(lists, values)
		case len(values.Dims) > 1:
			inputs = append(inputs, values)
		}
	}
	if slices.Contains(keys, options.Label) {
		named = []*array.Array{arrays[options.Label]}
	} else if named == nil {
		named = lists
	}
	if len(inputs) != 1 || len(named) > 1 {
		return nil, fmt.Errorf("%s: it needs one array of inputs and one of classes, such as x and y, and has %s", name, some(keys))
	}
	return setOf(name, inputs[0], append(named, nil)[0], options)
}

func hasWord(name string, words ...string) bool {
	fields := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.ContainsFunc(fields, func(field string) bool { return slices.Contains(words, field) })
}

// setOf joins an array of samples to one of classes, which may be nil.
func setOf(name string, inputs, labels *array.Array, options Options) (*Set, error) {
	s, err := samplesOf(name, inputs, options)
	switch {
	case err != nil:
	case labels != nil && !options.Unlabelled:
		err = s.labelFrom(labels)
	case !s.IsPicture():
		err = s.takeLabelColumn(options)
	case !options.Unlabelled:
		err = errors.New("its classes were not found; name the file that holds them with --label")
	}
	if err == nil {
		err = s.findShape(options)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return s, nil
}

func samplesOf(name string, inputs *array.Array, options Options) (*Set, error) {
	if inputs.Len() == options.inputs() && options.Unlabelled && len(inputs.Dims) <= 2 {
		inputs.Dims = []int{1, inputs.Len()} // a lone sample
	}
	dims := inputs.Dims
	if inputs.Text != nil || inputs.Len() == 0 || len(dims) < 2 || len(dims) > 4 {
		return nil, fmt.Errorf("it needs rows or pictures of numbers, and has an array of shape %v", dims)
	}
	shape := flat(inputs.Len() / dims[0])
	if len(dims) == 4 && dims[1] <= 3 && dims[3] > 4 { // channels first, as in PyTorch
		inputs = inputs.Transposed(0, 2, 3, 1)
		dims = inputs.Dims
	}
	if len(dims) > 2 {
		shape = bp.Shape{Height: dims[1], Width: dims[2], Channels: shape.Size() / (dims[1] * dims[2])}
	}
	for i, value := range inputs.Floats {
		if !isFinite(value) {
			return nil, fmt.Errorf("row %d, column %d: %v is not a number to learn from", i/shape.Size()+1, i%shape.Size()+1, value)
		}
	}
	return newSet(name, inputs, dims[0], shape), nil
}

// labelFrom takes the classes from a list of names or numbers, or from one-hot rows.
func (s *Set) labelFrom(labels *array.Array) error {
	if len(labels.Dims) == 0 || labels.Dims[0] != s.Len() || labels.Len() == 0 || len(labels.Text) > s.Len() {
		return fmt.Errorf("it has %d samples, but its classes have the shape %v", s.Len(), labels.Dims)
	}
	var classes classList
	for i := range s.Len() {
		if err := classes.addRow(labels, i); err != nil {
			return fmt.Errorf("row %d: %w", i+1, err)
		}
	}
	classes.label(s)
	return nil
}

func (c *classList) addRow(labels *array.Array, row int) error {
	width, class, marks := labels.Len()/labels.Dims[0], 0, 0
	if labels.Text != nil {
		return c.add(labels.Text[row])
	} else if width == 1 {
		return c.addNumber(labels.At(row))
	}
	for column := range width {
		if labels.At(row*width+column) != 0 {
			class, marks = column, marks+1
		}
	}
	if marks != 1 {
		return fmt.Errorf("it is marked as %d classes, not one", marks)
	}
	return c.add(strconv.Itoa(class))
}
