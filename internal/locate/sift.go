package locate

import (
	"math"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/picture"
)

const (
	// A number is sought where a column has leastSeed, and followed as far as columns have leastNumber.
	leastSeed, leastNumber = 0.3, 0.15
	// leeway is how far the text beside a number is kept with it, in digit heights: signs and letters bear on its reading.
	leeway = 1.3
	// overshoot is how far beyond a line's ends its strip goes, in digit heights, in case the detector fell short.
	overshoot = 4
)

// column is what the sifter says of one place along a strip.
type column struct {
	mark                     // with the probability of a number
	anyText, upright float64 // a probability, and log odds
}

// sift finds the numbers along a line of text, and which way up that stands.
func (d *Detector) sift(levels pyramid, line picture.Quad) (layout Layout) {
	layout = d.siftAlong(levels, line, 2)
	if line.Width() < 1.6*line.Height() { // a lone character may lie either way
		layout.add(d.siftAlong(levels, line.Turned(1), 0))
	}
	return layout
}

// siftAlong follows a number that runs off the strip so many more times.
func (d *Detector) siftAlong(levels pyramid, line picture.Quad, more int) (layout Layout) {
	heading := line.Heading()
	columns := d.describe(levels, line)
	first, end := int(math.Round(overshoot*stripDigits/columnWidth))-1, len(columns)
	own := columns[first : end-first]
	upright := uprightness(own)
	vote := func(columns []column) (sum picture.Point) {
		for _, c := range columns {
			sum = sum.Add(heading.Mul(upright * c.anyText * columnWidth / stripDigits))
		}
		return sum
	}
	layout.Heading = vote(own)
	for _, span := range numberSpans(columns) {
		found := lineOf(columns, span, heading)
		touchesLine, runsOff := span[0] < end-first && span[1] > first, span[0] < 2 || span[1] > end-2
		switch {
		case runsOff && touchesLine && more > 0:
			layout.Lines = append(layout.Lines, d.siftAlong(levels, found.Digits, more-1).Lines...)
		case touchesLine || !runsOff:
			found.Upright = uprightness(columns[min(span[0], first):max(span[1], end-first)])
			found.vote = vote(columns[span[0]:span[1]])
			layout.Lines = append(layout.Lines, found)
		}
	}
	return layout
}

// describe runs the sifter over a line and what lies beyond its ends.
func (d *Detector) describe(levels pyramid, line picture.Quad) []column {
	s := d.sifters.Get().(*scanner)
	defer d.sifters.Put(s)
	width := columnWidth * int(math.Ceil((line.Width()/line.Height()+2*overshoot)*stripDigits/columnWidth))
	strip := Strip(line.At(0.5, 0.5), line.Heading(), line.Height(), width)
	s.grey.Reset(width, StripHeight)
	levels.sample(&s.grey, strip)
	return columnsOf(s.predict(width, StripHeight), strip)
}

func columnsOf(outputs bp.Tensor, strip picture.Quad) []column {
	columns, height, heading := make([]column, outputs.Width), strip.Height()*stripDigits/StripHeight, strip.Heading()
	for i := range columns {
		output := outputs.Data[i*outputs.Channels:]
		sin, cos := math.Sincos(float64(output[stripAngle]))
		columns[i] = column{mark{
			at:     strip.At((float64(i)+0.5)/float64(len(columns)), 0.5+float64(output[stripOffset])*stripDigits/StripHeight),
			height: height * math.Exp(float64(output[stripSize])),
			axis:   doubled(heading.Mul(cos).Add(heading.Normal().Mul(sin))),
			text:   sigmoid(output[stripNumber]),
		}, sigmoid(output[stripText]), float64(output[stripUpright])}
	}
	return columns
}

// uprightness goes from 1 if the text in some columns surely stands as they do, to -1 if it surely does not.
func uprightness(columns []column) float64 {
	const view = 16 // columns that share most of what they see, and so count as one opinion
	var odds, weight float64
	for _, c := range columns {
		odds, weight = odds+c.anyText*c.upright, weight+c.anyText
	}
	return math.Tanh(odds / min(max(weight, 1), view) / 2)
}

// numberSpans returns the first column and the end of each stretch of digits without a wide gap.
func numberSpans(columns []column) (spans [][2]int) {
	for i := 0; i < len(columns); i++ {
		if columns[i].text < leastSeed {
			continue
		}
		first := i
		for first > 0 && columns[first-1].text > leastNumber {
			first--
		}
		for i < len(columns) && columns[i].text > leastNumber {
			i++
		}
		if last := len(spans) - 1; last >= 0 && float64(first-spans[last][1]) < widestGap*stripDigits/columnWidth {
			spans[last][1] = i
		} else {
			spans = append(spans, [2]int{first, i})
		}
	}
	return spans
}

// lineOf outlines the number in a span of columns, which read along a heading.
func lineOf(columns []column, span [2]int, heading picture.Point) (line Line) {
	reach := int(math.Round(leeway * stripDigits / columnWidth))
	first, end := span[0], span[1]
	for first > max(span[0]-reach, 0) && columns[first-1].anyText > 0.4 {
		first--
	}
	for end < min(span[1]+reach, len(columns)) && columns[end].anyText > 0.4 {
		end++
	}
	for i := first; i < end; i++ {
		line.marks = append(line.marks, &columns[i].mark)
	}
	r := fit(line.marks[span[0]-first : span[1]-first])
	if r.heading.Dot(heading) < 0 {
		r.heading, r.from, r.to = r.heading.Mul(-1), -r.to, -r.from
	}
	line.Digits = r.outline()
	r.from, r.to = min(r.from, r.along(columns[first].at)), max(r.to, r.along(columns[end-1].at))
	line.Quad = r.outline()
	return line
}
