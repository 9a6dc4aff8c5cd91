package job

import (
	"errors"
	"fmt"
	"image"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/numlens/numlens"
)

// Options are the settings of a read that can travel with a picture.
type Options struct {
	Line          bool
	Pattern       string
	Check         string
	MinConfidence *float64        // nil for the model's own threshold
	Region        image.Rectangle // empty for the whole picture
}

// ParseOptions reads query parameters that are named like the flags of "numlens read".
func ParseOptions(values url.Values) (Options, error) {
	var options Options
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if len(values[name]) > 1 {
			return Options{}, fmt.Errorf("%s is given twice", name)
		}
		if err := options.Set(name, values.Get(name)); err != nil {
			return Options{}, fmt.Errorf("%s: %w", name, err)
		}
	}
	return options, nil
}

// Set gives one option its value as a user types it.
func (o *Options) Set(name, value string) (err error) {
	switch strings.ReplaceAll(name, "_", "-") {
	case "line":
		if o.Line, err = strconv.ParseBool(value); value == "" { // a bare ?line
			o.Line = true
		} else if err != nil {
			return fmt.Errorf("want true or false, not %q", value)
		}
	case "pattern":
		o.Pattern = value
	case "check":
		o.Check = strings.ToLower(value)
	case "min-confidence":
		confidence, err := strconv.ParseFloat(value, 64)
		if err != nil {
			return fmt.Errorf("want a number from 0 to 1, not %q", value)
		}
		o.MinConfidence = &confidence
	case "region":
		o.Region, err = parseRegion(value)
		return err
	default:
		return errors.New("no such option; there are line, pattern, check, min-confidence and region")
	}
	return nil
}

func parseRegion(text string) (image.Rectangle, error) {
	var numbers []int
	fields := strings.Split(text, ",")
	for _, field := range fields {
		if n, err := strconv.ParseUint(strings.TrimSpace(field), 10, 30); err == nil {
			numbers = append(numbers, int(n))
		}
	}
	if len(fields) != 4 || len(numbers) != 4 || numbers[2] == 0 || numbers[3] == 0 {
		return image.Rectangle{}, fmt.Errorf("want X,Y,W,H in pixels, such as 40,10,200,60, not %q", text)
	}
	return image.Rect(0, 0, numbers[2], numbers[3]).Add(image.Pt(numbers[0], numbers[1])), nil
}

// Values returns the options that are set, as ParseOptions takes them.
func (o Options) Values() url.Values {
	values := url.Values{}
	if o.Line {
		values.Set("line", "true")
	}
	if o.Pattern != "" {
		values.Set("pattern", o.Pattern)
	}
	if o.Check != "" {
		values.Set("check", o.Check)
	}
	if o.MinConfidence != nil {
		values.Set("min-confidence", strconv.FormatFloat(*o.MinConfidence, 'g', -1, 64))
	}
	if r := o.Region; !r.Empty() {
		values.Set("region", fmt.Sprintf("%d,%d,%d,%d", r.Min.X, r.Min.Y, r.Dx(), r.Dy()))
	}
	return values
}

// Apply returns a Reader like base but for the options that are set.
// It shares base's models, so it can be made for each request.
func (o Options) Apply(base *numlens.Reader) (*numlens.Reader, error) {
	var options []numlens.Option
	if o.Line {
		options = append(options, numlens.WithLine())
	}
	if o.Pattern != "" {
		options = append(options, numlens.WithPattern(o.Pattern))
	}
	if o.Check != "" {
		options = append(options, numlens.WithCheck(numlens.Check(o.Check)))
	}
	if o.MinConfidence != nil {
		options = append(options, numlens.WithMinConfidence(*o.MinConfidence))
	}
	if !o.Region.Empty() {
		options = append(options, numlens.WithRegion(o.Region))
	}
	return base.With(options...)
}
