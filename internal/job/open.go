package job

import (
	"context"
	"fmt"
	"image"
	"runtime"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/numlens/numlens/internal/picture"
)

const (
	pixelsPerThread = 13_000_000  // a phone's photo
	mostPixels      = 130_000_000 // however many threads there are
	largePixels     = 8_000_000
)

// A budget bounds the total size of what is in hand. Something larger than the
// whole budget waits until it is alone.
type budget struct {
	size int64
	free *semaphore.Weighted
}

func newBudget(size int64) budget { return budget{size, semaphore.NewWeighted(size)} }

func (b budget) take(ctx context.Context, amount int64) error {
	return b.free.Acquire(ctx, min(amount, b.size))
}

func (b budget) give(amount int64) { b.free.Release(min(amount, b.size)) }

// PixelsAtOnce returns how many pixels the process keeps decoded, unless one picture has more.
func PixelsAtOnce() int64 { return decodedPixels().size }

// decodedPixels is shared by the whole process, as its memory is.
var decodedPixels = sync.OnceValue(func() budget {
	return newBudget(min(int64(runtime.GOMAXPROCS(0))*pixelsPerThread, mostPixels))
})

// Open decodes a file's pages in turn and lends each to use, with its number
// (0 if it is the only one). It first waits until the process has room for
// the pixels, so huge pictures are opened one after another.
func Open(ctx context.Context, input Input, use func(page int, img image.Image, err error)) (err error) {
	if input.Err != nil {
		return input.Err
	}
	defer func() {
		// A fault that one file brings out must not lose the results of the rest.
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error: %v", fault)
		}
	}()
	pixels := int64(picture.Pixels(input.Data))
	if err := decodedPixels().take(ctx, pixels); err != nil {
		return err
	}
	defer decodedPixels().give(pixels)
	if pixels >= largePixels {
		defer runtime.GC() // or the next picture would be decoded beside this one's remains
	}

	count, pages := picture.Pages(input.Data)
	page := 0
	for img, err := range pages {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if count > 1 {
			page++
		}
		use(page, img, err)
	}
	return nil
}

// Opens reports whether every page of a file can be decoded.
func Opens(input Input) bool {
	opens := true
	err := Open(context.Background(), input, func(_ int, _ image.Image, err error) { opens = opens && err == nil })
	return opens && err == nil
}
