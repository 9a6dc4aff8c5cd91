package dataset

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"context"
	_ "embed" // for the digits
	"fmt"
	"os"
	"strings"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/array"
	"github.com/numlens/numlens/internal/picture"
)

// Options say what a file does not. The zero value suits most data.
type Options struct {
	// Label is the column that holds the classes: its heading, its number from
	// 1, "first" or "last". For an npy or IDX file it may be another such file.
	Label string
	// Shape is the shape of the picture in each row of a table, or the size to
	// which picture files are scaled. A shape of 1×1×N says that rows are no pictures.
	Shape bp.Shape
	// Like prepares the data for a net that was trained on data of that format.
	Like *Format
	// Unlabelled accepts data without classes, and leaves out any that it has. It needs Like.
	Unlabelled bool
	// Skip, if set, is told of each picture that cannot be opened, and loading goes on.
	Skip func(error)
	// Note, if set, is told of downloads and of what was inferred about a table.
	Note func(string)
}

func (o Options) notef(format string, args ...any) {
	if o.Note != nil {
		o.Note(fmt.Sprintf(format, args...))
	}
}

// inputs returns the number of values that a sample must have, or 0 for any.
func (o Options) inputs() int {
	if o.Like == nil || o.Like.Preprocessing == string(picture.Zoning) {
		return o.Shape.Size()
	}
	return o.Like.Shape.Size()
}

// Load reads the data called name: "digits", "mnist", "fashion-mnist", or the
// path of a file or a folder. test is nil unless the data has a test part of its
// own. Inputs are scaled from train, or as options.Like says. An error names the
// file and, in a table, the row and column.
func Load(ctx context.Context, name string, options Options) (train, test *Set, err error) {
	if options.Unlabelled && options.Like == nil {
		return nil, nil, fmt.Errorf("%s: unlabelled data needs the format of a model", name)
	}
	if train, test, err = read(ctx, name, options); err != nil {
		return nil, nil, err
	}
	if options.Like == nil {
		train.noteLoneClass(options)
		train.fitScaling()
		train.Preprocessing = cmp.Or(train.Preprocessing, string(train.likeliestPreprocessing()))
	} else if train, err = train.As(*options.Like); err != nil {
		return nil, nil, err
	}
	if test != nil {
		if test, err = test.As(train.Format); err != nil {
			return nil, nil, err
		}
	}
	return train, test, nil
}

// digitsFile is the test part of "Optical Recognition of Handwritten Digits" by
// E. Alpaydin and C. Kaynak (UCI Machine Learning Repository, CC BY 4.0), as
// scikit-learn ships it.
//
//go:embed digits.csv.gz
var digitsFile string

// Digits returns the 1,797 handwritten digits of 8×8 pixels that scikit-learn
// also has, by E. Alpaydin and C. Kaynak (CC BY 4.0).
func Digits() *Set {
	set, _, err := Load(context.Background(), "digits", Options{})
	if err != nil {
		panic(err) // the file is part of the program
	}
	return set
}

func read(ctx context.Context, name string, options Options) (train, test *Set, err error) {
	if name == "digits" {
		content, err := gzip.NewReader(strings.NewReader(digitsFile))
		if err == nil {
			train, err = readTable(ctx, name, content, Options{Label: "last", Shape: cmp.Or(options.Shape, grey(8, 8))})
		}
		return train, nil, err
	}
	path := name
	if source, public := publicSource(name); public {
		if path, err = source.fetch(ctx, options); err != nil {
			return nil, nil, err
		}
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return readFolder(ctx, path, options)
	}
	return readFile(ctx, path, options)
}

// readFile tells a file's kind from its content.
func readFile(ctx context.Context, path string, options Options) (train, test *Set, err error) {
	var then func() // the other readers open the file anew, and name it in their errors
	openErr := array.Open(path, func(content *bufio.Reader, _ int64) (tableErr error) {
		switch start, _ := content.Peek(512); {
		case array.Begins(content):
			then = func() { train, err = readArrayFile(path, options) }
		case strings.HasPrefix(string(start), "PK\x03\x04"):
			then = func() { train, test, err = readNPZ(path, options) }
		case picture.HasExtension(path) || picture.HasSignature(start) && !isTableName(path):
			then = func() { train, err = readPictures(ctx, path, []string{path}, nil, options) }
		default:
			train, tableErr = readTable(ctx, path, content, options)
		}
		return tableErr
	})
	if then != nil {
		then()
	}
	return train, test, cmp.Or(openErr, err)
}

// isTableName keeps a table that starts with "BMI" or "P1" from being taken for a picture.
func isTableName(path string) bool {
	return hasEnding(strings.TrimSuffix(path, ".gz"), ".csv", ".tsv", ".txt")
}

func hasEnding(name string, endings ...string) bool {
	for _, ending := range endings {
		if strings.HasSuffix(strings.ToLower(name), ending) {
			return true
		}
	}
	return false
}
