package numlens

import (
	"image"
	"math"

	"github.com/numlens/numlens/internal/picture"
)

// Number is a number read from a picture.
type Number struct {
	// Text is the number as printed, with its leading zeros, sign and . , - / :
	// and a space where groups of digits stand apart.
	Text string `json:"text"`
	// Confidence is the probability that Text is right.
	Confidence float64 `json:"confidence"`
	// Accepted says whether to trust Text. If it is false, Reason says why not.
	Accepted bool   `json:"accepted"`
	Reason   Reason `json:"reason,omitempty"`
	Box      Box    `json:"box"`
}

// Reason says why a number was refused.
type Reason string

// The reasons for refusing a number.
const (
	ReasonUnsure  Reason = "unsure"  // its confidence is below the threshold
	ReasonPattern Reason = "pattern" // no likely reading matches the pattern
	ReasonCheck   Reason = "check"   // no likely reading has the right check digit
)

// Box is the x and y of four corners, clockwise from a number's top left.
type Box [4][2]int

// boxOf rounds a quad to pixels within bounds.
func boxOf(q picture.Quad, bounds image.Rectangle) (box Box) {
	for i, p := range q {
		box[i][0] = min(max(int(math.Round(p.X)), bounds.Min.X), bounds.Max.X)
		box[i][1] = min(max(int(math.Round(p.Y)), bounds.Min.Y), bounds.Max.Y)
	}
	return box
}

// Bounds returns the smallest upright rectangle that holds the box.
func (b Box) Bounds() image.Rectangle {
	return image.Rect(
		min(b[0][0], b[1][0], b[2][0], b[3][0]), min(b[0][1], b[1][1], b[2][1], b[3][1]),
		max(b[0][0], b[1][0], b[2][0], b[3][0]), max(b[0][1], b[1][1], b[2][1], b[3][1]))
}
