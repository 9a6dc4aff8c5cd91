package dataset

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"image"
	"io"
	"slices"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/array"
	"github.com/numlens/numlens/internal/picture"
)

// readPictures makes a sample of each file. classes is nil if they have none.
func readPictures(ctx context.Context, name string, files []string, classes *classList, options Options) (*Set, error) {
	if classes == nil && !options.Unlabelled {
		return nil, fmt.Errorf("%s: one picture is no data set; give a folder that holds a folder for each class", name)
	}
	s := newSet(name, &array.Array{}, len(files), bp.Shape{})
	s.files, s.fixedScale, s.Scaling = files, true, Scaling{[]float32{0}, []float32{1.0 / 255}}
	if classes != nil {
		classes.label(s)
	}
	how, err := s.choosePreprocessing(options)
	if err != nil {
		return nil, err
	}
	size, failures := s.Shape.Size(), make([]error, len(files))
	if len(files) > array.MaxValues/size {
		return nil, fmt.Errorf("%s: %d pictures of %s pass the limit of %d values", name, len(files), s.Inputs(), array.MaxValues)
	}
	s.values.Bytes = make([]byte, len(files)*size)
	inParallel(len(files), func(from, to int) {
		plane := picture.NewPlane(s.Shape.Width, s.Shape.Height)
		for i := from; i < to && ctx.Err() == nil; i++ {
			var img image.Image
			if img, failures[i] = openPicture(files[i]); failures[i] == nil {
				prepare(plane, img, how)
				for k, value := range plane.Pix {
					s.values.Bytes[i*size+k] = byte(255*min(max(value, 0), 1) + 0.5)
				}
			}
		}
	})
	for _, failure := range failures {
		if failure != nil && options.Skip == nil {
			return nil, failure
		} else if failure != nil {
			options.Skip(failure)
		}
	}
	s.order = slices.DeleteFunc(s.order, func(i int) bool { return failures[i] != nil })
	return s, ctx.Err()
}

// choosePreprocessing sets the shape and the preprocessing of a set of picture
// files. Digits on a plain ground are cropped and centred as MNIST's are, and
// other pictures are only scaled.
func (s *Set) choosePreprocessing(options Options) (how picture.Preprocessing, err error) {
	const surveyed, largestKept = 40, 64
	if like := options.Like; like != nil {
		s.Shape, how = like.Shape, picture.Preprocessing(like.Preprocessing)
		if how == picture.Zoning {
			s.Shape, how = grey(28, 28), picture.MNIST
		}
		if s.Preprocessing = string(how); !how.ForDigits() {
			return "", fmt.Errorf("%s: picture files are read as grey pixels, and the net takes %s", s.Name, like.Inputs())
		}
		return how, nil
	}
	sizes, plain, count := map[bp.Shape]bool{}, 0, min(len(s.files), surveyed)
	for i := range count {
		if img, err := openPicture(s.files[i*len(s.files)/count]); err == nil { // the full pass reports failures
			s.Shape = grey(img.Bounds().Dy(), img.Bounds().Dx())
			sizes[s.Shape] = true
			if hasPlainGround(shrunk(img)) {
				plain++
			}
		}
	}
	how, usual := picture.Plain, grey(32, 32)
	if 2*plain > count && !slices.ContainsFunc(s.Classes, func(name string) bool { return len(name) > 1 || numberOrLast(name) > 9 }) {
		how, usual = picture.MNIST, grey(28, 28)
	}
	if len(sizes) != 1 || max(s.Shape.Height, s.Shape.Width) > largestKept {
		s.Shape = usual
	}
	if s.Shape, s.Preprocessing = cmp.Or(options.Shape, s.Shape), string(how); s.Shape.Channels != 1 {
		return "", fmt.Errorf("%s: picture files are read as grey pixels, not as %s", s.Name, s.Inputs())
	}
	return how, nil
}

func openPicture(path string) (img image.Image, err error) {
	err = array.Open(path, func(content *bufio.Reader, _ int64) error {
		data, err := io.ReadAll(io.LimitReader(content, picture.MaxBytes+1))
		if err == nil {
			img, err = picture.Decode(data)
		}
		return err
	})
	return img, err
}

// shrunk returns a picture in grey, no larger than finding its ink needs.
func shrunk(img image.Image) *picture.Plane {
	const longestSide = 112
	size := img.Bounds().Size()
	if long := max(size.X, size.Y); long > longestSide {
		size = size.Mul(longestSide).Div(long)
	}
	plane := picture.NewPlane(max(size.X, 1), max(size.Y, 1))
	picture.Sample(plane, img, picture.Rect(img.Bounds()))
	return plane
}

// prepare makes a sample of a picture. One that is a sample already stays as it is.
func prepare(dst *picture.Plane, img image.Image, how picture.Preprocessing) {
	if how == picture.Plain {
		picture.Sample(dst, img, picture.Rect(img.Bounds()))
		return
	}
	plane := shrunk(img)
	if plane.Width == dst.Width && plane.Height == dst.Height && isInk(plane) {
		dst.CopyFrom(plane)
		return
	}
	picture.Ink(plane)
	how.Apply(dst, plane)
}
