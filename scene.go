package numlens

import (
	"context"
	"image"

	"github.com/numlens/numlens/internal/picture"
)

func (r *Reader) readScene(ctx context.Context, img image.Image, area image.Rectangle) ([]Number, error) {
	return r.judgeAll(r.readLine(img, picture.Rect(area)), img.Bounds()), ctx.Err()
}
