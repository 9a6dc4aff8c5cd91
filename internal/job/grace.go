package job

import (
	"context"
	"time"
)

// WithGrace returns a context that is done some time after ctx, for finishing the work in hand.
func WithGrace(ctx context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	later, cancel := context.WithCancel(context.WithoutCancel(ctx))
	forget := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return later, func() {
		forget()
		cancel()
	}
}
