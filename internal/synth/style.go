package synth

// style is a way in which numbers are made, with the conditions in which it is usually seen.
type style struct {
	name     string
	draw     func(*layout)
	minWidth int     // of a line, in pixels
	telling  string  // the digits that are no digits upside down
	margin   float32 // scales the crop's margins
	stretch  float32 // the most by which the line is widened
	clipped  float32 // the odds that a crop cuts into the digits
	wrapped  float32 // the odds that a long side is out of sight, as on a cable or a bottle

	// The odds of each condition.
	worn, raised, patterned, faint float32
}

var styles = []weighted[*style]{
	{32, &style{name: "print", draw: drawPrint, telling: "23457", margin: 1, stretch: 1.9, clipped: 0.17, wrapped: 0.06, worn: 0.3, raised: 0.25, patterned: 0.3, faint: 0.08}},
	{35, &style{name: "handwriting", draw: drawHandwriting, telling: "347", margin: 1, stretch: 1.55, clipped: 0.06, worn: 0.12, patterned: 0.6, faint: 0.04}},
	{15, &style{name: "display", draw: drawDisplay, telling: "347", margin: 1, stretch: 2.6, clipped: 0.04, worn: 0.12, raised: 0.08, patterned: 0.15, faint: 0.6}},
	{4.5, &style{name: "silk-screen", draw: drawSilkScreen, telling: "347", margin: 1, stretch: 1.3, worn: 0.55, raised: 0.2, patterned: 0.45, faint: 0.1}},
	{9, &style{name: "dots", draw: drawDots, telling: "23457", margin: 1, stretch: 1.6, worn: 0.2, raised: 0.06, patterned: 0.3, faint: 0.1}},
	{7, &style{name: "wheels", draw: drawWheels, minWidth: 64, telling: "23457", margin: 0.4, stretch: 1.45, worn: 0.1, patterned: 0.15, faint: 0.2}},
	{3, &style{name: "boxes", draw: drawBoxes, margin: 0.5, stretch: 1.2, worn: 0.1, patterned: 0.1, faint: 0.05}},
	{3.5, &style{name: "barcode", draw: drawBarcode, minWidth: 96, telling: "23457", margin: 1.1, stretch: 1.3, worn: 0.1, patterned: 0.05, faint: 0.1}},
	{3, &style{name: "clutter", draw: drawClutter, margin: 1, stretch: 1.5, worn: 0.2, raised: 0.2, patterned: 0.5, faint: 0.3}},
}
