package bp

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func TestASpecNamesItsDefaultsAndCountsItsWeights(t *testing.T) {
	n := started(t, " 28X28X1 - Conv16:k5:p0 - pool2 - drop0.25 - 128:BN - 10 ", He)
	if want := "28x28x1-conv16:k5:p0:relu-pool2-drop0.25-128:bn:relu-10:softmax"; n.Spec().String() != want {
		t.Errorf("got %v", n.Spec())
	}
	if want := 26*16 + (12*12*16+2)*128 + 129*10; n.WeightCount() != want {
		t.Errorf("got %d weights, want %d", n.WeightCount(), want)
	}
}

var wrongSpecs = map[string]string{
	"":                             "must begin with its input",
	"64":                           "needs a dense or convolutional layer",
	"64--10":                       "layer 1",
	"64-0-10":                      "the size must be",
	"64-30:sigmoid-10":             `"sigmoid" is not an activation`,
	"64,30,10":                     "must begin with its input",
	"8x8-10":                       "must begin with its input",
	"8x8x1-conv4:k9:p0-10":         "smaller than its kernel",
	"8xNx1-conv4-10":               "fixed size",
	"8x8x1-conv4-add1":             "8x8x1 cannot be added to 8x8x4",
	"8x8x1-conv1-add3":             "past the input",
	"8x8x1-conv4-pool2:relu":       "take an activation",
	"64-30-dropNaN-10":             "a layer looks like",
	"64-100000-100000-10":          "limit of",
	"64-99999999999999999999":      "a layer looks like",
	"9x9x1-conv9-up200-up200-up20": "too large",
}

func TestAWrongSpecIsExplained(t *testing.T) {
	for spec, want := range wrongSpecs {
		if _, err := New(spec); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %q", spec, err, want)
		}
	}
}

func FuzzParseSpec(f *testing.F) {
	f.Add("32xNx1-conv32:k5:s2x1:d1x2:bn-pool2x1-up2-conv32:tansig-add1:relu-drop0.2-conv18:k1")
	for spec := range wrongSpecs {
		f.Add(spec)
	}
	f.Fuzz(func(t *testing.T, text string) {
		spec, err := ParseSpec(text)
		if err != nil {
			return
		}
		n, err := plan(spec)
		if err != nil {
			return
		}
		again, err := ParseSpec(n.spec.String())
		if err == nil {
			var m *Net
			if m, err = plan(again); err == nil && reflect.DeepEqual(m, n) {
				return
			}
		}
		t.Errorf("%q came back as %q: %v", n.spec, again, err)
	})
}
