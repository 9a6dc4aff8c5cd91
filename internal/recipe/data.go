package recipe

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/dataset"
)

const testShare = 0.25

// The keys, in a model's metadata, that tell which samples it was not trained on.
const (
	splitDataKey = "split_data"
	splitSeedKey = "split_seed"
)

// A Source names data as the command line does.
type Source struct {
	Data  string `json:"data"` // "" is the embedded digits
	Test  string `json:"test,omitempty"`
	Label string `json:"label,omitempty"`
	Shape string `json:"shape,omitempty"` // HxW, HxWxC or a number of inputs
}

// Options returns the options that load the source, for a model if it is not nil.
func (s Source) Options(model *bp.Model, note func(string)) (options dataset.Options, err error) {
	options = dataset.Options{Label: s.Label, Note: note}
	if s.Shape != "" {
		input := s.Shape + strings.Repeat("x1", strings.Count(strings.ToLower(s.Shape), "x")%2)
		spec, err := bp.ParseSpec(input + "-1")
		if options.Shape = spec.Input; err != nil || spec.Input.Size() == 0 || len(spec.Layers) != 1 {
			return options, choiceErrorf("--shape %q: it must be like 28x28, 32x32x3 or 64", s.Shape)
		}
	}
	if model != nil {
		options.Like = new(dataset.Format)
		*options.Like, err = dataset.FormatOf(model)
	}
	return options, err
}

// Data is what runs train and test on. It is safe for concurrent use.
type Data struct {
	plain parts
	zoned func() (parts, error)
}

type parts struct {
	train, test *dataset.Set
	split       map[string]string // metadata, if test was drawn from the same data as train
}

func (d *Data) partsFor(recipe string) (parts, error) {
	if recipe == "zoning" {
		return d.zoned()
	}
	return d.plain, nil
}

// Load loads the job's data. The test part is the one that the job names, or
// the data's own, or else a quarter of the data.
func (j Job) Load(ctx context.Context, note func(string)) (*Data, error) {
	options, err := j.Options(j.From, note)
	if err != nil {
		return nil, err
	}
	whole, test, err := dataset.Load(ctx, cmp.Or(j.Data, "digits"), options)
	if err != nil {
		return nil, err
	}
	if err := checkClasses(whole); err != nil {
		return nil, err
	}
	if j.Test != "" {
		options.Like = &whole.Format
		if test, _, err = loadTestPart(ctx, j.Test, options); err != nil {
			return nil, err
		}
	}
	data := &Data{zoned: sync.OnceValues(func() (parts, error) {
		zoned, err := whole.Zoned()
		if err != nil {
			return parts{}, err
		}
		return j.divide(zoned, test)
	})}
	data.plain, err = j.divide(whole, test)
	return data, err
}

func (j Job) divide(whole, test *dataset.Set) (p parts, err error) {
	if test != nil {
		p.train = whole
		p.test, err = test.As(whole.Format)
		return p, err
	}
	fingerprint, seed := whole.Fingerprint(), j.Seed
	if j.From == nil {
		p.train, p.test = whole.Split(testShare, seed)
	} else {
		if earlier, same := splitSeed(j.From, fingerprint); same {
			seed = earlier // or the net would be tested on what it has learnt from
		}
		p.train, p.test, err = splitAlike(whole, testShare, seed)
	}
	p.split = map[string]string{splitDataKey: fingerprint, splitSeedKey: strconv.FormatUint(seed, 10)}
	return p, err
}

// splitAlike is Split that keeps the set's scaling.
func splitAlike(set *dataset.Set, share float64, seed uint64) (rest, part *dataset.Set, err error) {
	rest, part = set.Split(share, seed)
	if rest, err = rest.As(set.Format); err == nil {
		part, err = part.As(set.Format)
	}
	return rest, part, err
}

// splitSeed returns the seed that drew a model's test part, if that was from the data with this fingerprint.
func splitSeed(model *bp.Model, fingerprint string) (seed uint64, same bool) {
	seed, err := strconv.ParseUint(model.Metadata[splitSeedKey], 10, 64)
	return seed, err == nil && model.Metadata[splitDataKey] == fingerprint
}

func checkClasses(set *dataset.Set) error {
	const fewest = 4
	several := false
	for i := range set.Len() {
		several = several || set.Class(i) != set.Class(0)
	}
	switch {
	case !several:
		return fmt.Errorf("%s: every sample is of the class %q, and training needs at least two", set.Name, set.Classes[set.Class(0)])
	case set.Len() < fewest:
		return fmt.Errorf("%s: it has %d samples, and training needs at least %d", set.Name, set.Len(), fewest)
	case len(set.Classes) > max(set.Len()/2, 36):
		return fmt.Errorf("%s: it has %d classes in %d samples, too many to learn; name the right column with --label", set.Name, len(set.Classes), set.Len())
	}
	return nil
}

// loadTestPart loads data's own test part if it has one, and otherwise all of it.
func loadTestPart(ctx context.Context, name string, options dataset.Options) (set *dataset.Set, own bool, err error) {
	whole, test, err := dataset.Load(ctx, name, options)
	if test != nil {
		return test, true, err
	}
	return whole, false, err
}

// LoadUnseen loads the samples to judge a model on: the data's own test part, the
// quarter that was held out if the model was trained on this data, or else all.
// part says which: "test", "held-out" or "all".
func LoadUnseen(ctx context.Context, name string, model *bp.Model, options dataset.Options) (set *dataset.Set, part string, err error) {
	set, own, err := loadTestPart(ctx, name, options)
	if err != nil || own {
		return set, "test", err
	}
	fingerprint := set.Fingerprint()
	seed, same := splitSeed(model, fingerprint)
	if !same {
		if size, _, _ := strings.Cut(fingerprint, ":"); strings.HasPrefix(model.Metadata[splitDataKey], size+":") && options.Note != nil {
			options.Note(name + " is as large as the model's training data; if it is that data sorted or edited, the accuracy is too high")
		}
		return set, "all", nil
	}
	_, set, err = splitAlike(set, testShare, seed)
	return set, "held-out", err
}
