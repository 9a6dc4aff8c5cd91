package decode

import (
	"encoding/json"
	"fmt"
	"math"
)

// CalibrationKey is the key of a model's Calibration in its metadata.
const CalibrationKey = "calibration"

// Calibration turns the probability that a network gives a text into the chance that the text
// is right: the log odds of that are Slope×(the network's log odds) + Length×ln(digits) + Offset.
// The length counts because each clear digit of a long number leaks a little probability.
type Calibration struct {
	Slope  float64 `json:"slope"`
	Length float64 `json:"length"`
	Offset float64 `json:"offset"`
	// Threshold is the confidence from which numbers are accepted by default.
	Threshold float64 `json:"threshold"`
}

// Uncalibrated takes the network at its word.
var Uncalibrated = Calibration{Slope: 1, Threshold: 0.9}

// ParseCalibration is the inverse of String. A model without a calibration is Uncalibrated.
func ParseCalibration(text string) (Calibration, error) {
	c := Uncalibrated
	if text == "" {
		return c, nil
	}
	if err := json.Unmarshal([]byte(text), &c); err != nil {
		return c, fmt.Errorf("its calibration is damaged: %w", err)
	}
	return c, nil
}

// String returns the calibration as a model's metadata holds it.
func (c Calibration) String() string {
	return fmt.Sprintf(`{"slope":%.4g,"length":%.4g,"offset":%.4g,"threshold":%.4g}`, c.Slope, c.Length, c.Offset, c.Threshold)
}

// Confidence returns the chance that a candidate is right.
func (c Calibration) Confidence(candidate Candidate) float64 {
	x := candidate.features()
	return 1 / (1 + math.Exp(-(c.Slope*x[0] + c.Length*x[1] + c.Offset*x[2])))
}

func (c Candidate) features() [3]float64 {
	const resolution = 1e-6 // of float32 probabilities multiplied along a line
	p := min(max(c.Probability, resolution), 1-resolution)
	return [3]float64{math.Log(p / (1 - p)), math.Log(float64(max(CountDigits(c.Text), 1))), 1}
}

// Trial is a reading whose truth is known.
type Trial struct {
	Candidate
	Right bool
}

// Fit returns the calibration that explains the trials best, by logistic
// regression. It stays near c where the trials are too few to say otherwise.
func (c Calibration) Fit(trials []Trial) Calibration {
	prior := [3]float64{c.Slope, c.Length, c.Offset}
	firmness := [3]float64{25, 25, 1} // one over the variance expected of each
	weights := [3]*float64{&c.Slope, &c.Length, &c.Offset}
	for step := range 300 {
		i := step % len(weights) // Newton's method on one weight at a time
		slope, curvature := firmness[i]*(*weights[i]-prior[i]), firmness[i]
		for _, trial := range trials {
			x, p := trial.features()[i], c.Confidence(trial.Candidate)
			curvature += p * (1 - p) * x * x
			if trial.Right {
				p--
			}
			slope += p * x
		}
		*weights[i] -= min(max(slope/curvature, -0.25), 0.25)
	}
	return c
}

// ThresholdFor returns the lowest threshold, from 0.8 to 0.99, at which no more than a share of such trials
// is expected to be accepted and wrong. Confidences predict that more steadily than a count of a few misreads.
func (c Calibration) ThresholdFor(trials []Trial, misread float64) float64 {
	percent := 80
	for ; percent < 99; percent++ {
		var expected float64
		for _, trial := range trials {
			if confidence := c.Confidence(trial.Candidate); confidence >= float64(percent)/100 {
				expected += 1 - confidence
			}
		}
		if expected <= misread*float64(len(trials)) {
			break
		}
	}
	return float64(percent) / 100
}
