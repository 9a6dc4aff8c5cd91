package synth

import (
	"strings"
	"sync"
)

// allographPaths are ways of writing each digit, among them hasty and regional
// forms that the collections lack. A pair of figures is a point, across then
// down; the pen curves through the points, turns sharply at one given twice,
// and lifts at a bar.
var allographPaths = [10][]string{
	{
		"40 12 05 18 39 57 64 51 30", "50 21 04 07 29 57 63 40 21", "31 13 06 29 58 65 51 30 12 33 62",
		"20 03 07 29 58 64 51", "41 12 06 29 57 63 40 22 42 81", "12 06 29 58 64 40 11 05",
		"30 03 07 39 67 63 30 14 17", "60 31 04 08 39 66 62 50 33", "40 11 05 28 59 86 72 40 21",
		"51 20 04 18 49 66 52 31 23 43 71", "22 05 18 49 67 63 41 12", "00 21 13 16 39 67 62 40 21",
	},
	{
		"10 09", "00 09", "03 30 30 39", "06 23 40 40 35 39", "02 20 20 29|09 49", "08 34 50 50 55 59",
		"03 30 30 29 29 09 09 69", "04 22 30 30 27 39 58", "01 10 10 19", "05 32 40 30 24 29",
		"04 30 30 39|09 38 79", "05 40 40 29", "03 20 20 28 28 09 28 58", "07 30 30 39", "06 31 40 34 28 39 57",
	},
	{
		"02 20 41 43 26 09 09 38 69", "12 30 51 54 28 09 07 27 48 69", "00 50 50 09 09 69",
		"01 20 41 25 08 19 49 68", "23 12 30 51 45 19 08 16 38 59 78", "11 30 42 36 19 08 28 68",
		"02 10 31 34 09 09 27 49 77", "10 31 33 17 19 59", "03 11 40 52 36 09 09 88",
		"24 12 20 41 44 28 09 18 38 69", "11 40 52 27 09 07 38 77", "34 13 11 30 51 45 19 07 27 59 88", "01 30 42 26 08 29 79",
	},
	{
		"01 30 51 43 24 24 55 57 39 08", "00 50 50 24 24 55 57 39 08", "11 30 42 14 14 44 56 38 09",
		"10 40 42 23 34 56 48 19 07", "02 20 41 33 14 25 45 57 39 19", "00 31 23 23 45 37 09",
		"01 40 52 24 24 64 67 39 18 27", "20 50 51 33 33 55 48 19 08", "12 30 51 34 34 55 48 29 07 26 66", "11 30 41 33 45 47 29 09",
	},
	{
		"40 06 06 66|40 49", "10 05 05 55|52 49", "00 03 15 44 50 50 45 49", "49 40 40 06 06 76",
		"30 05 05 45 45 39", "20 04 15 54|51 39", "30 13 06 26 54 53 53 49", "10 04 04 44 44 41 41 49",
		"40 05 16 76|53 49", "20 06 06 35 54 54 59", "10 03 14 43|40 49", "30 06 17 66|45 39",
		"59 40 40 06 06 36 85", "20 04 25 52 52 39", "30 14 07 36 54 54 49 68", "50 06 06 75|50 59",
	},
	{
		"50 10 10 04 04 33 55 57 39 08", "10 04 04 34 56 38 09|10 60", "60 20 02 24 56 48 19 08",
		"21 24 46 38 19 07|21 80", "90 31 22 35 37 19 07", "11 13 35 38 19 08|01 40 70",
		"07 19 38 34 21 21 90", "10 03 33 55 48 29 07|21 71", "70 20 20 14 44 57 29 08",
		"20 13 45 47 19|30 70", "50 11 03 34 66 58 29 08", "21 22 35 28 09|21 50 90",
		"05 18 29 29 31 31 60 90", "08 29 37 23 31 80", "51 30 11 13 45 57 39 08", "08 19 38 35 22 22 70",
	},
	{
		"40 12 06 19 48 56 35 16 08", "50 22 06 18 39 57 45 26 29", "30 04 08 29 57 55 26 18",
		"51 30 12 05 18 39 57 44 15", "20 04 07 29 47 36 17 07", "60 23 07 19 48 56 36 27 77",
		"40 13 07 29 58 65 45 37", "40 12 06 29 57 54 35 39", "30 13 07 29 57 45 26 37 86", "50 13 07 19 38 36 17",
	},
	{
		"00 60 60 29", "00 50 50 29|15 65", "02 00 00 50 50 39", "01 20 41 50 50 35 29|05 74",
		"01 40 40 44 39|16 75", "02 10 10 31 60 60 34 29|14 64", "00 40 40 39 39 16 16 74",
		"01 30 51 45 39|25 85", "11 50 50 45 29|06 35 84", "11 30 30 39|05 64", "03 11 40 52 39|26 75",
		"10 41 44 29|06 74", "00 22 50 50 29|15 64", "02 20 41 36 29 17 25 74", "01 11 30 42 39|05 45 83",
	},
	{
		"51 30 11 13 46 48 29 08 16 43 51", "30 11 13 34 53 51 30|34 06 08 39 58 56 34",
		"40 11 23 46 38 19 07 34 70", "34 12 20 41 34 07 19 48 46 34", "50 20 12 35 47 29 08 25 62",
		"12 20 41 25 07 29 57 35 02", "10 02 35 47 29 17 34 50", "52 40 11 13 35 37 19 08 25 53 61",
		"24 11 30 51 34 06 18 49 57 45 24", "41 20 02 24 46 39 08 15 43 62 80", "33 51 30 12 34 56 39 07 24 44",
	},
	{
		"51 30 02 14 43 51 51 49", "51 30 02 14 44 51 51 56 39 08", "50 21 03 24 52 50 50 29",
		"41 20 02 24 43 41 41 46 49 68", "43 14 02 20 41 44 38 19", "40 11 03 23 41 41 35 39",
		"34 13 11 30 51 43 25 29", "61 30 02 14 53|51 49", "40 10 02 23 42 42 47 29 07 45",
		"44 14 02 20 51 53 44 44 59", "40 11 03 24 52 52 46 28 09",
		"24 43 51 30 12 24 36 29", "33 52 40 11 03 24 35 27 39", "43 23 01 20 51 43 35 38 59", "52 30 02 14 43 52 55 38 09",
	},
}

// allographs are the paths' control points, in digit heights.
var allographs = sync.OnceValue(func() (forms [10][]shape) {
	for digit, paths := range allographPaths {
		for _, path := range paths {
			forms[digit] = append(forms[digit], parseShape(path))
		}
	}
	return forms
})

func parseShape(text string) (s shape) {
	for stroke := range strings.SplitSeq(text, "|") {
		var path []point
		for pair := range strings.FieldsSeq(stroke) {
			path = append(path, point{float32(pair[0]-'0') / 9, float32(pair[1]-'0') / 9})
		}
		s = append(s, path)
	}
	return s
}

// shaken moves each control point at random, keeping corners sharp.
func (s shape) shaken(d dice, deviation float32) shape {
	last, moved := point{far, far}, point{}
	return s.moved(func(p point) point {
		if p != last {
			last, moved = p, point{p.x + d.normal(deviation), p.y + d.normal(deviation)}
		}
		return moved
	})
}

func (s shape) curved() shape {
	curves := make(shape, len(s))
	for i, path := range s {
		curves[i] = spline(path)
	}
	return curves
}

// spline returns points along the Catmull-Rom curve through the controls.
func spline(controls []point) []point {
	const steps = 4
	curve := append(make([]point, 0, steps*len(controls)), controls[0])
	for i := 1; i < len(controls); i++ {
		a, b, c, d := controls[max(i-2, 0)], controls[i-1], controls[i], controls[min(i+1, len(controls)-1)]
		for step := 1; step <= steps && b != c; step++ {
			t := float32(step) / steps
			curve = append(curve, point{catmullRom(a.x, b.x, c.x, d.x, t), catmullRom(a.y, b.y, c.y, d.y, t)})
		}
	}
	return curve
}

func catmullRom(a, b, c, d, t float32) float32 {
	return b + t/2*(c-a+t*(2*a-5*b+4*c-d+t*(3*(b-c)+d-a)))
}
