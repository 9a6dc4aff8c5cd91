package synth

import (
	"math"
	"reflect"
	"testing"

	"github.com/numlens/numlens/internal/picture"
)

func TestPhrasesPartAtWideGapsAndNumbersAtLetters(t *testing.T) {
	line := []Character{{'1', 0, 1}, {'.', 1, 2}, {'2', 2, 3}, {'m', 3, 4}, {' ', 4, 7}, {'A', 7, 8}, {'3', 8, 9}}
	want := []phrase{{0, 4, [][2]float64{{0, 0.75}}}, {7, 9, [][2]float64{{0.5, 1}}}}
	if got := phrasesOf(line, 1, 0); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestStickerLandsWhereItsPoseSays(t *testing.T) {
	c := newCanvas(box{-1, -1, 5, 2}, 24)
	c.fill(box{3, 0, 4, 1}, 1)
	s := newSticker(&c, box{0, -0.5, 4.5, 1.5}, nil)
	for _, size := range []float32{4, 9, 20} {
		dst, p := picture.NewPlane(200, 200), newPose(point{100, 100}, size, size, 1.2, 0.2)
		s.paste(dst, p, 1)
		var sum, x, y float32
		for i, v := range dst.Pix {
			sum, x, y = sum+v, x+v*(float32(i%200)+0.5), y+v*(float32(i/200)+0.5)
		}
		want := p.at(3.5, 0.5)
		if miss := math.Hypot(float64(x/sum-want.x), float64(y/sum-want.y)); miss > 0.3 || abs(sum/p.determinant()-1) > 0.1 {
			t.Errorf("size %g: %g of ink, %.2f pixels from its place; want %g", size, sum, miss, p.determinant())
		}
	}
}
